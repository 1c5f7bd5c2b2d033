#include "gpu/d3d11/renderer.h"

#include "core/color.h"
#include "gpu/d3d11/transfer.h"

#include <stdlib.h>

static HRESULT create_queries(ID3D11Device *d3d, FrameQueries *frame) {
    for (int i = 0; i < TIME_COUNT; i++)
        TRY(ID3D11Device_CreateQuery(d3d, &(D3D11_QUERY_DESC){.Query = D3D11_QUERY_TIMESTAMP}, &frame->timestamps[i]));
    return ID3D11Device_CreateQuery(d3d, &(D3D11_QUERY_DESC){.Query = D3D11_QUERY_TIMESTAMP_DISJOINT},
                                    &frame->disjoint);
}

HRESULT renderer11_open(Context11 *context) {
    static const D3D11_INPUT_ELEMENT_DESC elements[] = {
        {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(Vertex, position), D3D11_INPUT_PER_VERTEX_DATA, 0},
        {"COLOR", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(Vertex, color), D3D11_INPUT_PER_VERTEX_DATA, 0}};
    ID3D11Device *d3d = context->device->d3d;
    D3D11_RASTERIZER_DESC rasterizer = {
        .FillMode = D3D11_FILL_SOLID, .CullMode = D3D11_CULL_NONE, .DepthClipEnable = TRUE};
    D3D11_DEPTH_STENCIL_DESC depth = {
        .DepthEnable = TRUE, .DepthWriteMask = D3D11_DEPTH_WRITE_MASK_ALL, .DepthFunc = D3D11_COMPARISON_LESS_EQUAL};
    D3D11_BUFFER_DESC constants = {.ByteWidth = sizeof(SceneConstants),
                                   .Usage = D3D11_USAGE_DYNAMIC,
                                   .BindFlags = D3D11_BIND_CONSTANT_BUFFER,
                                   .CPUAccessFlags = D3D11_CPU_ACCESS_WRITE};
    Bytecode code;
    TRY(shaders_get_bytecode(context->shaders, SHADER_VERTEX, &code));
    TRY(ID3D11Device_CreateVertexShader(d3d, code.bytes, code.size, NULL, &context->vertex_shader));
    TRY(ID3D11Device_CreateInputLayout(d3d, elements, COUNT_OF(elements), code.bytes, code.size,
                                       &context->input_layout));
    TRY(ID3D11Device_CreateRasterizerState(d3d, &rasterizer, &context->rasterizer_state));
    TRY(ID3D11Device_CreateDepthStencilState(d3d, &depth, &context->depth_state));
    for (int i = 0; i < MAX_IN_FLIGHT; i++)
        TRY(create_queries(d3d, &context->frames[i]));
    return device11_create_buffer(context->device, context->chain->window_id, &constants, NULL, &context->constants);
}

static void release_load(Context11 *context) {
    targets11_release_target(&context->load.target);
    RELEASE(context->load.vertex_shader);
    RELEASE(context->load.pixel_shader);
    RELEASE(context->load.blend_state);
}

void renderer11_close(Context11 *context) {
    targets11_release(context);
    release_load(context);
    for (FrameQueries *frame = context->frames; frame < context->frames + MAX_IN_FLIGHT; frame++) {
        RELEASE(frame->disjoint);
        for (int i = 0; i < TIME_COUNT; i++)
            RELEASE(frame->timestamps[i]);
    }
    for (int i = 0; i < PATCH_COUNT; i++)
        free(context->patches[i].bytes);
    RELEASE(context->patch_pipeline.vertex_shader);
    RELEASE(context->patch_pipeline.pixel_shader);
    RELEASE(context->patch_pipeline.sampler);
    RELEASE(context->readback);
    RELEASE(context->pixel_shader);
    RELEASE(context->vertices);
    RELEASE(context->constants);
    RELEASE(context->vertex_shader);
    RELEASE(context->input_layout);
    RELEASE(context->depth_state);
    RELEASE(context->rasterizer_state);
}

static HRESULT prepare_load(Context11 *context) {
    ID3D11Device *d3d = context->device->d3d;
    // So that no instance can be skipped as hidden.
    D3D11_BLEND_DESC blend = {.RenderTarget[0] = {TRUE, D3D11_BLEND_ONE, D3D11_BLEND_ONE, D3D11_BLEND_OP_ADD,
                                                  D3D11_BLEND_ONE, D3D11_BLEND_ONE, D3D11_BLEND_OP_ADD,
                                                  D3D11_COLOR_WRITE_ENABLE_ALL}};
    if (context->load.blend_state) return S_OK;
    release_load(context);
    TRY(targets11_create_fill_shaders(context, SHADER_LOAD_PIXEL, &context->load.vertex_shader,
                                      &context->load.pixel_shader));
    TRY(targets11_create_target(context, (Size){LOAD_SIDE, LOAD_SIDE}, DX_FORMAT_RGBA8, DX_FORMAT_RGBA8, 1,
                                &context->load.target));
    return ID3D11Device_CreateBlendState(d3d, &blend, &context->load.blend_state);
}

// All that can fail, done before the queries begin.
static HRESULT upload_frame(Context11 *context, const FrameJob *job) {
    if (context->vertices_version != job->scene_version) {
        D3D11_BUFFER_DESC desc = {.ByteWidth = (UINT)job->scene->vertex_count * (UINT)sizeof(Vertex),
                                  .Usage = D3D11_USAGE_IMMUTABLE,
                                  .BindFlags = D3D11_BIND_VERTEX_BUFFER};
        RELEASE(context->vertices);
        if (desc.ByteWidth)
            TRY(device11_create_buffer(context->device, context->chain->window_id, &desc, job->scene->vertices,
                                       &context->vertices));
        context->vertices_version = job->scene_version;
    }
    TRY(targets11_set_constants(context, scene_get_constants(&job->parameters)));
    return job->load_seconds > 0 ? prepare_load(context) : S_OK;
}

static void draw_load(const Context11 *context, unsigned instance_count) {
    ID3D11DeviceContext *immediate = context->device->context;
    targets11_bind(context, &context->load.target, NULL, (Rect){.size = {LOAD_SIDE, LOAD_SIDE}});
    ID3D11DeviceContext_IASetInputLayout(immediate, NULL);
    ID3D11DeviceContext_VSSetShader(immediate, context->load.vertex_shader, NULL, 0);
    ID3D11DeviceContext_PSSetShader(immediate, context->load.pixel_shader, NULL, 0);
    ID3D11DeviceContext_OMSetBlendState(immediate, context->load.blend_state, NULL, UINT32_MAX);
    ID3D11DeviceContext_DrawInstanced(immediate, 3, instance_count, 0, 0);
    ID3D11DeviceContext_OMSetBlendState(immediate, NULL, NULL, UINT32_MAX);
}

static void draw_scene(const Context11 *context, const FrameJob *job, const Target *target) {
    ID3D11DeviceContext *immediate = context->device->context;
    const Scene *scene = job->scene;
    float clear[4] = {scene->clear[0], scene->clear[1], scene->clear[2], 1};
    color_encode(clear, shaders_get_encoding(&context->desc));
    targets11_bind(context, target, context->depth_view, (Rect){.size = job->parameters.drawn});
    ID3D11DeviceContext_ClearRenderTargetView(immediate, target->view, clear);
    ID3D11DeviceContext_ClearDepthStencilView(immediate, context->depth_view, D3D11_CLEAR_DEPTH, 1, 0);
    if (scene->vertex_count == 0) return;
    UINT stride = sizeof(Vertex), offset = 0;
    ID3D11DeviceContext_IASetInputLayout(immediate, context->input_layout);
    ID3D11DeviceContext_IASetVertexBuffers(immediate, 0, 1, &context->vertices, &stride, &offset);
    ID3D11DeviceContext_VSSetShader(immediate, context->vertex_shader, NULL, 0);
    ID3D11DeviceContext_VSSetConstantBuffers(immediate, 0, 1, &context->constants);
    ID3D11DeviceContext_PSSetShader(immediate, context->pixel_shader, NULL, 0);
    ID3D11DeviceContext_PSSetConstantBuffers(immediate, 0, 1, &context->constants);
    ID3D11DeviceContext_OMSetDepthStencilState(immediate, context->depth_state, 0);
    ID3D11DeviceContext_Draw(immediate, (UINT)scene->vertex_count, 0);
}

static HRESULT draw_frame(Context11 *context, const FrameJob *job) {
    const Target *multisampled = &context->multisampled;
    draw_scene(context, job, multisampled->view ? multisampled : &context->buffer);
    if (multisampled->view) {
        ID3D11DeviceContext_ResolveSubresource(context->device->context, (ID3D11Resource *)context->buffer.texture, 0,
                                               (ID3D11Resource *)multisampled->texture, 0,
                                               (DXGI_FORMAT)format_to_dxgi(context->desc.format));
    }
    for (int i = 0; i < PATCH_COUNT; i++) {
        if (job->patches[i].image) TRY(transfer11_draw_patch(context, &context->patches[i], &job->patches[i]));
    }
    return job->reads_back ? transfer11_copy_for_readback(context) : S_OK;
}

HRESULT renderer11_draw(Context11 *context, const FrameJob *job) {
    ID3D11DeviceContext *immediate = context->device->context;
    FrameQueries *frame = &context->frames[job->frame_index];
    TRY(upload_frame(context, job));
    ID3D11DeviceContext_Begin(immediate, (ID3D11Asynchronous *)frame->disjoint);
    ID3D11DeviceContext_End(immediate, (ID3D11Asynchronous *)frame->timestamps[TIME_START]);
    frame->load_instance_count =
        job->load_seconds > 0 ? load_get_instance_count(&context->load.calibration, job->load_seconds) : 0;
    if (frame->load_instance_count) {
        draw_load(context, frame->load_instance_count);
        ID3D11DeviceContext_End(immediate, (ID3D11Asynchronous *)frame->timestamps[TIME_LOADED]);
    }
    HRESULT result = draw_frame(context, job);
    ID3D11DeviceContext_End(immediate, (ID3D11Asynchronous *)frame->timestamps[TIME_END]);
    ID3D11DeviceContext_End(immediate, (ID3D11Asynchronous *)frame->disjoint);
    return result;
}

static bool read_query(const Context11 *context, ID3D11Query *query, void *data, UINT size) {
    return ID3D11DeviceContext_GetData(context->device->context, (ID3D11Asynchronous *)query, data, size,
                                       D3D11_ASYNC_GETDATA_DONOTFLUSH) == S_OK;
}

double renderer11_get_gpu_time(Context11 *context, int frame_index) {
    const FrameQueries *frame = &context->frames[frame_index];
    D3D11_QUERY_DATA_TIMESTAMP_DISJOINT clock;
    UINT64 times[TIME_COUNT] = {0};
    bool is_valid = read_query(context, frame->disjoint, &clock, sizeof clock) && !clock.Disjoint && clock.Frequency;
    for (int i = 0; i < (frame->load_instance_count ? TIME_COUNT : TIME_LOADED); i++)
        is_valid = is_valid && read_query(context, frame->timestamps[i], &times[i], sizeof times[i]);
    if (!is_valid || times[TIME_END] < times[TIME_START]) return 0;
    if (times[TIME_LOADED] > times[TIME_START]) {
        load_calibrate(&context->load.calibration, frame->load_instance_count,
                       (double)(times[TIME_LOADED] - times[TIME_START]) / (double)clock.Frequency);
    }
    return (double)(times[TIME_END] - times[TIME_START]) / (double)clock.Frequency;
}
