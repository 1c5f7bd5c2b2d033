#include "core/replay.h"

#include "core/capture_stream.h"
#include "core/capture_timing.h"
#include "core/timeline.h"

#include <math.h>
#include <stdlib.h>

static bool is_blit(const CapturedFrame *frame) {
    return frame->mode == PRESENT_MODE_GPU_COPY || frame->mode == PRESENT_MODE_CPU_COPY;
}

static bool is_scored(const CapturedFrame *frame) {
    return frame->has_display_time && !isnan(frame->ready) && frame->mode != PRESENT_MODE_LEGACY_COPY;
}

// Goes by the stream's columns alone, never by how well the model fits.
static const char *get_exclusion_reason(const CapturedChain *chain, const CapturedFrame *frames) {
    int front_copy_count = 0, scored_count = 0;
    for (int i = 0; i < chain->frames; i++) {
        front_copy_count += frames[i].mode == PRESENT_MODE_LEGACY_COPY;
        scored_count += is_scored(&frames[i]);
    }
    if (chain->is_generation_inferred) {
        return frames[0].multiplier ? "frame generation (Frame Gen Multiplier)"
                                    : "frame generation, probably (MsBetweenPresents shows bursts)";
    }
    if (chain->generated_count) return "frame generation (FrameType)";
    if (chain->missing_count == chain->frames) return "no display times";
    if (chain->is_modelled) return "its display times are modelled (DisplaySource)";
    if (!chain->has_modes) return "no PresentMode";
    if (front_copy_count * 2 > chain->frames) return "it copies to the front buffer (PresentMode)";
    return scored_count ? NULL : "no GPU completion times";
}

static void tally(Agreement *agreement, const CapturedFrame *frame, const Flip *flip, bool model_dropped) {
    bool dropped = isnan(frame->shown);
    agreement->shown += !dropped;
    agreement->within_1ms += !dropped && !model_dropped && fabs(flip->shown - frame->present - frame->shown) <= 0.001;
    agreement->real_drops += dropped;
    agreement->model_drops += model_dropped;
    agreement->agreed_drops += dropped && model_dropped;
}

// A capture does not give the queue at its start or after unscored frames. The first frame shown there is scored like
// any other, and then its real display time stands for that queue.
static void replay_chain(const CapturedFrame *frames, int count, Agreement *agreement) {
    Display display = agreement->display;
    if (display.period == 0) display.period = 1.0 / 60; // no frame was shown on a blank, so any will do
    const CapturedFrame *previous = NULL;
    Flip previous_flip = no_flip, queued = no_flip;
    bool is_queue_known = false;
    for (const CapturedFrame *frame = frames; frame < frames + count; frame++) {
        if (!is_scored(frame)) {
            is_queue_known = false;
            queued = no_flip;
            agreement->unscored++;
            continue;
        }
        display.composed = frame->composed;
        display.is_blit = is_blit(frame);
        Flip flip = display_flip(&display, &queued, frame->present + frame->ready, frame->interval, frame->tearing);
        if (previous) tally(agreement, previous, &previous_flip, flip.replaces);
        previous = frame;
        queued = previous_flip = flip;
        if (is_queue_known || isnan(frame->shown)) continue;
        is_queue_known = true;
        queued.latch = capture_get_latch(frame, display.period);
        queued.shown = frame->present + frame->shown;
    }
    if (previous) tally(agreement, previous, &previous_flip, false);
}

// Each frame starts when the model's last Present returned, so an error is carried on. A capture does not give the
// buffer count or the queue at its start: there are three buffers, and the first frames of each run with an interval
// fill the queue as they really did.
static void replay_closed_loop(Timeline *timeline, const CapturedFrame *frames, int count, Agreement *agreement) {
    *timeline = (Timeline){.display = agreement->display, .buffers = 3};
    const CapturedFrame *earlier[DEFAULT_FRAME_LATENCY] = {NULL}; // the latest first
    double period = agreement->display.period, error = 0;
    int run_length = 0;
    for (const CapturedFrame *frame = frames; frame < frames + count && period > 0; frame++) {
        run_length = frame->interval > 0 && !isnan(frame->in_present) && is_scored(frame) ? run_length + 1 : 0;
        bool is_predicted = run_length > DEFAULT_FRAME_LATENCY;
        double present = frame->present + (is_predicted ? error : 0);
        double end = MAX(present, timeline_get_present_return_time(timeline));
        double real_end = frame->present + frame->in_present;
        agreement->returns += is_predicted;
        agreement->returns_within_1ms += is_predicted && fabs(end - real_end) <= 0.001;
        // A thread that is scheduled late misses here, and the time it lost is part of the next frame's CPU cost.
        double unblocked =
            MAX(frame->present, capture_get_latch(earlier[DEFAULT_FRAME_LATENCY - 1], period) + PRESENT_WAKE_DELAY);
        error = is_predicted ? end - MIN(real_end, unblocked) : 0;

        timeline->display.composed = frame->composed;
        timeline->display.is_blit = is_blit(frame);
        timeline_present(timeline, &(FrameRecord){.present = present, .interval = frame->interval});
        timeline_schedule(timeline, fmax(capture_estimate_gpu(frame, earlier[0], earlier[1], period), 0), INFINITY);
        if (!is_predicted && is_scored(frame) && !isnan(frame->shown)) {
            FrameRecord *record = timeline_frame(timeline, timeline->presented);
            record->gpu_done = frame->present + frame->ready;
            record->flip.latch = capture_get_latch(frame, period);
            record->flip.shown = frame->present + frame->shown;
        }
        for (int age = DEFAULT_FRAME_LATENCY - 1; age > 0; age--)
            earlier[age] = earlier[age - 1];
        earlier[0] = frame;
    }
}

bool replay_capture(Capture *capture, double period, Agreement *agreements, Error *error) {
    Timeline *timeline = malloc(sizeof *timeline);
    if (!timeline) return fail(error, "no memory to replay the capture");
    if (period > 0) capture_find_monitors(capture, period);
    for (int i = 0; i < capture->chain_count; i++) {
        const CapturedChain *chain = &capture->chains[i];
        const CapturedFrame *frames = capture->frames + chain->first;
        agreements[i] = (Agreement){.display = chain->display};
        if (chain->frames == 0 || capture_is_compositor(chain)) continue;
        agreements[i].exclusion_reason = get_exclusion_reason(chain, frames);
        if (agreements[i].exclusion_reason) continue;
        replay_chain(frames, chain->frames, &agreements[i]);
        replay_closed_loop(timeline, frames, chain->frames, &agreements[i]);
    }
    free(timeline);
    return true;
}
