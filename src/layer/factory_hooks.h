// The hooks of IDXGIFactory's methods, through which the layer meets each swap chain.
#pragma once

#include "dxgi/factory.h"

// Every factory of the process has this one's vtable.
void hook_factory(IDXGIFactory6 *factory);
