#include "layer/pacing.h"

#include "layer/policy.h"

#include <math.h>

static const double gpu_timeout = 0.25;
static const double short_frame_time = 0.01, sample_interval = 0.04;

static void reset_display(LayerChain *chain) {
    Timeline *timeline = &chain->pacing.timeline;
    vblank_reset(&timeline->vblanks, &timeline->display, chain_compat_get_nominal_period(&chain->compat));
}

void pacing_init(LayerChain *chain) {
    ChainPacing *pacing = &chain->pacing;
    pacing->gpu_timer = (GpuTimer){.graphics = chain->device->graphics, .context = chain->graphics_context};
    // A windowed blit chain has no frame statistics (R121).
    pacing->timeline.observes = chain->compat.has_virtual_display || is_flip_effect(chain->validation.effect);
    timeline_set_swap_chain(&pacing->timeline, chain->validation.count,
                            !is_flip_effect(chain->validation.effect) && !chain->validation.fullscreen);
    pacing->frame = (FrameRecord){.start = clock_now(), .target = NAN};
    pacing->monitor_tracker = monitor_tracker_create(chain->window);
    reset_display(chain);
    // The program takes the first count of the runtime's latency object, which stands for this one (R39).
    if (chain->compat.has_virtual_display && chain->latency_object)
        virtual_display_wait_for_latency(&chain->compat.virtual_display, 0);
}

void pacing_reset_buffers(LayerChain *chain) {
    Timeline *timeline = &chain->pacing.timeline;
    timeline_discard_queue(timeline, clock_now());
    timeline_flush(timeline);
    timeline_set_swap_chain(timeline, chain->validation.count,
                            !is_flip_effect(chain->validation.effect) && !chain->validation.fullscreen);
}

// A marker would slow short frames that nothing holds back, so two of those are timed in each sample_interval. The
// first only says when the GPU could start the second.
static bool needs_marker(LayerChain *chain, uint32_t interval, double now) {
    ChainPacing *pacing = &chain->pacing;
    uint64_t last_index = pacing->timeline.presented;
    bool is_unthrottled = interval == 0 && !pacing->timeline.latency && !chain->latency_object &&
                          pacing->frame.policy_wait == 0 && now < pacing->frame.start + short_frame_time;
    bool ends_sample =
        pacing->markers[last_index % TIMELINE_FRAMES] && !pacing->markers[(last_index - 1) % TIMELINE_FRAMES];
    if (is_unthrottled && !layer.options.times_every_frame && !ends_sample && now < pacing->next_sample_time)
        return false;
    pacing->next_sample_time = now + sample_interval;
    return true;
}

// `done` is when the GPU finished frame `index`, or NaN.
static double get_gpu_time(LayerChain *chain, uint64_t index, double done) {
    ChainPacing *pacing = &chain->pacing;
    Timeline *timeline = &pacing->timeline;
    double present = timeline_frame(timeline, index)->present;
    // An estimate beyond the frame's period would make the virtual display hold the program back.
    if (isnan(done) || isnan(pacing->last_completion_time))
        return MIN(pacing->last_gpu_time, present - timeline_frame(timeline, index - 1)->present);
    // A real display keeps the GPU waiting for its buffer, and a virtual one does not.
    double start = MAX(present, pacing->last_completion_time), turn = timeline_get_gpu_start(timeline, index);
    if (!chain->compat.has_virtual_display && turn < done) start = MAX(start, turn);
    return pacing->last_gpu_time = MAX(done - start, 0);
}

// Gives the oldest frame without one its GPU time. False if the GPU does not finish it within `timeout`.
static bool schedule_frame(LayerChain *chain, double timeout) {
    ChainPacing *pacing = &chain->pacing;
    Timeline *timeline = &pacing->timeline;
    uint64_t index = timeline->scheduled + 1, marker = pacing->markers[index % TIMELINE_FRAMES];
    if (index > timeline->presented) return false;
    const FrameRecord *frame = timeline_frame(timeline, index);
    double done = marker ? gpu_timer_get_completion_time(&pacing->gpu_timer, marker, timeout) : NAN;
    bool is_overdue = timeout > 0 || timeline->presented - index >= MAX_MARKERS / 2;
    if (done == 0 && !is_overdue) return false;
    if (done == 0) done = clock_now();
    double gpu_time = get_gpu_time(chain, index, done);
    pacing->last_completion_time = done;
    chain_compat_record_gpu_time(&chain->compat, frame->present_id, gpu_time);
    timeline_schedule(timeline, gpu_time, frame->interval > 0 || !marker ? INFINITY : done);
    return true;
}

static void read_statistics(LayerChain *chain, double now) {
    Timeline *timeline = &chain->pacing.timeline;
    if (!timeline_take_statistics_turn(timeline, now)) return;
    // A blit chain has no statistics to report a new refresh rate, and a flip chain's need not report a move.
    if (monitor_tracker_take_change(&chain->pacing.monitor_tracker, chain->window)) reset_display(chain);
    if (!timeline->observes) return;
    DxgiCall call = {.type = CALL_GET_STATISTICS};
    Result result = chain_compat_execute(&chain->compat, &call);
    if (result == RESULT_OK) timeline_observe(timeline, &call.statistics, clock_now());
    if (result != RESULT_STATISTICS_DISJOINT) return;
    chain->owes_disjoint = true;
    reset_display(chain); // R29
}

static void send_retired_frames(LayerChain *chain, double now) {
    for (const FrameRecord *frame; (frame = timeline_retire(&chain->pacing.timeline, now)) != NULL;)
        layer_send_frame(frame);
}

static void update_timeline(LayerChain *chain, double now) {
    while (schedule_frame(chain, 0)) {
    }
    read_statistics(chain, now);
    send_retired_frames(chain, now);
}

Result pacing_present(LayerChain *chain, const DxgiCall *call, double now) {
    ChainPacing *pacing = &chain->pacing;
    DxgiCall paced = *call, count = {.type = CALL_GET_PRESENT_COUNT};
    bool is_main = chain == main_chain;
    // A Present that breaks a rule keeps its arguments, so that the runtime answers it.
    if (is_main && !call->broken_rule) policy_choose_present(chain, now, &paced);
    bool is_timed = is_main && needs_marker(chain, paced.value, now);
    uint64_t marker = is_timed ? gpu_timer_insert_marker(&pacing->gpu_timer, chain_get_present_object(chain)) : 0;
    Result result = chain_compat_execute(&chain->compat, &paced);
    if (result != RESULT_OK) return result;
    chain_compat_execute(&chain->compat, &count);
    if (!is_main) {
        chain_compat_record_gpu_time(&chain->compat, count.value, 0);
        return result;
    }
    FrameRecord *frame = &pacing->frame;
    frame->present = now;
    frame->in_present = clock_now() - now;
    frame->present_id = count.value;
    frame->interval = (int)paced.value;
    frame->tearing = paced.flags & DX_PRESENT_ALLOW_TEARING;
    frame->size = (Size){(int)chain->validation.width, (int)chain->validation.height};
    timeline_present(&pacing->timeline, frame);
    pacing->markers[pacing->timeline.presented % TIMELINE_FRAMES] = marker;
    layer.status->frame_time = frame->start;
    layer.status->frame_size = frame->size;
    layer.status->refresh = pacing->timeline.display.period;
    layer.status->counters.frames++;
    return result;
}

// Wine's latency object counts frames that the GPU has finished, so the display's part of the wait is made here.
static void wait_for_virtual_display(LayerChain *chain) {
    VirtualDisplay *display = &chain->compat.virtual_display;
    const Timeline *timeline = &chain->pacing.timeline;
    while (timeline->presented - timeline->scheduled >= chain->latency && schedule_frame(chain, gpu_timeout)) {
    }
    virtual_display_wait_for_latency(display, gpu_timeout);
}

// A flag can be added only at creation, so the policy's latency is kept by the timeline's predictions instead.
static void wait_for_queue(LayerChain *chain, int latency) {
    Timeline *timeline = &chain->pacing.timeline;
    int own_latency = chain->latency_object ? (int)chain->latency : 0;
    timeline->latency = latency && own_latency ? MIN(latency, own_latency) : MAX(latency, own_latency);
    if (!timeline->latency) return;
    while (timeline_get_latency_time(timeline) == INFINITY && schedule_frame(chain, gpu_timeout)) {
    }
    double end = timeline_get_latency_time(timeline);
    if (end < INFINITY && end > clock_now()) sleep_until(end, NULL, 0, false);
}

static void note_limits(const LayerChain *chain, PolicySettings asked) {
    static uint32_t noted_buffer_counts;
    static bool noted_gpu_time, noted_statistics;
    if (asked.buffers && asked.buffers != (int)chain->validation.count && !(noted_buffer_counts >> asked.buffers & 1)) {
        noted_buffer_counts |= 1U << asked.buffers;
        log_note("the policy asks for %d buffers, but the layer cannot change the program's %u", asked.buffers,
                 chain->validation.count);
    }
    if (chain->pacing.gpu_timer.is_unsupported && !noted_gpu_time) {
        noted_gpu_time = true;
        log_note("this Direct3D runtime cannot say when the GPU finishes a frame, so frame.gpu is 0");
    }
    if (!chain->pacing.timeline.observes && !noted_statistics) {
        noted_statistics = true;
        log_note("a blit-model chain has no frame statistics, so the policy does not know when the vblanks are");
    }
}

void pacing_start_frame(LayerChain *chain, Result present_result) {
    ChainPacing *pacing = &chain->pacing;
    bool is_presented = present_result == RESULT_OK;
    // Only pacing_present sets in_present, and it has just read the clock.
    double returned = pacing->frame.in_present > 0 ? pacing->frame.present + pacing->frame.in_present : clock_now();
    double ready = returned, now;
    PolicySettings asked = is_presented && chain == main_chain ? policy_get_settings() : (PolicySettings){0};
    if (!asked.is_set) pacing->timeline.latency = 0;
    update_timeline(chain, returned);
    bool waits_for_display = is_presented && chain->latency_object && chain->compat.has_virtual_display;
    if (waits_for_display) wait_for_virtual_display(chain);
    if (asked.is_set) {
        note_limits(chain, asked);
        wait_for_queue(chain, asked.latency);
    }
    if (waits_for_display || (asked.is_set && pacing->timeline.latency)) {
        ready = clock_now();
        update_timeline(chain, ready);
    }
    now = ready;
    double start = asked.is_set ? policy_choose_start(chain, ready) : 0;
    if (start > ready) {
        sleep_until(start, NULL, 0, true);
        now = clock_now();
        update_timeline(chain, now);
    }
    pacing->frame = (FrameRecord){.start = now,
                                  .target = timeline_get_target(&pacing->timeline, now),
                                  .chain_wait = ready - returned,
                                  .policy_wait = now - ready};
}

void pacing_stop(LayerChain *chain) {
    while (schedule_frame(chain, 0)) {
    }
    gpu_timer_stop(&chain->pacing.gpu_timer);
    timeline_flush(&chain->pacing.timeline);
    send_retired_frames(chain, INFINITY);
}
