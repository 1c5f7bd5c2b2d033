// Drives any top-level window from outside, swaplab's own or another program's.
#pragma once

#include "win/system.h"

typedef struct {
    RECT outer, client;
    bool minimized, maximized, focused;
    bool captioned, sizable, topmost, disabled;
    bool in_size_loop;
} Geometry;

// False if the window is gone.
bool control_get_geometry(HWND window, Geometry *geometry);

// 0 if the window is gone.
DWORD control_get_process_id(HWND window);

// Whether the client area covers the window's monitor.
bool control_is_fullscreen(HWND window);

// Whether the window's thread handles a message within the time.
bool control_ping(HWND window, double seconds);

// SetWindowPos, without a change of order or focus. False if the window did not answer in time.
bool control_set_bounds(HWND window, RECT rect, UINT flags);
void control_resize(HWND window, Size client);
void control_move(HWND window, int x, int y);

typedef enum { COMMAND_MINIMIZE, COMMAND_MAXIMIZE, COMMAND_RESTORE, COMMAND_CLOSE, COMMAND_FOCUS } Command;
extern const char *const command_names[];
void control_send_command(HWND window, Command command);

typedef void WindowVisitor(HWND window, DWORD process_id, const char *title, void *context);

// Visits each visible top-level window, from front to back.
void control_enumerate_windows(WindowVisitor *visit, void *context);
