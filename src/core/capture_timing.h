// Finds the periodic structure of a capture's streams: each monitor's vblanks, and what limited the frame rate.
#pragma once

#include "core/capture.h"

// Sets `display` and `shows_refresh` of each chain. `period` is a hint, or 0.
void capture_find_monitors(Capture *capture, double period);

// These set `limiter`. `limited_interval` stays 0 under vsync if the frame rate is not held at the refresh rate.
void capture_detect_vsync(CapturedChain *chain, const CapturedFrame *frames);
void capture_detect_cap_and_waits(CapturedChain *chain, const CapturedFrame *frames);
