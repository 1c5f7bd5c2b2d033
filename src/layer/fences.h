// Scripts' fences, on the main chain's queue.
#pragma once

#include "layer/chain.h"

// DXGI_ERROR_NOT_FOUND for a stale fence, E_OUTOFMEMORY at the limit, E_NOTIMPL where there is no queue.
Result script_fences_use(LayerCommand *command);

bool script_fences_have_stall(void);
void script_fences_release_stalls(void);

// Makes the device's fences stale, since they hold references to it.
void script_fences_close(const LayerDevice *device);
