// Passes a capture's frames to a FrameLog, which gives them the same figures as live and simulated ones.
#pragma once

#include "core/capture.h"
#include "core/frame_log.h"

// What a Summary does not hold.
typedef struct {
    uint64_t generated_count;
    uint64_t mode_counts[PRESENT_MODE_COUNT]; // of the application's frames
} CaptureCounts;

// `capture` holds one swap chain. Generated frames are only counted, and frames without a Present time are skipped.
CaptureCounts analysis_add_frames(FrameLog *log, const Capture *capture);
