// Turns a DxgiCall into the real call.
#pragma once

#include "core/call.h"
#include "dxgi/factory.h"
#include "win/window.h"

typedef struct {
    Factory *factory;
    Window *window;
    IDXGISwapChain3 *dxgi;
    bool is_version_1; // `dxgi` has only the methods of IDXGISwapChain1

    // For a call with `creates_device`
    Result (*create_with_device)(void *context, DXGI_SWAP_CHAIN_DESC *desc, IDXGISwapChain **chain);
    void *device_context;
} DxgiRuntime;

// `context` is a DxgiRuntime. A creation or resize comes back with the size that DXGI chose (R5).
Result runtime_execute(void *context, DxgiCall *call);
int runtime_get_buffer_index(void *context);

// The description, in the members that a creation uses.
DxgiCall runtime_get_desc(const DxgiRuntime *runtime);

// `is_owned` says whether the caller must close the handle.
HANDLE runtime_get_latency_object(const DxgiRuntime *runtime, bool *is_owned);
