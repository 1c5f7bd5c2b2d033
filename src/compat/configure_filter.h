// A window manager repeats each size that it was asked for, some time later. Wine takes such an answer for news even
// when a newer size has been asked for since, and the window would jump back for a moment.
#pragma once

#include "win/system.h"

enum { MAX_REQUESTED_SIZES = 1024 };

typedef struct {
    Size requested_sizes[MAX_REQUESTED_SIZES];
    unsigned count;
    // Of the last request or answer: a busy window manager may be seconds behind, but is not silent.
    double last_activity_time;
    RECT enforced_area;
    double enforced_until; // until then, any answer but that area is out of date
    enum { COVERAGE_NONE, COVERAGE_MONITOR, COVERAGE_LEAVING } coverage; // of that area, by the latest requests
    bool maximized_early;                                                // while answers from before it were still due
} ConfigureFilter;

// For WM_WINDOWPOSCHANGING: notes a size that a program asks for, and turns down the answer to one that is out of date.
// Returns whether it was such an answer.
bool configure_filter_change(ConfigureFilter *filter, WINDOWPOS *change);

// For WM_SYSCOMMAND: whether to ignore it. Wine takes an answer that reaches a maximised window for an order to restore
// it.
bool configure_filter_command(ConfigureFilter *filter, WPARAM command);

// For WM_WINDOWPOSCHANGED: Wine 10 gives a fullscreen window no chance to turn an answer down, so this takes it back.
// Returns whether it did.
bool configure_filter_undo(const ConfigureFilter *filter, const WINDOWPOS *change);

// Whether the window manager's answer to the latest configure_filter_enforce may still arrive.
bool configure_filter_is_enforcing(const ConfigureFilter *filter);

// The window has just covered a monitor, which a window manager reaches by way of other rectangles.
void configure_filter_enforce(ConfigureFilter *filter, RECT area);
