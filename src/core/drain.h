// Decides from a program's fence calls whether it has drained its queue since the last Present (R13, R14).
#pragma once

#include "core/base.h"

enum { DRAIN_CAPACITY = 32 };

// Fences and queues are only compared, so they may have been released.
typedef struct {
    const void *fence;
    uint64_t value;
    bool was_polled;
} FencePoint;

// All zeroes is a chain that has presented nothing.
typedef struct {
    bool is_undrained;
    const void *queues[DRAIN_CAPACITY]; // those whose signals now come after the Present
    FencePoint signals[DRAIN_CAPACITY];
    FencePoint waits[DRAIN_CAPACITY]; // set before their signals, and possibly before the Present
    unsigned queue_count, signal_count, wait_count;
} DrainTracker;

void drain_record_present(DrainTracker *tracker, const void *queue);
void drain_record_signal(DrainTracker *tracker, const void *queue, const void *fence, uint64_t value);
void drain_record_queue_wait(DrainTracker *tracker, const void *queue, const void *fence, uint64_t value);
void drain_record_cpu_wait(DrainTracker *tracker, const void *fence, uint64_t value);

// Takes GetCompletedValue's result, and returns the one to give the program. A signal's first poll finds it pending, as
// on a busy GPU: a program that needs it waits or polls again, and one that only chances to see it does not.
uint64_t drain_record_poll(DrainTracker *tracker, const void *fence, uint64_t completed_value);
