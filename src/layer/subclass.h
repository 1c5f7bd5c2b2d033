// The program's windows that have a swap chain. Each is subclassed, so that src/compat knows its state, and so that
// calls from its window procedure are intercepted even while DXGI is calling it.
#pragma once

#include "win/window.h"

// A chain without a window, or one past the limit, gets a Window whose state never changes.
Window *layer_window_acquire(HWND handle);
void layer_window_release(Window *window);
