#include "dxgi/runtime.h"

#include "core/color.h"
#include "win/monitors.h"

#define ASSERT_CONSTANT(id, name, value, original) _Static_assert((value) == (original), #original);
#define ASSERT_GROUP(list, name) list(ASSERT_CONSTANT)
DX_GROUPS(ASSERT_GROUP)

static DXGI_MODE_DESC get_mode(const DxgiCall *call) {
    return (DXGI_MODE_DESC){call->width,
                            call->height,
                            {call->refresh_numerator, call->refresh_denominator},
                            (DXGI_FORMAT)call->format,
                            (DXGI_MODE_SCANLINE_ORDER)call->scanline_order,
                            (DXGI_MODE_SCALING)call->mode_scaling};
}

DxgiCall runtime_get_desc(const DxgiRuntime *runtime) {
    DXGI_SWAP_CHAIN_DESC1 desc = {0};
    IDXGISwapChain3_GetDesc1(runtime->dxgi, &desc);
    return (DxgiCall){.width = desc.Width,
                      .height = desc.Height,
                      .count = desc.BufferCount,
                      .format = desc.Format,
                      .samples = desc.SampleDesc.Count,
                      .flags = desc.Flags,
                      .effect = desc.SwapEffect,
                      .scaling = desc.Scaling,
                      .usage = desc.BufferUsage,
                      .alpha_mode = desc.AlphaMode,
                      .stereo = desc.Stereo};
}

static HRESULT read_size(const DxgiRuntime *runtime, DxgiCall *call) {
    DxgiCall desc = runtime_get_desc(runtime);
    call->width = desc.width;
    call->height = desc.height;
    return S_OK;
}

static HRESULT call_factory(const DxgiRuntime *runtime, const DxgiCall *call, IDXGISwapChain **created) {
    IDXGIFactory6 *factory = runtime->factory->dxgi;
    IUnknown *device = call->present_objects[0];
    HWND window = runtime->window->handle;
    DXGI_MODE_DESC mode = get_mode(call);
    DXGI_SAMPLE_DESC samples = {call->samples, call->quality};
    if (call->type == CALL_CREATE_LEGACY) {
        DXGI_SWAP_CHAIN_DESC desc = {
            mode,       samples, call->usage, call->count, window, !call->fullscreen, (DXGI_SWAP_EFFECT)call->effect,
            call->flags};
        if (call->creates_device) return runtime->create_with_device(runtime->device_context, &desc, created);
        return IDXGIFactory6_CreateSwapChain(factory, device, &desc, created);
    }
    DXGI_SWAP_CHAIN_DESC1 desc = {call->width,
                                  call->height,
                                  mode.Format,
                                  call->stereo,
                                  samples,
                                  call->usage,
                                  call->count,
                                  (DXGI_SCALING)call->scaling,
                                  (DXGI_SWAP_EFFECT)call->effect,
                                  (DXGI_ALPHA_MODE)call->alpha_mode,
                                  call->flags};
    DXGI_SWAP_CHAIN_FULLSCREEN_DESC fullscreen = {mode.RefreshRate, mode.ScanlineOrdering, mode.Scaling,
                                                  !call->fullscreen};
    return IDXGIFactory6_CreateSwapChainForHwnd(factory, device, window, &desc, &fullscreen, NULL,
                                                (IDXGISwapChain1 **)created);
}

static HRESULT create(DxgiRuntime *runtime, DxgiCall *call) {
    IDXGISwapChain *created = NULL;
    TRY(factory_refresh(runtime->factory));
    HRESULT result = call_factory(runtime, call, &created);
    // R9: OCCLUDED comes with a live chain, but not the one that was asked for.
    // An unchecked second chain has given its answer, and the first one stays.
    if (result == S_OK && !runtime->dxgi) {
        runtime->is_version_1 =
            IDXGISwapChain_QueryInterface(created, &IID_IDXGISwapChain3, (void **)&runtime->dxgi) != S_OK;
        if (runtime->is_version_1)
            result = IDXGISwapChain_QueryInterface(created, &IID_IDXGISwapChain1, (void **)&runtime->dxgi);
    }
    RELEASE(created);
    return result == S_OK ? read_size(runtime, call) : result;
}

static HRESULT resize(const DxgiRuntime *runtime, DxgiCall *call) {
    if (call->type == CALL_RESIZE_BUFFERS) {
        TRY(IDXGISwapChain3_ResizeBuffers(runtime->dxgi, call->count, call->width, call->height,
                                          (DXGI_FORMAT)call->format, call->flags));
        return read_size(runtime, call);
    }
    // Room for any count that a script may pass, and never a null queue, which crashes some Windows versions (R18).
    IUnknown *queues[2 * MAX_BUFFERS];
    UINT masks[2 * MAX_BUFFERS];
    for (int i = 0; i < 2 * MAX_BUFFERS; i++) {
        queues[i] = call->present_objects[i % MAX_BUFFERS];
        masks[i] = call->masks[i % MAX_BUFFERS];
    }
    TRY(IDXGISwapChain3_ResizeBuffers1(runtime->dxgi, call->count, call->width, call->height, (DXGI_FORMAT)call->format,
                                       call->flags, call->has_masks ? masks : NULL, queues));
    return read_size(runtime, call);
}

typedef struct {
    IDXGISwapChain3 *dxgi;
    const DxgiCall *call;
    IDXGIOutput *output;
    HRESULT result;
} Transition;

// On the window's own thread, the window has changed when the call returns.
static void change_fullscreen_state(Window *window, void *argument) {
    Transition *transition = argument;
    window->is_pinned = !transition->call->may_move_window;
    window->cause = "fullscreen";
    transition->result =
        IDXGISwapChain3_SetFullscreenState(transition->dxgi, transition->call->fullscreen, transition->output);
    window->cause = NULL;
    window->is_pinned = false;
}

static HRESULT set_fullscreen(const DxgiRuntime *runtime, const DxgiCall *call) {
    Transition transition = {runtime->dxgi, call, NULL, E_FAIL};
    Monitor monitor;
    if (call->monitor) {
        if (monitor_get(call->monitor, &monitor))
            transition.output = factory_find_output(runtime->factory, monitor.handle);
        if (!transition.output) return DXGI_ERROR_NOT_FOUND;
    }
    window_call(runtime->window, change_fullscreen_state, &transition);
    RELEASE(transition.output);
    return transition.result;
}

static HRESULT get_fullscreen(const DxgiRuntime *runtime, DxgiCall *call) {
    BOOL fullscreen = FALSE;
    TRY(IDXGISwapChain3_GetFullscreenState(runtime->dxgi, &fullscreen, NULL));
    call->fullscreen = fullscreen;
    return S_OK;
}

// Only the factory that made the chain counts, and the shared one may be newer (R37).
static HRESULT associate_window(const DxgiRuntime *runtime, const DxgiCall *call) {
    IDXGIFactory *factory = NULL;
    TRY(IDXGISwapChain3_GetParent(runtime->dxgi, &IID_IDXGIFactory, (void **)&factory));
    HRESULT result = IDXGIFactory_MakeWindowAssociation(factory, runtime->window->handle, call->flags);
    RELEASE(factory);
    return result;
}

static HRESULT set_background(const DxgiRuntime *runtime, const DxgiCall *call) {
    float rgb[3] = {(float)(call->value >> 16 & 255) / 255, (float)(call->value >> 8 & 255) / 255,
                    (float)(call->value & 255) / 255};
    color_encode(rgb, SPACE_SCRGB); // DXGI takes this colour as linear, whatever the buffers hold
    DXGI_RGBA color = {MIN(rgb[0], 1), MIN(rgb[1], 1), MIN(rgb[2], 1), 1};
    return IDXGISwapChain3_SetBackgroundColor(runtime->dxgi, &color);
}

static Composition get_composition(const DxgiRuntime *runtime) {
    IDXGISwapChainMedia *media = NULL;
    DXGI_FRAME_STATISTICS_MEDIA statistics;
    if (IDXGISwapChain3_QueryInterface(runtime->dxgi, &IID_IDXGISwapChainMedia, (void **)&media) != S_OK)
        return COMPOSITION_UNKNOWN;
    HRESULT result = IDXGISwapChainMedia_GetFrameStatisticsMedia(media, &statistics);
    RELEASE(media);
    if (result != S_OK) return COMPOSITION_UNKNOWN;
    bool is_independent = statistics.CompositionMode == DXGI_FRAME_PRESENTATION_MODE_OVERLAY ||
                          statistics.CompositionMode == DXGI_FRAME_PRESENTATION_MODE_NONE;
    return is_independent ? COMPOSITION_INDEPENDENT : COMPOSITION_COMPOSED;
}

static HRESULT get_statistics(const DxgiRuntime *runtime, DxgiCall *call) {
    DXGI_FRAME_STATISTICS statistics;
    TRY(IDXGISwapChain3_GetFrameStatistics(runtime->dxgi, &statistics));
    int64_t ticks = statistics.SyncQPCTime.QuadPart;
    call->statistics = (FrameStatistics){.present_id = statistics.PresentCount,
                                         .present_vblank = statistics.PresentRefreshCount,
                                         .sync_vblank = statistics.SyncRefreshCount,
                                         .sync_time = ticks ? clock_from_ticks(ticks) : 0,
                                         .composition = get_composition(runtime)};
    return S_OK;
}

HANDLE runtime_get_latency_object(const DxgiRuntime *runtime, bool *is_owned) {
    *is_owned = false;
    if (runtime->is_version_1) return NULL;
    HANDLE handle = IDXGISwapChain3_GetFrameLatencyWaitableObject(runtime->dxgi);
    // A runtime that returns the same handle twice has lent its own, which must stay open (against R41).
    HANDLE second = IDXGISwapChain3_GetFrameLatencyWaitableObject(runtime->dxgi);
    *is_owned = second != handle;
    if (*is_owned) CloseHandle(second);
    return handle;
}

int runtime_get_buffer_index(void *context) {
    const DxgiRuntime *runtime = context;
    return runtime->is_version_1 ? 0 : (int)IDXGISwapChain3_GetCurrentBackBufferIndex(runtime->dxgi);
}

static HRESULT set_device_latency(const DxgiRuntime *runtime, const DxgiCall *call) {
    IDXGIDevice1 *device = NULL;
    TRY(IDXGISwapChain3_GetDevice(runtime->dxgi, &IID_IDXGIDevice1, (void **)&device));
    HRESULT result = IDXGIDevice1_SetMaximumFrameLatency(device, call->value);
    RELEASE(device);
    return result;
}

static bool needs_later_version(CallType type) {
    return type == CALL_RESIZE_BUFFERS1 || type == CALL_SET_LATENCY || type == CALL_GET_LATENCY ||
           type == CALL_SET_SOURCE_SIZE || type == CALL_SET_COLOR_SPACE || type == CALL_CHECK_COLOR_SPACE;
}

Result runtime_execute(void *context, DxgiCall *call) {
    DxgiRuntime *runtime = context;
    IDXGISwapChain3 *dxgi = runtime->dxgi;
    DXGI_MODE_DESC mode = get_mode(call);
    if (runtime->is_version_1 && needs_later_version(call->type)) return E_NOTIMPL;
    switch (call->type) {
    case CALL_SET_DEVICE_LATENCY: return set_device_latency(runtime, call);
    case CALL_CREATE_FOR_HWND:
    case CALL_CREATE_LEGACY: return create(runtime, call);
    case CALL_RESIZE_BUFFERS:
    case CALL_RESIZE_BUFFERS1: return resize(runtime, call);
    case CALL_PRESENT: return IDXGISwapChain3_Present(dxgi, call->value, call->flags);
    case CALL_GET_BUFFER: return IDXGISwapChain3_GetBuffer(dxgi, call->value, call->interface_id, &call->buffer);
    case CALL_MAKE_WINDOW_ASSOCIATION: return associate_window(runtime, call);
    case CALL_RESIZE_TARGET: return IDXGISwapChain3_ResizeTarget(dxgi, &mode);
    case CALL_SET_FULLSCREEN: return set_fullscreen(runtime, call);
    case CALL_GET_FULLSCREEN: return get_fullscreen(runtime, call);
    case CALL_SET_LATENCY: return IDXGISwapChain3_SetMaximumFrameLatency(dxgi, call->value);
    case CALL_GET_LATENCY: return IDXGISwapChain3_GetMaximumFrameLatency(dxgi, &call->value);
    case CALL_SET_SOURCE_SIZE: return IDXGISwapChain3_SetSourceSize(dxgi, call->width, call->height);
    case CALL_SET_BACKGROUND: return set_background(runtime, call);
    case CALL_SET_COLOR_SPACE: return IDXGISwapChain3_SetColorSpace1(dxgi, (DXGI_COLOR_SPACE_TYPE)call->value);
    case CALL_CHECK_COLOR_SPACE:
        return IDXGISwapChain3_CheckColorSpaceSupport(dxgi, (DXGI_COLOR_SPACE_TYPE)call->value, &call->flags);
    case CALL_GET_STATISTICS: return get_statistics(runtime, call);
    case CALL_GET_PRESENT_COUNT: return IDXGISwapChain3_GetLastPresentCount(dxgi, &call->value);
    case CALL_RELEASE_CHAIN: RELEASE(runtime->dxgi); return S_OK;
    default: return S_OK; // the other types only inform validation
    }
}
