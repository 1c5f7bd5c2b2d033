// Statistics over any number of frames, in fixed memory.
#pragma once

#include "core/hitches.h"

// Bins are 0.5% wide, from a microsecond to over a minute. Each keeps its sum, so a steady value reads back exactly.
enum { HISTOGRAM_BINS = 3700 };

typedef struct {
    uint64_t counts[HISTOGRAM_BINS];
    double sums[HISTOGRAM_BINS];
    uint64_t total;
} Histogram;

void histogram_add(Histogram *histogram, double seconds);
double histogram_quantile(const Histogram *histogram, double fraction);

// The mean of the largest values: `fraction` of them, rounded up to a whole number. 0 for an empty histogram.
double histogram_get_tail_mean(const Histogram *histogram, double fraction);

typedef struct {
    uint64_t frames, missed, dropped, torn, measured;
    uint64_t gpu_count; // frames whose GPU time is known
    double first_start, last_start, last_present;
    double lua, cpu, gpu;         // in all
    double shown_start, shown_at; // of the last frame that was not dropped
    double display_time;          // between the pairs of shown frames that `animation_error` counts
    Histogram latency;            // of shown frames
    Histogram frame_time;         // from Present to Present
    Histogram animation_error;    // its magnitude
    HitchDetector hitch_detector;
} Summary;

// A frame that is not dropped and has NaN in flip.shown has no display time, and adds to no figure that needs one.
void summary_add(Summary *summary, const FrameRecord *frame);
double summary_rate(const Summary *summary);
double summary_get_displayed_rate(const Summary *summary);

// The mean gap between how far time moved from one shown frame's start to the next, and on the display.
double summary_pacing_error(const Summary *summary);
