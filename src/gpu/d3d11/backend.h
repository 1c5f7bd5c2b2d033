// Direct3D 11 as a back end.
#pragma once

#include "gpu/backend.h"

Backend *d3d11_get_backend(void);
