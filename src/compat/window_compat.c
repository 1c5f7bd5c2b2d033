#include "compat/window_compat.h"

#include "compat/child_window.h"
#include "compat/configure_filter.h"
#include "compat/stacking.h"
#include "win/messages.h"
#include "win/quirks.h"

#include <stdlib.h>

enum { MONITOR_POLL_TIMER = 1, MONITOR_POLL_MS = 250 };

typedef struct {
    ConfigureFilter configure_filter;
    RECT sizing_correction; // what the limits have changed in the rectangle of this size loop
    int monitor_count;
    bool was_fullscreen; // before the latest change that covered a monitor
} WindowCompat;

static RECT subtract_rect(RECT a, RECT b) {
    return (RECT){a.left - b.left, a.top - b.top, a.right - b.right, a.bottom - b.bottom};
}

// Wine's size loop adds each move to the corrected rectangle, where Windows starts from the pointer.
static LRESULT limit_sizing(Window *window, WPARAM edge, RECT *rect) {
    WindowCompat *compat = window->compat;
    RECT proposed = *rect = subtract_rect(*rect, compat->sizing_correction);
    LRESULT result = window_procedure(window->handle, WM_SIZING, edge, (LPARAM)rect);
    compat->sizing_correction = subtract_rect(*rect, proposed);
    return result;
}

static void poll_monitors(const Window *window) {
    const WindowCompat *compat = window->compat;
    if (GetSystemMetrics(SM_CMONITORS) == compat->monitor_count) return;
    SendMessageW(window->handle, WM_DISPLAYCHANGE, 32,
                 MAKELPARAM(GetSystemMetrics(SM_CXSCREEN), GetSystemMetrics(SM_CYSCREEN)));
}

// A window manager reaches a monitor's area by way of other rectangles.
static void enforce_fullscreen_area(Window *window, const WINDOWPOS *change) {
    const PlacementStep *step = &window->placement.step;
    if (!(change->flags & SWP_FRAMECHANGED) || step->type != PLACEMENT_RESHAPE || step->shape != SHAPE_MONITOR) return;
    ((WindowCompat *)window->compat)->was_fullscreen = window->placement.applied.shape == SHAPE_MONITOR;
    Position at = step->bounds.position;
    configure_filter_enforce(&((WindowCompat *)window->compat)->configure_filter,
                             (RECT){at.x, at.y, at.x + step->bounds.size.width, at.y + step->bounds.size.height});
}

// A window manager focuses a window that enters its fullscreen state, and Wine 10 leaves and re-enters that state when
// a fullscreen window follows its monitor to a larger mode. Wine reports the offer as a click outside the client area.
static bool is_unrequested_activation(const Window *window, LPARAM hit) {
    const WindowCompat *compat = window->compat;
    return quirks.window_manager && compat->was_fullscreen && LOWORD(hit) != HTCLIENT &&
           configure_filter_is_enforcing(&compat->configure_filter) && GetForegroundWindow() != window->handle;
}

// NOLINTBEGIN(performance-no-int-to-ptr): messages carry pointers as integers

// Returns whether the message is a window manager's outdated answer, which the window must not see.
static bool filter_answer(Window *window, UINT message, WPARAM wparam, LPARAM lparam) {
    ConfigureFilter *filter = &((WindowCompat *)window->compat)->configure_filter;
    if (message == WM_WINDOWPOSCHANGED) {
        if (configure_filter_undo(filter, (const WINDOWPOS *)lparam)) return true;
        enforce_fullscreen_area(window, (const WINDOWPOS *)lparam);
        return false;
    }
    bool is_outdated = (message == WM_WINDOWPOSCHANGING && configure_filter_change(filter, (WINDOWPOS *)lparam)) ||
                       (message == WM_SYSCOMMAND && configure_filter_command(filter, wparam & 0xFFF0));
    // Whoever waits for the window to be stable must go on waiting.
    if (is_outdated) window_publish_state(window, window_get_state(window));
    return is_outdated && message == WM_SYSCOMMAND;
}

static LRESULT CALLBACK compat_procedure(HWND handle, UINT message, WPARAM wparam, LPARAM lparam) {
    Window *window = (Window *)GetWindowLongPtrW(handle, GWLP_USERDATA);
    if (!window) return DefWindowProcW(handle, message, wparam, lparam);
    WindowCompat *compat = window->compat;
    if (window->parent && message == WM_WINDOWPOSCHANGING) child_window_adjust_change(window, (WINDOWPOS *)lparam);
    if (!window->parent && quirks.window_manager && filter_answer(window, message, wparam, lparam)) return 0;
    if (message == WM_MOUSEACTIVATE && is_unrequested_activation(window, lparam)) return MA_NOACTIVATE;
    if (message == WM_SIZING && quirks.size_loop_accumulates && !InSendMessage())
        return limit_sizing(window, wparam, (RECT *)lparam);
    if (message == WM_ENTERSIZEMOVE) compat->sizing_correction = (RECT){0};
    if (message == WM_DISPLAYCHANGE) compat->monitor_count = GetSystemMetrics(SM_CMONITORS);
    if (message == WM_TIMER) poll_monitors(window);
    if (message == WM_WINDOWPOSCHANGED) stacking_observe_change(window, (const WINDOWPOS *)lparam);
    if (message == WM_SETFOCUS) stacking_follow_focus(window);
    LRESULT result = window_procedure(handle, message, wparam, lparam);
    if (message == WM_WINDOWPOSCHANGED && quirks.child_windows_cannot_present)
        child_window_update(window, (const WINDOWPOS *)lparam);
    return result;
}
// NOLINTEND(performance-no-int-to-ptr)

static void subclass_window(Window *window, void *argument) {
    WindowCompat *compat = window->compat = argument;
    compat->monitor_count = GetSystemMetrics(SM_CMONITORS);
    SetWindowLongPtrW(window->handle, GWLP_WNDPROC, (LONG_PTR)compat_procedure);
    stacking_record_raise(window);
    if (window->parent && quirks.child_windows_cannot_present) child_window_show(window);
    if (!window->parent && quirks.no_message_for_monitor_changes)
        SetTimer(window->handle, MONITOR_POLL_TIMER, MONITOR_POLL_MS, NULL);
}

void window_compat_attach(Window *window) {
    WindowCompat *compat = quirks.wine_version ? calloc(1, sizeof *compat) : NULL;
    if (compat) window_call(window, subclass_window, compat);
}

void window_compat_detach(Window *window) {
    free(window->compat);
    window->compat = NULL;
}
