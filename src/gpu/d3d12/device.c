#include "gpu/d3d12/device.h"

#include "core/plan.h"
#include "win/quirks.h"

#include <stdlib.h>

static const double idle_queue_timeout = 5;

static bool enable_debug_layer(bool enables) {
    ID3D12Debug *layer = NULL;
    if (D3D12GetDebugInterface(&IID_ID3D12Debug, (void **)&layer) != S_OK) return false;
    if (enables) ID3D12Debug_EnableDebugLayer(layer);
    RELEASE(layer);
    return true;
}

Result device_get_queue(Backend *backend, int index, void **queue) {
    Device *device = (Device *)backend;
    int node = plan_queue_assignment(index, MAX_BUFFERS, backend->node_count).node;
    D3D12_COMMAND_QUEUE_DESC desc = {.Type = D3D12_COMMAND_LIST_TYPE_DIRECT, .NodeMask = 1U << node};
    if (!device->queues[index])
        TRY(ID3D12Device_CreateCommandQueue(device->d3d, &desc, &IID_ID3D12CommandQueue,
                                            (void **)&device->queues[index]));
    *queue = device->queues[index];
    return S_OK;
}

Result device_create(Backend *backend, int adapter_index) {
    Device *device = (Device *)backend;
    if (backend->debug && !enable_debug_layer(true)) backend_disable_debug_layer(backend);
    IDXGIAdapter1 *adapter = factory_get_adapter(&backend->factory, adapter_index);
    if (!adapter) return DXGI_ERROR_NOT_FOUND;
    DxgiCall call = {.type = CALL_CREATE_DEVICE, .value = (uint32_t)adapter_index + 1};
    Result result = INTERCEPT(
        backend->interceptor, NULL, &call,
        D3D12CreateDevice((IUnknown *)adapter, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&device->d3d));
    RELEASE(adapter);
    TRY(result);
    backend->node_count = (int)MIN(ID3D12Device_GetNodeCount(device->d3d), MAX_NODES);
    if (backend->debug) ID3D12Device_QueryInterface(device->d3d, &IID_ID3D12InfoQueue, (void **)&device->messages);
    device->current_queue = 0;
    void *queue;
    for (int node = 0; node < backend->node_count; node++)
        TRY(device_get_queue(backend, node, &queue));
    return ID3D12Device_CreateFence(device->d3d, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence, (void **)&device->fence);
}

// They have no work left, but a queue that is released before it has reported all its signals leaks their fences.
static void finish_idle_queues(Device *device) {
    int last_used = device->current_queue;
    for (int index = 0; index < MAX_BUFFERS; index++) {
        if (index == last_used || !device->queues[index]) continue;
        device->current_queue = index;
        backend_finish(&device->backend, idle_queue_timeout);
    }
}

unsigned device_destroy(Backend *backend) {
    Device *device = (Device *)backend;
    if (!device->d3d) return 0;
    if (device->fence && quirks.idle_queues_leak_fences) finish_idle_queues(device);
    for (int i = 0; i < MAX_BUFFERS; i++)
        RELEASE(device->queues[i]);
    RELEASE(device->fence);
    device_log_messages(device);
    RELEASE(device->messages);
    unsigned reference_count = ID3D12Device_Release(device->d3d);
    device->d3d = NULL;
    return reference_count;
}

Result device_select_queue(Device *device, int index) {
    if (index == device->current_queue) return S_OK;
    TRY(backend_signal(&device->backend));
    TRY(ID3D12CommandQueue_Wait(device->queues[index], device->fence, device->backend.signaled_value));
    device->current_queue = index;
    return S_OK;
}

void device_log_messages(Device *device) {
    if (!device->messages) return;
    UINT64 count = ID3D12InfoQueue_GetNumStoredMessages(device->messages);
    for (UINT64 i = 0; i < count; i++) {
        SIZE_T size = 0;
        device->messages->lpVtbl->GetMessage(device->messages, i, NULL, &size);
        D3D12_MESSAGE *message = malloc(size);
        if (message && device->messages->lpVtbl->GetMessage(device->messages, i, message, &size) == S_OK &&
            message->Severity <= D3D12_MESSAGE_SEVERITY_WARNING &&
            // The clear colour is a script's to change, so targets have no fixed one.
            message->ID != D3D12_MESSAGE_ID_CLEARRENDERTARGETVIEW_MISMATCHINGCLEARVALUE) {
            MessageSeverity severity =
                message->Severity <= D3D12_MESSAGE_SEVERITY_ERROR ? MESSAGE_ERROR : MESSAGE_WARNING;
            backend_report_debug_message(&device->backend, severity, (int)message->ID, message->pDescription);
        }
        free(message);
    }
    if (count) ID3D12InfoQueue_ClearStoredMessages(device->messages);
}

// Returns whether the runtime has the method, and calls it if `removes` (R46).
static bool call_remove_device(const Device *device, bool removes) {
    ID3D12Device5 *device5 = NULL;
    if (ID3D12Device_QueryInterface(device->d3d, &IID_ID3D12Device5, (void **)&device5) != S_OK) return false;
    if (removes) ID3D12Device5_RemoveDevice(device5);
    RELEASE(device5);
    return true;
}

void device_remove(Backend *backend) {
    call_remove_device((Device *)backend, true);
}

bool device_supports(Backend *backend, BackendFeature feature, const Desc *desc) {
    const Device *device = (Device *)backend;
    if (feature == FEATURE_DEBUG_LAYER) return enable_debug_layer(false);
    if (feature == FEATURE_REMOVE_DEVICE) return !quirks.remove_device_is_ignored && call_remove_device(device, false);
    D3D12_FEATURE_DATA_MULTISAMPLE_QUALITY_LEVELS levels = {.Format = (DXGI_FORMAT)desc_view_format(desc),
                                                            .SampleCount = (UINT)desc->msaa};
    ID3D12Device_CheckFeatureSupport(device->d3d, D3D12_FEATURE_MULTISAMPLE_QUALITY_LEVELS, &levels, sizeof levels);
    return levels.NumQualityLevels > 0;
}
