// A Direct3D 11 program with no frame stamp, in the shapes that editors and tools have. Without --bug it keeps Windows'
// rules and recovers from device loss. It leaves Alt+Enter to DXGI.
//
//     editor [--create with-device|legacy|hwnd|composition] [--effect discard|sequential|flip-discard|flip-sequential]
//            [--format rgba8|bgra8|rgba8-srgb|rgb10a2|rgba16f] [--samples N] [--present1] [--children N] [--threads]
//            [--recreate] [--frames N] [--bug held-view|no-flush|stale-child|frozen-child]
//
// --children puts N child windows side by side below a strip, each with a swap chain. --threads gives each chain its
// own device and thread. --recreate makes a new chain in each resize. The default effect suits the other options.
// `held-view` keeps the view across ResizeBuffers, and `no-flush` recreates without ClearState and Flush. `stale-child`
// never resizes the last child's buffers, and `frozen-child` stops presenting to it after 10 frames.
#include "editor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VIEWPORTS = 8, STRIP_HEIGHT = 40, DRAG_TIMER = 1, MINIMIZED_POLL_MS = 10 };

Options options;
static HWND window;
static Viewport viewports[MAX_VIEWPORTS];
static Renderer renderers[MAX_VIEWPORTS];
static HANDLE quit_event;
static bool in_drag;

typedef struct {
    const char *name;
    int value;
} Choice;
static const Choice creation_methods[] = {{"with-device", CREATE_WITH_DEVICE},
                                          {"legacy", CREATE_LEGACY},
                                          {"hwnd", CREATE_HWND},
                                          {"composition", CREATE_COMPOSITION},
                                          {NULL, 0}};
static const Choice effects[] = {{"discard", DXGI_SWAP_EFFECT_DISCARD},
                                 {"sequential", DXGI_SWAP_EFFECT_SEQUENTIAL},
                                 {"flip-discard", DXGI_SWAP_EFFECT_FLIP_DISCARD},
                                 {"flip-sequential", DXGI_SWAP_EFFECT_FLIP_SEQUENTIAL},
                                 {NULL, 0}};
static const Choice formats[] = {
    {"rgba8", DXGI_FORMAT_R8G8B8A8_UNORM},           {"bgra8", DXGI_FORMAT_B8G8R8A8_UNORM},
    {"rgba8-srgb", DXGI_FORMAT_R8G8B8A8_UNORM_SRGB}, {"rgb10a2", DXGI_FORMAT_R10G10B10A2_UNORM},
    {"rgba16f", DXGI_FORMAT_R16G16B16A16_FLOAT},     {NULL, 0}};
static const Choice bugs[] = {{"held-view", BUG_HELD_VIEW},
                              {"no-flush", BUG_NO_FLUSH},
                              {"stale-child", BUG_STALE_CHILD},
                              {"frozen-child", BUG_FROZEN_CHILD},
                              {NULL, 0}};

static DECLSPEC_NORETURN void reject_option(const char *name, const char *value) {
    fprintf(stderr, "editor: unknown option or invalid value: %s %s\n", name, value);
    exit(2);
}

static int parse_choice(const char *name, const char *text, const Choice *choice) {
    for (; choice->name; choice++)
        if (strcmp(text, choice->name) == 0) return choice->value;
    reject_option(name, text);
}

static int parse_count(const char *name, const char *text, int maximum) {
    char *end;
    long value = strtol(text, &end, 10);
    if (*end || value < 1 || value > maximum) reject_option(name, text);
    return (int)value;
}

// Returns whether the option has used `value`.
static bool parse_option(const char *name, const char *value, int *effect) {
    bool *flag = strcmp(name, "--present1") == 0   ? &options.present1
                 : strcmp(name, "--threads") == 0  ? &options.threads
                 : strcmp(name, "--recreate") == 0 ? &options.recreate
                                                   : NULL;
    if (flag) {
        *flag = true;
    } else if (strcmp(name, "--create") == 0) {
        options.creation_method = (CreationMethod)parse_choice(name, value, creation_methods);
    } else if (strcmp(name, "--effect") == 0) {
        *effect = parse_choice(name, value, effects);
    } else if (strcmp(name, "--format") == 0) {
        options.format = (DXGI_FORMAT)parse_choice(name, value, formats);
    } else if (strcmp(name, "--bug") == 0) {
        options.bug = (Bug)parse_choice(name, value, bugs);
    } else if (strcmp(name, "--samples") == 0) {
        options.sample_count = parse_count(name, value, D3D11_MAX_MULTISAMPLE_SAMPLE_COUNT);
    } else if (strcmp(name, "--children") == 0) {
        options.child_count = parse_count(name, value, MAX_VIEWPORTS);
    } else if (strcmp(name, "--frames") == 0) {
        options.frame_limit = parse_count(name, value, MAXLONG);
    } else {
        reject_option(name, value);
    }
    return !flag;
}

static void parse_options(int count, char **arguments) {
    int effect = -1;
    options = (Options){.creation_method = CREATE_HWND, .sample_count = 1};
    for (int i = 1; i < count; i++)
        i += parse_option(arguments[i], i + 1 < count ? arguments[i + 1] : "", &effect);
    if (effect >= 0) {
        options.effect = (DXGI_SWAP_EFFECT)effect;
    } else if (options.creation_method == CREATE_COMPOSITION) {
        options.effect = DXGI_SWAP_EFFECT_FLIP_SEQUENTIAL;
    } else {
        bool needs_blit = options.sample_count > 1 || options.format == DXGI_FORMAT_R8G8B8A8_UNORM_SRGB;
        options.effect = needs_blit ? DXGI_SWAP_EFFECT_DISCARD : DXGI_SWAP_EFFECT_FLIP_DISCARD;
    }
    if (options.bug == BUG_NO_FLUSH) options.recreate = true;
    if ((options.bug == BUG_STALE_CHILD || options.bug == BUG_FROZEN_CHILD) && !options.child_count)
        options.child_count = 2;
    // Wine 8 presents to a child window through GDI, which shows only bgra8.
    if (!options.format) options.format = options.child_count ? DXGI_FORMAT_B8G8R8A8_UNORM : DXGI_FORMAT_R8G8B8A8_UNORM;
}

static void run_frame(Renderer *renderer) {
    render_frame(renderer);
    if (options.frame_limit && renderer->frame_count == options.frame_limit) PostMessageW(window, WM_CLOSE, 0, 0);
}

static DWORD WINAPI run_render_thread(void *renderer) {
    while (WaitForSingleObject(quit_event, IsIconic(window) ? MINIMIZED_POLL_MS : 0) == WAIT_TIMEOUT)
        if (!IsIconic(window)) run_frame(renderer);
    release_renderer(renderer);
    return 0;
}

// DXGI calls can send messages to the window, so this can be entered again.
static void run_window_thread_frame(void) {
    static bool in_frame;
    if (in_frame || options.threads) return;
    in_frame = true;
    run_frame(renderers);
    in_frame = false;
}

static void lay_out_children(void) {
    RECT client;
    GetClientRect(window, &client);
    for (int i = 0; i < options.child_count; i++) {
        int left = client.right * i / options.child_count, right = client.right * (i + 1) / options.child_count;
        MoveWindow(viewports[i].window, left, STRIP_HEIGHT, right - left, max(client.bottom - STRIP_HEIGHT, 0), TRUE);
    }
}

// It never waits for a render thread (R52).
static LRESULT CALLBACK handle_message(HWND handle, UINT message, WPARAM wparam, LPARAM lparam) {
    if (message == WM_SIZE && wparam != SIZE_MINIMIZED && window) {
        lay_out_children();
        // Two fullscreen transitions between frames would otherwise go unnoticed.
        if (!options.child_count) InterlockedExchange(&viewports[0].resize_required, TRUE);
    }
    if (message == WM_ENTERSIZEMOVE || message == WM_EXITSIZEMOVE) in_drag = message == WM_ENTERSIZEMOVE;
    if (message == WM_ENTERSIZEMOVE) SetTimer(handle, DRAG_TIMER, USER_TIMER_MINIMUM, NULL);
    if (message == WM_EXITSIZEMOVE) KillTimer(handle, DRAG_TIMER);
    if (in_drag && (message == WM_SIZE || message == WM_TIMER)) run_window_thread_frame(); // R50
    if (message != WM_CLOSE) return DefWindowProcW(handle, message, wparam, lparam);
    PostQuitMessage(0);
    return 0; // the windows must outlive their swap chains
}

static void create_windows(void) {
    WNDCLASSW class = {.lpfnWndProc = DefWindowProcW,
                       .hInstance = GetModuleHandleW(NULL),
                       .hCursor = LoadCursorA(NULL, IDC_ARROW),
                       .lpszClassName = L"viewport"};
    RegisterClassW(&class);
    class.lpfnWndProc = handle_message;
    class.hbrBackground = options.child_count ? GetSysColorBrush(COLOR_APPWORKSPACE) : NULL;
    class.lpszClassName = L"editor";
    RegisterClassW(&class);
    RECT rect = {0, 0, 800, 600};
    AdjustWindowRect(&rect, WS_OVERLAPPEDWINDOW, FALSE);
    window = CreateWindowExW(0, L"editor", L"Editor", WS_OVERLAPPEDWINDOW | WS_CLIPCHILDREN, 120, 80,
                             rect.right - rect.left, rect.bottom - rect.top, NULL, NULL, NULL, NULL);
    viewports[0].window = window;
    for (int i = 0; i < options.child_count; i++) {
        viewports[i].index = i;
        viewports[i].window = CreateWindowExW(0, L"viewport", NULL, WS_CHILD | WS_VISIBLE | WS_CLIPSIBLINGS, 0, 0, 0, 0,
                                              window, NULL, NULL, NULL);
    }
    lay_out_children();
    ShowWindow(window, SW_SHOW);
}

// The thread's DXGI calls may be waiting for this thread to handle a message (R52).
static void join_render_thread(HANDLE thread) {
    while (MsgWaitForMultipleObjects(1, &thread, FALSE, INFINITE, QS_ALLINPUT) == WAIT_OBJECT_0 + 1)
        for (MSG message; PeekMessageW(&message, NULL, 0, 0, PM_REMOVE);)
            DispatchMessageW(&message);
    CloseHandle(thread);
}

int main(int count, char **arguments) {
    parse_options(count, arguments);
    SetProcessDPIAware();
    create_windows();
    int viewport_count = max(options.child_count, 1), thread_count = options.threads ? viewport_count : 0;
    HANDLE threads[MAX_VIEWPORTS];
    quit_event = CreateEventW(NULL, TRUE, FALSE, NULL);
    renderers[0] = (Renderer){.viewports = viewports, .viewport_count = viewport_count};
    for (int i = 0; i < thread_count; i++) {
        renderers[i] = (Renderer){.viewports = &viewports[i], .viewport_count = 1};
        threads[i] = CreateThread(NULL, 0, run_render_thread, &renderers[i], 0, NULL);
    }

    for (MSG message = {0}; message.message != WM_QUIT;) {
        if (PeekMessageW(&message, NULL, 0, 0, PM_REMOVE)) {
            DispatchMessageW(&message);
        } else if (options.threads || IsIconic(window)) {
            WaitMessage();
        } else {
            run_window_thread_frame();
        }
    }
    SetEvent(quit_event);
    for (int i = 0; i < thread_count; i++)
        join_render_thread(threads[i]);
    if (!options.threads) release_renderer(renderers);
    CloseHandle(quit_event);
    DestroyWindow(window);
    return 0;
}
