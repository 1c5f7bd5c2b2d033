#include "gpu/d3d11/transfer.h"

#include "core/color.h"

#include <stdlib.h>

static HRESULT pack_patch(const Desc *desc, PackedPatch *packed, const Patch *patch, size_t pitch) {
    const Image *image = patch->image;
    if (packed->version == patch->version && packed->bytes) return S_OK;
    free(packed->bytes);
    packed->bytes = malloc(pitch * (size_t)image->size.height);
    if (!packed->bytes) return E_OUTOFMEMORY;
    for (int y = 0; y < image->size.height; y++)
        color_pack_row(packed->bytes + pitch * (size_t)y, image_at(image, 0, y), image->size.width, desc->format,
                       desc->color_space);
    packed->version = patch->version;
    return S_OK;
}

static HRESULT draw_texture(Context11 *context, ID3D11Texture2D *texture, Rect area) {
    ID3D11Device *d3d = context->device->d3d;
    ID3D11DeviceContext *immediate = context->device->context;
    D3D11_SAMPLER_DESC sampler = {.Filter = D3D11_FILTER_MIN_MAG_MIP_POINT,
                                  .AddressU = D3D11_TEXTURE_ADDRESS_CLAMP,
                                  .AddressV = D3D11_TEXTURE_ADDRESS_CLAMP,
                                  .AddressW = D3D11_TEXTURE_ADDRESS_CLAMP,
                                  .ComparisonFunc = D3D11_COMPARISON_NEVER};
    ID3D11ShaderResourceView *view = NULL, *no_view = NULL;
    TRY(targets11_create_fill_shaders(context, SHADER_PATCH_PIXEL, &context->patch_pipeline.vertex_shader,
                                      &context->patch_pipeline.pixel_shader));
    if (!context->patch_pipeline.sampler)
        TRY(ID3D11Device_CreateSamplerState(d3d, &sampler, &context->patch_pipeline.sampler));
    TRY(targets11_set_constants(context,
                                (SceneConstants){{(float)area.position.x, (float)area.position.y},
                                                 {1.0F / (float)area.size.width, 1.0F / (float)area.size.height}}));
    TRY(ID3D11Device_CreateShaderResourceView(d3d, (ID3D11Resource *)texture, NULL, &view));
    targets11_bind(context, &context->buffer, NULL, area);
    ID3D11DeviceContext_IASetInputLayout(immediate, NULL);
    ID3D11DeviceContext_VSSetShader(immediate, context->patch_pipeline.vertex_shader, NULL, 0);
    ID3D11DeviceContext_PSSetShader(immediate, context->patch_pipeline.pixel_shader, NULL, 0);
    ID3D11DeviceContext_PSSetConstantBuffers(immediate, 0, 1, &context->constants);
    ID3D11DeviceContext_PSSetSamplers(immediate, 0, 1, &context->patch_pipeline.sampler);
    ID3D11DeviceContext_PSSetShaderResources(immediate, 0, 1, &view);
    ID3D11DeviceContext_Draw(immediate, 3, 0);
    ID3D11DeviceContext_PSSetShaderResources(immediate, 0, 1, &no_view);
    RELEASE(view);
    return S_OK;
}

// A multisampled buffer cannot be updated, only drawn to.
static HRESULT draw_multisampled_patch(Context11 *context, const PackedPatch *packed, size_t pitch, Rect area) {
    D3D11_TEXTURE2D_DESC desc = {(UINT)area.size.width,
                                 (UINT)area.size.height,
                                 1,
                                 1,
                                 (DXGI_FORMAT)format_to_dxgi(context->desc.format),
                                 {1, 0},
                                 D3D11_USAGE_DEFAULT,
                                 D3D11_BIND_SHADER_RESOURCE,
                                 0,
                                 0};
    ID3D11Texture2D *texture = NULL;
    TRY(device11_create_texture(context->device, context->chain->window_id, &desc, &texture));
    ID3D11DeviceContext_UpdateSubresource(context->device->context, (ID3D11Resource *)texture, 0, NULL, packed->bytes,
                                          (UINT)pitch, 0);
    HRESULT result = draw_texture(context, texture, area);
    RELEASE(texture);
    return result;
}

HRESULT transfer11_draw_patch(Context11 *context, PackedPatch *packed, const Patch *patch) {
    const Desc *desc = &context->desc;
    Size size = patch->image->size;
    Size fits = {MIN(size.width, desc->size.width - patch->x), MIN(size.height, desc->size.height - patch->y)};
    size_t pitch = (size_t)size.width * (size_t)format_bytes(desc->format);
    if (size_empty(fits)) return S_OK;
    TRY(pack_patch(desc, packed, patch, pitch));
    if (desc->samples > 1) return draw_multisampled_patch(context, packed, pitch, (Rect){{patch->x, patch->y}, fits});
    D3D11_BOX box = {
        (UINT)patch->x, (UINT)patch->y, 0, (UINT)(patch->x + fits.width), (UINT)(patch->y + fits.height), 1};
    ID3D11DeviceContext_UpdateSubresource(context->device->context, (ID3D11Resource *)context->buffer.texture, 0, &box,
                                          packed->bytes, (UINT)pitch, 0);
    return S_OK;
}

HRESULT transfer11_copy_for_readback(Context11 *context) {
    ID3D11DeviceContext *immediate = context->device->context;
    ID3D11Resource *source = (ID3D11Resource *)context->buffer.texture;
    D3D11_TEXTURE2D_DESC desc;
    ID3D11Texture2D_GetDesc(context->buffer.texture, &desc);
    if (desc.SampleDesc.Count > 1) {
        if (!context->resolved.texture)
            TRY(targets11_create_target(context, context->desc.size, desc.Format, 0, 1, &context->resolved));
        ID3D11DeviceContext_ResolveSubresource(immediate, (ID3D11Resource *)context->resolved.texture, 0, source, 0,
                                               (DXGI_FORMAT)format_to_dxgi(context->desc.format));
        source = (ID3D11Resource *)context->resolved.texture;
    }
    desc = (D3D11_TEXTURE2D_DESC){desc.Width, desc.Height,           1, 1, desc.Format, {1, 0}, D3D11_USAGE_STAGING,
                                  0,          D3D11_CPU_ACCESS_READ, 0};
    RELEASE(context->readback);
    TRY(device11_create_texture(context->device, context->chain->window_id, &desc, &context->readback));
    ID3D11DeviceContext_CopyResource(immediate, (ID3D11Resource *)context->readback, source);
    context->readback_desc = context->desc;
    return S_OK;
}

bool transfer11_read(Context11 *context, Image *image, Error *error) {
    ID3D11DeviceContext *immediate = context->device->context;
    const Desc *desc = &context->readback_desc;
    D3D11_MAPPED_SUBRESOURCE mapped;
    if (!image_create(image, desc->size, error)) return false;
    if (ID3D11DeviceContext_Map(immediate, (ID3D11Resource *)context->readback, 0, D3D11_MAP_READ, 0, &mapped) != S_OK)
        return fail(error, "cannot map the captured frame");
    for (int y = 0; y < desc->size.height; y++) {
        color_unpack_row(image_at(image, 0, y), (const char *)mapped.pData + (size_t)mapped.RowPitch * (size_t)y,
                         desc->size.width, desc->format, desc->color_space);
    }
    ID3D11DeviceContext_Unmap(immediate, (ID3D11Resource *)context->readback, 0);
    RELEASE(context->readback);
    return true;
}
