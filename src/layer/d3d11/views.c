#include "layer/d3d11/views.h"

#include "layer/chain.h"
#include "layer/vtable.h"

#include <d3d11.h>

static VtableSet device_vtables, view_vtables;

// A view that is only still bound has no reference of the program's, and does not count.
static ULONG STDMETHODCALLTYPE hook_release(IUnknown *view) {
    const IUnknownVtbl *originals = vtable_get_originals(&view_vtables, view);
    ULONG count = originals->Release(view);
    if (count == 0) chains_remove_view(view);
    return count;
}

static void track_view(const void *resource, void *view) {
    static const IUnknownVtbl hooks = {.Release = hook_release};
    if (!hook_depth && chains_add_view(resource, view)) vtable_patch(&view_vtables, view, &hooks, sizeof hooks);
}

#define DEFINE_VIEW_HOOK(name, method, Desc, View) \
    static HRESULT STDMETHODCALLTYPE name(ID3D11Device *device, ID3D11Resource *resource, const Desc *desc, \
                                          View **view) { /* NOLINT(bugprone-macro-parentheses) */ \
        const ID3D11DeviceVtbl *originals = vtable_get_originals(&device_vtables, device); \
        HRESULT result = originals->method(device, resource, desc, view); \
        if (result == S_OK && view) track_view(resource, *view); \
        return result; \
    }

DEFINE_VIEW_HOOK(hook_create_target_view, CreateRenderTargetView, D3D11_RENDER_TARGET_VIEW_DESC, ID3D11RenderTargetView)
DEFINE_VIEW_HOOK(hook_create_shader_view, CreateShaderResourceView, D3D11_SHADER_RESOURCE_VIEW_DESC,
                 ID3D11ShaderResourceView)
DEFINE_VIEW_HOOK(hook_create_unordered_view, CreateUnorderedAccessView, D3D11_UNORDERED_ACCESS_VIEW_DESC,
                 ID3D11UnorderedAccessView)

void hook_d3d11_views(IUnknown *device) {
    static const ID3D11DeviceVtbl hooks = {.CreateRenderTargetView = hook_create_target_view,
                                           .CreateShaderResourceView = hook_create_shader_view,
                                           .CreateUnorderedAccessView = hook_create_unordered_view};
    vtable_patch(&device_vtables, device, &hooks, sizeof hooks);
}
