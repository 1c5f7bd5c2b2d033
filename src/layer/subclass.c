#include "layer/subclass.h"

#include "compat/fullscreen_restore.h"
#include "layer/layer.h"
#include "win/quirks.h"
#include "win/screen.h"

enum { PRESENT_THREAD_DELAY_MS = 250 };

typedef struct {
    Window window;
    WNDPROC procedure; // NULL once the window is destroyed
    bool is_unicode;   // `procedure` is; a later subclass may change the window's character set
    int chain_count;
    FullscreenRestore fullscreen_restore;
} LayerWindow;

static LayerWindow windows[4 * LAYER_MAX_CHAINS];
static volatile int window_count;
static Window untracked_window;

static LayerWindow *find_window(HWND handle) {
    for (int i = 0; i < window_count; i++) {
        if (windows[i].window.handle == handle && windows[i].procedure) return &windows[i];
    }
    return NULL;
}

static void update_state(Window *window, bool display_changed) {
    WindowState state = window_get_state(window);
    RECT area = screen_get_client_area(window->handle);
    Size size = {area.right - area.left, area.bottom - area.top};
    state.display_change_count += display_changed;
    state.minimized = IsIconic(window->handle);
    if (!state.minimized) {
        if (!size_equal(size, state.size)) state.resized_at = clock_now();
        state.size = size;
        state.position = (Position){area.left, area.top};
    }
    window_publish_state(window, state);
}

static LRESULT CALLBACK layer_procedure(HWND handle, UINT message, WPARAM wparam, LPARAM lparam) {
    LayerWindow *window = find_window(handle);
    if (!window) return DefWindowProcW(handle, message, wparam, lparam);
    if (message == WM_WINDOWPOSCHANGED || message == WM_DISPLAYCHANGE)
        update_state(&window->window, message == WM_DISPLAYCHANGE);
    if (message == WM_WINDOWPOSCHANGING)
        fullscreen_restore_adjust_change(&window->fullscreen_restore, (WINDOWPOS *)lparam); // NOLINT(*-int-to-ptr)
    // That thread crashes if the window goes while it has presents left, and nothing tells when it has none.
    if (message == WM_CLOSE && quirks.presents_on_own_thread) Sleep(PRESENT_THREAD_DELAY_MS);
    int depth = hook_depth;
    hook_depth = 0;
    LRESULT result =
        (window->is_unicode ? CallWindowProcW : CallWindowProcA)(window->procedure, handle, message, wparam, lparam);
    hook_depth = depth;
    if (message == WM_NCDESTROY) window->procedure = NULL;
    return result;
}

static LayerWindow *add_window(HWND handle) {
    LayerWindow *window = windows;
    while (window < windows + window_count && (window->procedure || window->chain_count))
        window++;
    if (window == windows + COUNT_OF(windows)) return NULL;
    // Using the window's own character set keeps it what it is.
    bool is_unicode = IsWindowUnicode(handle);
    LONG_PTR procedure = (is_unicode ? GetWindowLongPtrW : GetWindowLongPtrA)(handle, GWLP_WNDPROC);
    if (!procedure) return NULL;
    // NOLINTNEXTLINE(*-int-to-ptr)
    *window = (LayerWindow){.window.handle = handle, .procedure = (WNDPROC)procedure, .is_unicode = is_unicode};
    window_count = MAX(window_count, (int)(window - windows) + 1);
    (is_unicode ? SetWindowLongPtrW : SetWindowLongPtrA)(handle, GWLP_WNDPROC, (LONG_PTR)layer_procedure);
    update_state(&window->window, false);
    return window;
}

Window *layer_window_acquire(HWND handle) {
    DWORD process_id = 0;
    GetWindowThreadProcessId(handle, &process_id);
    if (process_id != GetCurrentProcessId()) return &untracked_window;
    AcquireSRWLockExclusive(&layer.lock);
    LayerWindow *window = find_window(handle);
    if (!window) window = add_window(handle);
    if (window) window->chain_count++;
    ReleaseSRWLockExclusive(&layer.lock);
    if (window) fullscreen_restore_record_creation(&window->fullscreen_restore, handle);
    return window ? &window->window : &untracked_window;
}

void layer_window_release(Window *window) {
    AcquireSRWLockExclusive(&layer.lock);
    if (window != &untracked_window) ((LayerWindow *)window)->chain_count--;
    ReleaseSRWLockExclusive(&layer.lock);
}
