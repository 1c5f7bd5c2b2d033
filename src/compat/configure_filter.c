#include "compat/configure_filter.h"

static const double answer_timeout = 0.5;

static bool covers_area(const ConfigureFilter *filter, Size size) {
    const RECT *area = &filter->enforced_area;
    return size.width >= area->right - area->left && size.height >= area->bottom - area->top;
}

// On the way out of fullscreen, a window manager first repeats the monitor's area, perhaps with a frame around it, and
// then the size from before. So both are remembered however long the window has been fullscreen.
static void record_request(ConfigureFilter *filter, Size size, bool is_expired) {
    if (filter->coverage == COVERAGE_MONITOR) {
        if (!covers_area(filter, size)) filter->coverage = COVERAGE_LEAVING;
    } else {
        if (is_expired) filter->count = 0;
        if (is_expired || covers_area(filter, size)) filter->coverage = COVERAGE_NONE;
    }
    filter->enforced_until = 0;
    filter->requested_sizes[filter->count++ % MAX_REQUESTED_SIZES] = size;
    filter->last_activity_time = clock_now();
}

bool configure_filter_change(ConfigureFilter *filter, WINDOWPOS *change) {
    double now = clock_now();
    // A program's request is sent from another thread. The window manager's answer comes out of this one's own queue.
    bool is_request = InSendMessage() || (change->flags & SWP_FRAMECHANGED);
    if (!is_request && now < filter->enforced_until) change->flags |= SWP_NOSIZE | SWP_NOMOVE;
    if (change->flags & SWP_NOSIZE) return false;
    Size size = {change->cx, change->cy};
    bool is_expired = now - filter->last_activity_time > answer_timeout;
    if (is_request) record_request(filter, size, is_expired);
    if (is_request || is_expired) return false;
    if (filter->coverage == COVERAGE_LEAVING && covers_area(filter, size)) {
        change->flags |= SWP_NOSIZE | SWP_NOMOVE;
        filter->last_activity_time = now;
        return true;
    }
    for (unsigned back = 1; back <= MIN(filter->count, MAX_REQUESTED_SIZES); back++) {
        if (!size_equal(filter->requested_sizes[(filter->count - back) % MAX_REQUESTED_SIZES], size)) continue;
        if (back > 1) change->flags |= SWP_NOSIZE | SWP_NOMOVE;
        filter->last_activity_time = now;
        return back > 1;
    }
    return false;
}

bool configure_filter_command(ConfigureFilter *filter, WPARAM command) {
    bool answers_are_due = clock_now() - filter->last_activity_time <= answer_timeout;
    if (InSendMessage()) {
        filter->maximized_early = command == SC_MAXIMIZE && answers_are_due;
        return false;
    }
    if (command != SC_RESTORE || !filter->maximized_early || !answers_are_due) return false;
    filter->last_activity_time = clock_now();
    return true;
}

bool configure_filter_undo(const ConfigureFilter *filter, const WINDOWPOS *change) {
    bool passed_the_filter = (change->flags & (SWP_NOSENDCHANGING | SWP_FRAMECHANGED)) == SWP_NOSENDCHANGING;
    if (!passed_the_filter || !configure_filter_is_enforcing(filter)) return false;
    const RECT *area = &filter->enforced_area;
    RECT rect;
    if (!GetWindowRect(change->hwnd, &rect) || EqualRect(&rect, area)) return false;
    return SetWindowPos(change->hwnd, NULL, area->left, area->top, area->right - area->left, area->bottom - area->top,
                        SWP_NOZORDER | SWP_NOACTIVATE | SWP_NOSENDCHANGING | SWP_FRAMECHANGED);
}

void configure_filter_enforce(ConfigureFilter *filter, RECT area) {
    filter->enforced_area = area;
    filter->coverage = COVERAGE_MONITOR;
    filter->enforced_until = clock_now() + answer_timeout;
}

bool configure_filter_is_enforcing(const ConfigureFilter *filter) {
    return clock_now() < filter->enforced_until;
}
