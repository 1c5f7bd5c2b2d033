#include "gpu/d3d12/load.h"

static const DXGI_FORMAT format = DXGI_FORMAT_R8G8B8A8_UNORM;

HRESULT load_prepare(Renderer *renderer) {
    Load *load = &renderer->load;
    if (!load->target) {
        TRY(create_target(renderer, (Size){LOAD_SIDE, LOAD_SIDE}, format, 1, D3D12_RESOURCE_STATE_RENDER_TARGET,
                          &load->target));
        ID3D12Device_CreateRenderTargetView(renderer->device->d3d, load->target, NULL,
                                            get_color_view(renderer, VIEW_LOAD));
    }
    if (load->pipeline) return S_OK;
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc;
    TRY(describe_pipeline(renderer, SHADER_LOAD_VERTEX, SHADER_LOAD_PIXEL, format, &desc));
    desc.BlendState.RenderTarget[0].BlendEnable = TRUE; // so that no instance can be skipped as hidden
    return ID3D12Device_CreateGraphicsPipelineState(renderer->device->d3d, &desc, &IID_ID3D12PipelineState,
                                                    (void **)&load->pipeline);
}

unsigned load_record(const Renderer *renderer, double seconds) {
    unsigned instances = load_get_instance_count(&renderer->load.calibration, seconds);
    bind_render_target(renderer, VIEW_LOAD, false, (Size){LOAD_SIDE, LOAD_SIDE});
    ID3D12GraphicsCommandList_SetPipelineState(renderer->list, renderer->load.pipeline);
    ID3D12GraphicsCommandList_DrawInstanced(renderer->list, 3, instances, 0, 0);
    return instances;
}
