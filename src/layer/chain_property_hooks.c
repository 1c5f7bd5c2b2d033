#include "layer/chain_property_hooks.h"

#include "layer/calls.h"
#include "layer/vtable.h"

static VtableSet vtables;

static const IDXGISwapChain3Vtbl *get_originals(const void *dxgi) {
    return vtable_get_originals(&vtables, dxgi);
}

static HRESULT STDMETHODCALLTYPE hook_get_desc(IDXGISwapChain3 *dxgi, DXGI_SWAP_CHAIN_DESC *desc) {
    ENTER_HOOK(GetDesc, dxgi, desc);
    HRESULT result = get_originals(dxgi)->GetDesc(dxgi, desc);
    if (result == S_OK) desc->Flags &= ~chain->added_flags;
    return chain_leave(result);
}

static HRESULT STDMETHODCALLTYPE hook_get_desc1(IDXGISwapChain3 *dxgi, DXGI_SWAP_CHAIN_DESC1 *desc) {
    ENTER_HOOK(GetDesc1, dxgi, desc);
    HRESULT result = get_originals(dxgi)->GetDesc1(dxgi, desc);
    if (result == S_OK) desc->Flags &= ~chain->added_flags;
    return chain_leave(result);
}

static HRESULT STDMETHODCALLTYPE hook_get_statistics(IDXGISwapChain3 *dxgi, DXGI_FRAME_STATISTICS *statistics) {
    ENTER_HOOK(GetFrameStatistics, dxgi, statistics);
    DxgiCall call = {.type = CALL_GET_STATISTICS};
    Result result = statistics ? chain_call(chain, &call) : RESULT_INVALID_CALL;
    // It is reported once, and the layer's own reading may have taken it.
    if (result == RESULT_OK && chain->owes_disjoint) result = RESULT_STATISTICS_DISJOINT;
    chain->owes_disjoint = false;
    const FrameStatistics *read = &call.statistics;
    if (result == RESULT_OK) {
        *statistics =
            (DXGI_FRAME_STATISTICS){read->present_id, read->present_vblank, read->sync_vblank,
                                    .SyncQPCTime.QuadPart = read->sync_time ? clock_to_ticks(read->sync_time) : 0};
    }
    return chain_leave(result);
}

static Result get_value(LayerChain *chain, CallType type, UINT *value) {
    DxgiCall call = {.type = type};
    if (!value) return RESULT_INVALID_CALL;
    if (chain_call(chain, &call) == RESULT_OK) *value = call.value;
    return call.result;
}

static Result set_value(LayerChain *chain, CallType type, uint32_t value, uint32_t *current_value) {
    Result result = chain_call(chain, &(DxgiCall){.type = type, .value = value});
    if (result == RESULT_OK) *current_value = value;
    return result;
}

static HRESULT STDMETHODCALLTYPE hook_get_present_count(IDXGISwapChain3 *dxgi, UINT *count) {
    ENTER_HOOK(GetLastPresentCount, dxgi, count);
    return chain_leave(get_value(chain, CALL_GET_PRESENT_COUNT, count));
}

static HRESULT STDMETHODCALLTYPE hook_get_latency(IDXGISwapChain3 *dxgi, UINT *latency) {
    ENTER_HOOK(GetMaximumFrameLatency, dxgi, latency);
    return chain_leave(get_value(chain, CALL_GET_LATENCY, latency));
}

static HRESULT STDMETHODCALLTYPE hook_set_latency(IDXGISwapChain3 *dxgi, UINT latency) {
    ENTER_HOOK(SetMaximumFrameLatency, dxgi, latency);
    return chain_leave(set_value(chain, CALL_SET_LATENCY, latency, &chain->latency));
}

static HRESULT STDMETHODCALLTYPE hook_set_color_space(IDXGISwapChain3 *dxgi, DXGI_COLOR_SPACE_TYPE space) {
    ENTER_HOOK(SetColorSpace1, dxgi, space);
    return chain_leave(set_value(chain, CALL_SET_COLOR_SPACE, space, &chain->color_space));
}

static HRESULT STDMETHODCALLTYPE hook_check_color_space(IDXGISwapChain3 *dxgi, DXGI_COLOR_SPACE_TYPE space,
                                                        UINT *support) {
    ENTER_HOOK(CheckColorSpaceSupport, dxgi, space, support);
    DxgiCall call = {.type = CALL_CHECK_COLOR_SPACE, .value = space};
    if (!support) return chain_leave(RESULT_INVALID_ARGUMENT);
    if (chain_call(chain, &call) == RESULT_OK) *support = call.flags;
    return chain_leave(call.result);
}

static HRESULT STDMETHODCALLTYPE hook_set_source_size(IDXGISwapChain3 *dxgi, UINT width, UINT height) {
    ENTER_HOOK(SetSourceSize, dxgi, width, height);
    Result result = chain_call(chain, &(DxgiCall){.type = CALL_SET_SOURCE_SIZE, .width = width, .height = height});
    if (result == RESULT_OK) chain->source_size = (Size){(int)width, (int)height};
    return chain_leave(result);
}

static Result forward_set_background(const HookArguments *arguments, const DxgiCall *call) {
    IDXGISwapChain3 *dxgi = arguments->object;
    (void)call;
    return get_originals(dxgi)->SetBackgroundColor(dxgi, arguments->inputs[0]);
}

static HRESULT STDMETHODCALLTYPE hook_set_background(IDXGISwapChain3 *dxgi, const DXGI_RGBA *color) {
    ENTER_HOOK(SetBackgroundColor, dxgi, color);
    HookArguments arguments = {.forward = forward_set_background, .object = dxgi, .inputs = {color}};
    return chain_leave(chain_call(chain, &(DxgiCall){.type = CALL_SET_BACKGROUND, .hook_arguments = &arguments}));
}

// Wine implements no rotation, not even the identity that a program sets as a matter of course.
static HRESULT STDMETHODCALLTYPE hook_set_rotation(IDXGISwapChain3 *dxgi, DXGI_MODE_ROTATION rotation) {
    HRESULT result = get_originals(dxgi)->SetRotation(dxgi, rotation);
    return result == E_NOTIMPL && rotation == DXGI_MODE_ROTATION_IDENTITY ? S_OK : result;
}

// The program closes each handle (R41), so it never gets one that the runtime has only lent.
static HANDLE STDMETHODCALLTYPE hook_get_latency_object(IDXGISwapChain3 *dxgi) {
    ENTER_HOOK(GetFrameLatencyWaitableObject, dxgi);
    HANDLE handle = get_originals(dxgi)->GetFrameLatencyWaitableObject(dxgi), process = GetCurrentProcess();
    if (handle && handle == chain->latency_object)
        DuplicateHandle(process, chain->latency_object, process, &handle, 0, FALSE, DUPLICATE_SAME_ACCESS);
    hook_depth--;
    return handle;
}

void hook_chain_properties(void *dxgi, size_t vtable_size) {
    static const IDXGISwapChain3Vtbl hooks = {.GetDesc = hook_get_desc,
                                              .GetFrameStatistics = hook_get_statistics,
                                              .GetLastPresentCount = hook_get_present_count,
                                              .GetDesc1 = hook_get_desc1,
                                              .SetBackgroundColor = hook_set_background,
                                              .SetRotation = hook_set_rotation,
                                              .SetSourceSize = hook_set_source_size,
                                              .SetMaximumFrameLatency = hook_set_latency,
                                              .GetMaximumFrameLatency = hook_get_latency,
                                              .GetFrameLatencyWaitableObject = hook_get_latency_object,
                                              .CheckColorSpaceSupport = hook_check_color_space,
                                              .SetColorSpace1 = hook_set_color_space};
    vtable_patch(&vtables, dxgi, &hooks, vtable_size);
}
