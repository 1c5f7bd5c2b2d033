#include "compat/chain_compat.h"

#include "compat/conditions.h"
#include "win/monitors.h"
#include "win/quirks.h"

SimulatedConditions simulated_conditions;

static Result call_runtime(const ChainCompat *compat, DxgiCall *call) {
    return compat->runtime.execute(compat->runtime.context, call);
}

static void record_new_surface(ChainCompat *compat, const WindowState *before) {
    WindowState after = window_get_state(compat->window);
    surface_record_creation(&compat->surface, before, &after);
}

static Result present(ChainCompat *compat, DxgiCall *call) {
    // It would show a buffer that has not been drawn yet.
    if (call->queue_stalled && quirks.present_overtakes_queue) return RESULT_OK;
    if (!compat->surface.is_affected || (call->flags & DX_PRESENT_TEST)) return call_runtime(compat, call);
    WindowState before = window_get_state(compat->window);
    Surface unchanged = compat->surface;
    surface_check(&compat->surface, &before, (Size){(int)compat->state->width, (int)compat->state->height},
                  compat->stretches);
    uint32_t interval = call->value;
    call->value = surface_choose_interval(&compat->surface, interval);
    Result result = call_runtime(compat, call);
    call->value = interval;
    if (result == RESULT_OCCLUDED) compat->surface = unchanged; // Wine has not looked at the interval
    if (compat->surface.immediate != unchanged.immediate) record_new_surface(compat, &before);
    return result;
}

typedef struct {
    const ChainCompat *compat;
    DxgiCall *call;
    Result result;
} Creation;

// Wine 8 replaces the X window that it presents to, and dies if the window thread's last change to the old one reaches
// the X server after that. Asking for the cursor waits for that thread's requests.
static void create_between_changes(Window *window, void *argument) {
    Creation *creation = argument;
    GetCursorPos(&(POINT){0});
    creation->result = call_runtime(creation->compat, creation->call);
    // The next change of the window drops its GDI surface, and copies that surface's black over the picture.
    SetWindowPos(window->handle, NULL, 0, 0, 0, 0, SWP_NOMOVE | SWP_NOSIZE | SWP_NOZORDER | SWP_NOACTIVATE);
}

// A side of 0 stands for the client area's (R5, R11).
static void replace_zero_size(const ChainCompat *compat, DxgiCall *call) {
    enum { EMPTY_CLIENT_SIDE = 8 };
    RECT client;
    if ((call->width && call->height) || !GetClientRect(compat->window->handle, &client)) return;
    if (!call->width) call->width = client.right > 0 ? (uint32_t)client.right : EMPTY_CLIENT_SIDE;
    if (!call->height) call->height = client.bottom > 0 ? (uint32_t)client.bottom : EMPTY_CLIENT_SIDE;
}

// Another program's window thread may be waiting for the caller, so nothing is sent to it.
static bool can_reach_window_thread(const Window *window) {
    return window->thread || GetWindowThreadProcessId(window->handle, NULL) == GetCurrentThreadId();
}

static Result create(ChainCompat *compat, DxgiCall *call) {
    WindowState before = window_get_state(compat->window);
    if (quirks.zero_size_creation_crashes && (!call->width || !call->height)) {
        if (call->unchecked) return RESULT_NOT_IMPLEMENTED;
        replace_zero_size(compat, call);
    }
    if (compat->state->alive && quirks.second_chain_crashes) return RESULT_NOT_IMPLEMENTED;
    Creation creation = {compat, call, RESULT_FAIL};
    if (quirks.creation_races_window_changes && can_reach_window_thread(compat->window)) {
        window_call(compat->window, create_between_changes, &creation);
    } else {
        creation.result = call_runtime(compat, call);
    }
    if (creation.result != RESULT_OK || compat->state->alive) return creation.result;
    compat->stretches = call->type == CALL_CREATE_LEGACY || call->scaling != DX_SCALING_NONE ||
                        (quirks.version_11_always_stretches && compat->state->api == API_DIRECT3D_11);
    surface_init(&compat->surface, compat->software_adapter && quirks.software_surface_keeps_size);
    record_new_surface(compat, &before);
    return RESULT_OK;
}

// Wine before 10 keeps the index through a resize (against R16), and aborts if there is then no such buffer.
bool chain_compat_must_defer_resize(const ChainCompat *compat, uint32_t buffer_count) {
    return quirks.resize_keeps_buffer_index && compat->window && buffer_count >= 2 &&
           compat->runtime.get_buffer_index(compat->runtime.context) >= (int)buffer_count;
}

static bool is_srgb_format(uint32_t format) {
    return format == DX_FORMAT_RGBA8_SRGB || format == DX_FORMAT_BGRA8_SRGB;
}

bool chain_compat_must_recreate(const ChainCompat *compat, uint32_t buffer_count, uint32_t format) {
    const ValidationState *state = compat->state;
    if (!compat->window || state->api != API_DIRECT3D_11) return false;
    return (quirks.version_11_keeps_buffer_count && buffer_count && buffer_count != state->count) ||
           (quirks.version_11_keeps_gamma && format && is_srgb_format(format) != is_srgb_format(state->format));
}

const char *chain_compat_get_refusal(const Desc *desc) {
    bool is_ignored =
        quirks.version_11_always_stretches && desc->api == API_DIRECT3D_11 && desc->scaling == SCALING_NONE;
    return is_ignored ? "Wine's Direct3D 11 always stretches, so scaling cannot be none" : NULL;
}

static Result resize(ChainCompat *compat, DxgiCall *call) {
    const ValidationState *state = compat->state;
    WindowState before = window_get_state(compat->window);
    Result result = RESULT_OK;
    if (!call->unchecked && chain_compat_must_recreate(compat, call->count, call->format) && !call->hook_arguments)
        return RESULT_NOT_IMPLEMENTED;
    if (quirks.zero_size_resize_fails && !call->unchecked) replace_zero_size(compat, call);
    // Only a raw call or another program gets here with such an index.
    while (result == RESULT_OK && chain_compat_must_defer_resize(compat, call->count))
        result = present(compat, &(DxgiCall){.type = CALL_PRESENT, .value = 1});
    if (result == RESULT_OK) result = call_runtime(compat, call);
    bool changed = call->width != state->width || call->height != state->height ||
                   (call->count && call->count != state->count) || (call->format && call->format != state->format);
    // A Direct3D 11 chain keeps its surface through a resize.
    if (result == RESULT_OK && changed && state->api == API_DIRECT3D_12) record_new_surface(compat, &before);
    return result;
}

static Result execute_with_workarounds(ChainCompat *compat, DxgiCall *call) {
    if (!compat->window) return RESULT_OK;
    if (is_creation(call)) return create(compat, call);
    switch (call->type) {
    case CALL_RESIZE_BUFFERS:
    case CALL_RESIZE_BUFFERS1: return resize(compat, call);
    case CALL_PRESENT: return present(compat, call);
    default: return call_runtime(compat, call);
    }
}

static Result execute_under_conditions(ChainCompat *compat, DxgiCall *call) {
    const SimulatedConditions *conditions = &simulated_conditions;
    bool hides_color_space = conditions->unreported_color_spaces && call->value != DX_SPACE_SRGB;
    if (call->type == CALL_PRESENT && conditions->occluded) return RESULT_OCCLUDED;
    if (call->type == CALL_SET_FULLSCREEN && call->fullscreen && conditions->refuse_fullscreen)
        return RESULT_UNSUPPORTED;
    if (call->type == CALL_GET_FULLSCREEN && compat->state->fullscreen && conditions->revoke_fullscreen)
        execute_with_workarounds(compat, &(DxgiCall){.type = CALL_SET_FULLSCREEN});
    Result result = execute_with_workarounds(compat, call);
    if (call->type == CALL_CHECK_COLOR_SPACE && hides_color_space) call->flags = 0;
    return call->type == CALL_SET_COLOR_SPACE && hides_color_space ? RESULT_OK : result;
}

// If GetFrameStatistics returns E_NOTIMPL, Present does not block on vblank. An unchecked creation asks for the runtime
// as it is.
static void open_display(ChainCompat *compat, const DxgiCall *creation) {
    compat->has_virtual_display =
        !compat->window || (quirks.wine_version && !creation->unchecked &&
                            call_runtime(compat, &(DxgiCall){.type = CALL_GET_STATISTICS}) == RESULT_NOT_IMPLEMENTED);
    if (compat->has_virtual_display) virtual_display_open(&compat->virtual_display, compat->window, creation);
}

static Result execute_on_virtual_display(ChainCompat *compat, DxgiCall *call) {
    VirtualDisplay *display = &compat->virtual_display;
    if (call->type == CALL_GET_STATISTICS && !call->unchecked) return virtual_display_get_statistics(display, call);
    if (call->type == CALL_GET_PRESENT_COUNT && !call->unchecked) {
        call->value = (uint32_t)display->timeline.presented;
        return RESULT_OK;
    }
    Result result = call->type == CALL_PRESENT ? virtual_display_wait_for_queue(display, call) : RESULT_OK;
    if (result == RESULT_OK) result = execute_under_conditions(compat, call);
    // The latency object is this display's, whether or not the runtime has one.
    if (result == RESULT_NOT_IMPLEMENTED && !call->unchecked &&
        (call->type == CALL_SET_LATENCY || call->type == CALL_GET_LATENCY)) {
        if (call->type == CALL_GET_LATENCY) call->value = (uint32_t)display->timeline.latency;
        result = RESULT_OK;
    }
    if (result == RESULT_OK || result == RESULT_OCCLUDED) virtual_display_record_call(display, call, result);
    if (call->type != CALL_RELEASE_CHAIN) return result;
    virtual_display_close(display);
    compat->has_virtual_display = false;
    return result;
}

Result chain_compat_execute(ChainCompat *compat, DxgiCall *call) {
    Result result =
        compat->has_virtual_display ? execute_on_virtual_display(compat, call) : execute_under_conditions(compat, call);
    if (result == RESULT_OK && is_creation(call) && !compat->state->alive) open_display(compat, call);
    if (call->type == CALL_GET_STATISTICS && simulated_conditions.zero_statistics)
        call->statistics = (FrameStatistics){0};
    return result;
}

double chain_compat_get_nominal_period(const ChainCompat *compat) {
    if (compat->window && !compat->has_virtual_display) return monitor_get_refresh_period(compat->window->handle);
    return virtual_display_get_nominal_period(compat->window);
}

void chain_compat_record_gpu_time(ChainCompat *compat, uint32_t present_id, double seconds) {
    if (compat->has_virtual_display) virtual_display_record_gpu_time(&compat->virtual_display, present_id, seconds);
}

ColorSpace chain_compat_get_float_color_space(const ChainCompat *compat) {
    bool is_unconverted =
        compat->window && quirks.shows_float_values_unconverted && !simulated_conditions.unreported_color_spaces;
    return is_unconverted ? SPACE_SRGB : SPACE_SCRGB;
}

int chain_compat_get_frame_limit(const ChainCompat *compat) {
    return compat->surface.needs_single_frame ? 1 : MAX_IN_FLIGHT;
}
