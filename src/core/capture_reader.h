// Reads a CSV capture of PresentMon, FrameView, OCAT, CapFrameX or swaplab.
#pragma once

#include "core/capture.h"

#include <stdio.h>

// `capture` must start zeroed, and needs capture_free whether or not these succeed.
bool capture_read(Capture *capture, FILE *file, CaptureNeed need, Error *error);
bool capture_read_text(Capture *capture, const char *text, size_t size, CaptureNeed need, Error *error);
