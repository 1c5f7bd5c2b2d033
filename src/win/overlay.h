// Paints the overlay's panel: some lines of text over a graph of frame times.
#pragma once

#include "core/timeline.h"
#include "win/screen.h"

enum { OVERLAY_WIDTH = 384, OVERLAY_HEIGHT = 200 };

// Over the last second, or as many frames as the timeline holds. The latency is a mean, in seconds.
typedef struct {
    double frame_rate, latency;
} RecentFigures;

RecentFigures overlay_get_recent_figures(Timeline *timeline);

// `canvas` has the size above. `text` is UTF-8, and may have several lines.
void overlay_paint(const Canvas *canvas, const char *text, Timeline *timeline);
