#pragma once

#include "layer/graphics.h"

extern const Graphics d3d11_graphics;
