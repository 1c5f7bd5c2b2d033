// The Direct3D 12 triangle as the usual samples have it: one thread, a background brush, and a full drain and
// ResizeBuffers in every WM_SIZE. It is the benchmark's baseline and the sample for --target. It shares only the
// shaders and the stamp's header with swaplab. Without --bug it keeps Windows' rules and recovers from device loss.
//
//     textbook [--size WxH] [--min-size WxH] [--interval N] [--frames N] [--gpu-ms MS] [--cpu-ms MS] [--solid RRGGBB]
//              [--ignore-key N] [--report FILE] [--bug NAME]... [FLAG]...
//
// --ignore-key ignores the Nth Alt+Enter, and --solid only clears. textbook_options.c lists the bugs and the flags.
#include "textbook.h"

#include <stdio.h>

enum { FRAMES_BEFORE_REST = 10 };
enum { LATENCY_TIMEOUT_MS = 1000, RECOVERY_INTERVAL_MS = 100, RECOVERY_ATTEMPT_LIMIT = 50 };

static HWND window;
static bool started, in_drag, minimized;
// DXGI calls can send messages to the window (R34, R52), whose procedure then only records what is needed.
static bool in_graphics_call;
static bool size_changed, resize_required, transition_unpresented, fullscreen_restore_pending,
    fullscreen_toggle_pending;
static int key_count;
static unsigned frame, resize_count;
static double resize_seconds;

// DXGI also starts transitions itself, and each needs a resize, even at an unchanged size (R31).
static bool poll_fullscreen_state(void) {
    BOOL fullscreen;
    if (!graphics.chain || !(options.exclusive || options.dxgi_alt_enter) ||
        FAILED(IDXGISwapChain3_GetFullscreenState(graphics.chain, &fullscreen, NULL)) ||
        !!fullscreen == graphics.fullscreen)
        return false;
    graphics.fullscreen = fullscreen;
    resize_required = transition_unpresented = true;
    return true;
}

static UINT get_present_flags(void) {
    bool tearing = (graphics.chain_flags & DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING) && options.interval == 0 &&
                   (!graphics.fullscreen || options.bugs[BUG_TEARING_IN_FULLSCREEN]);
    return (tearing ? DXGI_PRESENT_ALLOW_TEARING : 0) | (options.do_not_wait ? DXGI_PRESENT_DO_NOT_WAIT : 0);
}

static bool present_frame(void) {
    HRESULT present_result = IDXGISwapChain3_Present(graphics.chain, (UINT)options.interval, get_present_flags());
    transition_unpresented = false;
    if (present_result == DXGI_ERROR_WAS_STILL_DRAWING) {
        if (options.bugs[BUG_REBUILD_ON_STILL_DRAWING]) resize_required = true;
        return true;
    }
    if (present_result == DXGI_ERROR_INVALID_CALL && poll_fullscreen_state()) return true; // changed during the frame
    TRY(present_result);
    graphics.holds_latency_count = false; // a frame that was not queued keeps its count for the next (R39)
    graphics.own_index = (graphics.own_index + 1) % BUFFER_COUNT;
    return true;
}

static void render_frame(void) {
    if (graphics.width >= BUGGY_WIDTH && options.bugs[BUG_CRASH])
        RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, NULL);
    if (graphics.latency_object && !graphics.holds_latency_count)
        graphics.holds_latency_count =
            WaitForSingleObject(graphics.latency_object, LATENCY_TIMEOUT_MS) == WAIT_OBJECT_0;
    if (options.cpu_ms > 0) {
        for (double end_time = get_seconds() + options.cpu_ms / 1000; get_seconds() < end_time;)
            YieldProcessor();
    }
    UINT index =
        options.bugs[BUG_STALE_INDEX] ? graphics.own_index : IDXGISwapChain3_GetCurrentBackBufferIndex(graphics.chain);
    if (draw_scene(index, ++frame) && present_frame() && signal_queue())
        graphics.frame_fences[index] = graphics.fence_value;
    if ((int)frame == options.frames) PostQuitMessage(0);
}

static SIZE get_buffer_size(void) {
    RECT rect;
    GetClientRect(window, &rect);
    if (options.bugs[BUG_OUTER_SIZE]) GetWindowRect(window, &rect);
    if (minimized || IsRectEmpty(&rect) || options.bugs[BUG_STALE] || options.rest)
        return (SIZE){graphics.width, graphics.height};
    return (SIZE){rect.right - rect.left, rect.bottom - rect.top};
}

// Returns false if there is nothing to draw to.
static bool update_buffers(void) {
    poll_fullscreen_state();
    if (options.bugs[BUG_NO_FULLSCREEN_RESIZE] && transition_unpresented) size_changed = resize_required = false;
    if (!size_changed && !resize_required) return true;
    size_changed = false;
    SIZE size = get_buffer_size();
    if (size.cx >= BUGGY_WIDTH && options.bugs[BUG_HANG]) Sleep(INFINITE);
    if (size.cx >= BUGGY_WIDTH && options.bugs[BUG_DIALOG]) PostMessageW(window, WM_APP, 0, 0);
    if (size.cx == graphics.width && size.cy == graphics.height && !resize_required) return true;
    // A stale index of 0 is right by chance. One more frame makes the mistake show after every resize.
    if (options.bugs[BUG_STALE_INDEX] && graphics.own_index == 0 && !resize_required) render_frame();
    double start_time = get_seconds();
    resize_required = graphics.lost || !resize_buffers(size.cx, size.cy);
    resize_count++;
    resize_seconds += get_seconds() - start_time;
    return !resize_required;
}

static void set_exclusive_fullscreen(bool fullscreen) {
    HRESULT result = IDXGISwapChain3_SetFullscreenState(graphics.chain, fullscreen, NULL);
    poll_fullscreen_state();
    // After any other failure the window stays as it is (R32).
    if (result != DXGI_ERROR_DEVICE_REMOVED && result != DXGI_ERROR_DEVICE_RESET) return;
    check_result(result, "SetFullscreenState");
    fullscreen_restore_pending = fullscreen;
}

static void recover_device(void) {
    static int failure_count;
    if (options.bugs[BUG_CRASH_ON_LOSS]) RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, NULL);
    if (options.bugs[BUG_HANG_ON_LOSS]) WaitForSingleObject(graphics.fence_event, INFINITE);
    poll_fullscreen_state();
    fullscreen_restore_pending |= graphics.fullscreen;
    release_device();
    if (options.exit_on_loss) {
        fprintf(stderr, "textbook: the device was lost; exiting\n");
        ExitProcess(0);
    }
    SIZE size = get_buffer_size();
    graphics.width = size.cx;
    graphics.height = size.cy;
    resize_required = false;
    if (create_device(window)) {
        failure_count = 0;
    } else if (++failure_count < RECOVERY_ATTEMPT_LIMIT) {
        Sleep(RECOVERY_INTERVAL_MS); // a driver takes time to restart
    } else {
        fprintf(stderr, "textbook: no device could be created in %d attempts\n", failure_count);
        ExitProcess(1);
    }
}

static void run_frame(void) {
    in_graphics_call = true;
    if (graphics.lost) {
        recover_device();
    } else if (fullscreen_restore_pending || fullscreen_toggle_pending) {
        bool fullscreen = fullscreen_restore_pending != fullscreen_toggle_pending;
        fullscreen_restore_pending = fullscreen_toggle_pending = false;
        set_exclusive_fullscreen(fullscreen);
    } else {
        if (in_drag && options.drag_end) size_changed = false;
        if (update_buffers()) render_frame();
    }
    in_graphics_call = false;
}

static void handle_size_change(void) {
    size_changed = true;
    if (in_graphics_call || graphics.lost) return;
    in_graphics_call = true;
    update_buffers();
    in_graphics_call = false;
}

static void toggle_exclusive_fullscreen(void) {
    if (graphics.lost || fullscreen_restore_pending || fullscreen_toggle_pending) {
        fullscreen_toggle_pending = !fullscreen_toggle_pending;
        return;
    }
    in_graphics_call = true;
    poll_fullscreen_state();
    set_exclusive_fullscreen(!graphics.fullscreen);
    in_graphics_call = false;
    handle_size_change();
}

static void toggle_borderless_fullscreen(void) {
    static WINDOWPLACEMENT placement = {.length = sizeof placement};
    LONG style = GetWindowLongW(window, GWL_STYLE);
    MONITORINFO monitor = {.cbSize = sizeof monitor};
    if (style & WS_CAPTION) {
        GetWindowPlacement(window, &placement);
        GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST), &monitor);
        RECT area = monitor.rcMonitor;
        SetWindowLongW(window, GWL_STYLE, style & ~(WS_OVERLAPPEDWINDOW | WS_MAXIMIZE));
        SetWindowPos(window, HWND_TOP, area.left, area.top, area.right - area.left, area.bottom - area.top,
                     SWP_FRAMECHANGED);
        return;
    }
    SetWindowLongW(window, GWL_STYLE, style | WS_OVERLAPPEDWINDOW);
    if (options.bugs[BUG_LOST_PLACEMENT]) {
        RECT normal = placement.rcNormalPosition;
        SetWindowPos(window, NULL, 50, 50, normal.right - normal.left, normal.bottom - normal.top, SWP_NOZORDER);
    } else {
        SetWindowPlacement(window, &placement);
    }
    SetWindowPos(window, NULL, 0, 0, 0, 0, SWP_NOMOVE | SWP_NOSIZE | SWP_NOZORDER | SWP_FRAMECHANGED);
}

static POINT get_outer_size(SIZE client) {
    RECT rect = {0, 0, client.cx, client.cy};
    AdjustWindowRect(&rect, WS_OVERLAPPEDWINDOW, FALSE);
    return (POINT){rect.right - rect.left, rect.bottom - rect.top};
}

static LRESULT CALLBACK handle_message(HWND handle, UINT message, WPARAM wparam, LPARAM lparam) {
    void *pointer = (void *)lparam; // NOLINT(performance-no-int-to-ptr)
    if (message == WM_GETMINMAXINFO && options.min_size.cx)
        ((MINMAXINFO *)pointer)->ptMinTrackSize = get_outer_size(options.min_size);
    if (!started) return DefWindowProcW(handle, message, wparam, lparam);
    if (message == WM_ENTERSIZEMOVE || message == WM_EXITSIZEMOVE) in_drag = message == WM_ENTERSIZEMOVE;
    if (message == WM_SIZE) minimized = wparam == SIZE_MINIMIZED;
    if (message == WM_SIZE && minimized && options.bugs[BUG_ZERO_SIZE] && !graphics.lost) resize_buffers(0, 0);
    if ((message == WM_SIZE || message == WM_EXITSIZEMOVE) && !minimized && !(in_drag && options.drag_end))
        handle_size_change();
    if (message == WM_SYSKEYDOWN && wparam == VK_RETURN && (HIWORD(lparam) & (KF_ALTDOWN | KF_REPEAT)) == KF_ALTDOWN &&
        !options.dxgi_alt_enter && ++key_count != options.ignored_key_number)
        (options.exclusive ? toggle_exclusive_fullscreen : toggle_borderless_fullscreen)();
    if (message == WM_DPICHANGED) {
        const RECT *rect = pointer;
        SetWindowPos(window, NULL, rect->left, rect->top, rect->right - rect->left, rect->bottom - rect->top,
                     SWP_NOZORDER | SWP_NOACTIVATE);
    }
    if (message == WM_ERASEBKGND && options.rest) return 1;
    if (message == WM_APP) MessageBoxW(window, L"Too wide", L"Assertion failed", MB_OK);
    if (message == WM_CLOSE) {
        PostQuitMessage(0);
        return 0; // the window must outlive its swap chain
    }
    if (message == WM_PAINT && in_drag && !in_graphics_call) run_frame(); // the main loop does not run during a drag
    return DefWindowProcW(handle, message, wparam, lparam);
}

static void create_window(void) {
    RegisterClassW(&(WNDCLASSW){.style = options.rest ? 0 : CS_HREDRAW | CS_VREDRAW,
                                .lpfnWndProc = handle_message,
                                .hInstance = GetModuleHandleW(NULL),
                                .hCursor = LoadCursorA(NULL, IDC_ARROW),
                                .hbrBackground = GetSysColorBrush(COLOR_WINDOW),
                                .lpszClassName = L"textbook"});
    if (options.splash) {
        HWND splash = CreateWindowExW(0, L"textbook", L"Loading", WS_POPUP | WS_VISIBLE, 100, 100, 900, 700, NULL, NULL,
                                      NULL, NULL);
        Sleep(1000);
        DestroyWindow(splash);
    }
    POINT outer = get_outer_size(options.size);
    window = CreateWindowExW(0, L"textbook", L"Textbook triangle", WS_OVERLAPPEDWINDOW | WS_VISIBLE, 120, 80, outer.x,
                             outer.y, NULL, NULL, NULL, NULL);
}

int main(int count, char **arguments) {
    parse_options(count, arguments);
    graphics.width = options.size.cx;
    graphics.height = options.size.cy;
    create_window();
    graphics.lost = !create_device(window);
    started = size_changed = true;

    for (MSG message = {0}; message.message != WM_QUIT;) {
        if (PeekMessageW(&message, NULL, 0, 0, PM_REMOVE)) {
            DispatchMessageW(&message);
            poll_fullscreen_state(); // two transitions between frames would cancel out
        } else if (!graphics.lost && (minimized || (options.rest && frame >= FRAMES_BEFORE_REST))) {
            WaitMessage();
        } else {
            run_frame();
        }
    }
    started = false;
    poll_fullscreen_state();
    release_device();
    DestroyWindow(window);
    FILE *report = options.report ? fopen(options.report, "w") : NULL;
    if (report) fprintf(report, "%u %f\n", resize_count, resize_seconds);
    return report && fclose(report) != 0;
}
