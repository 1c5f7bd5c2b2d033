#include "core/timeline.h"

#include <math.h>

enum { STATISTICS_LAG = 8 };

// The back buffer, the window's surface and the compositor's own buffer.
enum { BLIT_BUFFER_COUNT = 3 };

// How far a reported display time may be outside the span from Present to now, by the clocks' rounding.
static const double statistics_tolerance = 0.0005;

// The frame `back` before frame `index`, unless it is from before the last flush.
static const FrameRecord *get_earlier_frame(Timeline *timeline, uint64_t index, int back) {
    return index > timeline->flushed + (uint64_t)back ? timeline_frame(timeline, index - (uint64_t)back) : NULL;
}

// When a frame stops counting against the queue. At interval 0 a newer frame may replace it, so it holds nothing.
static double get_dequeue_time(const FrameRecord *frame) {
    return frame->interval == 0 ? frame->gpu_done : frame->flip.latch;
}

static void update_missed(const Timeline *timeline, FrameRecord *frame) {
    const Display *display = &timeline->display;
    double allowed = frame->target + (frame->interval - 0.5) * display->period;
    frame->missed = frame->interval > 0 && display->longest_period == 0 && frame->flip.latch > allowed;
}

void timeline_set_swap_chain(Timeline *timeline, uint32_t buffer_count, bool is_blit) {
    Display *display = &timeline->display;
    // One buffer in exclusive fullscreen flips with the front buffer.
    timeline->buffers = is_blit ? BLIT_BUFFER_COUNT : (int)MAX(buffer_count, 2);
    if (is_blit || display->is_blit) display->composed = is_blit;
    if (is_blit) display->longest_period = 0;
    display->is_blit = is_blit;
}

void timeline_present(Timeline *timeline, const FrameRecord *frame) {
    FrameRecord *added = timeline_frame(timeline, ++timeline->presented);
    *added = *frame;
    added->index = timeline->presented;
}

double timeline_get_gpu_start(Timeline *timeline, uint64_t index) {
    const FrameRecord *previous = get_earlier_frame(timeline, index, 1);
    // A buffer is free once the frame after its last one has been taken.
    const FrameRecord *frees_buffer = get_earlier_frame(timeline, index, timeline->buffers - 1);

    double start = timeline_frame(timeline, index)->present;
    if (previous) start = MAX(start, previous->gpu_done);
    if (frees_buffer && get_earlier_frame(timeline, index, timeline->buffers))
        start = MAX(start, get_dequeue_time(frees_buffer));
    return start;
}

// Works out when the GPU finishes the frame and when it is shown, from the frames before it.
static void predict_frame(Timeline *timeline, uint64_t index, double not_after) {
    FrameRecord *frame = timeline_frame(timeline, index);
    const FrameRecord *previous = get_earlier_frame(timeline, index, 1);
    frame->gpu_done = MIN(timeline_get_gpu_start(timeline, index) + frame->gpu, not_after);
    frame->gpu_start = frame->gpu_done - frame->gpu;
    frame->flip = display_flip(&timeline->display, previous ? &previous->flip : &no_flip, frame->gpu_done,
                               frame->interval, frame->tearing);
    if (previous && !previous->observed) timeline_frame(timeline, index - 1)->dropped = frame->flip.replaces;
    update_missed(timeline, frame);
}

void timeline_schedule(Timeline *timeline, double gpu, double not_after) {
    timeline_frame(timeline, timeline->scheduled + 1)->gpu = gpu;
    predict_frame(timeline, timeline->scheduled + 1, not_after);
    timeline->scheduled++;
}

static void predict_frames_from(Timeline *timeline, uint64_t first) {
    for (uint64_t index = MAX(first, timeline->flushed + 1); index <= timeline->scheduled; index++) {
        const FrameRecord *frame = timeline_frame(timeline, index);
        predict_frame(timeline, index, frame->interval == 0 ? frame->gpu_done : INFINITY);
    }
}

void timeline_reschedule_after(Timeline *timeline, double time) {
    uint64_t first = timeline->scheduled + 1;
    while (first > timeline->flushed + 1 && timeline_frame(timeline, first - 1)->flip.latch > time)
        first--;
    predict_frames_from(timeline, first);
}

static FrameRecord *find_unobserved_frame(Timeline *timeline, uint32_t present_id) {
    for (uint64_t index = timeline->scheduled; index > MAX(timeline->retired, timeline->observed); index--) {
        if (timeline_frame(timeline, index)->present_id == present_id) return timeline_frame(timeline, index);
    }
    return NULL;
}

// A frame that the statistics passed over was shown before the one that they report, or not at all.
static void bound_earlier_frames(Timeline *timeline, const FrameRecord *later) {
    for (uint64_t index = later->index - 1; index > MAX(timeline->retired, timeline->observed); index--) {
        FrameRecord *frame = timeline_frame(timeline, index);
        if (frame->dropped || frame->tearing || frame->interval == 0) continue;
        double excess = frame->flip.shown - (later->flip.shown - later->interval * timeline->display.period);
        if (excess <= 0 || frame->flip.shown - excess < frame->present) return;
        frame->flip.shown -= excess;
        frame->flip.latch -= excess;
        update_missed(timeline, frame);
        later = frame;
    }
}

void timeline_observe(Timeline *timeline, const FrameStatistics *statistics, double now) {
    Display *display = &timeline->display;
    if (!statistics->present_id || statistics->sync_time <= 0 || statistics->sync_time > now + statistics_tolerance)
        return;
    if (statistics->composition) display->composed = statistics->composition == COMPOSITION_COMPOSED;
    vblank_observe(&timeline->vblanks, display, statistics->sync_vblank, statistics->sync_time);

    FrameRecord *frame = find_unobserved_frame(timeline, statistics->present_id);
    double shown =
        statistics->sync_time - (int32_t)(statistics->sync_vblank - statistics->present_vblank) * display->period;
    // A torn frame appears between vblanks, which the statistics cannot say.
    if (!frame || (frame->tearing && !display->composed) || shown < frame->present - statistics_tolerance ||
        shown > now + statistics_tolerance)
        return;
    frame->flip.composed = display->composed;
    frame->flip.shown = shown;
    frame->flip.latch = shown - (display->composed ? display->period : 0);
    frame->gpu_done = MIN(frame->gpu_done, shown);
    frame->observed = true;
    frame->measured = !statistics->is_modelled;
    frame->dropped = false;
    update_missed(timeline, frame);
    bound_earlier_frames(timeline, frame);
    timeline->observed = frame->index;
    predict_frames_from(timeline, frame->index + 1);
}

bool timeline_take_statistics_turn(Timeline *timeline, double now) {
    enum { READINGS_PER_REFRESH = 4 };
    if (now < timeline->next_statistics_time) return false;
    timeline->next_statistics_time = now + timeline->display.period / READINGS_PER_REFRESH;
    return true;
}

void timeline_flush(Timeline *timeline) {
    while (timeline->scheduled < timeline->presented)
        timeline_schedule(timeline, 0, INFINITY);
    timeline->flushed = timeline->scheduled;
}

void timeline_discard_queue(Timeline *timeline, double now) {
    for (uint64_t index = timeline->scheduled; index > timeline->flushed; index--) {
        FrameRecord *frame = timeline_frame(timeline, index);
        if (frame->flip.latch <= now) break;
        frame->dropped = true;
        frame->missed = false;
    }
    // Frames that the GPU still has are not in the display's queue yet.
    timeline->flushed = timeline->scheduled;
}

double timeline_get_dequeue_time(Timeline *timeline, uint64_t index) {
    return index > timeline->scheduled ? INFINITY : get_dequeue_time(timeline_frame(timeline, index));
}

double timeline_get_resource_time(Timeline *timeline) {
    const FrameRecord *owner =
        get_earlier_frame(timeline, timeline->presented + 1, MIN(timeline->buffers, MAX_IN_FLIGHT));
    return !owner ? 0 : owner->index > timeline->scheduled ? INFINITY : owner->gpu_done;
}

double timeline_get_latency_time(Timeline *timeline) {
    const FrameRecord *oldest = get_earlier_frame(timeline, timeline->presented + 1, timeline->latency);
    return timeline->latency && oldest ? timeline_get_dequeue_time(timeline, oldest->index) : 0;
}

double timeline_get_present_return_time(Timeline *timeline) {
    const FrameRecord *oldest =
        get_earlier_frame(timeline, timeline->presented + 1, timeline_get_queue_limit(timeline));
    if (timeline->latency || !oldest) return 0;
    double time = timeline_get_dequeue_time(timeline, oldest->index);
    bool waits_for_flip = time != 0 && oldest->interval > 0;
    return waits_for_flip ? time + PRESENT_WAKE_DELAY : time;
}

double timeline_get_target(Timeline *timeline, double time) {
    return timeline->observes && timeline->vblanks.sample_count == 0 ? NAN : timeline_next_vblank(timeline, time);
}

// The frames after `last_known` are assumed to be on time.
static double find_unclaimed_vblank(Timeline *timeline, uint64_t last_known, double time) {
    const Display *display = &timeline->display;
    const Flip *last = last_known > timeline->flushed ? &timeline_frame(timeline, last_known)->flip : &no_flip;
    // Half a period, since the phase may have been corrected since that frame was predicted.
    double unclaimed = last->latch + (display->longest_period > 0 ? display->period : display->period / 2);
    double blank = display_next_blank(display, MAX(time, unclaimed));
    for (uint64_t index = MAX(last_known, timeline->flushed) + 1; index <= timeline->presented; index++) {
        blank += timeline_frame(timeline, index)->interval * display->period;
    }
    return blank;
}

double timeline_next_vblank(Timeline *timeline, double time) {
    return find_unclaimed_vblank(timeline, timeline->scheduled, time);
}

FrameTiming timeline_get_timing(Timeline *timeline, double now) {
    while (timeline->finished < timeline->scheduled &&
           timeline_frame(timeline, timeline->finished + 1)->gpu_done <= now) {
        timeline->finished++;
    }
    // Virtual time schedules a frame at its Present, but a live policy cannot know its GPU time that early.
    FrameTiming timing = {.next_vblank = find_unclaimed_vblank(timeline, timeline->finished, now)};
    for (uint64_t index = timeline->presented; index > timeline->flushed; index--) {
        const FrameRecord *frame = timeline_frame(timeline, index);
        if (index <= timeline->scheduled && (frame->dropped || frame->flip.latch <= now)) break;
        timing.queued++;
    }
    if (timeline->finished) {
        const FrameRecord *frame = timeline_frame(timeline, timeline->finished);
        timing.cpu = frame->present - frame->start;
        timing.gpu = frame->gpu;
        timing.latency = frame->flip.shown - frame->start;
        timing.missed = frame->missed;
    }
    return timing;
}

const FrameRecord *timeline_retire(Timeline *timeline, double now) {
    uint64_t index = timeline->retired + 1;
    if (index > timeline->scheduled) return NULL;
    const FrameRecord *frame = timeline_frame(timeline, index);
    bool awaits_statistics = timeline->observes && index > timeline->observed;
    uint64_t successors = awaits_statistics ? STATISTICS_LAG : 1;
    bool is_idle = timeline->scheduled == timeline->presented || now == INFINITY;
    // A prediction may be early by a refresh for the phase and one for composition, and the statistics come after that.
    double final_time = frame->flip.shown + (awaits_statistics ? 4 * timeline->display.period : 0);
    if (index + successors > timeline->scheduled && !(is_idle && now > final_time)) return NULL;
    timeline->retired = index;
    return frame;
}
