// The layer's use of Direct3D 12: the stamp, markers and scripts' fences, all on the program's own queue.
#include "layer/d3d12/hooks.h"

#include "core/swaplab_stamp.h"
#include "layer/d3d12/graphics.h"
#include "layer/vtable.h"

#include <stdlib.h>
#include <string.h>

enum { STAMP_SLOTS = 8, STAMP_SLOT_SIZE = SWAPLAB_STAMP_WIDTH * SWAPLAB_STAMP_HEIGHT * 8 };

typedef struct {
    ID3D12Device *device;
    ID3D12Fence *marker_fence, *stamp_fence;
    ID3D12CommandAllocator *allocators[STAMP_SLOTS];
    ID3D12GraphicsCommandList *list;
    ID3D12Resource *upload;
    char *upload_bytes;
    uint64_t stamp_count;
} Context;

static IUnknown *attach(IUnknown *present_object, LUID *adapter) {
    ID3D12CommandQueue *queue = NULL;
    ID3D12Device *device = NULL;
    if (IUnknown_QueryInterface(present_object, &IID_ID3D12CommandQueue, (void **)&queue) == S_OK &&
        ID3D12CommandQueue_GetDevice(queue, &IID_ID3D12Device, (void **)&device) == S_OK) {
        hook_d3d12_device(device, queue);
        device->lpVtbl->GetAdapterLuid(device, adapter); // R53
        ID3D12Device_Release(device);
    }
    RELEASE(queue);
    return (IUnknown *)device;
}

static void watch_device(IUnknown *device, IUnknown *watch) {
    ID3D12Device_SetPrivateDataInterface((ID3D12Device *)device, &destruction_watch_key, watch);
}

static Result create_fence(ID3D12Device *device, ID3D12Fence **fence) {
    return ID3D12Device_CreateFence(device, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence, (void **)fence);
}

static Result create_objects(Context *context) {
    ID3D12Device *device = context->device;
    TRY(create_fence(device, &context->marker_fence));
    hook_d3d12_fence(context->marker_fence);
    for (int i = 0; i < (layer.options.draws_stamp ? STAMP_SLOTS : 1); i++) {
        TRY(ID3D12Device_CreateCommandAllocator(device, D3D12_COMMAND_LIST_TYPE_DIRECT, &IID_ID3D12CommandAllocator,
                                                (void **)&context->allocators[i]));
    }
    TRY(ID3D12Device_CreateCommandList(device, 0, D3D12_COMMAND_LIST_TYPE_DIRECT, context->allocators[0], NULL,
                                       &IID_ID3D12GraphicsCommandList, (void **)&context->list));
    hook_d3d12_command_list(context->list);
    TRY(ID3D12GraphicsCommandList_Close(context->list));
    if (!layer.options.draws_stamp) return RESULT_OK;
    D3D12_HEAP_PROPERTIES heap = {.Type = D3D12_HEAP_TYPE_UPLOAD};
    D3D12_RESOURCE_DESC desc = {.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                                .Width = (UINT64)STAMP_SLOTS * STAMP_SLOT_SIZE,
                                .Height = 1,
                                .DepthOrArraySize = 1,
                                .MipLevels = 1,
                                .SampleDesc.Count = 1,
                                .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR};
    TRY(create_fence(device, &context->stamp_fence));
    TRY(ID3D12Device_CreateCommittedResource(device, &heap, D3D12_HEAP_FLAG_NONE, &desc,
                                             D3D12_RESOURCE_STATE_GENERIC_READ, NULL, &IID_ID3D12Resource,
                                             (void **)&context->upload));
    return ID3D12Resource_Map(context->upload, 0, &(D3D12_RANGE){0}, (void **)&context->upload_bytes);
}

static void destroy_context(void *argument) {
    Context *context = argument;
    if (context->device) d3d12_wait_until_idle((IUnknown *)context->device);
    RELEASE(context->list);
    for (int i = 0; i < STAMP_SLOTS; i++)
        RELEASE(context->allocators[i]);
    RELEASE(context->upload);
    RELEASE(context->stamp_fence);
    RELEASE(context->marker_fence);
    RELEASE(context->device);
    free(context);
}

static void *create_context(IUnknown *queue) {
    Context *context = calloc(1, sizeof *context);
    if (!context) return NULL;
    if (ID3D12CommandQueue_GetDevice((ID3D12CommandQueue *)queue, &IID_ID3D12Device, (void **)&context->device) ==
            S_OK &&
        create_objects(context) == RESULT_OK)
        return context;
    destroy_context(context);
    return NULL;
}

static void record_transition(ID3D12GraphicsCommandList *list, ID3D12Resource *buffer, D3D12_RESOURCE_STATES before,
                              D3D12_RESOURCE_STATES after) {
    D3D12_RESOURCE_BARRIER barrier = {.Transition = {buffer, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, before, after}};
    ID3D12GraphicsCommandList_ResourceBarrier(list, 1, &barrier);
}

static Result copy_stamp(Context *context, ID3D12CommandQueue *queue, ID3D12Resource *buffer, const StampImage *stamp) {
    ID3D12GraphicsCommandList *list = context->list;
    size_t slot = context->stamp_count % STAMP_SLOTS;
    memcpy(context->upload_bytes + slot * STAMP_SLOT_SIZE, stamp->pixels, stamp->row_size * SWAPLAB_STAMP_HEIGHT);
    D3D12_TEXTURE_COPY_LOCATION destination = {.pResource = buffer};
    D3D12_TEXTURE_COPY_LOCATION source = {.pResource = context->upload,
                                          .Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
                                          .PlacedFootprint = {slot * STAMP_SLOT_SIZE,
                                                              {(DXGI_FORMAT)stamp->format, SWAPLAB_STAMP_WIDTH,
                                                               SWAPLAB_STAMP_HEIGHT, 1, (UINT)stamp->row_size}}};
    TRY(ID3D12CommandAllocator_Reset(context->allocators[slot]));
    TRY(ID3D12GraphicsCommandList_Reset(list, context->allocators[slot], NULL));
    record_transition(list, buffer, D3D12_RESOURCE_STATE_PRESENT, D3D12_RESOURCE_STATE_COPY_DEST);
    ID3D12GraphicsCommandList_CopyTextureRegion(list, &destination, 0, 0, 0, &source, NULL);
    record_transition(list, buffer, D3D12_RESOURCE_STATE_COPY_DEST, D3D12_RESOURCE_STATE_PRESENT);
    TRY(ID3D12GraphicsCommandList_Close(list));
    ID3D12CommandQueue_ExecuteCommandLists(queue, 1, (ID3D12CommandList **)&list);
    return ID3D12CommandQueue_Signal(queue, context->stamp_fence, ++context->stamp_count);
}

static bool draw_stamp(void *argument, IUnknown *queue, IDXGISwapChain *chain, int buffer_index,
                       const StampImage *stamp) {
    Context *context = argument;
    // With every slot in use, this frame goes without: the program must not wait for the layer.
    if (ID3D12Fence_GetCompletedValue(context->stamp_fence) + STAMP_SLOTS <= context->stamp_count) return true;
    ID3D12Resource *buffer = NULL;
    bool is_drawn =
        IDXGISwapChain_GetBuffer(chain, (UINT)buffer_index, &IID_ID3D12Resource, (void **)&buffer) == S_OK &&
        copy_stamp(context, (ID3D12CommandQueue *)queue, buffer, stamp) == RESULT_OK;
    RELEASE(buffer);
    return is_drawn;
}

static bool insert_marker(void *context, IUnknown *queue, uint64_t number, HANDLE event) {
    (void)event;
    return ID3D12CommandQueue_Signal((ID3D12CommandQueue *)queue, ((Context *)context)->marker_fence, number) == S_OK;
}

static void await_marker(void *context, uint64_t number, HANDLE event) {
    ID3D12Fence_SetEventOnCompletion(((Context *)context)->marker_fence, number, event);
}

static Result use_fence(IUnknown *present_object, IUnknown **object, ScriptFenceOperation operation, uint64_t *value) {
    ID3D12CommandQueue *queue = (ID3D12CommandQueue *)present_object;
    ID3D12Fence *fence = (ID3D12Fence *)*object;
    LUID adapter;
    switch (operation) {
    case SCRIPT_FENCE_CREATE:
        return create_fence((ID3D12Device *)attach(present_object, &adapter), (ID3D12Fence **)object);
    case SCRIPT_FENCE_SIGNAL: return ID3D12Fence_Signal(fence, *value);
    case SCRIPT_FENCE_SIGNAL_FROM_QUEUE: return ID3D12CommandQueue_Signal(queue, fence, *value);
    case SCRIPT_FENCE_STALL_QUEUE: return ID3D12CommandQueue_Wait(queue, fence, *value);
    default: *value = ID3D12Fence_GetCompletedValue(fence); return RESULT_OK;
    }
}

const Graphics d3d12_graphics = {.api = API_DIRECT3D_12,
                                 .attach = attach,
                                 .watch_device = watch_device,
                                 .wait_until_idle = d3d12_wait_until_idle,
                                 .create_context = create_context,
                                 .destroy_context = destroy_context,
                                 .draw_stamp = draw_stamp,
                                 .insert_marker = insert_marker,
                                 .await_marker = await_marker,
                                 .use_fence = use_fence};
