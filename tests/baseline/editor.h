// What the editor program's files share. editor.c describes the program.
#pragma once
#include <windows.h>

#include <d3d11.h>
#include <dxgi1_2.h>
#include <stdbool.h>

typedef enum { CREATE_WITH_DEVICE, CREATE_LEGACY, CREATE_HWND, CREATE_COMPOSITION } CreationMethod;
typedef enum { BUG_NONE, BUG_HELD_VIEW, BUG_NO_FLUSH, BUG_STALE_CHILD, BUG_FROZEN_CHILD } Bug;

typedef struct {
    CreationMethod creation_method;
    DXGI_SWAP_EFFECT effect;
    DXGI_FORMAT format;
    Bug bug;
    int sample_count, child_count, frame_limit;
    bool present1, threads, recreate;
} Options;
extern Options options;

typedef struct {
    IUnknown *device, *target, *visual;
} Composition;

typedef struct {
    HWND window;
    int index;
    IDXGISwapChain1 *chain;
    ID3D11RenderTargetView *view;
    Composition composition;
    SIZE size;
    volatile LONG resize_required; // the window's thread sets it too
    bool fullscreen, fullscreen_restore_pending;
} Viewport;

// One device and the viewports that it draws. Only one thread uses it.
typedef struct {
    Viewport *viewports;
    int viewport_count, frame_count, failure_count;
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    IDXGIFactory2 *factory;
    ID3D11VertexShader *vertex_shader;
    ID3D11PixelShader *pixel_shader;
} Renderer;

#define RELEASE(object) \
    do { \
        if (object) IUnknown_Release((IUnknown *)(object)); \
        (object) = NULL; \
    } while (0)

// Creates the device if there is none, and draws each viewport. Releases the device if it is lost.
void render_frame(Renderer *renderer);
void release_renderer(Renderer *renderer);

// Creates viewport->chain and shows it in the window through DirectComposition. On failure nothing is left.
HRESULT create_composition_chain(Renderer *renderer, Viewport *viewport, const DXGI_SWAP_CHAIN_DESC1 *desc);
void release_composition(Composition *composition);
