// What one node needs to draw one viewport's frames, and the helpers that create and bind it.
#pragma once

#include "gpu/d3d12/device.h"
#include "gpu/load.h"

// A buffer that grows when asked for more. An upload buffer stays mapped at `bytes`.
typedef struct {
    ID3D12Resource *resource;
    char *bytes;
    size_t capacity;
} Buffer;

// What one frame in flight owns.
typedef struct {
    ID3D12CommandAllocator *allocator;
    Buffer vertices, patches[PATCH_COUNT], timestamps;
    uint64_t vertices_version, patch_versions[PATCH_COUNT];
    unsigned load_instance_count;
} FrameResources;

typedef struct {
    ID3D12PipelineState *pipeline;
    ID3D12Resource *target;
    LoadCalibration calibration;
} Load;

typedef struct {
    Device *device;
    Shaders *shaders;
    int node, window_id;
    ID3D12GraphicsCommandList *list;
    ID3D12RootSignature *root;
    ID3D12DescriptorHeap *color_views, *depth_views;
    ID3D12QueryHeap *queries;
    double tick_seconds;
    FrameResources frames[MAX_IN_FLIGHT];
    Load load;

    // Made for these by targets_create.
    Desc desc;
    uint64_t shaders_version;
    ID3D12PipelineState *pipeline;
    ID3D12Resource *depth, *multisampled;
} Renderer;

HRESULT buffer_reserve(Buffer *buffer, const Renderer *renderer, D3D12_HEAP_TYPE heap, size_t size);
void buffer_free(Buffer *buffer);

// Maps the first `size` bytes of a readback buffer, or returns NULL. The GPU must be done with it.
const void *buffer_begin_read(const Buffer *buffer, size_t size);
void buffer_end_read(const Buffer *buffer);

// A render target, or with a depth format a depth buffer, in `state`.
HRESULT create_target(const Renderer *renderer, Size size, DXGI_FORMAT format, int sample_count,
                      D3D12_RESOURCE_STATES state, ID3D12Resource **target);

// Solid triangles, both faces, into one target. The caller adds what else it needs.
HRESULT describe_pipeline(const Renderer *renderer, Shader vertex, Shader pixel, DXGI_FORMAT format,
                          D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc);

// Views beyond the back buffers' own.
enum { VIEW_MULTISAMPLED = MAX_BUFFERS, VIEW_LOAD, VIEW_COUNT };
D3D12_CPU_DESCRIPTOR_HANDLE get_color_view(const Renderer *renderer, int view);
D3D12_CPU_DESCRIPTOR_HANDLE get_depth_view(const Renderer *renderer);
void bind_render_target(const Renderer *renderer, int view, bool with_depth, Size size);
