// The hooks of IDXGISwapChain's getters and setters: descriptions, statistics, latency, colour and source size.
#pragma once

#include <stddef.h>

void hook_chain_properties(void *dxgi, size_t vtable_size);
