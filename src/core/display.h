// A model of when Windows shows a presented frame. Times are seconds.
#pragma once

#include "core/base.h"

typedef struct {
    double period;         // between vertical blanks; with variable refresh, the shortest
    double longest_period; // 0 for a fixed refresh rate
    double phase;          // the time of any one blank
    bool composed;         // through the compositor, not by independent flip
    bool is_blit;          // copied to the window's surface; implies `composed` and a fixed refresh rate
} Display;

typedef struct {
    double latch; // when the display or compositor takes the frame from the queue
    double shown;
    int interval;
    bool composed, torn;
    bool replaces; // the frame before it is never shown
} Flip;

typedef enum { COMPOSITION_UNKNOWN, COMPOSITION_INDEPENDENT, COMPOSITION_COMPOSED } Composition;

// What GetFrameStatistics reports. Any member may be 0 though the call succeeds.
typedef struct {
    uint32_t present_id, present_vblank; // the latest frame shown, and the count of the vblank that showed it
    uint32_t sync_vblank;                // a vblank, which may be a later one, and its time
    double sync_time;
    Composition composition;
    bool is_modelled; // for labels only
} FrameStatistics;

// What comes before the first frame.
extern const Flip no_flip;

// The first blank at or after `time`. With variable refresh, that is `time`.
double display_next_blank(const Display *display, double time);

// Schedules a frame that the GPU finished, and Present queued, by `ready`.
Flip display_flip(const Display *display, const Flip *previous, double ready, int interval, bool tearing);
