// What one viewport needs to draw its frames, and the part of it that depends on the swap chain.
#pragma once

#include "core/layout.h"
#include "gpu/d3d11/device.h"
#include "gpu/load.h"

enum { TIME_START, TIME_END, TIME_LOADED, TIME_COUNT }; // the last only with a load

// One frame in flight.
typedef struct {
    ID3D11Query *disjoint, *timestamps[TIME_COUNT];
    unsigned load_instance_count;
} FrameQueries;

typedef struct {
    ID3D11Texture2D *texture;
    ID3D11RenderTargetView *view;
} Target;

// A Patch's pixels in the buffer's format.
typedef struct {
    char *bytes;
    uint64_t version;
} PackedPatch;

typedef struct {
    Device11 *device;
    SwapChain *chain;
    Shaders *shaders;
    FrameQueries frames[MAX_IN_FLIGHT];
    ID3D11RasterizerState *rasterizer_state;
    ID3D11DepthStencilState *depth_state;
    ID3D11InputLayout *input_layout;
    ID3D11VertexShader *vertex_shader;
    ID3D11Buffer *constants, *vertices;
    uint64_t vertices_version;
    PackedPatch patches[PATCH_COUNT];

    struct {
        Target target;
        ID3D11VertexShader *vertex_shader;
        ID3D11PixelShader *pixel_shader;
        ID3D11BlendState *blend_state;
        LoadCalibration calibration;
    } load;

    struct {
        ID3D11VertexShader *vertex_shader;
        ID3D11PixelShader *pixel_shader;
        ID3D11SamplerState *sampler;
    } patch_pipeline; // for multisampled buffers

    ID3D11Texture2D *readback;
    Desc readback_desc;

    // Made for `desc` by targets11_create.
    Desc desc;
    Shader pixel_shader_type;
    uint64_t shaders_version;
    ID3D11PixelShader *pixel_shader;
    bool holds_buffer; // a reference that the chain has counted
    Target buffer;     // always buffer 0, whose contents the runtime rotates
    Target multisampled, resolved;
    ID3D11Texture2D *depth;
    ID3D11DepthStencilView *depth_view;
} Context11;

// A texture without a view if `view_format` is 0.
HRESULT targets11_create_target(const Context11 *context, Size size, uint32_t format, uint32_t view_format,
                                int sample_count, Target *target);
void targets11_release_target(Target *target);

// Every frame binds afresh: a flip Present unbinds the buffer, and other viewports bind their own.
void targets11_bind(const Context11 *context, const Target *target, ID3D11DepthStencilView *depth, Rect area);
HRESULT targets11_set_constants(const Context11 *context, SceneConstants constants);

// A triangle that covers the viewport, and the pixel shader. Either may have been made already.
HRESULT targets11_create_fill_shaders(const Context11 *context, Shader type, ID3D11VertexShader **vertex_shader,
                                      ID3D11PixelShader **pixel_shader);

HRESULT targets11_create(Context11 *context, const Desc *desc);
void targets11_release(Context11 *context);
