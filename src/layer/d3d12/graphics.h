#pragma once

#include "layer/graphics.h"

extern const Graphics d3d12_graphics;
