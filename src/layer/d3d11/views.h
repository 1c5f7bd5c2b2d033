// Counts the program's views of back buffers. Windows refuses a resize while one exists (R12), and Wine does not.
#pragma once

#include "layer/layer.h"

void hook_d3d11_views(IUnknown *device);
