// The editor program's Direct3D 11 device, swap chains and drawing.
#define INITGUID
#include "editor.h"

#include <d3dcompiler.h>
#include <stdio.h>

enum { RECOVERY_INTERVAL_MS = 100, RECOVERY_ATTEMPT_LIMIT = 50, FRAMES_BEFORE_FREEZE = 10 };

static bool is_device_lost(const Renderer *renderer, HRESULT result) {
    return result == DXGI_ERROR_DEVICE_REMOVED || result == DXGI_ERROR_DEVICE_RESET ||
           result == DXGI_ERROR_DEVICE_HUNG ||
           (FAILED(result) && renderer->device && FAILED(ID3D11Device_GetDeviceRemovedReason(renderer->device)));
}

// Returns false after a device loss. Any other failure exits with status 1.
static bool check_result(const Renderer *renderer, HRESULT result, const char *call) {
    if (SUCCEEDED(result) || is_device_lost(renderer, result)) return SUCCEEDED(result);
    fprintf(stderr, "editor: %s failed with 0x%08lX\n", call, (unsigned long)result);
    ExitProcess(1);
}
#define TRY(call) \
    do { \
        if (!check_result(renderer, call, #call)) return false; \
    } while (0)

static bool has_bug(const Viewport *viewport, Bug bug) {
    return options.bug == bug && viewport->index == options.child_count - 1;
}

static SIZE get_client_size(const Viewport *viewport) {
    RECT rect;
    GetClientRect(viewport->window, &rect);
    return (SIZE){max(rect.right, 1), max(rect.bottom, 1)};
}

static DXGI_SWAP_CHAIN_DESC1 describe_chain(const Viewport *viewport) {
    bool flip = options.effect == DXGI_SWAP_EFFECT_FLIP_DISCARD || options.effect == DXGI_SWAP_EFFECT_FLIP_SEQUENTIAL;
    return (DXGI_SWAP_CHAIN_DESC1){.Width = (UINT)viewport->size.cx,
                                   .Height = (UINT)viewport->size.cy,
                                   .Format = options.format,
                                   .SampleDesc = {(UINT)options.sample_count, 0},
                                   .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                   .BufferCount = flip ? 2 : 1,
                                   .SwapEffect = options.effect};
}

// Creates the device too if the renderer has none.
static HRESULT create_legacy_chain(Renderer *renderer, Viewport *viewport) {
    DXGI_SWAP_CHAIN_DESC1 desc = describe_chain(viewport);
    DXGI_SWAP_CHAIN_DESC legacy = {.BufferDesc = {.Width = desc.Width, .Height = desc.Height, .Format = desc.Format},
                                   .SampleDesc = desc.SampleDesc,
                                   .BufferUsage = desc.BufferUsage,
                                   .BufferCount = desc.BufferCount,
                                   .OutputWindow = viewport->window,
                                   .Windowed = TRUE,
                                   .SwapEffect = desc.SwapEffect};
    IDXGISwapChain *chain;
    HRESULT result =
        renderer->device
            ? IDXGIFactory2_CreateSwapChain(renderer->factory, (IUnknown *)renderer->device, &legacy, &chain)
            : D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION,
                                            &legacy, &chain, &renderer->device, NULL, &renderer->context);
    if (FAILED(result)) return result;
    result = IDXGISwapChain_QueryInterface(chain, &IID_IDXGISwapChain1, (void **)&viewport->chain);
    IDXGISwapChain_Release(chain);
    return result;
}

static HRESULT create_chain(Renderer *renderer, Viewport *viewport) {
    viewport->size = get_client_size(viewport);
    if (options.creation_method == CREATE_WITH_DEVICE || options.creation_method == CREATE_LEGACY)
        return create_legacy_chain(renderer, viewport);
    DXGI_SWAP_CHAIN_DESC1 desc = describe_chain(viewport);
    if (options.creation_method == CREATE_COMPOSITION) {
        HRESULT result = create_composition_chain(renderer, viewport, &desc);
        if (result != E_NOTIMPL) return result;
        fprintf(stderr, "editor: composition failed with 0x%08lX; using CreateSwapChainForHwnd\n",
                (unsigned long)result);
    }
    return IDXGIFactory2_CreateSwapChainForHwnd(renderer->factory, (IUnknown *)renderer->device, viewport->window,
                                                &desc, NULL, NULL, &viewport->chain);
}

static HRESULT create_view(Renderer *renderer, Viewport *viewport) {
    ID3D11Resource *buffer;
    HRESULT result = IDXGISwapChain1_GetBuffer(viewport->chain, 0, &IID_ID3D11Texture2D, (void **)&buffer);
    if (FAILED(result)) return result;
    result = ID3D11Device_CreateRenderTargetView(renderer->device, buffer, NULL, &viewport->view);
    ID3D11Resource_Release(buffer);
    return result;
}

static HRESULT get_factory(Renderer *renderer) {
    IDXGIDevice *device = NULL;
    IDXGIAdapter *adapter = NULL;
    HRESULT result = ID3D11Device_QueryInterface(renderer->device, &IID_IDXGIDevice, (void **)&device);
    if (SUCCEEDED(result)) result = IDXGIDevice_GetAdapter(device, &adapter);
    if (SUCCEEDED(result)) result = IDXGIAdapter_GetParent(adapter, &IID_IDXGIFactory2, (void **)&renderer->factory);
    RELEASE(adapter);
    RELEASE(device);
    return result;
}

// The shaders fill the Direct3D viewport with one colour. Unlike a copy, that suits every format and sample count.
static HRESULT create_shader(Renderer *renderer, bool vertex) {
    static const char source[] = "float4 vertex_main(uint id : SV_VertexID) : SV_Position {\n"
                                 "    float i = id;\n"
                                 "    return float4(2 * i * (i - 1) - 1, 4 * i * (2 - i) - 1, 0, 1);\n"
                                 "}\n"
                                 "float4 pixel_main() : SV_Target { return float4(0.9, 0.6, 0.1, 1); }\n";
    ID3DBlob *blob;
    HRESULT result = D3DCompile(source, sizeof source - 1, NULL, NULL, NULL, vertex ? "vertex_main" : "pixel_main",
                                vertex ? "vs_4_0" : "ps_4_0", 0, 0, &blob, NULL);
    if (FAILED(result)) return result;
    const void *code = ID3D10Blob_GetBufferPointer(blob);
    SIZE_T size = ID3D10Blob_GetBufferSize(blob);
    result = vertex ? ID3D11Device_CreateVertexShader(renderer->device, code, size, NULL, &renderer->vertex_shader)
                    : ID3D11Device_CreatePixelShader(renderer->device, code, size, NULL, &renderer->pixel_shader);
    ID3D10Blob_Release(blob);
    return result;
}

static bool create_device(Renderer *renderer) {
    if (options.creation_method == CREATE_WITH_DEVICE) {
        TRY(create_chain(renderer, renderer->viewports));
    } else {
        TRY(D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION, &renderer->device,
                              NULL, &renderer->context));
    }
    TRY(get_factory(renderer));
    TRY(create_shader(renderer, true));
    TRY(create_shader(renderer, false));
    return true;
}

// DXGI starts the transitions, and each needs a resize, even at an unchanged size (R31).
static bool poll_fullscreen_state(Viewport *viewport) {
    BOOL fullscreen;
    if (!viewport->chain || FAILED(IDXGISwapChain1_GetFullscreenState(viewport->chain, &fullscreen, NULL)) ||
        !!fullscreen == viewport->fullscreen)
        return false;
    viewport->fullscreen = fullscreen;
    InterlockedExchange(&viewport->resize_required, TRUE);
    return true;
}

static void release_chain(Viewport *viewport) {
    poll_fullscreen_state(viewport);
    if (viewport->fullscreen) IDXGISwapChain1_SetFullscreenState(viewport->chain, FALSE, NULL); // R35
    viewport->fullscreen_restore_pending |= viewport->fullscreen;
    viewport->fullscreen = false;
    RELEASE(viewport->view);
    release_composition(&viewport->composition);
    RELEASE(viewport->chain);
}

// Direct3D 11 defers destruction, and until then a flip chain occupies its window.
static void destroy_released_objects(Renderer *renderer) {
    ID3D11DeviceContext_ClearState(renderer->context);
    ID3D11DeviceContext_Flush(renderer->context);
}

void release_renderer(Renderer *renderer) {
    for (int i = 0; i < renderer->viewport_count; i++)
        release_chain(&renderer->viewports[i]);
    RELEASE(renderer->vertex_shader);
    RELEASE(renderer->pixel_shader);
    if (renderer->context) destroy_released_objects(renderer);
    RELEASE(renderer->context);
    RELEASE(renderer->device);
    RELEASE(renderer->factory);
}

static bool resize_chain(Renderer *renderer, Viewport *viewport) {
    poll_fullscreen_state(viewport);
    SIZE size = get_client_size(viewport);
    bool required = InterlockedExchange(&viewport->resize_required, FALSE);
    if ((!required && size.cx == viewport->size.cx && size.cy == viewport->size.cy) ||
        has_bug(viewport, BUG_STALE_CHILD))
        return true;
    if (options.recreate && !viewport->fullscreen) {
        release_chain(viewport);
        if (options.bug != BUG_NO_FLUSH) destroy_released_objects(renderer);
        return true;
    }
    ID3D11DeviceContext_ClearState(renderer->context);
    if (options.bug != BUG_HELD_VIEW) RELEASE(viewport->view);
    TRY(IDXGISwapChain1_ResizeBuffers(viewport->chain, 0, (UINT)size.cx, (UINT)size.cy, DXGI_FORMAT_UNKNOWN, 0));
    RELEASE(viewport->view);
    viewport->size = size;
    return true;
}

static bool prepare_viewport(Renderer *renderer, Viewport *viewport) {
    if (viewport->view && viewport->fullscreen_restore_pending) {
        // After any other failure the window stays as it is (R32).
        if (is_device_lost(renderer, IDXGISwapChain1_SetFullscreenState(viewport->chain, TRUE, NULL))) return false;
        viewport->fullscreen_restore_pending = false;
    }
    if (viewport->view && !resize_chain(renderer, viewport)) return false;
    if (!viewport->chain) {
        InterlockedExchange(&viewport->resize_required, FALSE);
        TRY(create_chain(renderer, viewport));
    }
    if (viewport->view) return true;
    if (options.child_count) // a child window cannot be fullscreen
        TRY(IDXGIFactory2_MakeWindowAssociation(renderer->factory, viewport->window, DXGI_MWA_NO_ALT_ENTER));
    TRY(create_view(renderer, viewport));
    return true;
}

// Three rectangles on the diagonal, over a background whose colour depends on the viewport's index.
static void draw_viewport(Renderer *renderer, const Viewport *viewport) {
    ID3D11DeviceContext *context = renderer->context;
    const float background[] = {0.1F, 0.2F + 0.2F * (float)(viewport->index % 4), 0.4F, 1};
    float width = (float)viewport->size.cx / 5, height = (float)viewport->size.cy / 5;
    ID3D11DeviceContext_OMSetRenderTargets(context, 1, &viewport->view, NULL);
    ID3D11DeviceContext_ClearRenderTargetView(context, viewport->view, background);
    ID3D11DeviceContext_IASetPrimitiveTopology(context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D11DeviceContext_VSSetShader(context, renderer->vertex_shader, NULL, 0);
    ID3D11DeviceContext_PSSetShader(context, renderer->pixel_shader, NULL, 0);
    for (int i = 1; i <= 3; i++) {
        D3D11_VIEWPORT rectangle = {(float)i * width, (float)i * height, width, height, 0, 1};
        ID3D11DeviceContext_RSSetViewports(context, 1, &rectangle);
        ID3D11DeviceContext_Draw(context, 3, 0);
    }
}

static bool render_viewport(Renderer *renderer, Viewport *viewport) {
    if (has_bug(viewport, BUG_FROZEN_CHILD) && renderer->frame_count >= FRAMES_BEFORE_FREEZE) return true;
    if (!prepare_viewport(renderer, viewport)) return false;
    draw_viewport(renderer, viewport);
    HRESULT present_result = options.present1
                                 ? IDXGISwapChain1_Present1(viewport->chain, 1, 0, &(DXGI_PRESENT_PARAMETERS){0})
                                 : IDXGISwapChain1_Present(viewport->chain, 1, 0);
    if (present_result == DXGI_ERROR_WAS_STILL_DRAWING) return true;
    if (present_result == DXGI_ERROR_INVALID_CALL && poll_fullscreen_state(viewport)) return true; // changed meanwhile
    TRY(present_result);
    return true;
}

void render_frame(Renderer *renderer) {
    bool succeeded = renderer->device || create_device(renderer);
    for (int i = 0; succeeded && i < renderer->viewport_count; i++)
        succeeded = render_viewport(renderer, &renderer->viewports[i]);
    if (succeeded) {
        renderer->frame_count++;
        renderer->failure_count = 0;
        return;
    }
    release_renderer(renderer);
    if (renderer->failure_count++) Sleep(RECOVERY_INTERVAL_MS); // a driver takes time to restart
    if (renderer->failure_count < RECOVERY_ATTEMPT_LIMIT) return;
    fprintf(stderr, "editor: the device was lost %d times in succession\n", renderer->failure_count);
    ExitProcess(1);
}
