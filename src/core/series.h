// Every frame of one run, in the compact form that the HTML report is made from.
#pragma once

#include "core/timeline.h"

enum { SERIES_DROPPED = 1, SERIES_MISSED = 2, SERIES_TORN = 4 };

typedef struct {
    double start;                              // seconds from the first frame's start
    float present, gpu_start, gpu_done, shown; // seconds from `start`; NaN if unknown
    uint8_t flags;
} SeriesFrame;

// Zeroed, it is empty and holds no memory.
typedef struct {
    SeriesFrame *frames;
    size_t count, capacity;
    double origin;
    bool is_out_of_memory; // a frame could not be stored
} FrameSeries;

void series_add(FrameSeries *series, const FrameRecord *frame);
void series_free(FrameSeries *series);

enum { MIN_SERIES_TEXT_CAPACITY = 8192, MAX_SERIES_HITCHES = 32 };

// Writes the run as text of at most `capacity` bytes, without a NUL, and returns its length. If the frames do not all
// fit, it writes an envelope of the whole run, and as many frames as fit around the start and each of `hitch_times`.
// The text is a sequence of numbers, which src/lua/report/series.js reads:
//   the frame count, the last frame's start, the frames in a bucket (0 without an envelope);
//   for each bucket its start, then the minimum and maximum of frame time, display interval and latency;
//   for each kept frame 8 * (the frames skipped before it) + flags, then its five times.
// Times are microseconds. Each number is the difference from the last in its column, zigzag coded, plus 1 (0 is NaN),
// in base64 digits of five bits and a continuation bit, least significant first.
size_t series_encode(const FrameSeries *series, const double *hitch_times, int hitch_count, char *text,
                     size_t capacity);
