// The Direct3D 11 triangle as the usual samples have it: D3D11CreateDeviceAndSwapChain, one thread, a background brush,
// and ResizeBuffers in every WM_SIZE. It is the benchmark's baseline for that API, with swaplab's default swap chain.
// Any failed call exits with status 1.
//
//     textbook11 [--size WxH] [--interval N] [--frames N] [--report FILE]
#include "textbook_options.h"

#include <d3d11.h>
#include <d3dcompiler.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/swaplab_stamp.h"

enum { BUFFER_COUNT = 2, SCENE_SHADER = 1, SURFACE_CONFIRMATION_MS = 250 };

static HWND window;
static ID3D11Device *device;
static ID3D11DeviceContext *context;
static IDXGISwapChain *chain;
static ID3D11Texture2D *back_buffer;
static ID3D11RenderTargetView *target_view;
static ID3D11DepthStencilView *depth_view;
static ID3D11Buffer *constants;
static SIZE size;
static bool in_drag, surface_is_stale;
static unsigned frame, resize_count;
static LONGLONG resize_ticks;

static void check_result(HRESULT result, const char *call) {
    if (SUCCEEDED(result)) return;
    fprintf(stderr, "textbook11: %s gave 0x%08lX\n", call, (unsigned long)result);
    ExitProcess(1);
}
#define CHECK(call) check_result(call, #call)

static ID3DBlob *compile_shader(const char *entry, const char *profile) {
    HRSRC resource =
        FindResourceA(NULL, MAKEINTRESOURCEA(SCENE_SHADER), RT_RCDATA); // NOLINT(performance-no-int-to-ptr)
    ID3DBlob *code = NULL;
    CHECK(D3DCompile(LockResource(LoadResource(NULL, resource)), SizeofResource(NULL, resource), NULL, NULL, NULL,
                     entry, profile, 0, 0, &code, NULL));
    return code;
}

// The context keeps what is bound here for the whole run.
static void create_scene(void) {
    static const float triangle[] = {0, .8F, .5F, 1, 0, 0, .8F, -.7F, .5F, 0, 1, 0, -.8F, -.7F, .5F, 0, 0, 1};
    static const D3D11_INPUT_ELEMENT_DESC elements[] = {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0, 0, 0},
                                                        {"COLOR", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 12, 0, 0}};
    ID3DBlob *vertex_code = compile_shader("vertex_main", "vs_5_0"),
             *pixel_code = compile_shader("pixel_srgb", "ps_5_0");
    const void *vertex_bytes = ID3D10Blob_GetBufferPointer(vertex_code);
    SIZE_T vertex_size = ID3D10Blob_GetBufferSize(vertex_code);
    ID3D11VertexShader *vertex_shader;
    ID3D11PixelShader *pixel_shader;
    ID3D11InputLayout *layout;
    ID3D11Buffer *vertices;
    D3D11_BUFFER_DESC vertex_desc = {.ByteWidth = sizeof triangle, .BindFlags = D3D11_BIND_VERTEX_BUFFER};
    D3D11_BUFFER_DESC constant_desc = {.ByteWidth = 8 * sizeof(float), .BindFlags = D3D11_BIND_CONSTANT_BUFFER};
    CHECK(ID3D11Device_CreateVertexShader(device, vertex_bytes, vertex_size, NULL, &vertex_shader));
    CHECK(ID3D11Device_CreatePixelShader(device, ID3D10Blob_GetBufferPointer(pixel_code),
                                         ID3D10Blob_GetBufferSize(pixel_code), NULL, &pixel_shader));
    CHECK(ID3D11Device_CreateInputLayout(device, elements, ARRAYSIZE(elements), vertex_bytes, vertex_size, &layout));
    CHECK(ID3D11Device_CreateBuffer(device, &vertex_desc, &(D3D11_SUBRESOURCE_DATA){.pSysMem = triangle}, &vertices));
    CHECK(ID3D11Device_CreateBuffer(device, &constant_desc, NULL, &constants));
    ID3D11DeviceContext_IASetPrimitiveTopology(context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D11DeviceContext_IASetInputLayout(context, layout);
    ID3D11DeviceContext_IASetVertexBuffers(context, 0, 1, &vertices, &(UINT){sizeof triangle / 3}, &(UINT){0});
    ID3D11DeviceContext_VSSetShader(context, vertex_shader, NULL, 0);
    ID3D11DeviceContext_VSSetConstantBuffers(context, 0, 1, &constants);
    ID3D11DeviceContext_PSSetShader(context, pixel_shader, NULL, 0);
    ID3D10Blob_Release(vertex_code);
    ID3D10Blob_Release(pixel_code);
}

static void create_targets(void) {
    ID3D11Texture2D *depth;
    D3D11_TEXTURE2D_DESC desc;
    CHECK(IDXGISwapChain_GetBuffer(chain, 0, &IID_ID3D11Texture2D, (void **)&back_buffer));
    CHECK(ID3D11Device_CreateRenderTargetView(device, (ID3D11Resource *)back_buffer, NULL, &target_view));
    ID3D11Texture2D_GetDesc(back_buffer, &desc);
    size = (SIZE){(LONG)desc.Width, (LONG)desc.Height};
    desc.Format = DXGI_FORMAT_D32_FLOAT;
    desc.BindFlags = D3D11_BIND_DEPTH_STENCIL;
    CHECK(ID3D11Device_CreateTexture2D(device, &desc, NULL, &depth));
    CHECK(ID3D11Device_CreateDepthStencilView(device, (ID3D11Resource *)depth, NULL, &depth_view));
    ID3D11Texture2D_Release(depth);
    ID3D11DeviceContext_RSSetViewports(context, 1, (&(D3D11_VIEWPORT){0, 0, (float)size.cx, (float)size.cy, 0, 1}));
}

static void create_device(void) {
    DXGI_SWAP_CHAIN_DESC desc = {
        .BufferDesc = {(UINT)options.size.cx, (UINT)options.size.cy, .Format = DXGI_FORMAT_R8G8B8A8_UNORM},
        .SampleDesc = {1, 0},
        .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
        .BufferCount = BUFFER_COUNT,
        .OutputWindow = window,
        .Windowed = TRUE,
        .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD};
    CHECK(D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION, &desc,
                                        &chain, &device, NULL, &context));
    create_scene();
    create_targets();
}

static void resize_buffers(UINT width, UINT height) {
    LARGE_INTEGER start, end;
    QueryPerformanceCounter(&start);
    ID3D11DeviceContext_OMSetRenderTargets(context, 0, NULL, NULL);
    ID3D11RenderTargetView_Release(target_view);
    ID3D11DepthStencilView_Release(depth_view);
    ID3D11Texture2D_Release(back_buffer);
    CHECK(IDXGISwapChain_ResizeBuffers(chain, 0, width, height, DXGI_FORMAT_UNKNOWN, 0));
    create_targets();
    QueryPerformanceCounter(&end);
    resize_count++;
    resize_ticks += end.QuadPart - start.QuadPart;
    surface_is_stale = true;
}

// Wine 8's Vulkan renderer keeps a surface's first size until the present mode changes, so that no resized frame would
// ever show. Under Wine this changes the mode after a resize, and once more when the X server has seen it, as swaplab
// does.
static UINT choose_interval(void) {
    static bool is_inverted;
    static ULONGLONG confirmation_time;
    bool needs_confirmation = confirmation_time && GetTickCount64() > confirmation_time;
    if ((surface_is_stale || needs_confirmation) &&
        GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version")) {
        is_inverted = !is_inverted;
        confirmation_time = surface_is_stale ? GetTickCount64() + SURFACE_CONFIRMATION_MS : 0;
    }
    surface_is_stale = false;
    return is_inverted ? !options.interval : (UINT)options.interval;
}

static void draw_stamp(void) {
    UINT32 pixels[SWAPLAB_STAMP_WIDTH * SWAPLAB_STAMP_HEIGHT];
    for (int i = 0; i < (int)ARRAYSIZE(pixels); i++) {
        int row = i / SWAPLAB_STAMP_WIDTH / SWAPLAB_STAMP_CELL, column = i % SWAPLAB_STAMP_WIDTH / SWAPLAB_STAMP_CELL;
        pixels[i] =
            swaplab_stamp_cell((unsigned)size.cx, (unsigned)size.cy, frame, row, column) ? 0xFFFFFFFF : 0xFF000000;
    }
    D3D11_BOX box = {0, 0, 0, SWAPLAB_STAMP_WIDTH, SWAPLAB_STAMP_HEIGHT, 1};
    ID3D11DeviceContext_UpdateSubresource(context, (ID3D11Resource *)back_buffer, 0, &box, pixels,
                                          SWAPLAB_STAMP_WIDTH * sizeof pixels[0], 0);
}

static void render_frame(void) {
    float shorter = (float)min(size.cx, size.cy);
    float transform[8] = {shorter / (float)size.cx, 0, 0, shorter / (float)size.cy};
    frame++;
    ID3D11DeviceContext_UpdateSubresource(context, (ID3D11Resource *)constants, 0, NULL, transform, 0, 0);
    ID3D11DeviceContext_OMSetRenderTargets(context, 1, &target_view, depth_view);
    ID3D11DeviceContext_ClearRenderTargetView(context, target_view, options.clear_color);
    ID3D11DeviceContext_ClearDepthStencilView(context, depth_view, D3D11_CLEAR_DEPTH, 1, 0);
    ID3D11DeviceContext_Draw(context, 3, 0);
    if (swaplab_stamp_fits(size.cx, size.cy)) draw_stamp();
    CHECK(IDXGISwapChain_Present(chain, choose_interval(), 0));
    if ((int)frame == options.frames) PostQuitMessage(0);
}

static LRESULT CALLBACK handle_message(HWND handle, UINT message, WPARAM wparam, LPARAM lparam) {
    if (message == WM_ENTERSIZEMOVE || message == WM_EXITSIZEMOVE) in_drag = message == WM_ENTERSIZEMOVE;
    if (message == WM_SIZE && target_view && LOWORD(lparam) && HIWORD(lparam))
        resize_buffers(LOWORD(lparam), HIWORD(lparam));
    if (message == WM_PAINT && in_drag) render_frame(); // the main loop does not run during a drag
    if (message != WM_CLOSE) return DefWindowProcW(handle, message, wparam, lparam);
    PostQuitMessage(0);
    return 0; // the window must outlive its swap chain
}

static void create_window(void) {
    RegisterClassW(&(WNDCLASSW){.style = CS_HREDRAW | CS_VREDRAW,
                                .lpfnWndProc = handle_message,
                                .hInstance = GetModuleHandleW(NULL),
                                .hCursor = LoadCursorA(NULL, IDC_ARROW),
                                .hbrBackground = GetSysColorBrush(COLOR_WINDOW),
                                .lpszClassName = L"textbook11"});
    RECT rect = {0, 0, options.size.cx, options.size.cy};
    AdjustWindowRect(&rect, WS_OVERLAPPEDWINDOW, FALSE);
    window = CreateWindowExW(0, L"textbook11", L"Textbook triangle", WS_OVERLAPPEDWINDOW | WS_VISIBLE, 120, 80,
                             rect.right - rect.left, rect.bottom - rect.top, NULL, NULL, NULL, NULL);
}

static void refuse_unsupported_options(int count, char **arguments) {
    static const char *const supported[] = {"--size", "--interval", "--frames", "--report"};
    for (int i = 1; i < count; i += 2) {
        bool is_supported = false;
        for (size_t j = 0; j < ARRAYSIZE(supported); j++)
            is_supported |= strcmp(arguments[i], supported[j]) == 0;
        if (is_supported) continue;
        fprintf(stderr, "textbook11: unknown option: %s\n", arguments[i]);
        exit(2);
    }
}

int main(int count, char **arguments) {
    refuse_unsupported_options(count, arguments);
    parse_options(count, arguments);
    create_window();
    create_device();
    for (MSG message = {0}; message.message != WM_QUIT;) {
        if (PeekMessageW(&message, NULL, 0, 0, PM_REMOVE)) {
            DispatchMessageW(&message);
        } else {
            render_frame();
        }
    }
    LARGE_INTEGER frequency;
    QueryPerformanceFrequency(&frequency);
    FILE *report = options.report ? fopen(options.report, "w") : NULL;
    if (report) fprintf(report, "%u %f\n", resize_count, (double)resize_ticks / (double)frequency.QuadPart);
    return report && fclose(report) != 0;
}
