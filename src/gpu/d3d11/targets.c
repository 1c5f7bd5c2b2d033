#include "gpu/d3d11/targets.h"

static D3D11_TEXTURE2D_DESC describe_texture(Size size, uint32_t format, int sample_count, UINT bind_flags) {
    return (D3D11_TEXTURE2D_DESC){.Width = (UINT)size.width,
                                  .Height = (UINT)size.height,
                                  .MipLevels = 1,
                                  .ArraySize = 1,
                                  .Format = (DXGI_FORMAT)format,
                                  .SampleDesc.Count = (UINT)sample_count,
                                  .BindFlags = bind_flags};
}

static HRESULT create_view(const Context11 *context, uint32_t format, int sample_count, Target *target) {
    D3D11_RENDER_TARGET_VIEW_DESC desc = {.Format = (DXGI_FORMAT)format,
                                          .ViewDimension = sample_count > 1 ? D3D11_RTV_DIMENSION_TEXTURE2DMS
                                                                            : D3D11_RTV_DIMENSION_TEXTURE2D};
    return ID3D11Device_CreateRenderTargetView(context->device->d3d, (ID3D11Resource *)target->texture, &desc,
                                               &target->view);
}

HRESULT targets11_create_target(const Context11 *context, Size size, uint32_t format, uint32_t view_format,
                                int sample_count, Target *target) {
    D3D11_TEXTURE2D_DESC desc = describe_texture(size, format, sample_count, D3D11_BIND_RENDER_TARGET);
    TRY(device11_create_texture(context->device, context->chain->window_id, &desc, &target->texture));
    return view_format ? create_view(context, view_format, sample_count, target) : S_OK;
}

void targets11_release_target(Target *target) {
    RELEASE(target->view);
    RELEASE(target->texture);
}

void targets11_bind(const Context11 *context, const Target *target, ID3D11DepthStencilView *depth, Rect area) {
    ID3D11DeviceContext *immediate = context->device->context;
    D3D11_VIEWPORT viewport = {
        (float)area.position.x, (float)area.position.y, (float)area.size.width, (float)area.size.height, 0, 1};
    ID3D11DeviceContext_OMSetRenderTargets(immediate, 1, &target->view, depth);
    DxgiCall call = {.type = CALL_SET_TARGETS, .view = target == &context->buffer ? target->view : NULL};
    device11_record_context_call(context->device, context->chain, &call);
    ID3D11DeviceContext_RSSetViewports(immediate, 1, &viewport);
    ID3D11DeviceContext_RSSetState(immediate, context->rasterizer_state);
    ID3D11DeviceContext_IASetPrimitiveTopology(immediate, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
}

HRESULT targets11_set_constants(const Context11 *context, SceneConstants constants) {
    ID3D11DeviceContext *immediate = context->device->context;
    D3D11_MAPPED_SUBRESOURCE mapped;
    TRY(ID3D11DeviceContext_Map(immediate, (ID3D11Resource *)context->constants, 0, D3D11_MAP_WRITE_DISCARD, 0,
                                &mapped));
    *(SceneConstants *)mapped.pData = constants;
    ID3D11DeviceContext_Unmap(immediate, (ID3D11Resource *)context->constants, 0);
    return S_OK;
}

HRESULT targets11_create_fill_shaders(const Context11 *context, Shader type, ID3D11VertexShader **vertex_shader,
                                      ID3D11PixelShader **pixel_shader) {
    ID3D11Device *d3d = context->device->d3d;
    Bytecode vertex_code, pixel_code;
    TRY(shaders_get_bytecode(context->shaders, SHADER_LOAD_VERTEX, &vertex_code));
    TRY(shaders_get_bytecode(context->shaders, type, &pixel_code));
    if (!*vertex_shader)
        TRY(ID3D11Device_CreateVertexShader(d3d, vertex_code.bytes, vertex_code.size, NULL, vertex_shader));
    return *pixel_shader ? S_OK
                         : ID3D11Device_CreatePixelShader(d3d, pixel_code.bytes, pixel_code.size, NULL, pixel_shader);
}

static HRESULT create_pixel_shader(Context11 *context, const Desc *desc) {
    Shader type = shaders_choose_pixel_shader(desc);
    if (type != context->pixel_shader_type || context->shaders_version != context->shaders->version)
        RELEASE(context->pixel_shader);
    if (context->pixel_shader) return S_OK;
    Bytecode code;
    TRY(shaders_get_bytecode(context->shaders, type, &code));
    context->pixel_shader_type = type;
    context->shaders_version = context->shaders->version;
    return ID3D11Device_CreatePixelShader(context->device->d3d, code.bytes, code.size, NULL, &context->pixel_shader);
}

// Only a swap chain's own buffers take an sRGB view without being typeless.
static HRESULT create_own_target(const Context11 *context, int sample_count, Target *target) {
    const Desc *desc = &context->desc;
    return targets11_create_target(context, desc->size, desc_get_storage_format(desc), desc_view_format(desc),
                                   sample_count, target);
}

HRESULT targets11_create(Context11 *context, const Desc *desc) {
    int sample_count = desc_get_sample_count(desc);
    context->desc = *desc;
    for (int i = 0; i < PATCH_COUNT; i++)
        context->patches[i].version = 0; // packed for the old format
    TRY(create_pixel_shader(context, desc));
    TRY(swap_chain_get_buffer(context->chain, 0, &IID_ID3D11Texture2D, (void **)&context->buffer.texture));
    context->holds_buffer = true;
    TRY(context->buffer.texture ? create_view(context, desc_view_format(desc), desc->samples, &context->buffer)
                                : create_own_target(context, desc->samples, &context->buffer));
    swap_chain_record_view(context->chain);
    if (desc->samples < sample_count) TRY(create_own_target(context, sample_count, &context->multisampled));
    D3D11_TEXTURE2D_DESC depth =
        describe_texture(desc->size, DXGI_FORMAT_D32_FLOAT, sample_count, D3D11_BIND_DEPTH_STENCIL);
    TRY(device11_create_texture(context->device, context->chain->window_id, &depth, &context->depth));
    return ID3D11Device_CreateDepthStencilView(context->device->d3d, (ID3D11Resource *)context->depth, NULL,
                                               &context->depth_view);
}

void targets11_release(Context11 *context) {
    // A binding is a reference too (R12).
    device11_call_context(&context->device->backend, context->chain, &(DxgiCall){.type = CALL_CLEAR_STATE});
    RELEASE(context->depth_view);
    RELEASE(context->depth);
    targets11_release_target(&context->multisampled);
    targets11_release_target(&context->resolved);
    if (context->buffer.view) swap_chain_release_view(context->chain, context->buffer.view);
    if (context->holds_buffer) swap_chain_release_buffer(context->chain, context->buffer.texture);
    context->buffer = (Target){0};
    context->holds_buffer = false;
}
