// The layer's use of Direct3D 11. It keeps no reference, since a device lives on until its chains' destruction is
// flushed.
#include "layer/d3d11/graphics.h"

#include "core/swaplab_stamp.h"
#include "layer/d3d11/views.h"
#include "layer/device.h"
#include "layer/vtable.h"
#include "win/quirks.h"

#include <d3d11_1.h>

static VtableSet device_vtables, dxgi_device_vtables, context_vtables;

// Returns the interface without a reference, which the object's owner holds.
static void *borrow_interface(void *object, const IID *interface_id) {
    IUnknown *found = NULL;
    if (IUnknown_QueryInterface((IUnknown *)object, interface_id, (void **)&found) == S_OK) IUnknown_Release(found);
    return found;
}

static HRESULT STDMETHODCALLTYPE hook_get_removed_reason(ID3D11Device *object) {
    const ID3D11DeviceVtbl *originals = vtable_get_originals(&device_vtables, object);
    const LayerDevice *device = hook_depth ? NULL : device_find(object);
    return device && device->injected_loss ? device->injected_loss : originals->GetDeviceRemovedReason(object);
}

static HRESULT STDMETHODCALLTYPE hook_set_latency(IDXGIDevice1 *object, UINT latency) {
    const IDXGIDevice1Vtbl *originals = vtable_get_originals(&dxgi_device_vtables, object);
    if (hook_depth) return originals->SetMaximumFrameLatency(object, latency);
    DxgiCall call = {.type = CALL_SET_DEVICE_LATENCY, .value = latency};
    ValidationState state = {.api = API_DIRECT3D_11};
    return INTERCEPT(&layer.interceptor, &state, &call, originals->SetMaximumFrameLatency(object, latency));
}

static void STDMETHODCALLTYPE hook_flush(ID3D11DeviceContext *context) {
    const ID3D11DeviceContextVtbl *originals = vtable_get_originals(&context_vtables, context);
    ID3D11Device *object;
    ID3D11DeviceContext_GetDevice(context, &object);
    LayerDevice *device = hook_depth ? NULL : device_find(object);
    if (device) device->unflushed_window = NULL;
    RELEASE(object);
    originals->Flush(context);
}

static IUnknown *attach(IUnknown *present_object, LUID *adapter_luid) {
    static const ID3D11DeviceVtbl device_hooks = {.GetDeviceRemovedReason = hook_get_removed_reason};
    static const IDXGIDevice1Vtbl dxgi_device_hooks = {.SetMaximumFrameLatency = hook_set_latency};
    static const ID3D11DeviceContextVtbl context_hooks = {.Flush = hook_flush};
    ID3D11Device *device = borrow_interface(present_object, &IID_ID3D11Device);
    IDXGIDevice1 *dxgi_device = borrow_interface(present_object, &IID_IDXGIDevice1);
    if (!device || !dxgi_device) return NULL;
    vtable_patch(&device_vtables, device, &device_hooks, sizeof device_hooks);
    vtable_patch(&dxgi_device_vtables, dxgi_device, &dxgi_device_hooks, sizeof dxgi_device_hooks);
    // Windows rewrites a context's vtable as it goes, and refuses a second flip chain by itself (R126).
    if (quirks.accepts_invalid_calls) {
        ID3D11DeviceContext *context;
        ID3D11Device_GetImmediateContext(device, &context);
        vtable_patch(&context_vtables, context, &context_hooks, offsetof(ID3D11DeviceContextVtbl, GetType));
        RELEASE(context);
        hook_d3d11_views((IUnknown *)device);
    }
    IDXGIAdapter *adapter = NULL;
    DXGI_ADAPTER_DESC desc;
    if (IDXGIDevice1_GetAdapter(dxgi_device, &adapter) == S_OK && IDXGIAdapter_GetDesc(adapter, &desc) == S_OK)
        *adapter_luid = desc.AdapterLuid;
    RELEASE(adapter);
    return (IUnknown *)device;
}

static void watch_device(IUnknown *device, IUnknown *watch) {
    ID3D11Device_SetPrivateDataInterface((ID3D11Device *)device, &destruction_watch_key, watch);
}

// The runtime keeps alive what the GPU still uses.
static void wait_until_idle(IUnknown *device) {
    (void)device;
}

static void *create_context(IUnknown *present_object) {
    return borrow_interface(present_object, &IID_ID3D11Device);
}

static void destroy_context(void *context) {
    (void)context;
}

// A multisampled texture cannot be updated, but can be cleared in rectangles.
static bool clear_stamp_cells(ID3D11Device *device, ID3D11DeviceContext *context, ID3D11Texture2D *buffer,
                              const StampImage *stamp) {
    static const float black[] = {0, 0, 0, 1}, white[] = {1, 1, 1, 1};
    enum { CELL = SWAPLAB_STAMP_CELL };
    ID3D11DeviceContext1 *context1 = borrow_interface(context, &IID_ID3D11DeviceContext1);
    ID3D11RenderTargetView *view = NULL;
    if (quirks.clear_view_is_ignored || !context1 ||
        ID3D11Device_CreateRenderTargetView(device, (ID3D11Resource *)buffer, NULL, &view) != S_OK)
        return false;
    for (int y = 0; y < SWAPLAB_STAMP_HEIGHT; y += CELL) {
        for (int x = 0; x < SWAPLAB_STAMP_WIDTH; x += CELL) {
            // In every format, a pixel's second byte is 0 only for black.
            const BYTE *pixel = (const BYTE *)stamp->pixels + stamp->row_size * (size_t)y +
                                stamp->row_size / SWAPLAB_STAMP_WIDTH * (size_t)x;
            ID3D11DeviceContext1_ClearView(context1, (ID3D11View *)view, pixel[1] ? white : black,
                                           (&(D3D11_RECT){x, y, x + CELL, y + CELL}), 1);
        }
    }
    RELEASE(view);
    return true;
}

static bool draw_stamp(void *device, IUnknown *present_object, IDXGISwapChain *chain, int buffer_index,
                       const StampImage *stamp) {
    (void)present_object;
    ID3D11Texture2D *buffer = NULL;
    if (IDXGISwapChain_GetBuffer(chain, (UINT)buffer_index, &IID_ID3D11Texture2D, (void **)&buffer) != S_OK)
        return false;
    ID3D11DeviceContext *context;
    D3D11_TEXTURE2D_DESC desc;
    ID3D11Device_GetImmediateContext((ID3D11Device *)device, &context);
    ID3D11Texture2D_GetDesc(buffer, &desc);
    bool is_drawn = desc.SampleDesc.Count == 1 || clear_stamp_cells(device, context, buffer, stamp);
    if (desc.SampleDesc.Count == 1) {
        D3D11_BOX box = {0, 0, 0, SWAPLAB_STAMP_WIDTH, SWAPLAB_STAMP_HEIGHT, 1};
        ID3D11DeviceContext_UpdateSubresource(context, (ID3D11Resource *)buffer, 0, &box, stamp->pixels,
                                              (UINT)stamp->row_size, 0);
    }
    RELEASE(context);
    RELEASE(buffer);
    return is_drawn;
}

static bool insert_marker(void *device, IUnknown *present_object, uint64_t number, HANDLE event) {
    (void)present_object;
    (void)number;
    IDXGIDevice2 *dxgi_device = borrow_interface(device, &IID_IDXGIDevice2);
    return dxgi_device && IDXGIDevice2_EnqueueSetEvent(dxgi_device, event) == S_OK;
}

static void await_marker(void *context, uint64_t number, HANDLE event) {
    (void)context;
    (void)number;
    (void)event;
}

const Graphics d3d11_graphics = {.api = API_DIRECT3D_11,
                                 .attach = attach,
                                 .watch_device = watch_device,
                                 .wait_until_idle = wait_until_idle,
                                 .create_context = create_context,
                                 .destroy_context = destroy_context,
                                 .draw_stamp = draw_stamp,
                                 .insert_marker = insert_marker,
                                 .await_marker = await_marker};
