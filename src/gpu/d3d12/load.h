// Real GPU work of a requested duration, corrected by the timestamps of each frame.
#pragma once

#include "gpu/d3d12/resources.h"

HRESULT load_prepare(Renderer *renderer);

// Returns the number of instances drawn, for load_calibrate.
unsigned load_record(const Renderer *renderer, double seconds);
