// The editor program's DirectComposition tree. dcomp.h is for C++ only, so methods are called by vtable index.
#include "editor.h"

enum { DEVICE_COMMIT = 3, DEVICE_CREATE_TARGET_FOR_HWND = 6, DEVICE_CREATE_VISUAL = 7 };
enum { TARGET_SET_ROOT = 3, VISUAL_SET_CONTENT = 15 };
static const IID composition_device_iid = {
    0xC37EA93A, 0xE7AA, 0x450D, {0xB1, 0x6F, 0x97, 0x46, 0xCB, 0x04, 0x07, 0xF3}};

typedef void (*Function)(void);
#define GET_METHOD(object, index, ...) ((HRESULT(WINAPI *)(__VA_ARGS__))((const Function *)(object)->lpVtbl)[index])

static HRESULT bind_chain(Composition *composition, HWND window, IUnknown *chain) {
    Function create_device = (Function)GetProcAddress(LoadLibraryW(L"dcomp.dll"), "DCompositionCreateDevice");
    if (!create_device) return E_NOTIMPL;
    HRESULT result = ((HRESULT(WINAPI *)(IDXGIDevice *, REFIID, IUnknown **))create_device)(
        NULL, &composition_device_iid, &composition->device);
    if (FAILED(result)) return result;
    IUnknown *device = composition->device;
    result = GET_METHOD(device, DEVICE_CREATE_TARGET_FOR_HWND, IUnknown *, HWND, BOOL,
                        IUnknown **)(device, window, TRUE, &composition->target);
    if (FAILED(result)) return result;
    result = GET_METHOD(device, DEVICE_CREATE_VISUAL, IUnknown *, IUnknown **)(device, &composition->visual);
    if (FAILED(result)) return result;
    IUnknown *target = composition->target, *visual = composition->visual;
    result = GET_METHOD(visual, VISUAL_SET_CONTENT, IUnknown *, IUnknown *)(visual, chain);
    if (FAILED(result)) return result;
    result = GET_METHOD(target, TARGET_SET_ROOT, IUnknown *, IUnknown *)(target, visual);
    return FAILED(result) ? result : GET_METHOD(device, DEVICE_COMMIT, IUnknown *)(device);
}

HRESULT create_composition_chain(Renderer *renderer, Viewport *viewport, const DXGI_SWAP_CHAIN_DESC1 *desc) {
    HRESULT result = IDXGIFactory2_CreateSwapChainForComposition(renderer->factory, (IUnknown *)renderer->device, desc,
                                                                 NULL, &viewport->chain);
    if (FAILED(result)) return result;
    result = bind_chain(&viewport->composition, viewport->window, (IUnknown *)viewport->chain);
    if (FAILED(result)) {
        release_composition(&viewport->composition);
        RELEASE(viewport->chain);
    }
    return result;
}

void release_composition(Composition *composition) {
    RELEASE(composition->visual);
    RELEASE(composition->target);
    RELEASE(composition->device);
}
