// Finds when the GPU finishes each frame. A thread of its own waits for that, so that the program never does.
#pragma once

#include "layer/graphics.h"

enum { MAX_MARKERS = 16 };

typedef struct {
    const Graphics *graphics;
    void *context;
    HANDLE thread, stop_event, events[MAX_MARKERS];
    bool is_unsupported;
    volatile uint64_t inserted_count;

    SRWLOCK lock; // guards these
    CONDITION_VARIABLE completion;
    volatile uint64_t completed_count;
    double completion_times[MAX_MARKERS];
} GpuTimer;

// `graphics` and `context` must be set. Returns the marker's number, or 0 if the frame cannot be timed.
uint64_t gpu_timer_insert_marker(GpuTimer *timer, IUnknown *present_object);

// When the marker was reached, or 0 if it is not within `timeout` seconds. Markers must be read in order, and before
// MAX_MARKERS more are inserted.
double gpu_timer_get_completion_time(GpuTimer *timer, uint64_t number, double timeout);

// The events stay open for the context's pending waits, until gpu_timer_close.
void gpu_timer_stop(GpuTimer *timer);
void gpu_timer_close(GpuTimer *timer);
