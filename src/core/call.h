// One intercepted call, as data on its caller's stack: validation, faults, the trace and the runtime all read this.
#pragma once

#include "core/desc.h"
#include "core/display.h"
#include "core/result.h"

// Those from ReleaseBuffer on are not DXGI's: they tell validation what the caller did. Those from Drained on need no
// swap chain.
#define CALLS(X) \
    X(CREATE_DEVICE, "D3D12CreateDevice") \
    X(CREATE_RESOURCE, "CreateCommittedResource") \
    X(SIGNAL, "Signal") \
    X(GET_COMPLETED_VALUE, "GetCompletedValue") \
    X(SET_DEVICE_LATENCY, "IDXGIDevice1::SetMaximumFrameLatency") \
    X(CREATE_FOR_HWND, "CreateSwapChainForHwnd") \
    X(CREATE_LEGACY, "CreateSwapChain") \
    X(CREATE_FOR_COMPOSITION, "CreateSwapChainForComposition") \
    X(CREATE_FOR_CORE_WINDOW, "CreateSwapChainForCoreWindow") \
    X(MAKE_WINDOW_ASSOCIATION, "MakeWindowAssociation") \
    X(PRESENT, "Present") \
    X(RESIZE_BUFFERS, "ResizeBuffers") \
    X(RESIZE_BUFFERS1, "ResizeBuffers1") \
    X(RESIZE_TARGET, "ResizeTarget") \
    X(GET_BUFFER, "GetBuffer") \
    X(SET_FULLSCREEN, "SetFullscreenState") \
    X(GET_FULLSCREEN, "GetFullscreenState") \
    X(SET_LATENCY, "SetMaximumFrameLatency") \
    X(GET_LATENCY, "GetMaximumFrameLatency") \
    X(SET_SOURCE_SIZE, "SetSourceSize") \
    X(SET_BACKGROUND, "SetBackgroundColor") \
    X(SET_COLOR_SPACE, "SetColorSpace1") \
    X(CHECK_COLOR_SPACE, "CheckColorSpaceSupport") \
    X(GET_STATISTICS, "GetFrameStatistics") \
    X(GET_PRESENT_COUNT, "GetLastPresentCount") \
    X(RELEASE_BUFFER, "ReleaseBuffer") \
    X(RELEASE_CHAIN, "ReleaseSwapChain") \
    X(DRAW, "Draw") \
    X(CREATE_VIEW, "CreateRenderTargetView") \
    X(RELEASE_VIEW, "ReleaseView") \
    X(DRAINED, "Drained") \
    X(SET_TARGETS, "OMSetRenderTargets") \
    X(CLEAR_STATE, "ClearState") \
    X(FLUSH, "Flush")

#define CALL_ENUMERATOR(id, name) CALL_##id,
typedef enum { CALLS(CALL_ENUMERATOR) CALL_COUNT, CALL_FIRST_UNFAILING = CALL_RELEASE_BUFFER } CallType;
extern const char *const call_names[];

typedef struct {
    CallType type;
    int window_id; // 0 for a call that concerns no window
    uint32_t width, height, count, format, flags;
    uint32_t value; // a sync interval, buffer index, latency, colour space or 0xRRGGBB; also what a getter returns
    bool fullscreen;
    int monitor; // from 1; 0 is a null output

    // Creation
    uint32_t effect, scaling, samples, quality, usage, alpha_mode;
    uint32_t refresh_numerator, refresh_denominator, scanline_order, mode_scaling;
    bool stereo;
    bool creates_device; // a legacy description, for D3D11CreateDeviceAndSwapChain

    // ResizeBuffers1
    bool has_masks;
    uint32_t masks[MAX_BUFFERS];
    int queues[MAX_BUFFERS];
    void *present_objects[MAX_BUFFERS]; // what DXGI takes as the device; a creation has only the first

    // GetBuffer
    const void *interface_id;
    void *buffer;

    void *view; // OMSetRenderTargets: a view of one of this chain's buffers, or NULL for any other target

    uint32_t current_index; // Draw: the buffer that DXGI expects
    FrameStatistics statistics;
    double queue_time; // Present: when a virtual display accepted it

    // How to make the call
    bool unchecked;       // let the runtime answer, to compare it with Windows
    bool bypasses_faults; // part of a teardown, which must not fail
    bool queue_stalled;   // Present: by a script
    bool may_move_window; // SetFullscreenState: otherwise the window keeps its rectangle

    // In the layer
    Result *injected_loss;      // of the call's device; NULL where the interceptor serves only one
    const void *hook_arguments; // what the program passed that no other member holds

    // Set by the interceptor
    Result result;
    bool injected;
    int broken_rule;
    double start_time;
} DxgiCall;

static inline bool is_creation(const DxgiCall *call) {
    return call->type >= CALL_CREATE_FOR_HWND && call->type <= CALL_CREATE_FOR_CORE_WINDOW;
}

// A call on Direct3D 11's immediate context.
static inline bool is_context_call(const DxgiCall *call) {
    return call->type >= CALL_SET_TARGETS;
}

// A getter that is called over and over, and has given its usual answer.
static inline bool is_uneventful_poll(const DxgiCall *call) {
    bool is_poll = call->type == CALL_GET_COMPLETED_VALUE || call->type == CALL_GET_FULLSCREEN ||
                   call->type == CALL_GET_STATISTICS || call->type == CALL_GET_PRESENT_COUNT;
    return is_poll && call->result == RESULT_OK;
}

static inline bool is_flip_effect(uint32_t effect) {
    return effect == DX_EFFECT_FLIP_DISCARD || effect == DX_EFFECT_FLIP_SEQUENTIAL;
}

// The arguments as the members of a JSON object, without the braces.
void call_describe(const DxgiCall *call, char *text, size_t capacity);

// The arguments for a message, as in "interval 1, flags tearing". Empty for a call that has none. A constant without a
// name is a number. The text is truncated to `capacity`, which must be at least 1.
void call_format_arguments(const DxgiCall *call, char *text, size_t capacity);
