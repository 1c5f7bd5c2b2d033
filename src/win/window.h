// swaplab's own windows: their state, and calls on the one thread that owns them all.
#pragma once

#include "core/placement.h"
#include "win/events.h"

#ifndef WM_GETDPISCALEDSIZE
#define WM_GETDPISCALEDSIZE 0x02E4
#endif

typedef struct {
    Size size;         // of the client area; while minimised, the last real one
    Position position; // of a child, within its parent's client area
    int dpi;
    bool minimized, maximized, dragging, focused;
    const char *cause; // of the last change of size
    double resized_at, restored_at, changed_at;
    unsigned resize_count, display_change_count, paint_count;
    double close_requested_at; // 0 once the frame thread has seen the request
} WindowState;

typedef struct Window Window;
typedef void WindowJob(Window *window, void *argument);

typedef struct {
    HANDLE handle, job_done;
    EventQueue *events;
    Window *windows; // in order of creation; changes only in a job
    HWND focus_test_window;

    SRWLOCK lock; // guards the pending job, which is not in the message because any program can send that
    WindowJob *job;
    Window *job_window;
    void *job_argument;
} WindowThread;

struct Window {
    int id;
    HWND handle;
    WindowThread *thread;
    Window *parent, *next;
    void *compat;
    uint64_t raise_serial; // higher is in front; 0 unless src/compat tracks the Z order

    SRWLOCK lock; // guards these two, and is never held across a Win32 call
    WindowState state;
    Placement placement;

    // The rest is the window thread's.
    bool is_open;
    bool is_pinned; // refuses to be moved or sized
    const char *cause;
    Rect child_bounds;
};

WindowState window_get_state(Window *window);
WindowObservation window_get_observation(Window *window, bool exclusive);
SizeLimits window_get_limits(Window *window);
void window_set_limits(Window *window, const SizeLimits *limits);
void window_set_title(Window *window, const char *title); // UTF-8
void window_acknowledge_close(Window *window);
void window_set_child_bounds(Window *window, Rect bounds);

Window *window_get_root(Window *window);
DWORD window_get_style_bits(WindowStyle style);
FrameMetrics window_get_frame(const Window *window, WindowStyle style, int dpi);

// Runs `job` on the window thread and waits for it. Only the frame thread may call it. For another
// program's window, which has no `thread`, the job runs on the caller's.
void window_call(Window *window, WindowJob *job, void *argument);

enum { WINDOW_JOB_MESSAGE = WM_APP };
void window_set_job(Window *window, WindowJob *job, void *argument);

// For the window thread.
void window_run_job(WindowThread *thread);
void window_publish_state(Window *window, WindowState state);
