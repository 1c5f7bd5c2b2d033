// The editor program's frames, for layer_frames.c.
#include "../baseline/editor.h"

#include "layer_frames.h"

Options options = {.creation_method = CREATE_HWND,
                   .effect = DXGI_SWAP_EFFECT_FLIP_DISCARD,
                   .format = DXGI_FORMAT_R8G8B8A8_UNORM,
                   .sample_count = 1};
static Viewport viewport;
static Renderer renderer = {.viewports = &viewport, .viewport_count = 1};

int subject_create(HWND window, SIZE size, HookedObject *objects) {
    (void)size;
    viewport.window = window;
    render_frame(&renderer);
    objects[0] = (HookedObject){viewport.chain, sizeof(IDXGISwapChain1Vtbl)};
    return 1;
}

// Direct3D 11 submits only in Present.
void subject_time_submissions(void) {
}

void subject_release(void) {
    release_renderer(&renderer);
}

// Direct3D 11 waits only in Present.
void subject_wait_for_gpu(void) {
}

void subject_draw_frame(void) {
    render_frame(&renderer);
}
