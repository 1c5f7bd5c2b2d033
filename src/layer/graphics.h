// What the layer does through Direct3D 11 or 12 itself. A context belongs to one swap chain.
#pragma once

#include "layer/layer.h"

typedef struct {
    const void *pixels; // in `format`, without padding
    size_t row_size;
    uint32_t format;
} StampImage;

typedef struct {
    GraphicsApi api;

    // Takes what DXGI was given as the device. Hooks its methods and returns the device, without a reference; or NULL
    // for another API's object.
    IUnknown *(*attach)(IUnknown *present_object, LUID *adapter);
    void (*watch_device)(IUnknown *device, IUnknown *destruction_watch);
    void (*wait_until_idle)(IUnknown *device);

    void *(*create_context)(IUnknown *present_object); // NULL on failure
    void (*destroy_context)(void *context);
    // False if the buffer cannot take a stamp.
    bool (*draw_stamp)(void *context, IUnknown *present_object, IDXGISwapChain *chain, int buffer_index,
                       const StampImage *stamp);

    // Together these set `event` once the GPU has done the work so far. The second is for the thread that waits.
    bool (*insert_marker)(void *context, IUnknown *present_object, uint64_t number, HANDLE event);
    void (*await_marker)(void *context, uint64_t number, HANDLE event);

    // Scripts' fences, which are COM objects. NULL where the API has no queue.
    Result (*use_fence)(IUnknown *present_object, IUnknown **fence, ScriptFenceOperation operation, uint64_t *value);
} Graphics;

// Ends with NULL.
extern const Graphics *graphics_apis[];
