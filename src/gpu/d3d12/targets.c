#include "gpu/d3d12/targets.h"

static const DXGI_FORMAT depth_format = DXGI_FORMAT_D32_FLOAT;

static HRESULT create_pipeline(Renderer *renderer, const Desc *desc) {
    static const D3D12_INPUT_ELEMENT_DESC elements[] = {
        {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(Vertex, position),
         D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA, 0},
        {"COLOR", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(Vertex, color),
         D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA, 0}};
    D3D12_GRAPHICS_PIPELINE_STATE_DESC pipeline;
    TRY(describe_pipeline(renderer, SHADER_VERTEX, shaders_choose_pixel_shader(desc),
                          (DXGI_FORMAT)desc_view_format(desc), &pipeline));
    pipeline.InputLayout = (D3D12_INPUT_LAYOUT_DESC){elements, COUNT_OF(elements)};
    pipeline.DepthStencilState.DepthEnable = TRUE;
    pipeline.DepthStencilState.DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ALL;
    pipeline.DepthStencilState.DepthFunc = D3D12_COMPARISON_FUNC_LESS_EQUAL;
    pipeline.DSVFormat = depth_format;
    pipeline.SampleDesc.Count = (UINT)desc->msaa;
    return ID3D12Device_CreateGraphicsPipelineState(renderer->device->d3d, &pipeline, &IID_ID3D12PipelineState,
                                                    (void **)&renderer->pipeline);
}

void targets_create_view(const Renderer *renderer, ID3D12Resource *target, int view) {
    D3D12_RENDER_TARGET_VIEW_DESC desc = {.Format = (DXGI_FORMAT)desc_view_format(&renderer->desc),
                                          .ViewDimension = view == VIEW_MULTISAMPLED ? D3D12_RTV_DIMENSION_TEXTURE2DMS
                                                                                     : D3D12_RTV_DIMENSION_TEXTURE2D};
    ID3D12Device_CreateRenderTargetView(renderer->device->d3d, target, &desc, get_color_view(renderer, view));
}

HRESULT targets_create(Renderer *renderer, const Desc *desc) {
    const Desc *old = &renderer->desc;
    if (desc_view_format(old) != desc_view_format(desc) || old->msaa != desc->msaa ||
        old->color_space != desc->color_space || renderer->shaders_version != renderer->shaders->version) {
        RELEASE(renderer->pipeline);
    }
    renderer->desc = *desc;
    renderer->shaders_version = renderer->shaders->version;
    if (!renderer->pipeline) TRY(create_pipeline(renderer, desc));
    for (FrameResources *frame = renderer->frames; frame < renderer->frames + MAX_IN_FLIGHT; frame++) {
        for (int i = 0; i < PATCH_COUNT; i++)
            frame->patch_versions[i] = 0; // packed for the old format
    }

    TRY(create_target(renderer, desc->size, depth_format, desc->msaa, D3D12_RESOURCE_STATE_DEPTH_WRITE,
                      &renderer->depth));
    ID3D12Device_CreateDepthStencilView(renderer->device->d3d, renderer->depth, NULL, get_depth_view(renderer));
    if (desc->msaa > 1) {
        TRY(create_target(renderer, desc->size, (DXGI_FORMAT)desc_get_storage_format(desc), desc->msaa,
                          D3D12_RESOURCE_STATE_RENDER_TARGET, &renderer->multisampled));
        targets_create_view(renderer, renderer->multisampled, VIEW_MULTISAMPLED);
    }
    return S_OK;
}

void targets_release(Renderer *renderer) {
    RELEASE(renderer->depth);
    RELEASE(renderer->multisampled);
}
