#include "core/drain.h"

static bool follows_present(const DrainTracker *tracker, const void *queue) {
    for (unsigned i = 0; i < tracker->queue_count; i++) {
        if (tracker->queues[i] == queue) return true;
    }
    return false;
}

static bool reaches_signal(const DrainTracker *tracker, const void *fence, uint64_t value) {
    for (unsigned i = 0; i < MIN(tracker->signal_count, DRAIN_CAPACITY); i++) {
        if (tracker->signals[i].fence == fence && tracker->signals[i].value <= value) return true;
    }
    return false;
}

void drain_record_present(DrainTracker *tracker, const void *queue) {
    tracker->is_undrained = true;
    tracker->queues[0] = queue;
    tracker->queue_count = 1;
    tracker->signal_count = 0;
}

void drain_record_signal(DrainTracker *tracker, const void *queue, const void *fence, uint64_t value) {
    if (!follows_present(tracker, queue)) return;
    for (unsigned i = 0; i < MIN(tracker->wait_count, DRAIN_CAPACITY); i++) {
        if (tracker->waits[i].fence != fence || tracker->waits[i].value != value) continue;
        tracker->waits[i].fence = NULL;
        tracker->is_undrained = false;
    }
    // A fence's later values complete after its first, which alone decides.
    if (!reaches_signal(tracker, fence, value))
        tracker->signals[tracker->signal_count++ % DRAIN_CAPACITY] = (FencePoint){fence, value, false};
}

void drain_record_queue_wait(DrainTracker *tracker, const void *queue, const void *fence, uint64_t value) {
    if (reaches_signal(tracker, fence, value) && !follows_present(tracker, queue) &&
        tracker->queue_count < DRAIN_CAPACITY)
        tracker->queues[tracker->queue_count++] = queue;
}

void drain_record_cpu_wait(DrainTracker *tracker, const void *fence, uint64_t value) {
    if (reaches_signal(tracker, fence, value)) {
        tracker->is_undrained = false;
    } else {
        tracker->waits[tracker->wait_count++ % DRAIN_CAPACITY] = (FencePoint){fence, value, false};
    }
}

uint64_t drain_record_poll(DrainTracker *tracker, const void *fence, uint64_t completed_value) {
    if (!tracker->is_undrained) return completed_value;
    for (unsigned i = 0; i < MIN(tracker->signal_count, DRAIN_CAPACITY); i++) {
        FencePoint *signal = &tracker->signals[i];
        if (signal->fence != fence) continue;
        bool is_first_poll = !signal->was_polled;
        signal->was_polled = true;
        if (completed_value < signal->value) continue;
        // UINT64_MAX says that the device is removed (R45).
        if (is_first_poll && signal->value > 0 && completed_value != UINT64_MAX) return signal->value - 1;
        tracker->is_undrained = false;
    }
    return completed_value;
}
