// A display for a swap chain whose runtime never waits for a vblank: Wine's, or one without a window. Present blocks on
// a full queue, the latency object counts, and frame statistics arrive late. It has its own phase, which it tells
// nobody.
#pragma once

#include "compat/monitor_tracker.h"
#include "core/call.h"
#include "core/timeline.h"
#include "win/window.h"

typedef struct {
    Display display; // a period of 0 is the rate of the window's monitor
    bool has_phase;  // otherwise it is arbitrary
} VirtualDisplayOptions;

extern VirtualDisplayOptions virtual_display_options;

// Delays the next vblank of every virtual display, and so all later ones.
void virtual_display_delay_vblank(double seconds);

// The period that the display mode advertises, which is not exact. `window` may be NULL.
double virtual_display_get_nominal_period(const Window *window);

typedef struct {
    Window *window;
    Timeline timeline;
    uint32_t buffer_count;
    bool has_blit_effect, is_fullscreen;
    double applied_delay;
    MonitorTracker monitor_tracker;

    uint64_t released_count; // frames that have given the latency object their count
    int latency_count;
    HANDLE latency_timer; // signalled when a count is due

    uint64_t reported_count; // frames that the statistics have passed
    bool is_disjoint;
    uint32_t shown_present_id, shown_vblank;
    double shown_time;
} VirtualDisplay;

void virtual_display_open(VirtualDisplay *display, Window *window, const DxgiCall *creation);
void virtual_display_close(VirtualDisplay *display);

// Before the real Present: blocks until the queue has room, or returns DXGI_ERROR_WAS_STILL_DRAWING if told not to.
// Sets `present->queue_time`.
Result virtual_display_wait_for_queue(VirtualDisplay *display, DxgiCall *present);

// After any call that the runtime has answered with S_OK or OCCLUDED.
void virtual_display_record_call(VirtualDisplay *display, const DxgiCall *call, Result result);

// A real display sees the GPU finish. This one is told how long the GPU worked on the frame with that present count.
void virtual_display_record_gpu_time(VirtualDisplay *display, uint32_t present_id, double seconds);

Result virtual_display_get_statistics(VirtualDisplay *display, DxgiCall *call);

// Takes one count from the latency object, waiting for up to `timeout` seconds.
bool virtual_display_wait_for_latency(VirtualDisplay *display, double timeout);
