// The program's devices that have had a swap chain. An injected loss lasts as long as its device, like a real one.
#pragma once

#include "layer/graphics.h"

typedef struct {
    IUnknown *object; // without a reference; NULL once it is destroyed
    const Graphics *graphics;
    LUID adapter;
    Result injected_loss;
    bool is_lost;            // the program has been told, of a real loss or an injected one
    bool is_removal_pending; // it begins at the next Present or resize, where a program must expect it
    HWND unflushed_window;   // of a released flip chain (R126)
} LayerDevice;

// Finds or adds the device. NULL for an object of another API, or at the limit.
LayerDevice *device_attach(IUnknown *present_object);
LayerDevice *device_find(const void *object);

// While this is false, hooks need not ask an object for its device.
bool devices_have_injected_loss(void);

// Whether a removed Direct3D 12 device of the same adapter is still referenced (R47).
bool device_has_live_predecessor(const LayerDevice *device);

// Adapter `name` is empty if the adapter is unknown.
Adapter device_get_adapter(const LayerDevice *device);
