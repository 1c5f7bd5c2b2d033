// What the host needs from a Direct3D version, at the level of frames. All work on the device is in one order, which
// one fence measures.
#pragma once

#include "core/image.h"
#include "core/scene.h"
#include "dxgi/swap_chain.h"
#include "gpu/shaders.h"

typedef struct Backend Backend;

// A back end's resources for one viewport. create_targets makes it.
typedef struct RenderContext RenderContext;

// An image that is copied over the frame: the stamp or the overlay.
typedef struct {
    const Image *image;
    int x, y;
    uint64_t version; // changes with the pixels
} Patch;

enum { PATCH_STAMP, PATCH_OVERLAY, PATCH_COUNT };

typedef struct {
    int frame_index; // below MAX_IN_FLIGHT; the last frame with this index has finished
    int buffer_index;
    const Scene *scene;
    uint64_t scene_version;
    FrameParameters parameters;
    Patch patches[PATCH_COUNT];
    double load_seconds;
    bool reads_back;
} FrameJob;

typedef enum { FEATURE_DEBUG_LAYER, FEATURE_REMOVE_DEVICE, FEATURE_MULTISAMPLING } BackendFeature;
typedef enum { FENCE_SIGNAL_FROM_CPU, FENCE_SIGNAL_FROM_QUEUE, FENCE_STALL_QUEUE, FENCE_SET_EVENT } FenceOperation;

// Those that an API has no use for are NULL.
typedef struct {
    GraphicsApi api;
    const IID *buffer_interface;
    bool has_device_latency;

    int (*list_adapters)(Backend *backend, Adapter adapters[MAX_ADAPTERS]);
    // Sets `node_count`. After a failure, destroy_device cleans up.
    Result (*create_device)(Backend *backend, int adapter_index);
    // Replaces a device that nothing has used yet, unless it fails.
    Result (*create_device_with_chain)(void *backend, DXGI_SWAP_CHAIN_DESC *desc, IDXGISwapChain **chain);
    // Returns the number of references that were left, which is 0 unless something leaked.
    unsigned (*destroy_device)(Backend *backend);
    Result (*get_removed_reason)(Backend *backend);
    void (*remove_device)(Backend *backend);
    unsigned (*get_reference_count)(Backend *backend);
    bool (*supports)(Backend *backend, BackendFeature feature, const Desc *desc);
    // What DXGI takes as the device, for buffers of that queue.
    Result (*get_present_object)(Backend *backend, int queue_index, void **object);

    // Where views and bindings are references to a buffer (R12, R126). An API has both or neither.
    Result (*create_view)(Backend *backend, void *buffer, void **view);
    // Makes a call for which is_context_call is true, and tells validation.
    void (*call_context)(Backend *backend, SwapChain *chain, DxgiCall *call);

    // Fetches the buffers of a chain that matches `desc`, whose colour space is resolved.
    Result (*create_targets)(Backend *backend, RenderContext **context, SwapChain *chain, const Desc *desc,
                             Shaders *shaders);
    // For both, the GPU must be done with the resources.
    void (*release_targets)(RenderContext *context);
    void (*destroy_context)(RenderContext *context);

    Result (*submit_frame)(RenderContext *context, const FrameJob *job);
    Result (*present)(Backend *backend, SwapChain *chain, DxgiCall *call);
    // For both, the frame must have finished.
    double (*get_gpu_time)(RenderContext *context, int frame_index);
    bool (*read_back)(RenderContext *context, Image *image, Error *error);

    Result (*signal_fence)(Backend *backend, uint64_t value);
    uint64_t (*get_completed_value)(Backend *backend);
    void (*set_completion_event)(Backend *backend, uint64_t value);

    // Scripts' fences, which are COM objects.
    Result (*create_script_fence)(Backend *backend, void **fence);
    Result (*use_script_fence)(Backend *backend, void *fence, FenceOperation operation, uint64_t value);
    uint64_t (*get_script_fence_value)(void *fence);
} BackendFunctions;

// An implementation's own struct starts with this one.
struct Backend {
    const BackendFunctions *functions;
    Interceptor *interceptor;
    HANDLE wake; // the completion event
    Factory factory;

    bool has_device, debug;
    bool is_device_in_use; // it has had a swap chain
    bool needs_polling;    // no event tells of the GPU's progress
    Adapter adapter;
    int node_count;
    unsigned debug_error_count;
    bool removal_requested; // the debug layer's reports of the removal are then no errors
    bool old_device_referenced;
    uint64_t signaled_value, completed_value, awaited_value;
};

// `adapter_number` counts from 1; 0 is the first adapter that works, with software ones last.
Result backend_open_device(Backend *backend, int adapter_number);
unsigned backend_close_device(Backend *backend);

// S_OK for a working device. An injected loss has a reason like a real one.
Result backend_get_removed_reason(Backend *backend);

// Returns whether the runtime really removed the device. Otherwise the loss is injected.
bool backend_remove_device(Backend *backend);

// A script's fence. Like the back end's own, it reads UINT64_MAX once the device is lost (R45).
uint64_t backend_get_script_fence_value(Backend *backend, void *fence);

typedef enum { MESSAGE_ERROR, MESSAGE_WARNING } MessageSeverity;

// For a machine that has none.
void backend_disable_debug_layer(Backend *backend);

// Logs a message of the debug layer, and counts an error.
void backend_report_debug_message(Backend *backend, MessageSeverity severity, int id, const char *text);

// Raises `signaled_value`, which is reached when all work so far is done.
Result backend_signal(Backend *backend);

// Updates `completed_value`. A removed device shows here (R45).
Result backend_poll(Backend *backend);

// By the last poll. If not, `wake` will be set when it is.
bool backend_has_reached(Backend *backend, uint64_t value);

// When to poll again, if a value is awaited that `wake` will not announce. Otherwise INFINITY.
double backend_get_poll_time(const Backend *backend);

// A drain that blocks and that no fault can fail, for when the loop cannot go on anyway. False after `timeout` seconds.
bool backend_finish(Backend *backend, double timeout);

// Before a creation: tells the chain what the device is like.
void backend_prepare_chain(Backend *backend, SwapChain *chain);

// Gives a creation or ResizeBuffers1 the objects of its queues.
Result backend_fill_present_objects(Backend *backend, DxgiCall *call);
