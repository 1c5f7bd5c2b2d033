// The program's swap chains. The main one is that of the window that swaplab drives: it is paced and counted.
#pragma once

#include "compat/chain_compat.h"
#include "core/drain.h"
#include "dxgi/runtime.h"
#include "layer/device.h"
#include "layer/gpu_timer.h"

enum { CHAIN_INTERFACE_COUNT = 4, MAX_BUFFER_VIEWS = 16, UNKNOWN_BUFFER_INDEX = -1 };

typedef struct {
    Timeline timeline;
    GpuTimer gpu_timer;
    uint64_t markers[TIMELINE_FRAMES];
    double last_completion_time; // NaN after a frame without a marker
    double last_gpu_time, next_sample_time;
    MonitorTracker monitor_tracker;
    FrameRecord frame; // the one that the program is working on
} ChainPacing;

typedef struct {
    int id;
    void *interfaces[CHAIN_INTERFACE_COUNT]; // IDXGISwapChain to IDXGISwapChain3, without references
    LayerDevice *device;
    void *graphics_context;
    IUnknown *present_objects[MAX_BUFFERS]; // the chain holds the references
    Window *window;
    DxgiRuntime runtime;
    ChainCompat compat;

    // As the program sees the chain
    ValidationState validation;
    DxgiCall creation;
    uint32_t color_space, latency;
    Size source_size;
    uint32_t added_flags;   // which it does not see
    int buffer_index_shift; // from its buffer indices to the runtime's

    // The program's, for threads that must not call the chain. UNKNOWN_BUFFER_INDEX during a Present.
    volatile int current_buffer_index;

    int transition_depth; // of calls to SetFullscreenState
    bool was_resized;     // since the last Present or SetFullscreenState
    bool has_stamp, owes_disjoint;
    uint32_t present_flags; // of the last Present
    unsigned stamp_number;
    HANDLE latency_object;
    bool owns_latency_object;
    ChainPacing pacing;

    // Guarded by layer.lock
    DrainTracker drain;
    const void *buffers[MAX_BUFFERS];    // by the program's index
    const void *views[MAX_BUFFER_VIEWS]; // of those, on Direct3D 11
    int view_count;
} LayerChain;

// Guarded by layer.lock.
extern LayerChain *chains[LAYER_MAX_CHAINS];
extern int chain_count;
extern LayerChain *volatile main_chain;

// False at the limit.
bool chain_register(LayerChain *chain);
// False if another thread has done so.
bool chain_unregister(LayerChain *chain);

// Returns the chain, with hook_depth raised; or NULL if the call is to go straight to the runtime.
LayerChain *chain_enter(const void *interface_pointer);
static inline Result chain_leave(Result result) {
    hook_depth--;
    return result;
}

// After a chain's size or its device's state has changed.
void chains_update_status(void);
void chains_set_target_window(HWND window);
int chains_describe(LayerChainInfo *infos);

// False if `resource` is no chain's buffer.
bool chains_add_view(const void *resource, const void *view);
void chains_remove_view(const void *view);

// The runtime's index of the current buffer, and the queue or device that presents it.
int chain_get_buffer_index(LayerChain *chain);
IUnknown *chain_get_present_object(LayerChain *chain);

// The same index as the program counts.
int chain_get_program_buffer_index(LayerChain *chain);
