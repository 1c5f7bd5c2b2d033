// Counts stutters and keeps the longest with their causes, in one pass and fixed memory.
#pragma once

#include "core/timeline.h"

enum { MAX_HITCHES = 20, HITCH_SEED_INTERVALS = 16 };

typedef enum { HITCH_CPU, HITCH_GPU, HITCH_DISPLAY } HitchCause;
extern const char *const hitch_cause_names[];

// The interval from one shown frame to the next. Durations are seconds, and NaN if unknown.
typedef struct {
    uint64_t index; // of the frame that ends it, from 1
    double start;   // of that frame
    double duration;
    double cpu, gpu, in_present; // the longest in the interval, dropped frames included
    double present_gap;          // between the two frames' Present calls
    double gpu_delay;            // the increase in the time from Present to GPU completion
    double display_wait;         // from GPU completion to the display
} FrameInterval;

typedef struct {
    FrameInterval interval;
    double expected_duration;
    HitchCause cause;
} Hitch;

typedef struct {
    uint64_t count, counts_by_cause[HITCH_DISPLAY + 1];
    Hitch worst[MAX_HITCHES]; // the longest first; MIN(count, MAX_HITCHES) are valid
} Hitches;

typedef struct {
    Hitches hitches;
    FrameInterval average; // moving
    double shortest_duration, shortest_display_wait;
    FrameInterval first_intervals[HITCH_SEED_INTERVALS]; // classified once they have seeded `average`
    uint64_t frame_count, interval_count;
    FrameInterval current;
    FrameRecord previous; // the last frame that was not dropped
} HitchDetector;

// `detector` starts zeroed. A frame whose flip.shown is NaN counts from its GPU completion, or else from its Present.
void hitch_detector_add(HitchDetector *detector, const FrameRecord *frame);
Hitches hitch_detector_get_result(const HitchDetector *detector);
