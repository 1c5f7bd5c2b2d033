#include "layer/d3d12/hooks.h"

#include "layer/d3d12/buffer_writes.h"
#include "layer/loss.h"
#include "layer/vtable.h"
#include "win/quirks.h"

enum { MAX_QUEUES = 64, IDLE_TIMEOUT_MS = 5000 };

static VtableSet device_vtables, queue_vtables, fence_vtables, list_vtables;

// Without references. A free entry has no queue.
typedef struct {
    ID3D12CommandQueue *queue;
    const void *device;
} KnownQueue;
static KnownQueue known_queues[MAX_QUEUES];
static SRWLOCK queue_lock; // held while a queue is in use here, so that its destruction waits

static const void *get_device_object(void *child) {
    ID3D12Device *device = NULL;
    if (ID3D12DeviceChild_GetDevice((ID3D12DeviceChild *)child, &IID_ID3D12Device, (void **)&device) == S_OK)
        ID3D12Device_Release(device);
    return device;
}

static void forget_queue(void *entry) {
    AcquireSRWLockExclusive(&queue_lock);
    ((KnownQueue *)entry)->queue = NULL;
    ReleaseSRWLockExclusive(&queue_lock);
}

static KnownQueue *find_queue(const ID3D12CommandQueue *queue) {
    for (KnownQueue *entry = known_queues; entry < known_queues + MAX_QUEUES; entry++) {
        if (entry->queue == queue) return entry;
    }
    return NULL;
}

// Returns the queue's device, if that has had a swap chain.
static LayerDevice *track_queue(ID3D12CommandQueue *queue) {
    KnownQueue *entry = find_queue(queue);
    if (entry) return device_find(entry->device);
    const void *device = get_device_object(queue);
    AcquireSRWLockExclusive(&queue_lock);
    entry = find_queue(queue) ? NULL : find_queue(NULL);
    if (entry) *entry = (KnownQueue){queue, device};
    ReleaseSRWLockExclusive(&queue_lock);
    IUnknown *watch = entry ? create_destruction_watch(forget_queue, entry) : NULL;
    if (watch) ID3D12CommandQueue_SetPrivateDataInterface(queue, &destruction_watch_key, watch);
    RELEASE(watch);
    return device_find(device);
}

void d3d12_wait_until_idle(IUnknown *device) {
    ID3D12Fence *fence = NULL;
    if (ID3D12Device_CreateFence((ID3D12Device *)device, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence, (void **)&fence) !=
        S_OK)
        return;
    HANDLE event = CreateEventW(NULL, FALSE, FALSE, NULL);
    uint64_t value = 0;
    for (const KnownQueue *entry = known_queues; entry < known_queues + MAX_QUEUES; entry++) {
        AcquireSRWLockShared(&queue_lock);
        bool is_signaled =
            entry->queue && entry->device == device && ID3D12CommandQueue_Signal(entry->queue, fence, ++value) == S_OK;
        ReleaseSRWLockShared(&queue_lock);
        if (is_signaled && ID3D12Fence_SetEventOnCompletion(fence, value, event) == S_OK)
            WaitForSingleObject(event, IDLE_TIMEOUT_MS);
    }
    RELEASE(fence);
    CloseHandle(event);
}

// Runs `statement` for each chain's `tracker`.
#define FOR_EACH_DRAIN_TRACKER(statement) \
    do { \
        AcquireSRWLockExclusive(&layer.lock); \
        for (int chain_index = 0; chain_index < chain_count; chain_index++) { \
            DrainTracker *tracker = &chains[chain_index]->drain; \
            statement; \
        } \
        ReleaseSRWLockExclusive(&layer.lock); \
    } while (0)

// Returns whether to make the call. Otherwise its result is in `call`. A device without a swap chain has no faults.
static bool enter_call(LayerDevice *device, DxgiCall *call) {
    hook_depth++;
    call->bypasses_faults = !device;
    call->injected_loss = device ? &device->injected_loss : NULL;
    return interceptor_enter(&layer.interceptor, NULL, call);
}

static Result leave_call(LayerDevice *device, DxgiCall *call, Result result) {
    interceptor_leave(&layer.interceptor, NULL, call, result);
    loss_record_result(device, call);
    return chain_leave(result);
}

static HRESULT STDMETHODCALLTYPE hook_get_removed_reason(ID3D12Device *object) {
    const ID3D12DeviceVtbl *originals = vtable_get_originals(&device_vtables, object);
    const LayerDevice *device = hook_depth ? NULL : device_find(object);
    return device && device->injected_loss ? device->injected_loss : originals->GetDeviceRemovedReason(object);
}

static HRESULT STDMETHODCALLTYPE hook_create_resource(ID3D12Device *object, const D3D12_HEAP_PROPERTIES *heap,
                                                      D3D12_HEAP_FLAGS flags, const D3D12_RESOURCE_DESC *desc,
                                                      D3D12_RESOURCE_STATES state, const D3D12_CLEAR_VALUE *clear_value,
                                                      REFIID interface_id, void **resource) {
    const ID3D12DeviceVtbl *originals = vtable_get_originals(&device_vtables, object);
    if (hook_depth || !desc || !resource)
        return originals->CreateCommittedResource(object, heap, flags, desc, state, clear_value, interface_id,
                                                  resource);
    LayerDevice *device = device_find(object);
    DxgiCall call = {CALL_CREATE_RESOURCE, .width = (uint32_t)desc->Width, .height = desc->Height,
                     .format = desc->Format};
    *resource = NULL;
    // Wine passes this on to the driver, which aborts.
    if (quirks.accepts_invalid_calls && (!desc->Width || !desc->Height)) {
        log_note("CreateCommittedResource fails with E_INVALIDARG: the size is %ux%u", call.width, call.height);
        return E_INVALIDARG;
    }
    return leave_call(
        device, &call,
        enter_call(device, &call)
            ? originals->CreateCommittedResource(object, heap, flags, desc, state, clear_value, interface_id, resource)
            : call.result);
}

static void STDMETHODCALLTYPE hook_execute(ID3D12CommandQueue *queue, UINT count, ID3D12CommandList *const *lists) {
    const ID3D12CommandQueueVtbl *originals = vtable_get_originals(&queue_vtables, queue);
    const LayerDevice *device = hook_depth ? NULL : track_queue(queue);
    if (device && device->injected_loss) return;
    bool is_programs_call = hook_depth++ == 0;
    for (UINT i = 0; is_programs_call && i < count; i++)
        buffer_writes_check(lists[i]);
    originals->ExecuteCommandLists(queue, count, lists);
    hook_depth--;
}

static HRESULT STDMETHODCALLTYPE hook_signal(ID3D12CommandQueue *queue, ID3D12Fence *fence, UINT64 value) {
    const ID3D12CommandQueueVtbl *originals = vtable_get_originals(&queue_vtables, queue);
    if (hook_depth) return originals->Signal(queue, fence, value);
    LayerDevice *device = track_queue(queue);
    DxgiCall call = {.type = CALL_SIGNAL, .value = (uint32_t)value};
    bool is_made = enter_call(device, &call);
    if (is_made) FOR_EACH_DRAIN_TRACKER(drain_record_signal(tracker, queue, fence, value));
    // A removal wakes the threads that already wait for this value (R45).
    Result result = is_made || result_is_device_loss(call.result) ? originals->Signal(queue, fence, value) : RESULT_OK;
    return leave_call(device, &call, is_made ? result : call.result);
}

static HRESULT STDMETHODCALLTYPE hook_queue_wait(ID3D12CommandQueue *queue, ID3D12Fence *fence, UINT64 value) {
    const ID3D12CommandQueueVtbl *originals = vtable_get_originals(&queue_vtables, queue);
    if (!hook_depth) FOR_EACH_DRAIN_TRACKER(drain_record_queue_wait(tracker, queue, fence, value));
    return originals->Wait(queue, fence, value);
}

static UINT64 STDMETHODCALLTYPE hook_get_completed_value(ID3D12Fence *fence) {
    const ID3D12FenceVtbl *originals = vtable_get_originals(&fence_vtables, fence);
    if (hook_depth) return originals->GetCompletedValue(fence);
    // Asking a fence for its device costs more than the call itself.
    bool may_fail = layer.interceptor.faults.count || devices_have_injected_loss();
    LayerDevice *device = may_fail ? device_find(get_device_object(fence)) : NULL;
    DxgiCall call = {.type = CALL_GET_COMPLETED_VALUE};
    UINT64 value = enter_call(device, &call) ? originals->GetCompletedValue(fence) : UINT64_MAX; // R45
    FOR_EACH_DRAIN_TRACKER(value = drain_record_poll(tracker, fence, value));
    leave_call(device, &call, call.result);
    return value;
}

// Returns whether the fence's device is lost, so that the wait ends at once.
static bool record_cpu_wait(ID3D12Fence *fence, UINT64 value) {
    FOR_EACH_DRAIN_TRACKER(drain_record_cpu_wait(tracker, fence, value));
    const LayerDevice *device = devices_have_injected_loss() ? device_find(get_device_object(fence)) : NULL;
    return device && device->injected_loss;
}

static HRESULT STDMETHODCALLTYPE hook_set_event(ID3D12Fence *fence, UINT64 value, HANDLE event) {
    const ID3D12FenceVtbl *originals = vtable_get_originals(&fence_vtables, fence);
    return originals->SetEventOnCompletion(fence, !hook_depth && record_cpu_wait(fence, value) ? 0 : value, event);
}

static HRESULT STDMETHODCALLTYPE hook_set_event_on_fences(ID3D12Device1 *object, ID3D12Fence *const *fences,
                                                          const UINT64 *values, UINT count,
                                                          D3D12_MULTIPLE_FENCE_WAIT_FLAGS flags, HANDLE event) {
    const ID3D12Device1Vtbl *originals = vtable_get_originals(&device_vtables, object);
    for (UINT i = 0; !hook_depth && fences && values && i < count; i++) {
        if (record_cpu_wait(fences[i], values[i])) return !event || SetEvent(event) ? S_OK : E_FAIL;
    }
    return originals->SetEventOnMultipleFenceCompletion(object, fences, values, count, flags, event);
}

static HRESULT STDMETHODCALLTYPE hook_reset(ID3D12GraphicsCommandList *list, ID3D12CommandAllocator *allocator,
                                            ID3D12PipelineState *pipeline) {
    const ID3D12GraphicsCommandListVtbl *originals = vtable_get_originals(&list_vtables, list);
    if (!hook_depth) buffer_writes_forget(list);
    return originals->Reset(list, allocator, pipeline);
}

static void STDMETHODCALLTYPE hook_barrier(ID3D12GraphicsCommandList *list, UINT count,
                                           const D3D12_RESOURCE_BARRIER *barriers) {
    enum {
        WRITE_STATES =
            D3D12_RESOURCE_STATE_RENDER_TARGET | D3D12_RESOURCE_STATE_COPY_DEST | D3D12_RESOURCE_STATE_RESOLVE_DEST
    };
    const ID3D12GraphicsCommandListVtbl *originals = vtable_get_originals(&list_vtables, list);
    for (UINT i = 0; i < count; i++) {
        const D3D12_RESOURCE_TRANSITION_BARRIER *transition = &barriers[i].Transition;
        if (barriers[i].Type == D3D12_RESOURCE_BARRIER_TYPE_TRANSITION &&
            transition->StateBefore == D3D12_RESOURCE_STATE_PRESENT && ((int)transition->StateAfter & WRITE_STATES) &&
            !hook_depth)
            buffer_writes_record(list, transition->pResource);
    }
    originals->ResourceBarrier(list, count, barriers);
}

void hook_d3d12_device(ID3D12Device *device, ID3D12CommandQueue *queue) {
    static const ID3D12DeviceVtbl device_hooks = {.GetDeviceRemovedReason = hook_get_removed_reason,
                                                  .CreateCommittedResource = hook_create_resource};
    static const ID3D12Device1Vtbl device1_hooks = {.SetEventOnMultipleFenceCompletion = hook_set_event_on_fences};
    static const ID3D12CommandQueueVtbl queue_hooks = {
        .ExecuteCommandLists = hook_execute, .Signal = hook_signal, .Wait = hook_queue_wait};
    ID3D12Device1 *device1 = NULL;
    vtable_patch(&device_vtables, device, &device_hooks, sizeof device_hooks);
    if (ID3D12Device_QueryInterface(device, &IID_ID3D12Device1, (void **)&device1) == S_OK)
        vtable_patch(&device_vtables, device1, &device1_hooks, sizeof device1_hooks);
    RELEASE(device1);
    vtable_patch(&queue_vtables, queue, &queue_hooks, sizeof queue_hooks);
    track_queue(queue);
}

void hook_d3d12_command_list(ID3D12GraphicsCommandList *list) {
    static const ID3D12GraphicsCommandListVtbl hooks = {.Reset = hook_reset, .ResourceBarrier = hook_barrier};
    vtable_patch(&list_vtables, list, &hooks, sizeof hooks);
}

void hook_d3d12_fence(ID3D12Fence *fence) {
    static const ID3D12FenceVtbl hooks = {.GetCompletedValue = hook_get_completed_value,
                                          .SetEventOnCompletion = hook_set_event};
    vtable_patch(&fence_vtables, fence, &hooks, sizeof hooks);
}
