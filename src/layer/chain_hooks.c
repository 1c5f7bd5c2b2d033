#include "layer/chain_hooks.h"

#include "core/swaplab_stamp.h"
#include "layer/calls.h"
#include "layer/chain_property_hooks.h"
#include "layer/vtable.h"

#include <stdlib.h>
#include <string.h>

static VtableSet vtables;

static const IDXGISwapChain3Vtbl *get_originals(const void *dxgi) {
    return vtable_get_originals(&vtables, dxgi);
}

static ULONG STDMETHODCALLTYPE hook_release(IDXGISwapChain3 *dxgi) {
    ENTER_HOOK(Release, dxgi);
    IDXGISwapChain3_AddRef(dxgi);
    if (get_originals(dxgi)->Release(dxgi) == 1) {
        chain_check_release(chain);
        if (chain_unregister(chain)) chain_destroy(chain);
    }
    ULONG count = get_originals(dxgi)->Release(dxgi);
    hook_depth--;
    return count;
}

static Result forward_present(const HookArguments *arguments, const DxgiCall *call) {
    IDXGISwapChain3 *dxgi = arguments->object;
    return get_originals(dxgi)->Present(dxgi, call->value, call->flags);
}

// Only dirty rectangles reach the screen, so the stamp needs one of its own.
static Result forward_present1(const HookArguments *arguments, const DxgiCall *call) {
    IDXGISwapChain3 *dxgi = arguments->object;
    const DXGI_PRESENT_PARAMETERS *parameters = arguments->inputs[0];
    const LayerChain *chain = arguments->inputs[1];
    bool needs_rect = parameters && parameters->DirtyRectsCount && parameters->pDirtyRects && chain->has_stamp &&
                      swaplab_stamp_fits(chain->source_size.width, chain->source_size.height);
    RECT *rects = needs_rect ? calloc((size_t)parameters->DirtyRectsCount + 1, sizeof *rects) : NULL;
    if (!rects) return get_originals(dxgi)->Present1(dxgi, call->value, call->flags, parameters);
    DXGI_PRESENT_PARAMETERS extended = *parameters;
    memcpy(rects, parameters->pDirtyRects, parameters->DirtyRectsCount * sizeof *rects);
    rects[extended.DirtyRectsCount++] = (RECT){0, 0, SWAPLAB_STAMP_WIDTH, SWAPLAB_STAMP_HEIGHT};
    extended.pDirtyRects = rects;
    Result result = get_originals(dxgi)->Present1(dxgi, call->value, call->flags, &extended);
    free(rects);
    return result;
}

static HRESULT STDMETHODCALLTYPE hook_present(IDXGISwapChain3 *dxgi, UINT interval, UINT flags) {
    ENTER_HOOK(Present, dxgi, interval, flags);
    HookArguments arguments = {.forward = forward_present, .object = dxgi};
    DxgiCall call = {.type = CALL_PRESENT, .value = interval, .flags = flags, .hook_arguments = &arguments};
    return chain_leave(chain_present(chain, &call));
}

static HRESULT STDMETHODCALLTYPE hook_present1(IDXGISwapChain3 *dxgi, UINT interval, UINT flags,
                                               const DXGI_PRESENT_PARAMETERS *parameters) {
    ENTER_HOOK(Present1, dxgi, interval, flags, parameters);
    HookArguments arguments = {.forward = forward_present1, .object = dxgi, .inputs = {parameters, chain}};
    DxgiCall call = {.type = CALL_PRESENT, .value = interval, .flags = flags, .hook_arguments = &arguments};
    return chain_leave(chain_present(chain, &call));
}

static Result forward_resize(const HookArguments *arguments, const DxgiCall *call) {
    IDXGISwapChain3 *dxgi = arguments->object;
    const IDXGISwapChain3Vtbl *originals = get_originals(dxgi);
    DXGI_FORMAT format = (DXGI_FORMAT)call->format;
    if (call->type == CALL_RESIZE_BUFFERS)
        return originals->ResizeBuffers(dxgi, call->count, call->width, call->height, format, call->flags);
    return originals->ResizeBuffers1(dxgi, call->count, call->width, call->height, format, call->flags,
                                     arguments->inputs[0], (IUnknown *const *)arguments->inputs[1]);
}

static HRESULT STDMETHODCALLTYPE hook_resize_buffers(IDXGISwapChain3 *dxgi, UINT count, UINT width, UINT height,
                                                     DXGI_FORMAT format, UINT flags) {
    ENTER_HOOK(ResizeBuffers, dxgi, count, width, height, format, flags);
    HookArguments arguments = {.forward = forward_resize, .object = dxgi};
    DxgiCall call = {.type = CALL_RESIZE_BUFFERS,
                     .width = width,
                     .height = height,
                     .count = count,
                     .format = format,
                     .flags = flags,
                     .hook_arguments = &arguments};
    return chain_leave(chain_resize(chain, &call));
}

static HRESULT STDMETHODCALLTYPE hook_resize_buffers1(IDXGISwapChain3 *dxgi, UINT count, UINT width, UINT height,
                                                      DXGI_FORMAT format, UINT flags, const UINT *masks,
                                                      IUnknown *const *queues) {
    ENTER_HOOK(ResizeBuffers1, dxgi, count, width, height, format, flags, masks, queues);
    HookArguments arguments = {.forward = forward_resize, .object = dxgi, .inputs = {masks, queues}};
    DxgiCall call = {.type = CALL_RESIZE_BUFFERS1,
                     .width = width,
                     .height = height,
                     .count = count,
                     .format = format,
                     .flags = flags,
                     .has_masks = masks != NULL,
                     .hook_arguments = &arguments};
    for (UINT i = 0; masks && i < MIN(count ? count : chain->validation.count, MAX_BUFFERS); i++) { // R18
        call.masks[i] = masks[i];
        call.present_objects[i] = queues && count ? queues[i] : chain->present_objects[i];
    }
    return chain_leave(chain_resize(chain, &call));
}

static HRESULT STDMETHODCALLTYPE hook_get_buffer(IDXGISwapChain3 *dxgi, UINT index, REFIID interface_id,
                                                 void **buffer) {
    ENTER_HOOK(GetBuffer, dxgi, index, interface_id, buffer);
    if (!buffer) return chain_leave(get_originals(dxgi)->GetBuffer(dxgi, index, interface_id, buffer));
    uint32_t count = chain->validation.count;
    DxgiCall call = {.type = CALL_GET_BUFFER,
                     .value = index < count ? (index + (UINT)chain->buffer_index_shift) % count : index,
                     .interface_id = interface_id};
    chain_call(chain, &call);
    // The program's releases are not seen. The runtime's refusal of a resize tells of a held buffer (R12).
    chain->validation.held_buffer_count = 0;
    *buffer = call.buffer;
    if (call.result == RESULT_OK && index < MAX_BUFFERS) chain->buffers[index] = call.buffer;
    return chain_leave(call.result);
}

static UINT STDMETHODCALLTYPE hook_get_buffer_index(IDXGISwapChain3 *dxgi) {
    ENTER_HOOK(GetCurrentBackBufferIndex, dxgi);
    int index = chain_get_program_buffer_index(chain);
    // What the program is told is never held against it (R24).
    if (index != chain->current_buffer_index) chain->current_buffer_index = UNKNOWN_BUFFER_INDEX;
    return (UINT)chain_leave(index);
}

// These two calls enter window procedures (R34). One that the layer has not wrapped, such as a later subclass's or a
// parent window's, may resize the buffers, so the hooks stay active.
static Result forward_window_change(const HookArguments *arguments, const DxgiCall *call) {
    IDXGISwapChain3 *dxgi = arguments->object;
    int depth = hook_depth;
    hook_depth = 0;
    Result result = call->type == CALL_SET_FULLSCREEN
                        ? get_originals(dxgi)->SetFullscreenState(dxgi, call->fullscreen, arguments->output)
                        : get_originals(dxgi)->ResizeTarget(dxgi, arguments->inputs[0]);
    hook_depth = depth;
    return result;
}

static HRESULT STDMETHODCALLTYPE hook_set_fullscreen(IDXGISwapChain3 *dxgi, BOOL fullscreen, IDXGIOutput *output) {
    ENTER_HOOK(SetFullscreenState, dxgi, fullscreen, output);
    HookArguments arguments = {.forward = forward_window_change, .object = dxgi, .output = output};
    DxgiCall call = {CALL_SET_FULLSCREEN, .fullscreen = fullscreen, .monitor = output != NULL,
                     .hook_arguments = &arguments};
    return chain_leave(chain_set_fullscreen(chain, &call));
}

static Result forward_get_fullscreen(const HookArguments *arguments, const DxgiCall *call) {
    IDXGISwapChain3 *dxgi = arguments->object;
    (void)call;
    return get_originals(dxgi)->GetFullscreenState(dxgi, (BOOL *)arguments->inputs[0], arguments->output);
}

static HRESULT STDMETHODCALLTYPE hook_get_fullscreen(IDXGISwapChain3 *dxgi, BOOL *fullscreen, IDXGIOutput **output) {
    ENTER_HOOK(GetFullscreenState, dxgi, fullscreen, output);
    HookArguments arguments = {forward_get_fullscreen, dxgi, {fullscreen}, output};
    chain_poll_fullscreen_state(chain);
    DxgiCall call = {CALL_GET_FULLSCREEN, .fullscreen = chain->validation.fullscreen, .hook_arguments = &arguments};
    return chain_leave(chain_call(chain, &call));
}

static HRESULT STDMETHODCALLTYPE hook_resize_target(IDXGISwapChain3 *dxgi, const DXGI_MODE_DESC *mode) {
    ENTER_HOOK(ResizeTarget, dxgi, mode);
    HookArguments arguments = {.forward = forward_window_change, .object = dxgi, .inputs = {mode}};
    DXGI_MODE_DESC copy = mode ? *mode : (DXGI_MODE_DESC){0};
    DxgiCall call = {CALL_RESIZE_TARGET, .width = copy.Width, .height = copy.Height, .format = copy.Format,
                     .hook_arguments = &arguments};
    return chain_leave(chain_call(chain, &call));
}

void hook_chain(LayerChain *chain) {
    static const IDXGISwapChain3Vtbl hooks = {.Release = hook_release,
                                              .Present = hook_present,
                                              .GetBuffer = hook_get_buffer,
                                              .SetFullscreenState = hook_set_fullscreen,
                                              .GetFullscreenState = hook_get_fullscreen,
                                              .ResizeBuffers = hook_resize_buffers,
                                              .ResizeTarget = hook_resize_target,
                                              .Present1 = hook_present1,
                                              .GetCurrentBackBufferIndex = hook_get_buffer_index,
                                              .ResizeBuffers1 = hook_resize_buffers1};
    static const size_t sizes[CHAIN_INTERFACE_COUNT] = {sizeof(IDXGISwapChainVtbl), sizeof(IDXGISwapChain1Vtbl),
                                                        sizeof(IDXGISwapChain2Vtbl), sizeof(IDXGISwapChain3Vtbl)};
    const IID *const interface_ids[CHAIN_INTERFACE_COUNT] = {&IID_IDXGISwapChain, &IID_IDXGISwapChain1,
                                                             &IID_IDXGISwapChain2, &IID_IDXGISwapChain3};
    IUnknown *created = (IUnknown *)chain->runtime.dxgi;
    for (int i = 0; i < CHAIN_INTERFACE_COUNT; i++) {
        if (IUnknown_QueryInterface(created, interface_ids[i], &chain->interfaces[i]) != S_OK) continue;
        IUnknown_Release((IUnknown *)chain->interfaces[i]);
        vtable_patch(&vtables, chain->interfaces[i], &hooks, sizes[i]);
        hook_chain_properties(chain->interfaces[i], sizes[i]);
        chain->runtime.dxgi = chain->interfaces[i];
    }
}
