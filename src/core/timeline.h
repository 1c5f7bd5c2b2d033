// Frames on their way from CPU to GPU to display. A live run and virtual time drive the same timeline.
#pragma once

#include "core/desc.h"
#include "core/vblank.h"

typedef struct {
    uint64_t index; // from 1
    Size size;
    int interval;
    bool tearing;
    uint32_t present_id; // DXGI's count, to match its statistics

    // Moments. `target` is NaN if the display's phase was unknown at the start.
    double start, target, present, gpu_start, gpu_done;
    // Durations
    double chain_wait, policy_wait, rebuild, lua, in_present, gpu;

    Flip flip;
    bool dropped, missed;
    bool observed; // the display time is from frame statistics, not a prediction
    bool measured; // and those are a real display's
} FrameRecord;

enum { TIMELINE_FRAMES = 256 };

// On Windows a blocked Present returns 0.1 to 0.4 ms after the flip that makes room.
#define PRESENT_WAKE_DELAY 0.00025

typedef struct {
    Display display;
    int buffers;
    int latency;     // of a waitable chain, else 0
    int queue_limit; // at which the Present of any other blocks; 0 for DEFAULT_FRAME_LATENCY
    bool observes;   // frame statistics will come, so frames are kept until they have
    VblankTracker vblanks;
    uint64_t observed; // the latest frame that they have placed
    double next_statistics_time;

    FrameRecord frames[TIMELINE_FRAMES];
    // Counts of frames that have been presented, have a GPU time, are known to policies, and have been handed out.
    uint64_t presented, scheduled, finished, retired;
    uint64_t flushed; // frames up to this one hold no buffer
} Timeline;

// What a presentation policy is told.
typedef struct {
    double next_vblank, cpu, gpu, latency;
    int queued;
    bool missed;
} FrameTiming;

static inline FrameRecord *timeline_frame(Timeline *timeline, uint64_t index) {
    return &timeline->frames[index % TIMELINE_FRAMES];
}

static inline int timeline_get_queue_limit(const Timeline *timeline) {
    return timeline->queue_limit ? timeline->queue_limit : DEFAULT_FRAME_LATENCY;
}

// Sets the buffers and the path to the display. `is_blit` is for a blit effect in a window: in exclusive fullscreen
// such a chain flips. On leaving the blit path, the composition is independent flip until statistics say otherwise.
void timeline_set_swap_chain(Timeline *timeline, uint32_t buffer_count, bool is_blit);

// Adds a presented frame, giving it its index.
void timeline_present(Timeline *timeline, const FrameRecord *frame);

// Gives the oldest frame without one its GPU time, which determines when it is shown. It was done by `not_after`.
void timeline_schedule(Timeline *timeline, double gpu, double not_after);

// When the GPU could start on frame `index`: after its Present, the frame before it, and its buffer's turn on the
// display.
double timeline_get_gpu_start(Timeline *timeline, uint64_t index);

// Learns the display's period, phase and composition, takes the frame's real display time, and corrects the predictions
// for the frames after it. Statistics that cannot be true are ignored.
void timeline_observe(Timeline *timeline, const FrameStatistics *statistics, double now);

// Whether to call GetFrameStatistics now. They change once a refresh and describe only the latest frame, so a few
// readings in each miss none.
bool timeline_take_statistics_turn(Timeline *timeline, double now);

// Predicts again the frames that had not been taken by `time`, after a change of the display.
void timeline_reschedule_after(Timeline *timeline, double time);

// The frames so far no longer hold the next one back, as when the buffers are new.
void timeline_flush(Timeline *timeline);

// The same, and those that the display has not taken by `now` are dropped.
void timeline_discard_queue(Timeline *timeline, double now);

// These return INFINITY until the GPU has finished a frame that decides them.
// When a frame stops counting against the queue.
double timeline_get_dequeue_time(Timeline *timeline, uint64_t index);
// When the next frame's resources are free, and when a waitable chain's latency object lets it start.
double timeline_get_resource_time(Timeline *timeline);
double timeline_get_latency_time(Timeline *timeline);
// When the next frame's Present returns at the earliest: a chain that is not waitable blocks there on a full queue.
double timeline_get_present_return_time(Timeline *timeline);

// The next frame's `target`, for a start at `time`.
double timeline_get_target(Timeline *timeline, double time);

// The first blank at or after `time` that no queued frame has claimed.
double timeline_next_vblank(Timeline *timeline, double time);

FrameTiming timeline_get_timing(Timeline *timeline, double now);

// The oldest frame whose fate can no longer change, once; or NULL.
const FrameRecord *timeline_retire(Timeline *timeline, double now);
