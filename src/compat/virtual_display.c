#include "compat/virtual_display.h"

#include "win/monitors.h"

#include <math.h>

VirtualDisplayOptions virtual_display_options;

// Statistics describe a vblank only this long after it.
static const double statistics_delay = 0.002;

// The sum of all delays, and when the last was asked for.
static double total_delay, delay_time;

void virtual_display_delay_vblank(double seconds) {
    total_delay += seconds;
    delay_time = clock_now();
}

static double get_real_period(const Window *window) {
    if (virtual_display_options.display.period > 0) return virtual_display_options.display.period;
    return window ? monitor_get_refresh_period(window->handle) : 1.0 / DEFAULT_HZ;
}

double virtual_display_get_nominal_period(const Window *window) {
    double period = get_real_period(window), whole_hz = round(1 / period);
    return fabs(whole_hz * period - 1) < 0.002 ? 1 / whole_hz : period;
}

// The same for every swap chain of the process, as on one monitor.
static double get_phase(void) {
    static double phase;
    if (virtual_display_options.has_phase) return virtual_display_options.display.phase;
    if (phase == 0) phase = -(double)(GetTickCount() % 997 + 1) / 997;
    return phase;
}

static void update_path(VirtualDisplay *display) {
    Display *model = &display->timeline.display;
    timeline_set_swap_chain(&display->timeline, display->buffer_count,
                            display->has_blit_effect && !display->is_fullscreen);
    if (model->is_blit) return;
    model->composed = virtual_display_options.display.composed;
    model->longest_period = virtual_display_options.display.longest_period;
}

void virtual_display_open(VirtualDisplay *display, Window *window, const DxgiCall *creation) {
    bool is_waitable = creation->flags & DX_FLAG_WAITABLE;
    *display = (VirtualDisplay){.window = window,
                                .timeline = {.display = virtual_display_options.display, .latency = is_waitable},
                                .buffer_count = creation->count,
                                .has_blit_effect = !is_flip_effect(creation->effect),
                                .is_fullscreen = creation->fullscreen,
                                .applied_delay = total_delay,
                                .latency_count = 1, // R39
                                .latency_timer = is_waitable ? timer_create_manual() : NULL,
                                .is_disjoint = true};
    update_path(display);
    display->timeline.display.period = get_real_period(window);
    display->timeline.display.phase = get_phase() + total_delay;
    if (window) display->monitor_tracker = monitor_tracker_create(window);
}

void virtual_display_close(VirtualDisplay *display) {
    if (display->latency_timer) CloseHandle(display->latency_timer);
    display->latency_timer = NULL;
}

static void follow_monitor(VirtualDisplay *display) {
    if (!monitor_tracker_take_change(&display->monitor_tracker, display->window)) return;
    display->timeline.display.period = get_real_period(display->window);
    display->is_disjoint = true; // R29
}

static uint32_t count_vblanks(const VirtualDisplay *display, double time) {
    const Display *model = &display->timeline.display;
    return (uint32_t)llround((time - model->phase) / model->period);
}

// Brings the statistics and the latency object up to `now`.
static void advance(VirtualDisplay *display, double now) {
    Timeline *timeline = &display->timeline;
    if (display->window) follow_monitor(display);
    if (display->applied_delay != total_delay) {
        timeline->display.phase += total_delay - display->applied_delay;
        display->applied_delay = total_delay;
        timeline_reschedule_after(timeline, delay_time);
    }
    // Slots are reused, and only the latest shown frame is ever reported.
    display->reported_count =
        MAX(display->reported_count + TIMELINE_FRAMES - 1, timeline->presented) - (TIMELINE_FRAMES - 1);
    for (; display->reported_count < timeline->scheduled; display->reported_count++) {
        const FrameRecord *frame = timeline_frame(timeline, display->reported_count + 1);
        if (frame->dropped) continue;
        if (frame->flip.shown + statistics_delay > now) break;
        bool is_variable = timeline->display.longest_period > 0;
        display->shown_present_id = (uint32_t)frame->index;
        display->shown_time = frame->flip.shown;
        display->shown_vblank = is_variable ? display->shown_vblank + 1 : count_vblanks(display, frame->flip.shown);
    }
    while (display->released_count < timeline->scheduled &&
           (display->released_count < timeline->flushed ||
            timeline_get_dequeue_time(timeline, display->released_count + 1) <= now)) {
        display->released_count++;
        display->latency_count++;
    }
}

// When the latency object next has a count; INFINITY until the GPU has finished the frame that gives it.
static double get_latency_time(VirtualDisplay *display) {
    return display->latency_count > 0 ? 0 : timeline_get_dequeue_time(&display->timeline, display->released_count + 1);
}

bool virtual_display_wait_for_latency(VirtualDisplay *display, double timeout) {
    double now = clock_now();
    advance(display, now);
    if (display->latency_count == 0 && timeout > 0) {
        double end = MIN(get_latency_time(display), now + timeout);
        sleep_until(end, NULL, 0, false);
        advance(display, MAX(clock_now(), end));
    }
    if (display->latency_count == 0) {
        timer_set(display->latency_timer, get_latency_time(display));
        return false;
    }
    display->latency_count--;
    return true;
}

void virtual_display_record_gpu_time(VirtualDisplay *display, uint32_t present_id, double seconds) {
    Timeline *timeline = &display->timeline;
    while (timeline->scheduled < timeline->presented && (int32_t)(present_id - (uint32_t)timeline->scheduled) > 0)
        timeline_schedule(timeline, present_id == (uint32_t)timeline->scheduled + 1 ? seconds : 0, INFINITY);
}

Result virtual_display_wait_for_queue(VirtualDisplay *display, DxgiCall *present) {
    Timeline *timeline = &display->timeline;
    present->queue_time = clock_now();
    if (present->flags & DX_PRESENT_TEST) return RESULT_OK;
    if (present->flags & DX_PRESENT_RESTART) timeline_discard_queue(timeline, present->queue_time);
    // Frames without a GPU time get 0. There are several after the device's latency is lowered.
    while (timeline->presented - timeline->scheduled >= (uint64_t)timeline_get_queue_limit(timeline))
        timeline_schedule(timeline, 0, INFINITY);
    double end = timeline_get_present_return_time(timeline);
    if (end == 0 || end <= present->queue_time) return RESULT_OK;
    if (present->flags & DX_PRESENT_DO_NOT_WAIT) return RESULT_WAS_STILL_DRAWING; // R25
    sleep_until(end, NULL, 0, false);
    present->queue_time = clock_now();
    return RESULT_OK;
}

void virtual_display_record_call(VirtualDisplay *display, const DxgiCall *call, Result result) {
    Timeline *timeline = &display->timeline;
    if (call->type == CALL_PRESENT && !(call->flags & DX_PRESENT_TEST)) {
        double now = clock_now();
        if (result == RESULT_OCCLUDED) display->latency_count++; // R58
        if (result != RESULT_OK) return;
        advance(display, now);
        // A real GPU starts when the frame is submitted, which is before the runtime's own work in Present.
        timeline_present(timeline, &(FrameRecord){.present = call->queue_time,
                                                  .interval = (int)call->value,
                                                  .tearing = call->flags & DX_PRESENT_ALLOW_TEARING});
    } else if (call->type == CALL_DRAINED) {
        virtual_display_record_gpu_time(display, (uint32_t)timeline->presented, 0);
    } else if (call->type == CALL_RESIZE_BUFFERS || call->type == CALL_RESIZE_BUFFERS1) {
        timeline_discard_queue(timeline, clock_now());
        if (call->count) display->buffer_count = call->count;
        update_path(display);
    } else if (call->type == CALL_SET_LATENCY) {
        display->latency_count += MAX((int)call->value - timeline->latency, 0); // R40
        timeline->latency = (int)call->value;
    } else if (call->type == CALL_SET_DEVICE_LATENCY) {
        timeline->queue_limit = (int)call->value;
    } else if (call->type == CALL_SET_FULLSCREEN) {
        display->is_fullscreen = call->fullscreen;
        update_path(display);
        display->is_disjoint = true;
    }
}

Result virtual_display_get_statistics(VirtualDisplay *display, DxgiCall *call) {
    const Display *model = &display->timeline.display;
    double now = clock_now();
    advance(display, now);
    if (display->is_disjoint) {
        display->is_disjoint = false;
        return RESULT_STATISTICS_DISJOINT;
    }
    FrameStatistics *statistics = &call->statistics;
    *statistics = (FrameStatistics){.present_id = display->shown_present_id,
                                    .present_vblank = display->shown_vblank,
                                    .sync_vblank = display->shown_vblank,
                                    .sync_time = display->shown_time,
                                    .composition = model->composed ? COMPOSITION_COMPOSED : COMPOSITION_INDEPENDENT,
                                    .is_modelled = true};
    if (model->longest_period == 0 && display->shown_present_id) {
        // The latest vblank, which may be later than the one that showed the frame.
        statistics->sync_time = display_next_blank(model, now - statistics_delay) - model->period;
        statistics->sync_vblank = count_vblanks(display, statistics->sync_time);
    }
    return RESULT_OK;
}
