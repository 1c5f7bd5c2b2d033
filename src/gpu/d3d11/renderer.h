// Draws a viewport's frames on the immediate context, which all viewports share.
#pragma once

#include "gpu/d3d11/targets.h"

// After a failure, renderer11_close cleans up.
HRESULT renderer11_open(Context11 *context);
void renderer11_close(Context11 *context);

HRESULT renderer11_draw(Context11 *context, const FrameJob *job);

// The frame must have finished.
double renderer11_get_gpu_time(Context11 *context, int frame_index);
