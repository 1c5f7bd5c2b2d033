#include "core/display.h"

#include <math.h>

// The compositor wakes at a blank and still takes a flipped frame that is finished this much later, but no copied one.
static const double compositor_grace = 0.0003;
static const double rounding = 1e-7;

const Flip no_flip = {.latch = -1e6, .shown = -1e6, .interval = 1};

static bool is_variable(const Display *display) {
    return display->longest_period > 0;
}

double display_next_blank(const Display *display, double time) {
    if (is_variable(display)) return time;
    return display->phase + ceil((time - display->phase - rounding) / display->period) * display->period;
}

// The panel refreshes by itself when it has waited its longest, and must then finish that scan.
static double variable_latch(const Display *display, const Flip *previous, double ready, int interval) {
    double repeats = floor(MAX(ready - previous->latch, 0) / display->longest_period);
    double scan_ends = previous->latch + repeats * display->longest_period + display->period;
    double earliest = MAX(scan_ends, previous->latch + interval * display->period);
    return MAX(ready, earliest);
}

Flip display_flip(const Display *display, const Flip *previous, double ready, int interval, bool tearing) {
    Flip flip = {.interval = interval, .composed = display->composed};
    if (tearing && !display->composed) {
        flip.latch = flip.shown = MAX(ready, previous->shown);
        flip.torn = !is_variable(display) || flip.shown < previous->shown + display->period - rounding;
        return flip;
    }

    double offered = ready - (display->composed && !display->is_blit ? compositor_grace : 0);
    if (previous->interval == 0 && interval <= 1 && !previous->torn && previous->composed == flip.composed &&
        offered <= previous->latch) {
        flip.latch = previous->latch;
        flip.shown = previous->shown;
        flip.replaces = true;
        return flip;
    }

    double delay = display->composed ? display->period : 0;
    if (is_variable(display)) {
        flip.latch = variable_latch(display, previous, ready, interval);
    } else {
        // A frame never overtakes the one before it, even when that one went the longer way.
        double after_previous =
            display_next_blank(display, previous->shown + (previous->torn ? 2 * rounding : display->period / 2)) -
            delay;
        double earliest = after_previous + MAX(interval - 1, 0) * display->period;
        double natural = display_next_blank(display, offered);
        flip.latch = MAX(natural, earliest);
    }
    flip.shown = flip.latch + delay;
    return flip;
}
