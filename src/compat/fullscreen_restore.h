// When a swap chain leaves exclusive fullscreen, Wine gives its window the rectangle from the chain's creation. Windows
// gives it the one from before the transition. The host places its own windows, so only the layer needs this.
#pragma once

#include "win/system.h"

typedef struct {
    RECT creation_rect, windowed_rect;
    bool is_fullscreen;
} FullscreenRestore;

void fullscreen_restore_record_creation(FullscreenRestore *restore, HWND window);

// For WM_WINDOWPOSCHANGING.
void fullscreen_restore_adjust_change(FullscreenRestore *restore, WINDOWPOS *change);
