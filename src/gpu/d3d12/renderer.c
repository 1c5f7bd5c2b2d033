#include "gpu/d3d12/renderer.h"

#include "core/color.h"
#include "gpu/d3d12/load.h"
#include "gpu/d3d12/targets.h"
#include "gpu/d3d12/transfer.h"

#include <string.h>

enum { TIME_START, TIME_END, TIME_LOADED, TIME_COUNT }; // the last only with a load

static HRESULT create_root(Renderer *renderer) {
    D3D12_ROOT_PARAMETER constants = {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS,
                                      .Constants = {.Num32BitValues = sizeof(SceneConstants) / sizeof(float)}};
    D3D12_ROOT_SIGNATURE_DESC desc = {1, &constants, 0, NULL,
                                      D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT};
    ID3DBlob *blob = NULL;
    TRY(D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1, &blob, NULL));
    HRESULT result = ID3D12Device_CreateRootSignature(renderer->device->d3d, 1U << renderer->node,
                                                      ID3D10Blob_GetBufferPointer(blob), ID3D10Blob_GetBufferSize(blob),
                                                      &IID_ID3D12RootSignature, (void **)&renderer->root);
    RELEASE(blob);
    return result;
}

HRESULT renderer_open(Renderer *renderer) {
    ID3D12Device *d3d = renderer->device->d3d;
    int node = renderer->node;
    UINT mask = 1U << node;
    TRY(create_root(renderer));
    D3D12_DESCRIPTOR_HEAP_DESC colors = {D3D12_DESCRIPTOR_HEAP_TYPE_RTV, VIEW_COUNT, D3D12_DESCRIPTOR_HEAP_FLAG_NONE,
                                         mask};
    D3D12_DESCRIPTOR_HEAP_DESC depths = {D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1, D3D12_DESCRIPTOR_HEAP_FLAG_NONE, mask};
    D3D12_QUERY_HEAP_DESC queries = {D3D12_QUERY_HEAP_TYPE_TIMESTAMP, TIME_COUNT * MAX_IN_FLIGHT, mask};
    TRY(ID3D12Device_CreateDescriptorHeap(d3d, &colors, &IID_ID3D12DescriptorHeap, (void **)&renderer->color_views));
    TRY(ID3D12Device_CreateDescriptorHeap(d3d, &depths, &IID_ID3D12DescriptorHeap, (void **)&renderer->depth_views));
    TRY(ID3D12Device_CreateQueryHeap(d3d, &queries, &IID_ID3D12QueryHeap, (void **)&renderer->queries));
    for (FrameResources *frame = renderer->frames; frame < renderer->frames + MAX_IN_FLIGHT; frame++) {
        TRY(ID3D12Device_CreateCommandAllocator(d3d, D3D12_COMMAND_LIST_TYPE_DIRECT, &IID_ID3D12CommandAllocator,
                                                (void **)&frame->allocator));
        TRY(buffer_reserve(&frame->timestamps, renderer, D3D12_HEAP_TYPE_READBACK, TIME_COUNT * sizeof(uint64_t)));
    }
    UINT64 frequency = 0;
    TRY(ID3D12CommandQueue_GetTimestampFrequency(renderer->device->queues[node], &frequency)); // queue n is on node n
    renderer->tick_seconds = 1.0 / (double)frequency;
    TRY(ID3D12Device_CreateCommandList(d3d, mask, D3D12_COMMAND_LIST_TYPE_DIRECT, renderer->frames[0].allocator, NULL,
                                       &IID_ID3D12GraphicsCommandList, (void **)&renderer->list));
    return ID3D12GraphicsCommandList_Close(renderer->list);
}

void renderer_close(Renderer *renderer) {
    targets_release(renderer);
    RELEASE(renderer->list);
    for (FrameResources *frame = renderer->frames; frame < renderer->frames + MAX_IN_FLIGHT; frame++) {
        RELEASE(frame->allocator);
        buffer_free(&frame->vertices);
        buffer_free(&frame->timestamps);
        for (int i = 0; i < PATCH_COUNT; i++)
            buffer_free(&frame->patches[i]);
    }
    RELEASE(renderer->load.pipeline);
    RELEASE(renderer->load.target);
    RELEASE(renderer->pipeline);
    RELEASE(renderer->queries);
    RELEASE(renderer->depth_views);
    RELEASE(renderer->color_views);
    RELEASE(renderer->root);
}

// A resource, and the state that the commands so far leave it in.
typedef struct {
    ID3D12Resource *resource;
    D3D12_RESOURCE_STATES state;
} TrackedResource;

static void record_transition(const Renderer *renderer, TrackedResource *tracked, D3D12_RESOURCE_STATES state) {
    if (tracked->state == state) return;
    D3D12_RESOURCE_BARRIER barrier = {
        .Transition = {tracked->resource, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, tracked->state, state}};
    ID3D12GraphicsCommandList_ResourceBarrier(renderer->list, 1, &barrier);
    tracked->state = state;
}

static void draw_scene(const Renderer *renderer, const FrameJob *job, int view) {
    ID3D12GraphicsCommandList *list = renderer->list;
    const Scene *scene = job->scene;
    float clear[4] = {scene->clear[0], scene->clear[1], scene->clear[2], 1};
    color_encode(clear, shaders_get_encoding(&renderer->desc));
    bind_render_target(renderer, view, true, job->parameters.drawn);
    ID3D12GraphicsCommandList_ClearRenderTargetView(list, get_color_view(renderer, view), clear, 0, NULL);
    ID3D12GraphicsCommandList_ClearDepthStencilView(list, get_depth_view(renderer), D3D12_CLEAR_FLAG_DEPTH, 1, 0, 0,
                                                    NULL);
    if (scene->vertex_count == 0) return;

    SceneConstants constants = scene_get_constants(&job->parameters);
    D3D12_VERTEX_BUFFER_VIEW vertices = {
        ID3D12Resource_GetGPUVirtualAddress(renderer->frames[job->frame_index].vertices.resource),
        (UINT)scene->vertex_count * (UINT)sizeof(Vertex), sizeof(Vertex)};
    ID3D12GraphicsCommandList_SetPipelineState(list, renderer->pipeline);
    ID3D12GraphicsCommandList_SetGraphicsRoot32BitConstants(list, 0, sizeof constants / sizeof(float), &constants, 0);
    ID3D12GraphicsCommandList_IASetVertexBuffers(list, 0, 1, &vertices);
    ID3D12GraphicsCommandList_DrawInstanced(list, (UINT)scene->vertex_count, 1, 0, 0);
}

static void draw_into_buffer(const Renderer *renderer, const FrameJob *job, TrackedResource *buffer) {
    if (!renderer->multisampled) {
        record_transition(renderer, buffer, D3D12_RESOURCE_STATE_RENDER_TARGET);
        draw_scene(renderer, job, job->buffer_index);
        return;
    }
    TrackedResource samples = {renderer->multisampled, D3D12_RESOURCE_STATE_RENDER_TARGET};
    draw_scene(renderer, job, VIEW_MULTISAMPLED);
    record_transition(renderer, &samples, D3D12_RESOURCE_STATE_RESOLVE_SOURCE);
    record_transition(renderer, buffer, D3D12_RESOURCE_STATE_RESOLVE_DEST);
    ID3D12GraphicsCommandList_ResolveSubresource(renderer->list, buffer->resource, 0, samples.resource, 0,
                                                 (DXGI_FORMAT)format_to_dxgi(renderer->desc.format));
    record_transition(renderer, &samples, D3D12_RESOURCE_STATE_RENDER_TARGET);
}

// All that can fail, done before the list is opened.
static HRESULT stage_uploads(Renderer *renderer, const FrameJob *job, Buffer *readback) {
    FrameResources *frame = &renderer->frames[job->frame_index];
    if (frame->vertices_version != job->scene_version) {
        size_t bytes = sizeof(Vertex) * (size_t)job->scene->vertex_count;
        TRY(buffer_reserve(&frame->vertices, renderer, D3D12_HEAP_TYPE_UPLOAD, bytes));
        if (bytes) memcpy(frame->vertices.bytes, job->scene->vertices, bytes);
        frame->vertices_version = job->scene_version;
    }
    for (int i = 0; i < PATCH_COUNT; i++) {
        if (!job->patches[i].image || frame->patch_versions[i] == job->patches[i].version) continue;
        TRY(transfer_stage_patch(renderer, &frame->patches[i], job->patches[i].image));
        frame->patch_versions[i] = job->patches[i].version;
    }
    if (readback) TRY(transfer_reserve_readback(renderer, readback));
    return job->load_seconds > 0 ? load_prepare(renderer) : S_OK;
}

static void record_timestamp(const Renderer *renderer, int frame_index, int which) {
    ID3D12GraphicsCommandList_EndQuery(renderer->list, renderer->queries, D3D12_QUERY_TYPE_TIMESTAMP,
                                       (UINT)(frame_index * TIME_COUNT + which));
}

HRESULT renderer_record(Renderer *renderer, const FrameJob *job, ID3D12Resource *back_buffer, Buffer *readback) {
    ID3D12GraphicsCommandList *list = renderer->list;
    FrameResources *frame = &renderer->frames[job->frame_index];
    TRY(stage_uploads(renderer, job, readback));
    TRY(ID3D12CommandAllocator_Reset(frame->allocator));
    TRY(ID3D12GraphicsCommandList_Reset(list, frame->allocator, NULL));
    ID3D12GraphicsCommandList_SetGraphicsRootSignature(list, renderer->root);
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(list, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    record_timestamp(renderer, job->frame_index, TIME_START);
    frame->load_instance_count = job->load_seconds > 0 ? load_record(renderer, job->load_seconds) : 0;
    if (frame->load_instance_count) record_timestamp(renderer, job->frame_index, TIME_LOADED);

    TrackedResource buffer = {back_buffer, D3D12_RESOURCE_STATE_PRESENT};
    draw_into_buffer(renderer, job, &buffer);
    for (int i = 0; i < PATCH_COUNT; i++) {
        if (!job->patches[i].image) continue;
        record_transition(renderer, &buffer, D3D12_RESOURCE_STATE_COPY_DEST);
        transfer_record_patch(renderer, &frame->patches[i], &job->patches[i], back_buffer);
    }
    if (readback) {
        record_transition(renderer, &buffer, D3D12_RESOURCE_STATE_COPY_SOURCE);
        transfer_record_readback(renderer, readback, back_buffer);
    }
    record_transition(renderer, &buffer, D3D12_RESOURCE_STATE_PRESENT); // R23

    record_timestamp(renderer, job->frame_index, TIME_END);
    ID3D12GraphicsCommandList_ResolveQueryData(
        list, renderer->queries, D3D12_QUERY_TYPE_TIMESTAMP, (UINT)(job->frame_index * TIME_COUNT),
        frame->load_instance_count ? TIME_COUNT : TIME_LOADED, frame->timestamps.resource, 0);
    return ID3D12GraphicsCommandList_Close(list);
}

double renderer_get_gpu_time(Renderer *renderer, int frame_index) {
    FrameResources *frame = &renderer->frames[frame_index];
    uint64_t times[TIME_COUNT];
    const void *bytes = buffer_begin_read(&frame->timestamps, sizeof times);
    if (!bytes) return 0;
    memcpy(times, bytes, sizeof times);
    buffer_end_read(&frame->timestamps);
    if (times[TIME_END] < times[TIME_START]) return 0;
    if (frame->load_instance_count && times[TIME_LOADED] > times[TIME_START]) {
        load_calibrate(&renderer->load.calibration, frame->load_instance_count,
                       (double)(times[TIME_LOADED] - times[TIME_START]) * renderer->tick_seconds);
    }
    return (double)(times[TIME_END] - times[TIME_START]) * renderer->tick_seconds;
}
