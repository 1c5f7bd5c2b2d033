#include "compat/fullscreen_restore.h"

#include "win/quirks.h"

void fullscreen_restore_record_creation(FullscreenRestore *restore, HWND window) {
    GetWindowRect(window, &restore->creation_rect);
}

// DXGI's transitions are told from the program's own changes by their flags and their Z order.
void fullscreen_restore_adjust_change(FullscreenRestore *restore, WINDOWPOS *change) {
    enum { TRANSITION_FLAGS = SWP_FRAMECHANGED | SWP_NOACTIVATE };
    if (!quirks.fullscreen_restores_creation_rect ||
        (change->flags & (TRANSITION_FLAGS | SWP_NOSIZE | SWP_NOMOVE)) != TRANSITION_FLAGS)
        return;
    RECT requested = {change->x, change->y, change->x + change->cx, change->y + change->cy};
    bool has_caption = GetWindowLongW(change->hwnd, GWL_STYLE) & WS_CAPTION;
    if (!restore->is_fullscreen) {
        restore->is_fullscreen = change->hwndInsertAfter == HWND_TOPMOST && !has_caption; // NOLINT(*-int-to-ptr)
        GetWindowRect(change->hwnd, &restore->windowed_rect);
    } else if (EqualRect(&requested, &restore->creation_rect)) {
        const RECT *rect = &restore->windowed_rect;
        change->x = rect->left;
        change->y = rect->top;
        change->cx = rect->right - rect->left;
        change->cy = rect->bottom - rect->top;
        restore->is_fullscreen = false;
    } else if (has_caption) {
        restore->is_fullscreen = false;
    }
}
