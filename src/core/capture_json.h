// Reads CapFrameX's JSON. It is converted to CSV, so that one reader interprets every capture.
#pragma once

#include "core/capture.h"

#include <stdio.h>

// As capture_read. `file` must be seekable.
bool capture_read_json(Capture *capture, FILE *file, CaptureNeed need, Error *error);
