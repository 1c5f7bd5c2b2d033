// A swap chain. It knows neither the host nor which Direct3D draws to it. Without a window it answers the same calls,
// and the back end supplies the buffers.
#pragma once

#include "compat/chain_compat.h"
#include "dxgi/interceptor.h"
#include "dxgi/runtime.h"

enum { MAX_HELD_BUFFERS = 64 };

// A reference that a script asked for. The serial tells it from a later one at the same index.
typedef struct {
    void *object; // a buffer, or a view of one
    bool is_view;
    uint64_t serial;
} HeldBuffer;

typedef struct {
    Interceptor *interceptor;
    int window_id;
    ValidationState validation;
    ChainCompat compat;
    DxgiRuntime runtime;

    int queue_indices[MAX_BUFFERS];
    bool has_queue_assignment; // from ResizeBuffers1
    int offscreen_index;
    uint32_t background;

    HANDLE latency_object;
    bool owns_latency_object;
    int latency, device_latency; // the second is 0 until this chain has set it
    int latency_wait_count;      // completed waits, less presents made (R39) and latency given up (R40)

    HeldBuffer held_buffers[MAX_HELD_BUFFERS];
    uint64_t last_serial;
    bool has_script_binding; // a script's view is the render target
} SwapChain;

// `window` is NULL when headless. The swap chain must not move afterwards.
void swap_chain_init(SwapChain *chain, Interceptor *interceptor, Factory *factory, Window *window, int window_id);

static inline bool swap_chain_exists(const SwapChain *chain) {
    return chain->validation.alive;
}

// The one path of a call: validation, injection, compat, the runtime and the trace. Getters answer in `call`.
Result swap_chain_call(SwapChain *chain, DxgiCall *call);

// The calls that give a chain `desc`, but for their present objects.
DxgiCall swap_chain_describe_creation(const Desc *desc);
DxgiCall swap_chain_describe_resize(const SwapChain *chain, const Desc *desc);

int swap_chain_get_buffer_index(SwapChain *chain);

// When headless, `buffer` stays NULL, and the caller's own one counts as the reference.
Result swap_chain_get_buffer(SwapChain *chain, int index, const IID *interface_id, void **buffer);
void swap_chain_release_buffer(SwapChain *chain, void *buffer);

// A Direct3D 11 view of a buffer is a reference to it (R12).
void swap_chain_record_view(SwapChain *chain);
void swap_chain_release_view(SwapChain *chain, void *view);

// For both, E_OUTOFMEMORY when MAX_HELD_BUFFERS are held. The second takes over the reference to `view`.
Result swap_chain_hold_buffer(SwapChain *chain, DxgiCall *get_buffer, int *held_index);
Result swap_chain_hold_view(SwapChain *chain, void *view, int *held_index);
bool swap_chain_release_held_buffer(SwapChain *chain, int held_index);
int swap_chain_release_held_buffers(SwapChain *chain);

// Returns whether a count came within `milliseconds`.
bool swap_chain_wait_for_latency_object(SwapChain *chain, DWORD milliseconds);

// After a wait of the caller's own on `latency_object` has succeeded.
void swap_chain_record_latency_wait(SwapChain *chain);

// Leaves fullscreen first (R35). The queues must be drained, and the back end's buffers released.
void swap_chain_release(SwapChain *chain);

// Whether a new chain of this format could present in the colour space. It asks a hidden one.
bool swap_chain_probe_color_space(Factory *factory, void *present_object, Format format, ColorSpace space);
