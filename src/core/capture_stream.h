// What no single row of a capture says: missing data, generated frames, GPU costs, the monitor and the limiter.
#pragma once

#include "core/capture.h"

// Groups the frames by chain, and fills in the rest of each CapturedChain.
bool capture_derive_streams(Capture *capture, CaptureNeed need, Error *error);

// When the display took the frame; -INFINITY if `frame` is NULL or was not shown.
double capture_get_latch(const CapturedFrame *frame, double period);

// The GPU's time on `frame` after its Present, without its waits for `previous` and for the latch of `frees_buffer`.
// Either may be NULL.
double capture_estimate_gpu(const CapturedFrame *frame, const CapturedFrame *previous,
                            const CapturedFrame *frees_buffer, double period);
