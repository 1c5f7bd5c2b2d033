// What the textbook program draws: the triangle, the frame stamp and the load of --gpu-ms.
#include "textbook.h"

#include <d3dcompiler.h>
#include <string.h>

#include "core/swaplab_stamp.h"

enum { LOAD_SIDE = 64, STAMP_PITCH = 256, STAMP_BYTES = STAMP_PITCH * SWAPLAB_STAMP_HEIGHT };
enum { SCENE_SHADER = 1, LOAD_SHADER = 2 };

static ID3D12Resource *vertices, *stamps, *load_target, *times;
static ID3D12QueryHeap *queries;
static ID3D12CommandAllocator *allocators[BUFFER_COUNT];
static ID3D12GraphicsCommandList *list;
static ID3D12RootSignature *root;
static ID3D12PipelineState *pipeline, *load_pipeline;
static BYTE *stamp_bytes;
static unsigned load_instances;

static ID3DBlob *compile_shader(int resource_id, const char *entry, const char *profile) {
    HRSRC resource = FindResourceA(NULL, MAKEINTRESOURCEA(resource_id), RT_RCDATA); // NOLINT(performance-no-int-to-ptr)
    ID3DBlob *code = NULL;
    check_result(D3DCompile(LockResource(LoadResource(NULL, resource)), SizeofResource(NULL, resource), NULL, NULL,
                            NULL, entry, profile, 0, 0, &code, NULL),
                 "D3DCompile");
    return code;
}

static HRESULT create_pipeline(BOOL for_load, ID3D12PipelineState **created) {
    static const D3D12_INPUT_ELEMENT_DESC elements[] = {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0, 0, 0},
                                                        {"COLOR", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 12, 0, 0}};
    int shader = for_load ? LOAD_SHADER : SCENE_SHADER;
    ID3DBlob *vertex_code = compile_shader(shader, "vertex_main", "vs_5_0");
    ID3DBlob *pixel_code = compile_shader(shader, for_load ? "pixel_main" : "pixel_srgb", "ps_5_0");
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = {
        .pRootSignature = root,
        .VS = {ID3D10Blob_GetBufferPointer(vertex_code), ID3D10Blob_GetBufferSize(vertex_code)},
        .PS = {ID3D10Blob_GetBufferPointer(pixel_code), ID3D10Blob_GetBufferSize(pixel_code)},
        .BlendState.RenderTarget[0] = {for_load, FALSE, D3D12_BLEND_ONE, D3D12_BLEND_ONE, D3D12_BLEND_OP_ADD,
                                       D3D12_BLEND_ONE, D3D12_BLEND_ONE, D3D12_BLEND_OP_ADD, D3D12_LOGIC_OP_NOOP,
                                       D3D12_COLOR_WRITE_ENABLE_ALL},
        .SampleMask = UINT_MAX,
        .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID,
                            .CullMode = D3D12_CULL_MODE_NONE,
                            .DepthClipEnable = TRUE},
        .DepthStencilState = {.DepthEnable = !for_load,
                              .DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ALL,
                              .DepthFunc = D3D12_COMPARISON_FUNC_LESS_EQUAL},
        .InputLayout = {elements, for_load ? 0 : 2},
        .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
        .NumRenderTargets = 1,
        .RTVFormats = {BUFFER_FORMAT},
        .DSVFormat = for_load ? DXGI_FORMAT_UNKNOWN : DXGI_FORMAT_D32_FLOAT,
        .SampleDesc = {1, 0}};
    HRESULT result =
        ID3D12Device_CreateGraphicsPipelineState(graphics.device, &desc, &IID_ID3D12PipelineState, (void **)created);
    ID3D10Blob_Release(vertex_code);
    ID3D10Blob_Release(pixel_code);
    return result;
}

static HRESULT create_root_signature(void) {
    D3D12_ROOT_PARAMETER constants = {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS,
                                      .Constants = {0, 0, 8}};
    D3D12_ROOT_SIGNATURE_DESC desc = {1, &constants, 0, NULL,
                                      D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT};
    ID3DBlob *blob;
    HRESULT result = D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1, &blob, NULL);
    if (FAILED(result)) return result;
    result = ID3D12Device_CreateRootSignature(graphics.device, 0, ID3D10Blob_GetBufferPointer(blob),
                                              ID3D10Blob_GetBufferSize(blob), &IID_ID3D12RootSignature, (void **)&root);
    ID3D10Blob_Release(blob);
    return result;
}

static void bind_render_target(UINT view, const D3D12_CPU_DESCRIPTOR_HANDLE *depth_view, SIZE size) {
    ID3D12GraphicsCommandList_OMSetRenderTargets(list, 1, &graphics.views[view], FALSE, depth_view);
    ID3D12GraphicsCommandList_RSSetViewports(list, 1, (&(D3D12_VIEWPORT){0, 0, (float)size.cx, (float)size.cy, 0, 1}));
    ID3D12GraphicsCommandList_RSSetScissorRects(list, 1, (&(D3D12_RECT){0, 0, size.cx, size.cy}));
}

static bool begin_list(UINT index) {
    if (!wait_for_fence(graphics.frame_fences[index])) return false;
    TRY(ID3D12CommandAllocator_Reset(allocators[index]));
    TRY(ID3D12GraphicsCommandList_Reset(list, allocators[index], load_pipeline));
    ID3D12GraphicsCommandList_SetGraphicsRootSignature(list, root);
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(list, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    if (!load_instances) return true;
    bind_render_target(LOAD_VIEW, NULL, (SIZE){LOAD_SIDE, LOAD_SIDE});
    ID3D12GraphicsCommandList_DrawInstanced(list, 3, load_instances, 0, 0);
    return true;
}

static bool submit_list(void) {
    TRY(ID3D12GraphicsCommandList_Close(list));
    ID3D12CommandQueue_ExecuteCommandLists(graphics.queue, 1, (ID3D12CommandList **)&list);
    return true;
}

static bool create_load(void) {
    TRY(create_pipeline(TRUE, &load_pipeline));
    TRY(create_resource(LOAD_SIDE, LOAD_SIDE, BUFFER_FORMAT, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET,
                        D3D12_RESOURCE_STATE_RENDER_TARGET, &load_target));
    ID3D12Device_CreateRenderTargetView(graphics.device, load_target, NULL, graphics.views[LOAD_VIEW]);
    load_instances = 16;
    for (int round = 0; round < 12; round++) {
        double start_time = get_seconds();
        if (!begin_list(0) || !submit_list() || !drain_queue()) return false;
        load_instances = 1 + (unsigned)(load_instances * options.gpu_ms / 1000 / (get_seconds() - start_time));
    }
    return true;
}

bool create_scene(void) {
    static const float triangle[] = {0, .8F, .5F, 1, 0, 0, .8F, -.7F, .5F, 0, 1, 0, -.8F, -.7F, .5F, 0, 0, 1};
    for (int i = 0; i < BUFFER_COUNT; i++) {
        TRY(ID3D12Device_CreateCommandAllocator(graphics.device, D3D12_COMMAND_LIST_TYPE_DIRECT,
                                                &IID_ID3D12CommandAllocator, (void **)&allocators[i]));
    }
    TRY(ID3D12Device_CreateCommandList(graphics.device, 0, D3D12_COMMAND_LIST_TYPE_DIRECT, allocators[0], NULL,
                                       &IID_ID3D12GraphicsCommandList, (void **)&list));
    TRY(ID3D12GraphicsCommandList_Close(list));
    TRY(create_root_signature());
    TRY(create_pipeline(FALSE, &pipeline));
    void *mapped;
    TRY(create_resource(sizeof triangle, 1, 0, 0, D3D12_RESOURCE_STATE_GENERIC_READ, &vertices));
    TRY(ID3D12Resource_Map(vertices, 0, NULL, &mapped));
    memcpy(mapped, triangle, sizeof triangle);
    TRY(create_resource(BUFFER_COUNT * STAMP_BYTES, 1, 0, 0, D3D12_RESOURCE_STATE_GENERIC_READ, &stamps));
    TRY(ID3D12Resource_Map(stamps, 0, NULL, (void **)&stamp_bytes));
    if (options.timestamps) {
        TRY(create_resource(sizeof(UINT64) * 2 * BUFFER_COUNT, 1, 0, 0, D3D12_RESOURCE_STATE_COPY_DEST, &times));
        D3D12_QUERY_HEAP_DESC heap = {D3D12_QUERY_HEAP_TYPE_TIMESTAMP, 2 * BUFFER_COUNT, 0};
        TRY(ID3D12Device_CreateQueryHeap(graphics.device, &heap, &IID_ID3D12QueryHeap, (void **)&queries));
    }
    return options.gpu_ms <= 0 || create_load();
}

void release_scene(void) {
    RELEASE(list);
    for (int i = 0; i < BUFFER_COUNT; i++)
        RELEASE(allocators[i]);
    RELEASE(pipeline);
    RELEASE(load_pipeline);
    RELEASE(root);
    RELEASE(vertices);
    RELEASE(stamps);
    RELEASE(load_target);
    RELEASE(times);
    RELEASE(queries);
}

static void transition_buffer(UINT index, D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to) {
    D3D12_RESOURCE_BARRIER barrier = {
        .Transition = {graphics.buffers[index], D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, from, to}};
    ID3D12GraphicsCommandList_ResourceBarrier(list, 1, &barrier);
}

static void draw_stamp(UINT index, unsigned frame) {
    UINT32 *pixels = (UINT32 *)(stamp_bytes + (size_t)index * STAMP_BYTES);
    unsigned width = (unsigned)graphics.width, height = (unsigned)graphics.height;
    for (int i = 0; i < SWAPLAB_STAMP_WIDTH * SWAPLAB_STAMP_HEIGHT; i++) {
        int row = i / SWAPLAB_STAMP_WIDTH / SWAPLAB_STAMP_CELL, column = i % SWAPLAB_STAMP_WIDTH / SWAPLAB_STAMP_CELL;
        pixels[i] = swaplab_stamp_cell(width, height, frame, row, column) ? 0xFFFFFFFF : 0xFF000000;
    }
    D3D12_TEXTURE_COPY_LOCATION to = {.pResource = graphics.buffers[index]};
    D3D12_TEXTURE_COPY_LOCATION from = {
        .pResource = stamps,
        .Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
        .PlacedFootprint = {(UINT64)index * STAMP_BYTES,
                            {BUFFER_FORMAT, SWAPLAB_STAMP_WIDTH, SWAPLAB_STAMP_HEIGHT, 1, STAMP_PITCH}}};
    transition_buffer(index, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_COPY_DEST);
    ID3D12GraphicsCommandList_CopyTextureRegion(list, &to, 0, 0, 0, &from, NULL);
}

static void draw_triangle(SIZE size) {
    float shorter = (float)min(size.cx, size.cy);
    float constants[8] = {shorter / (float)size.cx, 0, 0, shorter / (float)size.cy};
    D3D12_VERTEX_BUFFER_VIEW view = {ID3D12Resource_GetGPUVirtualAddress(vertices), 72, 24};
    ID3D12GraphicsCommandList_ClearDepthStencilView(list, graphics.depth_view, D3D12_CLEAR_FLAG_DEPTH, 1, 0, 0, NULL);
    ID3D12GraphicsCommandList_SetPipelineState(list, pipeline);
    ID3D12GraphicsCommandList_SetGraphicsRoot32BitConstants(list, 0, 8, constants, 0);
    ID3D12GraphicsCommandList_IASetVertexBuffers(list, 0, 1, &view);
    ID3D12GraphicsCommandList_DrawInstanced(list, 3, 1, 0, 0);
}

// Windows shows black beyond undersized buffers, but Wine 10 shows uninitialised memory, so the band is drawn.
static void draw_band(UINT index) {
    enum { BAND_LEFT = 1272, BAND_TOP = 773 };
    const float black[4] = {0, 0, 0, 1};
    const D3D12_RECT right = {BAND_LEFT, 0, graphics.width, graphics.height},
                     bottom = {0, BAND_TOP, graphics.width, graphics.height};
    if (!IsRectEmpty(&right))
        ID3D12GraphicsCommandList_ClearRenderTargetView(list, graphics.views[index], black, 1, &right);
    if (!IsRectEmpty(&bottom))
        ID3D12GraphicsCommandList_ClearRenderTargetView(list, graphics.views[index], black, 1, &bottom);
}

bool draw_scene(UINT index, unsigned frame) {
    SIZE size = options.bugs[BUG_STALE_VIEWPORT] ? options.size : (SIZE){graphics.width, graphics.height};
    bool stamped = !options.no_stamp && swaplab_stamp_fits(graphics.width, graphics.height);
    if (!begin_list(index)) return false;
    if (queries) ID3D12GraphicsCommandList_EndQuery(list, queries, D3D12_QUERY_TYPE_TIMESTAMP, 2 * index);
    transition_buffer(index, D3D12_RESOURCE_STATE_PRESENT, D3D12_RESOURCE_STATE_RENDER_TARGET);
    bind_render_target(index, &graphics.depth_view, size);
    ID3D12GraphicsCommandList_ClearRenderTargetView(list, graphics.views[index], options.clear_color, 0, NULL);
    if (!options.solid) draw_triangle(size);
    if (options.bugs[BUG_BAND]) draw_band(index);
    if (stamped) draw_stamp(index, frame);
    transition_buffer(index, stamped ? D3D12_RESOURCE_STATE_COPY_DEST : D3D12_RESOURCE_STATE_RENDER_TARGET,
                      D3D12_RESOURCE_STATE_PRESENT);
    if (queries) {
        ID3D12GraphicsCommandList_EndQuery(list, queries, D3D12_QUERY_TYPE_TIMESTAMP, 2 * index + 1);
        ID3D12GraphicsCommandList_ResolveQueryData(list, queries, D3D12_QUERY_TYPE_TIMESTAMP, 2 * index, 2, times,
                                                   2 * sizeof(UINT64) * index);
    }
    return submit_list();
}
