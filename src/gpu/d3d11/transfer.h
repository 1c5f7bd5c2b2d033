// Copies patches into a frame, and a frame out for reading.
#pragma once

#include "gpu/d3d11/targets.h"

HRESULT transfer11_draw_patch(Context11 *context, PackedPatch *packed, const Patch *patch);
HRESULT transfer11_copy_for_readback(Context11 *context);

// The frame must have finished.
bool transfer11_read(Context11 *context, Image *image, Error *error);
