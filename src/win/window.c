#include "win/window.h"

#include "win/monitors.h"

#include <assert.h>

DWORD window_get_style_bits(WindowStyle style) {
    static const DWORD bits[] = {WS_OVERLAPPEDWINDOW, WS_OVERLAPPEDWINDOW & ~(WS_THICKFRAME | WS_MAXIMIZEBOX),
                                 WS_POPUP | WS_SYSMENU | WS_MINIMIZEBOX};
    return bits[style] | WS_CLIPCHILDREN;
}

FrameMetrics window_get_frame(const Window *window, WindowStyle style, int dpi) {
    RECT frame = {0};
    // A simulated scale leaves the real frame as it is.
    UINT real_dpi = monitors_simulate_scale() ? GetDpiForWindow(window->handle) : (UINT)dpi;
    AdjustWindowRectExForDpi(&frame, window_get_style_bits(style), FALSE, 0, real_dpi);
    return (FrameMetrics){{-frame.left, -frame.top}, {frame.right - frame.left, frame.bottom - frame.top}};
}

Window *window_get_root(Window *window) {
    while (window->parent)
        window = window->parent;
    return window;
}

WindowState window_get_state(Window *window) {
    AcquireSRWLockShared(&window->lock);
    WindowState state = window->state;
    ReleaseSRWLockShared(&window->lock);
    return state;
}

// Only the window thread writes the state, apart from the acknowledgement of a close.
void window_publish_state(Window *window, WindowState state) {
    state.changed_at = clock_now();
    AcquireSRWLockExclusive(&window->lock);
    state.close_requested_at = window->state.close_requested_at;
    window->state = state;
    ReleaseSRWLockExclusive(&window->lock);
}

WindowObservation window_get_observation(Window *window, bool exclusive) {
    WindowState state = window_get_state(window);
    WindowObservation observation = {.bounds = {state.position, state.size},
                                     .minimized = state.minimized,
                                     .maximized = state.maximized,
                                     .focused = state.focused,
                                     .dragging = state.dragging,
                                     .exclusive = exclusive};
    for (int style = 0; style < STYLE_COUNT; style++)
        observation.frames[style] = window_get_frame(window, (WindowStyle)style, state.dpi);
    return observation;
}

SizeLimits window_get_limits(Window *window) {
    AcquireSRWLockShared(&window->lock);
    SizeLimits limits = window->placement.limits;
    ReleaseSRWLockShared(&window->lock);
    return limits;
}

void window_set_limits(Window *window, const SizeLimits *limits) {
    AcquireSRWLockExclusive(&window->lock);
    placement_set_limits(&window->placement, limits);
    ReleaseSRWLockExclusive(&window->lock);
}

void window_acknowledge_close(Window *window) {
    AcquireSRWLockExclusive(&window->lock);
    window->state.close_requested_at = 0;
    ReleaseSRWLockExclusive(&window->lock);
}

void window_set_title(Window *window, const char *title) {
    wchar_t wide[256] = {0};
    MultiByteToWideChar(CP_UTF8, 0, title, -1, wide, COUNT_OF(wide) - 1);
    SetWindowTextW(window->handle, wide);
}

static void set_child_bounds(Window *window, void *argument) {
    Rect bounds = window->child_bounds = *(const Rect *)argument;
    SetWindowPos(window->handle, NULL, bounds.position.x, bounds.position.y, bounds.size.width, bounds.size.height,
                 SWP_NOZORDER | SWP_NOACTIVATE);
}

void window_set_child_bounds(Window *window, Rect bounds) {
    assert(window->parent);
    window_call(window, set_child_bounds, &bounds);
}

void window_set_job(Window *window, WindowJob *job, void *argument) {
    WindowThread *thread = window->thread;
    AcquireSRWLockExclusive(&thread->lock);
    thread->job = job;
    thread->job_window = window;
    thread->job_argument = argument;
    ReleaseSRWLockExclusive(&thread->lock);
}

void window_run_job(WindowThread *thread) {
    AcquireSRWLockExclusive(&thread->lock);
    WindowJob *job = thread->job;
    Window *window = thread->job_window;
    void *argument = thread->job_argument;
    thread->job = NULL;
    ReleaseSRWLockExclusive(&thread->lock);
    if (job) job(window, argument);
}

// This wait needs no timeout: the window thread never waits for anything but messages.
void window_call(Window *window, WindowJob *job, void *argument) {
    if (!window->thread) {
        job(window, argument);
        return;
    }
    assert(window->handle);
    window_set_job(window, job, argument);
    SendMessageW(window->handle, WINDOW_JOB_MESSAGE, 0, 0);
}
