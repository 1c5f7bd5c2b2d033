#include "compat/monitor_tracker.h"

MonitorTracker monitor_tracker_create(Window *window) {
    return (MonitorTracker){MonitorFromWindow(window->handle, MONITOR_DEFAULTTONEAREST),
                            window_get_state(window_get_root(window))};
}

bool monitor_tracker_take_change(MonitorTracker *tracker, Window *window) {
    WindowState state = window_get_state(window_get_root(window));
    bool mode_changed = state.display_change_count != tracker->window_state.display_change_count;
    if (!mode_changed && position_equal(state.position, tracker->window_state.position)) return false;
    HMONITOR previous_monitor = tracker->monitor;
    *tracker = (MonitorTracker){MonitorFromWindow(window->handle, MONITOR_DEFAULTTONEAREST), state};
    return mode_changed || tracker->monitor != previous_monitor;
}
