#include "host/recovery.h"

#include "host/rebuild.h"

#include <math.h>
#include <string.h>

// The delays add up to 6.35 s.
enum { MAX_RETRIES = 8, MAX_TRIES_ON_OLD_ADAPTER = 4 };
static const double first_delay = 0.05;

static void give_up(Host *host, ExitStatus status, const Error *message) {
    host->failure_status = status;
    host->failure = *message;
    host->context.wake_time = 0;
}

// Failures of the device and of the first viewport count together, and end the run. A later viewport's end only its own
// frames.
static void count_failure(Host *host, Viewport *viewport, CallFailure failure) {
    Viewport *first = host->context.viewport_count ? host->viewports[0] : NULL;
    bool is_isolated = viewport && viewport != first;
    RecoveryState *state = viewport ? &viewport->recovery : &host->recovery;
    if (host->context.frame_finished) host->recovery.consecutive_failure_count = 0;
    host->context.frame_finished = false;
    int count = ++state->consecutive_failure_count;
    if (!is_isolated && first)
        count = host->recovery.consecutive_failure_count + first->recovery.consecutive_failure_count;
    state->retry_time = clock_now() + (count > 1 ? ldexp(first_delay, count - 2) : 0);
    host->context.wake_time = MIN(host->context.wake_time, state->retry_time);
    if (count <= MAX_RETRIES) return;
    Error message;
    fail(&message, "giving up after %d failures with no frame between them; the last was %s from %s", count,
         result_name(failure.result), failure.call_name);
    if (!is_isolated) {
        give_up(host, EXIT_STATUS_NO_GPU, &message);
        return;
    }
    viewport->failure = message;
    log_note("window %d: %s", viewport->id, message.text);
}

static void handle_device_loss(Host *host, CallFailure failure) {
    Result reason = backend_get_removed_reason(host->context.backend);
    bool injected = failure.injected || interceptor_get_injected_loss(&host->context.interceptor);
    if (reason == RESULT_OK) reason = failure.result;
    log_note("device lost in %s: %s%s", failure.call_name, result_name(reason), injected ? " (injected)" : "");
    if (host->loss_time == 0) {
        host->loss_time = clock_now();
        events_push(&host->context.events,
                    (Event){.type = EVENT_DEVICE_LOST, .loss = {failure.call_name, reason, injected}});
    }
    host->context.device_lost = true;
    host->loss_was_polled = false;
    count_failure(host, NULL, failure);
}

static void retry_viewport(Host *host, Viewport *viewport, CallFailure failure) {
    viewport_require_rebuild(viewport, failure.result == RESULT_MODE_CHANGED ? STEP_RESIZE : STEP_RECREATE, "failure");
    viewport->rebuild.drain_value = 0;
    viewport->pacing.occluded = viewport->frame.awaits_present = false;
    viewport_wait(viewport, "another try at the swap chain", INFINITY);
    count_failure(host, viewport, failure);
}

bool host_handle_error(Host *host, Viewport *viewport, Result result) {
    if (result == RESULT_OK || result == RESULT_PENDING) return result == RESULT_OK;
    ViewportContext *context = &host->context;
    CallFailure failure = interceptor_get_failure(&context->interceptor, result);
    if (result == RESULT_GPU_TIMEOUT) {
        give_up(host, context->gpu_wait.is_stalled ? EXIT_STATUS_FAILED : EXIT_STATUS_NO_GPU,
                &context->gpu_wait.timeout_message);
    } else if (result_is_device_loss(result) || backend_get_removed_reason(context->backend) != RESULT_OK) {
        handle_device_loss(host, failure);
    } else {
        log_note("%s gave %s; rebuilding", failure.call_name, result_name(result));
        for (int i = 0; i < context->viewport_count; i++) {
            if (!viewport || viewport == host->viewports[i]) retry_viewport(host, host->viewports[i], failure);
        }
    }
    return false;
}

bool host_remove_device(Host *host) {
    bool is_real = backend_remove_device(host->context.backend);
    // A script that removes it again and again is not a device that keeps failing.
    host->recovery.consecutive_failure_count = 0;
    handle_device_loss(host, (CallFailure){"RemoveDevice", RESULT_DEVICE_REMOVED, !is_real});
    return is_real;
}

void host_reset_recovery(Host *host) {
    host->recovery = (RecoveryState){0};
    host->adapter_refusal.text[0] = '\0';
    for (int i = 0; i < host->context.viewport_count; i++) {
        Viewport *viewport = host->viewports[i];
        viewport->recovery = (RecoveryState){0};
        viewport->rebuild.refusal.text[0] = '\0';
        viewport->rebuild.refused_desc = (Desc){0};
    }
}

// The old adapter while it is there and works, else 0 for the best one.
static int choose_adapter(Host *host) {
    Backend *backend = host->context.backend;
    Adapter adapters[MAX_ADAPTERS];
    if (host->requested_adapter != host->current_adapter) return host->requested_adapter;
    bool tries_old = host->recovery.consecutive_failure_count <= MAX_TRIES_ON_OLD_ADAPTER;
    int count = tries_old ? backend->functions->list_adapters(backend, adapters) : 0;
    for (int i = 0; i < count; i++) {
        if (memcmp(&adapters[i].luid, &backend->adapter.luid, sizeof(LUID)) == 0) return i + 1;
    }
    return 0;
}

static void handle_creation_failure(Host *host, Result result) {
    if (host->requested_adapter != host->current_adapter) {
        fail(&host->adapter_refusal, "adapter %d has no usable %s device (%s)", host->requested_adapter,
             api_titles[host->context.backend->functions->api], result_name(result));
        log_note("%s; keeping the last one that worked", host->adapter_refusal.text);
        host->requested_adapter = host->current_adapter;
        host->context.wake_time = 0;
        return;
    }
    CallFailure failure = interceptor_get_failure(&host->context.interceptor, result);
    log_note("%s gave %s; rebuilding", failure.call_name, result_name(result));
    count_failure(host, NULL, failure);
}

static void replace_device(Host *host) {
    ViewportContext *context = &host->context;
    bool changes_api = host_get_requested_backend(host) != context->backend;
    Plan plan = {STEP_DEVICE, host->loss_time > 0         ? "device_lost"
                              : changes_api               ? "api"
                              : context->needs_new_device ? "create"
                                                          : "adapter"};
    double start = clock_now();
    int adapter = choose_adapter(host);
    host_close_device(host);
    host_switch_backend(host);
    Result result = backend_open_device(context->backend, adapter);
    context->device_lost = result != RESULT_OK;
    for (int i = 0; i < context->viewport_count; i++) {
        Viewport *viewport = host->viewports[i];
        viewport->pending_rebuild = plan;
        if (changes_api) viewport_forget_valid_desc(viewport);
        viewport->rebuild.start_time = start;
        if (viewport->failure.text[0]) viewport->recovery = (RecoveryState){0};
        viewport->failure.text[0] = '\0';
        if (result != RESULT_OK) viewport_report_rebuild(viewport, plan, &viewport->requested_desc, result, start);
    }
    if (result != RESULT_OK) handle_creation_failure(host, result);
    host->current_adapter = host->requested_adapter;
}

// A viewport that has never had a swap chain, or whose own keeps failing, does not delay the event.
static bool is_restored(const Host *host, const Viewport *viewport) {
    bool fails_alone = viewport != host->viewports[0] && viewport->recovery.consecutive_failure_count > 0;
    bool is_unused =
        size_empty(viewport->last_valid_desc.size) &&
        (!viewport->is_open || viewport->window_state.minimized || size_empty(viewport->window_state.size));
    return (viewport->render_context && viewport->pending_rebuild.step < STEP_RECREATE) || fails_alone || is_unused;
}

static void announce_restoration(Host *host) {
    for (int i = 0; i < host->context.viewport_count; i++) {
        if (!is_restored(host, host->viewports[i])) return;
    }
    double duration = clock_now() - host->loss_time;
    host->loss_time = 0;
    host->device_reset_count++;
    log_note("device restored on %s after %.0f ms", host->context.backend->adapter.name, duration * 1e3);
    events_push(&host->context.events,
                (Event){.type = EVENT_DEVICE_RESTORED, .recovery = {host->context.backend->adapter.name, duration}});
}

void host_poll(Host *host) {
    ViewportContext *context = &host->context;
    if (!host->started || host->failure.text[0]) return;
    if (!context->device_lost && host->loss_time > 0) announce_restoration(host);
    if (!context->device_lost) host_handle_error(host, NULL, backend_poll(context->backend));
    if (context->device_lost && (!host->loss_was_polled || clock_now() < host->recovery.retry_time)) {
        host->loss_was_polled = true;
        context->wake_time = MIN(context->wake_time, host->recovery.retry_time);
    } else if (context->device_lost || host->requested_adapter != host->current_adapter || context->needs_new_device ||
               host_get_requested_backend(host) != context->backend) {
        replace_device(host);
    }
}
