#include "win/window_control.h"

#include <stdlib.h>

enum { COMMAND_TIMEOUT_MS = 2000 };

const char *const command_names[] = {"minimize", "maximize", "restore", "close", "focus", NULL};

bool control_get_geometry(HWND window, Geometry *geometry) {
    WINDOWINFO info = {.cbSize = sizeof info};
    GUITHREADINFO thread = {.cbSize = sizeof thread};
    if (!GetWindowInfo(window, &info)) return false;
    GetGUIThreadInfo(GetWindowThreadProcessId(window, NULL), &thread);
    *geometry = (Geometry){.outer = info.rcWindow,
                           .client = info.rcClient,
                           .minimized = (info.dwStyle & WS_MINIMIZE) != 0,
                           .maximized = (info.dwStyle & WS_MAXIMIZE) != 0,
                           .focused = GetForegroundWindow() == window,
                           .captioned = (info.dwStyle & WS_CAPTION) == WS_CAPTION,
                           .sizable = (info.dwStyle & WS_THICKFRAME) != 0,
                           .topmost = (info.dwExStyle & WS_EX_TOPMOST) != 0,
                           .disabled = (info.dwStyle & WS_DISABLED) != 0,
                           .in_size_loop = (thread.flags & GUI_INMOVESIZE) != 0};
    return true;
}

DWORD control_get_process_id(HWND window) {
    DWORD process_id = 0;
    GetWindowThreadProcessId(window, &process_id);
    return process_id;
}

bool control_is_fullscreen(HWND window) {
    WINDOWINFO info = {.cbSize = sizeof info};
    MONITORINFO monitor = {.cbSize = sizeof monitor};
    RECT covered;
    return GetWindowInfo(window, &info) &&
           GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTONULL), &monitor) &&
           IntersectRect(&covered, &info.rcClient, &monitor.rcMonitor) && EqualRect(&covered, &monitor.rcMonitor);
}

bool control_ping(HWND window, double seconds) {
    return SendMessageTimeoutW(window, WM_NULL, 0, 0, SMTO_NORMAL, (UINT)(seconds * 1000), NULL) != 0;
}

typedef struct {
    HWND window;
    RECT rect;
    UINT flags;
    HANDLE done;
    volatile LONG reference_count; // the caller, which may give up, and the pool's thread
} BoundsRequest;

static void set_bounds_now(const BoundsRequest *pending) {
    const RECT *rect = &pending->rect;
    SetWindowPos(pending->window, NULL, rect->left, rect->top, rect->right - rect->left, rect->bottom - rect->top,
                 pending->flags | SWP_NOZORDER | SWP_NOACTIVATE);
}

static void release_request(BoundsRequest *pending) {
    if (InterlockedDecrement(&pending->reference_count) > 0) return;
    CloseHandle(pending->done);
    free(pending);
}

static DWORD WINAPI set_bounds_in_pool(void *argument) {
    BoundsRequest *pending = argument;
    set_bounds_now(pending);
    SetEvent(pending->done);
    release_request(pending);
    return 0;
}

bool control_set_bounds(HWND window, RECT rect, UINT flags) {
    BoundsRequest request = {window, rect, flags, NULL, 2};
    // SetWindowPos waits for the window's thread with no limit, and another program's may hang.
    BoundsRequest *pending = control_get_process_id(window) == GetCurrentProcessId() ? NULL : malloc(sizeof *pending);
    if (!pending) {
        set_bounds_now(&request);
        return true;
    }
    *pending = request;
    pending->done = CreateEventW(NULL, TRUE, FALSE, NULL);
    QueueUserWorkItem(set_bounds_in_pool, pending, WT_EXECUTELONGFUNCTION);
    bool answered = WaitForSingleObject(pending->done, COMMAND_TIMEOUT_MS) == WAIT_OBJECT_0;
    release_request(pending);
    return answered;
}

void control_resize(HWND window, Size client) {
    // A menu bar that wraps changes the frame's height, so the first try may miss.
    for (int attempt = 0; attempt < 2; attempt++) {
        WINDOWINFO info = {.cbSize = sizeof info};
        GetWindowInfo(window, &info);
        int wider = client.width - (info.rcClient.right - info.rcClient.left);
        int taller = client.height - (info.rcClient.bottom - info.rcClient.top);
        if (!wider && !taller) return;
        info.rcWindow.right += wider;
        info.rcWindow.bottom += taller;
        if (!control_set_bounds(window, info.rcWindow, SWP_NOMOVE)) return;
    }
}

void control_move(HWND window, int x, int y) {
    control_set_bounds(window, (RECT){x, y, x, y}, SWP_NOSIZE);
}

void control_send_command(HWND window, Command command) {
    static const WPARAM system_commands[] = {SC_MINIMIZE, SC_MAXIMIZE, SC_RESTORE};
    if (command == COMMAND_FOCUS) {
        SetForegroundWindow(window);
    } else if (command == COMMAND_CLOSE) {
        PostMessageW(window, WM_CLOSE, 0, 0);
    } else {
        SendMessageTimeoutW(window, WM_SYSCOMMAND, system_commands[command], 0, SMTO_NORMAL, COMMAND_TIMEOUT_MS, NULL);
    }
}

void control_enumerate_windows(WindowVisitor *visit, void *context) {
    enum { MAX_WINDOWS = 10000 }; // the list can change under this walk
    HWND window = GetTopWindow(NULL);
    for (int i = 0; window && i < MAX_WINDOWS; i++, window = GetWindow(window, GW_HWNDNEXT)) {
        if (!IsWindowVisible(window)) continue;
        char title[512] = "";
        GetWindowTextA(window, title, sizeof title);
        visit(window, control_get_process_id(window), title, context);
    }
}
