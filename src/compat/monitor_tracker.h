// Notices when a window's display may have another refresh rate or phase.
#pragma once

#include "win/window.h"

typedef struct {
    HMONITOR monitor;
    WindowState window_state; // when the monitor was last looked for
} MonitorTracker;

MonitorTracker monitor_tracker_create(Window *window);

// Whether the monitor or a display mode has changed since the last call.
bool monitor_tracker_take_change(MonitorTracker *tracker, Window *window);
