#include "compat/surface.h"

#include <stdlib.h>
#include <string.h>

static const double confirmation_delay = 0.25;

// Wine's Direct3D 11 presents on another thread, so it may make its swap chain after the window has been minimised.
static double get_change_time(const WindowState *window) {
    return MAX(window->resized_at, window->restored_at);
}

void surface_init(Surface *surface, bool is_affected) {
    *surface = (Surface){.is_affected = is_affected};
    const char *layers = getenv("VK_INSTANCE_LAYERS");
    surface->needs_single_frame = surface->is_affected && layers && strstr(layers, "validation");
}

void surface_record_creation(Surface *surface, const WindowState *before, const WindowState *after) {
    surface->size = get_change_time(before) == get_change_time(after) && !before->minimized && !after->minimized
                        ? after->size
                        : (Size){0};
    surface->changed_at = get_change_time(after);
}

void surface_check(Surface *surface, const WindowState *window, Size buffers, bool stretches) {
    bool same = size_equal(window->size, surface->size);
    bool covers = surface->size.width >= MIN(window->size.width, buffers.width) &&
                  surface->size.height >= MIN(window->size.height, buffers.height);
    // A window that went to another size and back may have been there when Wine looked.
    bool is_uncertain = same && get_change_time(window) != surface->changed_at;
    // Wine asks the X server for the size on another connection, which a busy server may serve before the resize.
    if (surface->confirmed_at != get_change_time(window) &&
        clock_now() > get_change_time(window) + confirmation_delay) {
        surface->confirmed_at = get_change_time(window);
        is_uncertain = true;
    }
    surface->changed_at = get_change_time(window);
    surface->stale = surface->is_affected && (is_uncertain || !(stretches ? same : covers));
}

uint32_t surface_choose_interval(Surface *surface, uint32_t interval) {
    if (!surface->is_affected || interval > 4) return interval;
    if (surface->stale) surface->inverted = (interval == 0) == surface->immediate;
    surface->immediate = (interval == 0) != surface->inverted;
    return !surface->immediate;
}
