// Creates a swap chain for the program, and starts to follow it.
#pragma once

#include "layer/calls.h"

// `call` has HookArguments, whose `output` receives the chain. `window` is NULL for a chain without one.
Result chain_create(DxgiCall *call, HWND window);
