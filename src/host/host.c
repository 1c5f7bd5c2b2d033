#include "host/host.h"

#include "win/monitors.h"
#include "win/watchdog.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static const double teardown_timeout = 5, latency_poll_interval = 0.001;

void host_init(Host *host, Backend *const *backends) {
    ViewportContext *context = &host->context;
    events_open(&context->events);
    context->backend = context->fences.backend = backends[0];
    context->window_thread.events = &context->events;
    csv_writer_set_process(&context->csv, "swaplab.exe", GetCurrentProcessId());
    context->wake_time = INFINITY;
    for (int api = 0; api < API_COUNT; api++) {
        host->backends[api] = backends[api];
        backends[api]->interceptor = &context->interceptor;
        backends[api]->wake = context->events.wake;
    }
}

Backend *host_get_requested_backend(const Host *host) {
    return host->context.viewport_count ? host->backends[host->viewports[0]->requested_desc.api]
                                        : host->context.backend;
}

void host_switch_backend(Host *host) {
    ViewportContext *context = &host->context;
    const Backend *old = context->backend;
    Backend *backend = host_get_requested_backend(host);
    assert(!old->has_device);
    backend->debug = old->debug;
    backend->debug_error_count = old->debug_error_count;
    context->backend = context->fences.backend = backend;
    context->needs_new_device = false;
    context->is_device_reserved =
        context->viewport_count && host->viewports[0]->requested_desc.create == CREATE_WITH_DEVICE;
}

bool host_start(Host *host, Error *error) {
    assert(!host->started);
    host_switch_backend(host);
    const char *api = api_titles[host->context.backend->functions->api];
    Result result = backend_open_device(host->context.backend, host->requested_adapter);
    if (result == RESULT_NOT_FOUND) return fail(error, "no usable %s device: DXGI lists no adapter", api);
    if (result != RESULT_OK) {
        return fail(error, "no usable %s device: %s gave %s", api,
                    interceptor_get_failure(&host->context.interceptor, result).call_name, result_name(result));
    }
    host->current_adapter = host->requested_adapter;
    return host->started = true;
}

Viewport *host_create_viewport(Host *host) {
    ViewportContext *context = &host->context;
    Viewport *viewport =
        context->viewport_count < MAX_VIEWPORTS ? viewport_create(context, host->last_viewport_id + 1) : NULL;
    if (!viewport) return NULL;
    host->last_viewport_id++;
    return host->viewports[context->viewport_count++] = viewport;
}

// Returns false after the timeout.
static bool finish_gpu_work(Host *host) {
    ViewportContext *context = &host->context;
    fences_release_stalls(&context->fences);
    if (!backend_finish(context->backend, teardown_timeout)) {
        log_note("gave up waiting %.0f s for the GPU before releasing its resources", teardown_timeout);
        return false;
    }
    for (int i = 0; i < context->viewport_count; i++) {
        Viewport *viewport = host->viewports[i];
        if (swap_chain_exists(&viewport->chain)) swap_chain_call(&viewport->chain, &(DxgiCall){.type = CALL_DRAINED});
        if (!context->device_lost) viewport_retire_completed_frames(viewport); // the last frames' times
    }
    return true;
}

void host_destroy_viewport(Host *host, Viewport *viewport) {
    ViewportContext *context = &host->context;
    if (viewport->render_context || swap_chain_exists(&viewport->chain)) finish_gpu_work(host);
    int index = 0;
    while (host->viewports[index] != viewport)
        index++;
    context->viewport_count--;
    memmove(&host->viewports[index], &host->viewports[index + 1],
            sizeof(Viewport *) * (size_t)(context->viewport_count - index));
    viewport_destroy(viewport);
}

void host_close_device(Host *host) {
    ViewportContext *context = &host->context;
    if (!context->backend->has_device) return;
    finish_gpu_work(host);
    for (int i = 0; i < context->viewport_count; i++)
        viewport_release_device_objects(host->viewports[i]);
    fences_close(&context->fences);
    context->gpu_wait.start_time = 0;
    unsigned leak_count = backend_close_device(context->backend);
    host->leak_count += leak_count;
    if (leak_count) log_note("%u references to the device were left when it was released", leak_count);
}

void host_stop(Host *host) {
    watchdog_watch(NULL);
    host_close_device(host);
    // Children are later in the list than their parents.
    while (host->context.viewport_count > 0)
        host_destroy_viewport(host, host->viewports[host->context.viewport_count - 1]);
    monitors_restore();
    host->started = false;
    host->stopped = true;
}

void host_sleep(Host *host, double deadline, bool precise) {
    ViewportContext *context = &host->context;
    HANDLE handles[MAX_WAIT_HANDLES] = {context->events.wake};
    SwapChain *chains[MAX_WAIT_HANDLES] = {NULL};
    int count = 1;
    context->wake_time = MIN(context->wake_time, backend_get_poll_time(context->backend));
    for (int i = 0; i < context->viewport_count; i++) {
        Viewport *viewport = host->viewports[i];
        bool waits = viewport->pacing.waits_for_latency_object && viewport->chain.latency_object;
        viewport->pacing.waits_for_latency_object = false;
        if (waits && count == MAX_WAIT_HANDLES)
            context->wake_time = MIN(context->wake_time, clock_now() + latency_poll_interval);
        if (!waits || count == MAX_WAIT_HANDLES) continue;
        chains[count] = &viewport->chain;
        handles[count++] = viewport->chain.latency_object;
    }
    int signaled =
        sleep_until(MIN(deadline, context->wake_time), handles, count, precise && deadline <= context->wake_time);
    if (signaled > 0) swap_chain_record_latency_wait(chains[signaled]);
    context->wake_time = INFINITY;
}
