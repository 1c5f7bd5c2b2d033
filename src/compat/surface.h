// A workaround for Wine 8 on a software driver. There the Vulkan swap chain keeps the size that the window had at the
// last ResizeBuffers, so a window that changes without one is painted only in part. Wine also makes a new one when
// Present changes between interval 0 and any other, and on that stack the interval has no other effect.
#pragma once

#include "win/window.h"

typedef struct {
    bool is_affected;
    // Wine 8 reuses its own command buffer at each Present. That is safe, but Vulkan's validation layer cannot tell,
    // and can crash, unless the frame before has been seen to finish.
    bool needs_single_frame;
    Size size;         // all zeroes when unknown
    double changed_at; // the window's last resize or restore, when `size` was last looked at
    bool immediate;    // Wine's last present mode
    bool inverted, stale;
    double confirmed_at; // the `changed_at` for which the surface has been made a second time
} Surface;

void surface_init(Surface *surface, bool is_affected);

// Wine has just made a Vulkan swap chain; the window's states are from before and after that.
void surface_record_creation(Surface *surface, const WindowState *before, const WindowState *after);

// Has the next Present make a new one, if this one cannot show the buffers in the window.
void surface_check(Surface *surface, const WindowState *window, Size buffers, bool stretches);

// The interval to give Wine for the one that was asked for.
uint32_t surface_choose_interval(Surface *surface, uint32_t interval);
