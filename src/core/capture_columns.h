// The columns of a capture, by the names that each tool and version gives them.
#pragma once

#include "core/capture.h"
#include "core/csv.h"

typedef enum {
    APPLICATION,
    PROCESS,
    ADDRESS,
    FRAME_TYPE,
    MODE,
    DISPLAY_SOURCE,
    FIRST_NUMBER,
    INTERVAL = FIRST_NUMBER,
    TEARING,
    FLAGS,
    DROPPED,
    MULTIPLIER,
    FRAME_WORK,
    CPU_BUSY,
    BETWEEN,
    IN_PRESENT,
    GPU_BUSY,
    READY,
    SHOWN,
    // These count from the frame's start.
    FRAME_TIME,
    GPU_LATENCY,
    GPU_SPAN,
    SHOWN_FROM_START,
    // Clocks, the best first. A layout keeps only one.
    PRESENT_MS,
    PRESENT_SECONDS,
    PRESENT_TICKS,
    START_MS,
    START_SECONDS,
    START_TICKS,
    NO_CLOCK,
    COLUMN_COUNT
} Column;

typedef struct {
    int position[COLUMN_COUNT]; // -1 for a column that is absent or not needed
    const char *name[COLUMN_COUNT];
    int min_width, max_width; // of a row
    Column clock;
} CaptureLayout;

static inline bool has_column(const CaptureLayout *layout, Column column) {
    return layout->position[column] >= 0;
}

// Returns false if the row in `csv` is not a header.
bool capture_parse_header(CaptureLayout *layout, const Csv *csv);

bool capture_check_columns(const CaptureLayout *layout, CaptureNeed need, Error *error);
