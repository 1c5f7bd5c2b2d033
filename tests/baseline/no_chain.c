// Programs that make no DXGI swap chain of their own.
//
//     no_chain gdi                        a resizable window that GDI paints
//     no_chain launch-and-wait COMMAND    starts the rest of the command line, and exits with that process's status
//     no_chain launch-and-exit COMMAND    starts it, and exits at once
#include <windows.h>

#include <shlwapi.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static int launch_child(bool wait) {
    WCHAR *command = PathGetArgsW(PathGetArgsW(GetCommandLineW()));
    PROCESS_INFORMATION process;
    STARTUPINFOW startup = {.cb = sizeof startup};
    if (!CreateProcessW(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &process)) {
        fprintf(stderr, "no_chain: CreateProcess failed with error %lu for: %ls\n", GetLastError(), command);
        return 1;
    }
    DWORD status = 0;
    if (wait) {
        WaitForSingleObject(process.hProcess, INFINITE);
        GetExitCodeProcess(process.hProcess, &status);
    }
    CloseHandle(process.hThread);
    CloseHandle(process.hProcess);
    return (int)status;
}

static LRESULT CALLBACK handle_message(HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
    if (message == WM_DESTROY) PostQuitMessage(0);
    if (message != WM_PAINT) return DefWindowProcW(window, message, wparam, lparam);
    PAINTSTRUCT paint;
    RECT rect;
    HDC context = BeginPaint(window, &paint);
    GetClientRect(window, &rect);
    FillRect(context, &rect, GetSysColorBrush(COLOR_HIGHLIGHT));
    Ellipse(context, 0, 0, rect.right, rect.bottom);
    EndPaint(window, &paint);
    return 0;
}

static int run_gdi_window(void) {
    SetProcessDPIAware();
    RegisterClassW(&(WNDCLASSW){.style = CS_HREDRAW | CS_VREDRAW,
                                .lpfnWndProc = handle_message,
                                .hInstance = GetModuleHandleW(NULL),
                                .hCursor = LoadCursorA(NULL, IDC_ARROW),
                                .lpszClassName = L"no_chain"});
    RECT rect = {0, 0, 800, 600};
    AdjustWindowRect(&rect, WS_OVERLAPPEDWINDOW, FALSE);
    CreateWindowExW(0, L"no_chain", L"GDI window", WS_OVERLAPPEDWINDOW | WS_VISIBLE, 120, 80, rect.right - rect.left,
                    rect.bottom - rect.top, NULL, NULL, NULL, NULL);
    for (MSG message; GetMessageW(&message, NULL, 0, 0) > 0;)
        DispatchMessageW(&message);
    return 0;
}

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "gdi") == 0) return run_gdi_window();
    if (count > 2 && strcmp(arguments[1], "launch-and-wait") == 0) return launch_child(true);
    if (count > 2 && strcmp(arguments[1], "launch-and-exit") == 0) return launch_child(false);
    fprintf(stderr, "usage: no_chain gdi | launch-and-wait COMMAND | launch-and-exit COMMAND\n");
    return 2;
}
