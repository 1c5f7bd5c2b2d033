#include "win/messages.h"

#include "win/keys.h"
#include "win/monitors.h"

#include <windowsx.h>

static void push_event(const Window *window, Event event) {
    event.window_id = window->id;
    if (window->is_open) events_push(window->thread->events, event);
}

static WindowState read_geometry(Window *window, WindowState state) {
    WINDOWINFO info = {.cbSize = sizeof info};
    GetWindowInfo(window->handle, &info);
    state.minimized = window->parent ? window->parent->state.minimized : (info.dwStyle & WS_MINIMIZE) != 0;
    state.maximized = (info.dwStyle & WS_MAXIMIZE) != 0;
    if (state.minimized && !window->parent) return state;
    state.size =
        (Size){MAX(info.rcClient.right - info.rcClient.left, 0), MAX(info.rcClient.bottom - info.rcClient.top, 0)};
    state.position = window->parent ? window->child_bounds.position : (Position){info.rcWindow.left, info.rcWindow.top};
    return state;
}

// Returns whether the window has been minimised or restored.
static bool update_own_state(Window *window) {
    WindowState before = window_get_state(window), state = read_geometry(window, before);
    bool resized = !size_equal(state.size, before.size);
    if (before.minimized && !state.minimized) state.restored_at = clock_now();
    if (resized) {
        state.resize_count++;
        state.resized_at = clock_now();
        state.cause = window->cause ? window->cause : "size";
    }
    window_publish_state(window, state);
    if (state.minimized != before.minimized || state.maximized != before.maximized)
        push_event(window, (Event){.type = EVENT_STATE});
    if (!position_equal(state.position, before.position))
        push_event(window, (Event){.type = EVENT_MOVE, .position = state.position});
    if (resized) push_event(window, (Event){.type = EVENT_RESIZE, .size = state.size});
    return state.minimized != before.minimized;
}

void window_update_state(Window *window) {
    if (!update_own_state(window)) return;
    // A child gets no message about its parent. It always comes later in the list.
    for (Window *other = window->next; other; other = other->next) {
        if (other->parent && window_get_root(other) == window) update_own_state(other);
    }
}

static Size get_frame_size(const Window *window, int dpi) {
    return window->parent ? (Size){0} : window_get_frame(window, window->placement.applied.style, dpi).size;
}

// The script's limits are left to WM_SIZING, since these would bind a maximise too.
static void set_tracking_size(const Window *window, MINMAXINFO *info) {
    Size frame = get_frame_size(window, window->state.dpi);
    info->ptMinTrackSize = (POINT){frame.width, frame.height};
    info->ptMaxTrackSize = (POINT){MAX_SIDE + frame.width, MAX_SIDE + frame.height};
}

static void limit_sizing(Window *window, WPARAM edge, RECT *rect) {
    SizeLimits limits = window_get_limits(window);
    Size frame = get_frame_size(window, window->state.dpi);
    Size requested = {rect->right - rect->left - frame.width, rect->bottom - rect->top - frame.height};
    Size size = size_limits_apply(&limits, requested, edge == WMSZ_TOP || edge == WMSZ_BOTTOM);
    if (edge == WMSZ_LEFT || edge == WMSZ_TOPLEFT || edge == WMSZ_BOTTOMLEFT) {
        rect->left -= size.width - requested.width;
    } else {
        rect->right += size.width - requested.width;
    }
    if (edge == WMSZ_TOP || edge == WMSZ_TOPLEFT || edge == WMSZ_TOPRIGHT) {
        rect->top -= size.height - requested.height;
    } else {
        rect->bottom += size.height - requested.height;
    }
}

// Returns the window's outer size at `dpi`. With `resizes`, the DPI changes, and that says whether to apply the size.
static SIZE scale_window(Window *window, int dpi, bool *resizes) {
    WindowObservation observation = window_get_observation(window, false);
    Size frame = get_frame_size(window, dpi);
    AcquireSRWLockExclusive(&window->lock);
    observation.exclusive = window->placement.observed.exclusive;
    placement_observe(&window->placement, &observation);
    Size size = placement_get_normal_size(&window->placement, dpi);
    if (resizes) *resizes = placement_change_dpi(&window->placement, dpi);
    ReleaseSRWLockExclusive(&window->lock);
    return (SIZE){size.width + frame.width, size.height + frame.height};
}

static void change_dpi(Window *window, int dpi, const RECT *rect) {
    bool resizes;
    SIZE size = scale_window(window, dpi, &resizes);
    WindowState state = window_get_state(window);
    state.dpi = dpi;
    window_publish_state(window, state);
    push_event(window, (Event){.type = EVENT_DPI, .scale = {dpi, monitors_simulate_scale()}});
    if (state.maximized) size = (SIZE){rect->right - rect->left, rect->bottom - rect->top};
    if (!resizes && !state.maximized) return;
    window->cause = "dpi";
    SetWindowPos(window->handle, NULL, rect->left, rect->top, size.cx, size.cy, SWP_NOZORDER | SWP_NOACTIVATE); // R51
    window->cause = NULL;
}

static void record_change(Window *window, Event event) {
    WindowState state = window_get_state(window);
    if (event.type == EVENT_FOCUS) state.focused = event.focused;
    if (event.type == EVENT_DISPLAY) state.display_change_count++;
    if (event.type == EVENT_DRAG_START || event.type == EVENT_DRAG_END) state.dragging = event.type == EVENT_DRAG_START;
    window_publish_state(window, state);
    push_event(window, event);
}

static void request_frame(Window *window) {
    ValidateRect(window->handle, NULL);
    AcquireSRWLockExclusive(&window->lock);
    window->state.paint_count++;
    ReleaseSRWLockExclusive(&window->lock);
    if (window->is_open) SetEvent(window->thread->events->wake);
}

static void request_close(Window *window) {
    AcquireSRWLockExclusive(&window->lock);
    if (window->state.close_requested_at == 0) window->state.close_requested_at = clock_now();
    ReleaseSRWLockExclusive(&window->lock);
    push_event(window, (Event){.type = EVENT_CLOSE});
}

static void record_key(const Window *window, WPARAM key, LPARAM lparam) {
    if (!key_name((int)key)) return;
    push_event(window, (Event){.type = EVENT_KEY,
                               .key = {.name = key_name((int)key),
                                       .repeated = (HIWORD(lparam) & KF_REPEAT) != 0,
                                       .alt = (HIWORD(lparam) & KF_ALTDOWN) != 0,
                                       .ctrl = GetKeyState(VK_CONTROL) < 0,
                                       .shift = GetKeyState(VK_SHIFT) < 0}});
}

static void record_mouse(const Window *window, UINT message, WPARAM wparam, LPARAM lparam) {
    static const char *const buttons[] = {"left", "right", "middle"};
    POINT point = {GET_X_LPARAM(lparam), GET_Y_LPARAM(lparam)};
    Event event = {.type = EVENT_MOUSE, .mouse = {.action = MOUSE_MOVE}};
    if (message == WM_MOUSEWHEEL) {
        ScreenToClient(window->handle, &point);
        event.mouse.action = MOUSE_WHEEL;
        event.mouse.wheel_delta = GET_WHEEL_DELTA_WPARAM(wparam);
    } else if (message != WM_MOUSEMOVE) {
        // Each button has three messages in a row: down, up and double click.
        event.mouse.button = buttons[(message - WM_LBUTTONDOWN) / 3];
        event.mouse.action = (message - WM_LBUTTONDOWN) % 3 == 1 ? MOUSE_UP : MOUSE_DOWN;
    }
    event.mouse.position = (Position){point.x, point.y};
    push_event(window, event);
}

// NOLINTBEGIN(performance-no-int-to-ptr): messages carry pointers as integers
LRESULT CALLBACK window_procedure(HWND handle, UINT message, WPARAM wparam, LPARAM lparam) {
    Window *window = (Window *)GetWindowLongPtrW(handle, GWLP_USERDATA);
    if (!window) return DefWindowProcW(handle, message, wparam, lparam);
    if (message >= WM_MOUSEMOVE && message <= WM_MOUSEWHEEL) record_mouse(window, message, wparam, lparam);

    switch (message) {
    case WINDOW_JOB_MESSAGE: window_run_job(window->thread); return 0;
    case WM_WINDOWPOSCHANGING:
        if (window->is_pinned) ((WINDOWPOS *)lparam)->flags |= SWP_NOMOVE | SWP_NOSIZE;
        break;
    case WM_WINDOWPOSCHANGED: window_update_state(window); break;
    case WM_GETMINMAXINFO: set_tracking_size(window, (MINMAXINFO *)lparam); return 0;
    case WM_SIZING: limit_sizing(window, wparam, (RECT *)lparam); return TRUE;
    case WM_ENTERSIZEMOVE:
    case WM_EXITSIZEMOVE:
        record_change(window, (Event){.type = message == WM_ENTERSIZEMOVE ? EVENT_DRAG_START : EVENT_DRAG_END,
                                      .size = window->state.size});
        return 0;
    case WM_SETFOCUS:
    case WM_KILLFOCUS: record_change(window, (Event){.type = EVENT_FOCUS, .focused = message == WM_SETFOCUS}); return 0;
    case WM_DISPLAYCHANGE:
        record_change(window, (Event){.type = EVENT_DISPLAY, .size = {LOWORD(lparam), HIWORD(lparam)}});
        return 0;
    case WM_GETDPISCALEDSIZE: *(SIZE *)lparam = scale_window(window, (int)wparam, NULL); return TRUE;
    case WM_DPICHANGED: change_dpi(window, LOWORD(wparam), (const RECT *)lparam); return 0;
    case WM_CLOSE: request_close(window); return 0;
    case WM_KEYDOWN:
    case WM_SYSKEYDOWN: record_key(window, wparam, lparam); break;
    case WM_SYSCOMMAND:
        if ((wparam & 0xFFF0) == SC_KEYMENU) return 0; // a lone Alt would start a menu loop
        break;
    case WM_MOUSEWHEEL: return 0; // the default would pass it on to the parent
    case WM_ERASEBKGND: return 1;
    case WM_PAINT: request_frame(window); return 0;
    default: break;
    }
    return DefWindowProcW(handle, message, wparam, lparam);
}
// NOLINTEND(performance-no-int-to-ptr)
