// The hooks of IDXGISwapChain's presents, buffers, fullscreen transitions and release.
#pragma once

#include "layer/chain.h"

// Fills `interfaces` from `runtime.dxgi`, and hooks each.
void hook_chain(LayerChain *chain);
