// Turns a capture's clock column into seconds. Its name does not reliably give its unit or its precision.
#pragma once

#include "core/capture_columns.h"

typedef struct {
    double last_clock, last_time, offset;
    int part; // of the chain's latest frame, from 1
} ChainClock;

typedef struct {
    ChainClock chains[MAX_CAPTURE_CHAINS];
    double origin;
    int digit_count; // the most significant digits in any value of the current part
} CaptureClock;

// Converts `present` of the latest part's frames, from index `first`. Until then it holds the column's value.
bool capture_convert_clock(CaptureClock *clock, Capture *capture, int first, Column column, Error *error);
