#include "layer/factory_hooks.h"

#include "layer/creation.h"
#include "layer/vtable.h"

static VtableSet factory_vtables, media_vtables;

static const IDXGIFactory2Vtbl *get_originals(const void *factory) {
    return vtable_get_originals(&factory_vtables, factory);
}

enum { DESC_INPUT, FULLSCREEN_INPUT, OUTPUT_INPUT };

// HookArguments, and what the program gave in place of a window handle.
typedef struct {
    HookArguments hook;
    void *surface;
    Result result; // the runtime's own, which may be a status
} CreationArguments;

static Result forward_legacy(const HookArguments *arguments, const DxgiCall *call) {
    IDXGIFactory2 *factory = arguments->object;
    DXGI_SWAP_CHAIN_DESC desc = *(const DXGI_SWAP_CHAIN_DESC *)arguments->inputs[DESC_INPUT];
    desc.BufferDesc.Width = call->width;
    desc.BufferDesc.Height = call->height;
    desc.Flags = call->flags;
    return ((CreationArguments *)arguments)->result =
               get_originals(factory)->CreateSwapChain(factory, call->present_objects[0], &desc, arguments->output);
}

static DXGI_SWAP_CHAIN_DESC1 get_desc1(const HookArguments *arguments, const DxgiCall *call) {
    DXGI_SWAP_CHAIN_DESC1 desc = *(const DXGI_SWAP_CHAIN_DESC1 *)arguments->inputs[DESC_INPUT];
    desc.Width = call->width;
    desc.Height = call->height;
    desc.Flags = call->flags;
    return desc;
}

static Result forward_desc1(const HookArguments *arguments, const DxgiCall *call) {
    CreationArguments *creation = (CreationArguments *)arguments;
    IDXGIFactory2 *factory = arguments->object;
    const IDXGIFactory2Vtbl *originals = get_originals(factory);
    DXGI_SWAP_CHAIN_DESC1 desc = get_desc1(arguments, call);
    IUnknown *device = call->present_objects[0];
    IDXGIOutput *output = (IDXGIOutput *)arguments->inputs[OUTPUT_INPUT];
    if (call->type == CALL_CREATE_FOR_HWND) {
        return creation->result =
                   originals->CreateSwapChainForHwnd(factory, device, creation->surface, &desc,
                                                     arguments->inputs[FULLSCREEN_INPUT], output, arguments->output);
    }
    if (call->type == CALL_CREATE_FOR_CORE_WINDOW)
        return originals->CreateSwapChainForCoreWindow(factory, device, creation->surface, &desc, output,
                                                       arguments->output);
    return originals->CreateSwapChainForComposition(factory, device, &desc, output, arguments->output);
}

static Result forward_surface_handle(const HookArguments *arguments, const DxgiCall *call) {
    IDXGIFactoryMedia *factory = arguments->object;
    const IDXGIFactoryMediaVtbl *originals = vtable_get_originals(&media_vtables, factory);
    DXGI_SWAP_CHAIN_DESC1 desc = get_desc1(arguments, call);
    return originals->CreateSwapChainForCompositionSurfaceHandle(
        factory, call->present_objects[0], ((const CreationArguments *)arguments)->surface, &desc,
        (IDXGIOutput *)arguments->inputs[OUTPUT_INPUT], arguments->output);
}

static Result create_chain(DxgiCall *call, HWND window, CreationArguments *arguments) {
    call->hook_arguments = arguments;
    Result result = chain_create(call, window);
    if (result < 0) *(void **)arguments->hook.output = NULL;
    return result == RESULT_OK ? arguments->result : result;
}

static HRESULT STDMETHODCALLTYPE hook_create_legacy(IDXGIFactory2 *factory, IUnknown *device,
                                                    DXGI_SWAP_CHAIN_DESC *desc, IDXGISwapChain **created) {
    if (hook_depth || !device || !desc || !created)
        return get_originals(factory)->CreateSwapChain(factory, device, desc, created);
    const DXGI_MODE_DESC *mode = &desc->BufferDesc;
    CreationArguments arguments = {.hook = {forward_legacy, factory, {desc}, created}};
    DxgiCall call = {CALL_CREATE_LEGACY,
                     .width = mode->Width,
                     .height = mode->Height,
                     .count = desc->BufferCount,
                     .format = mode->Format,
                     .flags = desc->Flags,
                     .fullscreen = !desc->Windowed,
                     .effect = desc->SwapEffect,
                     .scaling = DX_SCALING_STRETCH,
                     .samples = desc->SampleDesc.Count,
                     .quality = desc->SampleDesc.Quality,
                     .usage = desc->BufferUsage,
                     .refresh_numerator = mode->RefreshRate.Numerator,
                     .refresh_denominator = mode->RefreshRate.Denominator,
                     .present_objects = {device}};
    return create_chain(&call, desc->OutputWindow, &arguments);
}

static Result create_from_desc1(CallType type, IUnknown *device, CreationArguments arguments) {
    const DXGI_SWAP_CHAIN_DESC1 *desc = arguments.hook.inputs[DESC_INPUT];
    const DXGI_SWAP_CHAIN_FULLSCREEN_DESC *fullscreen = arguments.hook.inputs[FULLSCREEN_INPUT];
    DxgiCall call = {type,
                     .width = desc->Width,
                     .height = desc->Height,
                     .count = desc->BufferCount,
                     .format = desc->Format,
                     .flags = desc->Flags,
                     .fullscreen = fullscreen && !fullscreen->Windowed,
                     .effect = desc->SwapEffect,
                     .scaling = desc->Scaling,
                     .samples = desc->SampleDesc.Count,
                     .quality = desc->SampleDesc.Quality,
                     .usage = desc->BufferUsage,
                     .alpha_mode = desc->AlphaMode,
                     .stereo = desc->Stereo,
                     .present_objects = {device}};
    // A surface handle's chain has rules of its own, which are not documented.
    call.unchecked = arguments.hook.forward == forward_surface_handle;
    return create_chain(&call, type == CALL_CREATE_FOR_HWND ? arguments.surface : NULL, &arguments);
}

static HRESULT STDMETHODCALLTYPE hook_create_for_hwnd(IDXGIFactory2 *factory, IUnknown *device, HWND window,
                                                      const DXGI_SWAP_CHAIN_DESC1 *desc,
                                                      const DXGI_SWAP_CHAIN_FULLSCREEN_DESC *fullscreen,
                                                      IDXGIOutput *output, IDXGISwapChain1 **created) {
    if (hook_depth || !device || !desc || !created)
        return get_originals(factory)->CreateSwapChainForHwnd(factory, device, window, desc, fullscreen, output,
                                                              created);
    return create_from_desc1(
        CALL_CREATE_FOR_HWND, device,
        (CreationArguments){.hook = {forward_desc1, factory, {desc, fullscreen, output}, created}, .surface = window});
}

static HRESULT STDMETHODCALLTYPE hook_create_for_core_window(IDXGIFactory2 *factory, IUnknown *device, IUnknown *window,
                                                             const DXGI_SWAP_CHAIN_DESC1 *desc, IDXGIOutput *output,
                                                             IDXGISwapChain1 **created) {
    if (hook_depth || !device || !desc || !created)
        return get_originals(factory)->CreateSwapChainForCoreWindow(factory, device, window, desc, output, created);
    return create_from_desc1(
        CALL_CREATE_FOR_CORE_WINDOW, device,
        (CreationArguments){.hook = {forward_desc1, factory, {desc, NULL, output}, created}, .surface = window});
}

static HRESULT STDMETHODCALLTYPE hook_create_for_composition(IDXGIFactory2 *factory, IUnknown *device,
                                                             const DXGI_SWAP_CHAIN_DESC1 *desc, IDXGIOutput *output,
                                                             IDXGISwapChain1 **created) {
    if (hook_depth || !device || !desc || !created)
        return get_originals(factory)->CreateSwapChainForComposition(factory, device, desc, output, created);
    return create_from_desc1(CALL_CREATE_FOR_COMPOSITION, device,
                             (CreationArguments){.hook = {forward_desc1, factory, {desc, NULL, output}, created}});
}

static HRESULT STDMETHODCALLTYPE hook_create_for_surface_handle(IDXGIFactoryMedia *factory, IUnknown *device,
                                                                HANDLE surface, const DXGI_SWAP_CHAIN_DESC1 *desc,
                                                                IDXGIOutput *output, IDXGISwapChain1 **created) {
    const IDXGIFactoryMediaVtbl *originals = vtable_get_originals(&media_vtables, factory);
    if (hook_depth || !device || !desc || !created)
        return originals->CreateSwapChainForCompositionSurfaceHandle(factory, device, surface, desc, output, created);
    return create_from_desc1(
        CALL_CREATE_FOR_COMPOSITION, device,
        (CreationArguments){.hook = {forward_surface_handle, factory, {desc, NULL, output}, created},
                            .surface = surface});
}

static HRESULT STDMETHODCALLTYPE hook_make_window_association(IDXGIFactory2 *factory, HWND window, UINT flags) {
    const IDXGIFactory2Vtbl *originals = get_originals(factory);
    if (hook_depth) return originals->MakeWindowAssociation(factory, window, flags);
    DxgiCall call = {.type = CALL_MAKE_WINDOW_ASSOCIATION, .flags = flags};
    ValidationState state = {0};
    return INTERCEPT(&layer.interceptor, &state, &call, originals->MakeWindowAssociation(factory, window, flags));
}

static void hook_interface(IDXGIFactory6 *factory, const IID *interface_id, VtableSet *set, const void *hooks,
                           size_t size) {
    IUnknown *object = NULL;
    if (IDXGIFactory6_QueryInterface(factory, interface_id, (void **)&object) == S_OK)
        vtable_patch(set, object, hooks, size);
    RELEASE(object);
}

void hook_factory(IDXGIFactory6 *factory) {
    static const IDXGIFactory2Vtbl hooks = {.MakeWindowAssociation = hook_make_window_association,
                                            .CreateSwapChain = hook_create_legacy,
                                            .CreateSwapChainForHwnd = hook_create_for_hwnd,
                                            .CreateSwapChainForCoreWindow = hook_create_for_core_window,
                                            .CreateSwapChainForComposition = hook_create_for_composition};
    static const IDXGIFactoryMediaVtbl media_hooks = {.CreateSwapChainForCompositionSurfaceHandle =
                                                          hook_create_for_surface_handle};
    vtable_patch(&factory_vtables, factory, &hooks, sizeof hooks);
    hook_interface(factory, &IID_IDXGIFactory2, &factory_vtables, &hooks, sizeof hooks);
    hook_interface(factory, &IID_IDXGIFactory, &factory_vtables, &hooks, sizeof(IDXGIFactoryVtbl));
    hook_interface(factory, &IID_IDXGIFactoryMedia, &media_vtables, &media_hooks, sizeof media_hooks);
}
