#include "host/viewport.h"

#include "compat/window_compat.h"
#include "core/swaplab_stamp.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

static const double gpu_timeout = 20, stall_timeout = 60;

static void trace_frame(void *context, const FrameRecord *frame) {
    Viewport *viewport = context;
    Output *trace = viewport->context->interceptor.trace;
    if (trace) trace_write_frame(trace, &viewport->frame_tracks, viewport->id, frame);
}

Viewport *viewport_create(ViewportContext *context, int id) {
    Viewport *viewport = calloc(1, sizeof *viewport);
    Error error;
    if (!viewport ||
        !image_create(&viewport->content.stamp, (Size){SWAPLAB_STAMP_WIDTH, SWAPLAB_STAMP_HEIGHT}, &error)) {
        free(viewport);
        return NULL;
    }
    viewport->context = context;
    viewport->id = viewport->window.id = viewport->frame_log.window_id = id;
    viewport->frame_log.csv = &context->csv;
    viewport->frame_log.observe = trace_frame;
    viewport->frame_log.observer_context = viewport;
    viewport->timeline.observes = true;
    viewport->timeline.display.period = chain_compat_get_nominal_period(&viewport->chain.compat);
    viewport->requested_desc = desc_get_defaults();
    viewport->pending_rebuild = (Plan){STEP_RECREATE, "start"};
    return viewport;
}

void viewport_begin_open(Viewport *viewport, const WindowOptions *options, const char *title) {
    ViewportContext *context = viewport->context;
    assert(!viewport->is_open);
    viewport->window_options = *options;
    viewport->window_state =
        (WindowState){.size = options->bounds.size, .dpi = USER_DEFAULT_SCREEN_DPI, .cause = "size"};
    swap_chain_init(&viewport->chain, &context->interceptor, &context->backend->factory,
                    context->headless ? NULL : &viewport->window, viewport->id);
    if (!context->headless)
        window_begin_open(&viewport->window, &context->window_thread, &viewport->window_options, title);
}

bool viewport_finish_open(Viewport *viewport, Error *error) {
    if (!viewport->context->headless) {
        if (!window_finish_open(&viewport->window, error)) return false;
        window_compat_attach(&viewport->window);
        viewport->window_state = window_get_state(&viewport->window);
    }
    viewport->current_desc = viewport->requested_desc;
    viewport->timeline.display.period = chain_compat_get_nominal_period(&viewport->chain.compat);
    return viewport->is_open = true;
}

void viewport_release_targets(Viewport *viewport) {
    if (viewport->render_context) viewport->context->backend->functions->release_targets(viewport->render_context);
}

void viewport_release_chain_without_flush(Viewport *viewport) {
    swap_chain_release(&viewport->chain);
    viewport->exclusive.current = viewport->pacing.occluded = viewport->frame.awaits_present = false;
}

void viewport_release_chain(Viewport *viewport) {
    Backend *backend = viewport->context->backend;
    SwapChain *chain = &viewport->chain;
    // A script's own release may have left either of the last two.
    bool needs_flush =
        swap_chain_exists(chain) || chain->validation.is_destruction_deferred || chain->has_script_binding;
    viewport_release_chain_without_flush(viewport);
    if (!needs_flush || !backend->functions->call_context) return;
    backend->functions->call_context(backend, chain, &(DxgiCall){.type = CALL_CLEAR_STATE});
    backend->functions->call_context(backend, chain, &(DxgiCall){.type = CALL_FLUSH}); // R126
}

void viewport_release_device_objects(Viewport *viewport) {
    timeline_flush(&viewport->timeline);
    if (viewport->render_context) viewport->context->backend->functions->destroy_context(viewport->render_context);
    viewport->render_context = NULL;
    viewport_release_chain(viewport);
    viewport->readback.fence_value = viewport->rebuild.drain_value = 0; // a pending readback takes a later frame
    for (int i = 0; i < MAX_IN_FLIGHT; i++)
        viewport->frame_fence_values[i] = 0;
}

void viewport_destroy(Viewport *viewport) {
    // The chain goes before the window, which must outlive its queued presents.
    viewport_release_device_objects(viewport);
    frame_log_collect(&viewport->frame_log, &viewport->timeline, INFINITY);
    window_close(&viewport->window);
    window_compat_detach(&viewport->window);
    Content *content = &viewport->content;
    shaders_free(&content->shaders);
    canvas_close(&content->overlay);
    image_free(&content->stamp);
    free(content->scene.vertices);
    free(viewport);
}

void viewport_require_rebuild(Viewport *viewport, Step step, const char *cause) {
    viewport->pending_rebuild = plan_costlier(viewport->pending_rebuild, (Plan){step, cause});
}

void viewport_push_event(Viewport *viewport, Event event) {
    event.window_id = viewport->id;
    events_push(&viewport->context->events, event);
}

bool viewport_is_idle(const Viewport *viewport) {
    return viewport->timeline.scheduled == viewport->timeline.presented;
}

void viewport_reset_display(Viewport *viewport) {
    vblank_reset(&viewport->timeline.vblanks, &viewport->timeline.display,
                 chain_compat_get_nominal_period(&viewport->chain.compat));
}

static void read_statistics(Viewport *viewport, double now) {
    Timeline *timeline = &viewport->timeline;
    if (!swap_chain_exists(&viewport->chain) || !timeline_take_statistics_turn(timeline, now)) return;
    DxgiCall call = {.type = CALL_GET_STATISTICS};
    Result result = swap_chain_call(&viewport->chain, &call);
    if (result == RESULT_OK) timeline_observe(timeline, &call.statistics, clock_now());
    if (result == RESULT_STATISTICS_DISJOINT && timeline->vblanks.sample_count > 0)
        viewport_reset_display(viewport); // R29
}

void viewport_retire_completed_frames(Viewport *viewport) {
    Backend *backend = viewport->context->backend;
    Timeline *timeline = &viewport->timeline;
    if (timeline->retired == timeline->presented) return;
    double now = clock_now();
    while (!viewport_is_idle(viewport)) {
        int index = (int)(timeline->scheduled % MAX_IN_FLIGHT);
        if (backend->completed_value < viewport->frame_fence_values[index]) break;
        const FrameRecord *frame = timeline_frame(timeline, timeline->scheduled + 1);
        double gpu_time = backend->functions->get_gpu_time(viewport->render_context, index);
        chain_compat_record_gpu_time(&viewport->chain.compat, frame->present_id, gpu_time);
        // With an interval, the GPU's turn at the buffer comes from the display's timing.
        timeline_schedule(timeline, gpu_time, frame->interval > 0 ? INFINITY : now);
        viewport->recovery.consecutive_failure_count = 0;
        viewport->context->frame_finished = true;
    }
    read_statistics(viewport, now);
    frame_log_collect(&viewport->frame_log, timeline, now);
}

Result viewport_wait(Viewport *viewport, const char *reason, double deadline) {
    if (viewport->blocking_reason != reason) viewport->blocked_since = clock_now();
    viewport->blocking_reason = reason;
    viewport->context->wake_time = MIN(viewport->context->wake_time, deadline);
    return RESULT_PENDING;
}

Result viewport_wait_for_gpu(Viewport *viewport, const char *reason) {
    ViewportContext *context = viewport->context;
    GpuWait *wait = &context->gpu_wait;
    bool is_stalled = fences_have_stall(&context->fences);
    double now = clock_now(), timeout = is_stalled ? stall_timeout : gpu_timeout;
    if (wait->start_time == 0 || wait->completed_value != context->backend->completed_value ||
        wait->is_stalled != is_stalled) {
        wait->start_time = now;
        wait->completed_value = context->backend->completed_value;
        wait->is_stalled = is_stalled;
    }
    if (is_stalled) reason = "the queue, which lab.queue:wait has stalled";
    viewport_wait(viewport, reason, wait->start_time + timeout);
    if (now < wait->start_time + timeout) return RESULT_PENDING;
    fail(&wait->timeout_message, "gave up after waiting %.0f s for %s", timeout, reason);
    return RESULT_GPU_TIMEOUT;
}

bool viewport_is_readback_ready(Viewport *viewport) {
    return viewport->readback.fence_value && !viewport->context->device_lost &&
           backend_has_reached(viewport->context->backend, viewport->readback.fence_value);
}

bool viewport_take_readback(Viewport *viewport, Image *image, Error *error) {
    assert(viewport_is_readback_ready(viewport));
    viewport->readback = (Readback){.parameters = viewport->readback.parameters};
    return viewport->context->backend->functions->read_back(viewport->render_context, image, error);
}
