#include "gpu/d3d11/device.h"

#include "win/quirks.h"

#include <stdlib.h>

// d3d11.dll is loaded only now, so that a run on another API does not wait for it. As with the imported dxgi.dll, one
// beside the program comes first: a replacement such as DXVK works only as a pair.
static PFN_D3D11_CREATE_DEVICE_AND_SWAP_CHAIN load_create_function(void) {
    HMODULE library = LoadLibraryExW(L"d3d11.dll", NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    AnyFunction function = library ? (AnyFunction)GetProcAddress(library, "D3D11CreateDeviceAndSwapChain") : NULL;
    return (PFN_D3D11_CREATE_DEVICE_AND_SWAP_CHAIN)function;
}

static HRESULT call_create(const Device11 *device, UINT flags, DXGI_SWAP_CHAIN_DESC *desc, IDXGISwapChain **chain,
                           ID3D11Device **created) {
    static const D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_11_0;
    PFN_D3D11_CREATE_DEVICE_AND_SWAP_CHAIN create = load_create_function();
    if (!create) return DXGI_ERROR_UNSUPPORTED;
    IDXGIAdapter1 *adapter = factory_get_adapter(&device->backend.factory, device->adapter_index);
    if (!adapter) return DXGI_ERROR_NOT_FOUND;
    HRESULT result = create((IDXGIAdapter *)adapter, D3D_DRIVER_TYPE_UNKNOWN, NULL, flags, &level, 1, D3D11_SDK_VERSION,
                            desc, chain, created, NULL, NULL);
    RELEASE(adapter);
    return result;
}

static bool has_debug_layer(void) {
    return !quirks.vulkan_replaces_debug_layer && system_function(L"d3d11_3SDKLayers.dll", "D3D11RegisterLayersV2");
}

static UINT get_creation_flags(const Backend *backend) {
    return backend->debug ? D3D11_CREATE_DEVICE_DEBUG : 0;
}

static Result adopt_device(Device11 *device, ID3D11Device *d3d) {
    device->d3d = d3d;
    device->first_pending = device->pending_count = 0;
    device->reached_value = device->backend.signaled_value;
    device->backend.node_count = 1;
    device->backend.needs_polling = false;
    ID3D11Device_GetImmediateContext(d3d, &device->context);
    if (device->backend.debug) ID3D11Device_QueryInterface(d3d, &IID_ID3D11InfoQueue, (void **)&device->messages);
    return ID3D11Device_QueryInterface(d3d, &IID_IDXGIDevice2, (void **)&device->dxgi);
}

Result device11_create(Backend *backend, int adapter_index) {
    Device11 *device = (Device11 *)backend;
    if (backend->debug && !has_debug_layer()) backend_disable_debug_layer(backend);
    device->adapter_index = adapter_index;
    ID3D11Device *d3d = NULL;
    DxgiCall call = {.type = CALL_CREATE_DEVICE, .value = (uint32_t)adapter_index + 1};
    TRY(INTERCEPT(backend->interceptor, NULL, &call,
                  call_create(device, get_creation_flags(backend), NULL, NULL, &d3d)));
    return d3d ? adopt_device(device, d3d) : E_FAIL; // the interceptor can answer without making the call
}

Result device11_create_with_chain(void *backend, DXGI_SWAP_CHAIN_DESC *desc, IDXGISwapChain **chain) {
    ID3D11Device *d3d = NULL;
    HRESULT result = call_create(backend, get_creation_flags(backend), desc, chain, &d3d);
    if (result != S_OK) {
        RELEASE(d3d);
        return result;
    }
    device11_destroy(backend);
    return adopt_device(backend, d3d);
}

void device11_record_context_call(Device11 *device, SwapChain *chain, DxgiCall *call) {
    if (call->type != CALL_FLUSH) {
        if (device->bound_chain && device->bound_chain != chain)
            swap_chain_call(device->bound_chain, &(DxgiCall){.type = call->type});
        device->bound_chain = call->view ? chain : NULL;
    }
    swap_chain_call(chain, call);
}

void device11_call_context(Backend *backend, SwapChain *chain, DxgiCall *call) {
    Device11 *device = (Device11 *)backend;
    ID3D11RenderTargetView *view = call->view;
    if (call->type == CALL_SET_TARGETS) ID3D11DeviceContext_OMSetRenderTargets(device->context, 1, &view, NULL);
    if (call->type == CALL_CLEAR_STATE) ID3D11DeviceContext_ClearState(device->context);
    if (call->type == CALL_FLUSH) ID3D11DeviceContext_Flush(device->context);
    device11_record_context_call(device, chain, call);
}

unsigned device11_destroy(Backend *backend) {
    Device11 *device = (Device11 *)backend;
    if (!device->d3d) return 0;
    for (int i = 0; i < MAX_PENDING_SIGNALS; i++)
        RELEASE(device->signals[i]);
    ID3D11DeviceContext_ClearState(device->context);
    ID3D11DeviceContext_Flush(device->context);
    device11_log_messages(device);
    RELEASE(device->messages);
    RELEASE(device->dxgi);
    RELEASE(device->context);
    unsigned reference_count = ID3D11Device_Release(device->d3d);
    device->d3d = NULL;
    return reference_count;
}

bool device11_supports(Backend *backend, BackendFeature feature, const Desc *desc) {
    if (feature != FEATURE_MULTISAMPLING) return feature == FEATURE_DEBUG_LAYER && has_debug_layer();
    UINT level_count = 0;
    ID3D11Device_CheckMultisampleQualityLevels(((Device11 *)backend)->d3d, (DXGI_FORMAT)desc_view_format(desc),
                                               (UINT)desc->msaa, &level_count);
    return level_count > 0;
}

void device11_log_messages(Device11 *device) {
    if (!device->messages) return;
    UINT64 count = ID3D11InfoQueue_GetNumStoredMessages(device->messages);
    for (UINT64 i = 0; i < count; i++) {
        SIZE_T size = 0;
        device->messages->lpVtbl->GetMessage(device->messages, i, NULL, &size);
        D3D11_MESSAGE *message = malloc(size);
        if (message && device->messages->lpVtbl->GetMessage(device->messages, i, message, &size) == S_OK &&
            message->Severity <= D3D11_MESSAGE_SEVERITY_WARNING) {
            backend_report_debug_message(
                &device->backend, message->Severity <= D3D11_MESSAGE_SEVERITY_ERROR ? MESSAGE_ERROR : MESSAGE_WARNING,
                (int)message->ID, message->pDescription);
        }
        free(message);
    }
    if (count) ID3D11InfoQueue_ClearStoredMessages(device->messages);
}

uint64_t device11_get_completed_value(Backend *backend) {
    Device11 *device = (Device11 *)backend;
    while (device->pending_count > 0) {
        ID3D11Asynchronous *query = (ID3D11Asynchronous *)device->signals[device->first_pending];
        HRESULT result = ID3D11DeviceContext_GetData(device->context, query, NULL, 0, D3D11_ASYNC_GETDATA_DONOTFLUSH);
        if (FAILED(result)) return UINT64_MAX; // as a removed device's fence reads (R45)
        if (result != S_OK) break;
        device->reached_value = device->signal_values[device->first_pending];
        device->first_pending = (device->first_pending + 1) % MAX_PENDING_SIGNALS;
        // Starting again from the first keeps the number of queries at the most that were ever pending.
        if (--device->pending_count == 0) device->first_pending = 0;
    }
    return device->reached_value;
}

Result device11_signal(Backend *backend, uint64_t value) {
    Device11 *device = (Device11 *)backend;
    // With a full ring, the latest query is issued again, and so stands for both values.
    if (device->pending_count == MAX_PENDING_SIGNALS) device->pending_count--;
    int index = (device->first_pending + device->pending_count) % MAX_PENDING_SIGNALS;
    if (!device->signals[index])
        TRY(ID3D11Device_CreateQuery(device->d3d, &(D3D11_QUERY_DESC){.Query = D3D11_QUERY_EVENT},
                                     &device->signals[index]));
    device->signal_values[index] = value;
    device->pending_count++;
    ID3D11DeviceContext_End(device->context, (ID3D11Asynchronous *)device->signals[index]);
    // This flushes too.
    if (!backend->needs_polling)
        backend->needs_polling = IDXGIDevice2_EnqueueSetEvent(device->dxgi, backend->wake) != S_OK;
    if (backend->needs_polling) ID3D11DeviceContext_Flush(device->context);
    return S_OK;
}

HRESULT device11_create_texture(Device11 *device, int window_id, const D3D11_TEXTURE2D_DESC *desc,
                                ID3D11Texture2D **texture) {
    DxgiCall call = {.type = CALL_CREATE_RESOURCE,
                     .window_id = window_id,
                     .width = desc->Width,
                     .height = desc->Height,
                     .format = desc->Format};
    return INTERCEPT(device->backend.interceptor, NULL, &call,
                     ID3D11Device_CreateTexture2D(device->d3d, desc, NULL, texture));
}

HRESULT device11_create_buffer(Device11 *device, int window_id, const D3D11_BUFFER_DESC *desc, const void *bytes,
                               ID3D11Buffer **buffer) {
    DxgiCall call = {.type = CALL_CREATE_RESOURCE, .window_id = window_id, .width = desc->ByteWidth, .height = 1};
    D3D11_SUBRESOURCE_DATA data = {.pSysMem = bytes};
    return INTERCEPT(device->backend.interceptor, NULL, &call,
                     ID3D11Device_CreateBuffer(device->d3d, desc, bytes ? &data : NULL, buffer));
}
