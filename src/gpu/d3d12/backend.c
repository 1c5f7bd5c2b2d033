#include "gpu/d3d12/renderer.h"

#include "gpu/d3d12/backend.h"
#include "gpu/d3d12/targets.h"
#include "gpu/d3d12/transfer.h"

#include <stdlib.h>

struct RenderContext {
    SwapChain *chain;
    Renderer renderers[MAX_NODES];
    ID3D12Resource *buffers[MAX_BUFFERS];
    int buffer_count;               // of references that the chain has counted
    int frame_nodes[MAX_IN_FLIGHT]; // where each frame was drawn
    Buffer readback;
    Desc readback_desc;
};

static Renderer *get_renderer(RenderContext *context, int buffer_index) {
    const SwapChain *chain = context->chain;
    return &context->renderers[chain->queue_indices[buffer_index] % chain->validation.node_count];
}

static void release_targets(RenderContext *context) {
    for (int node = 0; node < MAX_NODES; node++)
        targets_release(&context->renderers[node]);
    while (context->buffer_count > 0) {
        swap_chain_release_buffer(context->chain, context->buffers[--context->buffer_count]);
        context->buffers[context->buffer_count] = NULL;
    }
}

static void destroy_context(RenderContext *context) {
    release_targets(context);
    for (int node = 0; node < MAX_NODES; node++)
        renderer_close(&context->renderers[node]);
    buffer_free(&context->readback);
    free(context);
}

static Result create_context(Device *device, RenderContext **created, SwapChain *chain, Shaders *shaders) {
    RenderContext *context = calloc(1, sizeof *context);
    if (!context) return E_OUTOFMEMORY;
    context->chain = chain;
    Result result = S_OK;
    for (int node = 0; node < device->backend.node_count && result == S_OK; node++) {
        context->renderers[node] =
            (Renderer){.device = device, .shaders = shaders, .node = node, .window_id = chain->window_id};
        result = renderer_open(&context->renderers[node]);
    }
    if (result != S_OK) destroy_context(context);
    *created = result == S_OK ? context : NULL;
    return result;
}

static Result create_targets(Backend *backend, RenderContext **created, SwapChain *chain, const Desc *desc,
                             Shaders *shaders) {
    if (!*created) TRY(create_context((Device *)backend, created, chain, shaders));
    RenderContext *context = *created;
    for (int i = 0; i < desc->buffers; i++) {
        TRY(swap_chain_get_buffer(chain, i, &IID_ID3D12Resource, (void **)&context->buffers[i]));
        context->buffer_count++;
        if (context->buffers[i]) continue;
        TRY(create_target(get_renderer(context, i), desc->size, (DXGI_FORMAT)format_to_dxgi(desc->format), 1,
                          D3D12_RESOURCE_STATE_PRESENT, &context->buffers[i]));
    }
    for (int node = 0; node < backend->node_count; node++)
        TRY(targets_create(&context->renderers[node], desc));
    for (int i = 0; i < desc->buffers && desc->msaa == 1; i++)
        targets_create_view(get_renderer(context, i), context->buffers[i], i);
    return S_OK;
}

static Result submit_frame(RenderContext *context, const FrameJob *job) {
    Renderer *renderer = get_renderer(context, job->buffer_index);
    Device *device = renderer->device;
    TRY(device_select_queue(device, context->chain->queue_indices[job->buffer_index]));
    TRY(renderer_record(renderer, job, context->buffers[job->buffer_index],
                        job->reads_back ? &context->readback : NULL));
    ID3D12CommandQueue_ExecuteCommandLists(device->queues[device->current_queue], 1,
                                           (ID3D12CommandList **)&renderer->list);
    context->frame_nodes[job->frame_index] = renderer->node;
    if (job->reads_back) context->readback_desc = renderer->desc;
    return S_OK;
}

// A runtime may present on the buffer's queue or on the first, so the Present goes between fences on both.
static Result present(Backend *backend, SwapChain *chain, DxgiCall *call) {
    Device *device = (Device *)backend;
    int drawing_queue = chain->has_queue_assignment ? chain->queue_indices[swap_chain_get_buffer_index(chain)] : 0;
    TRY(device_select_queue(device, 0));
    Result result = swap_chain_call(chain, call);
    device_log_messages(device);
    if (!result_is_device_loss(result)) TRY(device_select_queue(device, drawing_queue));
    return result;
}

static double get_gpu_time(RenderContext *context, int frame_index) {
    return renderer_get_gpu_time(&context->renderers[context->frame_nodes[frame_index]], frame_index);
}

static bool read_back(RenderContext *context, Image *image, Error *error) {
    bool succeeded = transfer_read(&context->readback, &context->readback_desc, image, error);
    buffer_free(&context->readback);
    return succeeded;
}

static int list_adapters(Backend *backend, Adapter adapters[MAX_ADAPTERS]) {
    return factory_list_adapters(&backend->factory, adapters);
}

static Result get_removed_reason(Backend *backend) {
    return ID3D12Device_GetDeviceRemovedReason(((Device *)backend)->d3d);
}

static unsigned get_reference_count(Backend *backend) {
    ID3D12Device_AddRef(((Device *)backend)->d3d);
    return ID3D12Device_Release(((Device *)backend)->d3d);
}

static Result create_fence(Backend *backend, void **fence) {
    return ID3D12Device_CreateFence(((Device *)backend)->d3d, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence, fence);
}

static Result use_fence(Backend *backend, void *object, FenceOperation operation, uint64_t value) {
    Device *device = (Device *)backend;
    ID3D12CommandQueue *queue = device->queues[device->current_queue];
    ID3D12Fence *fence = object;
    switch (operation) {
    case FENCE_SIGNAL_FROM_CPU: return ID3D12Fence_Signal(fence, value);
    case FENCE_SIGNAL_FROM_QUEUE: return ID3D12CommandQueue_Signal(queue, fence, value);
    case FENCE_STALL_QUEUE: return ID3D12CommandQueue_Wait(queue, fence, value);
    default: return ID3D12Fence_SetEventOnCompletion(fence, value, backend->wake);
    }
}

static uint64_t get_fence_value(void *fence) {
    return ID3D12Fence_GetCompletedValue((ID3D12Fence *)fence);
}

static Result signal_fence(Backend *backend, uint64_t value) {
    return use_fence(backend, ((Device *)backend)->fence, FENCE_SIGNAL_FROM_QUEUE, value);
}

static uint64_t get_completed_value(Backend *backend) {
    return get_fence_value(((Device *)backend)->fence);
}

static void set_completion_event(Backend *backend, uint64_t value) {
    use_fence(backend, ((Device *)backend)->fence, FENCE_SET_EVENT, value);
}

Backend *d3d12_get_backend(void) {
    static const BackendFunctions functions = {.api = API_DIRECT3D_12,
                                               .buffer_interface = &IID_ID3D12Resource,
                                               .list_adapters = list_adapters,
                                               .create_device = device_create,
                                               .destroy_device = device_destroy,
                                               .get_removed_reason = get_removed_reason,
                                               .remove_device = device_remove,
                                               .get_reference_count = get_reference_count,
                                               .supports = device_supports,
                                               .get_present_object = device_get_queue,
                                               .create_targets = create_targets,
                                               .release_targets = release_targets,
                                               .destroy_context = destroy_context,
                                               .submit_frame = submit_frame,
                                               .present = present,
                                               .get_gpu_time = get_gpu_time,
                                               .read_back = read_back,
                                               .signal_fence = signal_fence,
                                               .get_completed_value = get_completed_value,
                                               .set_completion_event = set_completion_event,
                                               .create_script_fence = create_fence,
                                               .use_script_fence = use_fence,
                                               .get_script_fence_value = get_fence_value};
    static Device device = {.backend.functions = &functions};
    return &device.backend;
}
