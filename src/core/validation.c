#include "core/validation.h"

enum {
    VALID_ASSOCIATION_FLAGS =
        DX_ASSOCIATION_NO_WINDOW_CHANGES | DX_ASSOCIATION_NO_ALT_ENTER | DX_ASSOCIATION_NO_PRINT_SCREEN,
    VIDEO_FLAGS = DX_FLAG_FULLSCREEN_VIDEO | DX_FLAG_YUV_VIDEO,
    FULLSCREEN_FLAGS = DX_FLAG_NONPREROTATED | DX_FLAG_FULLSCREEN_VIDEO,
    DIRECT3D_11_FLAGS = DX_FLAG_GDI_COMPATIBLE | DX_FLAG_RESTRICTED_CONTENT | DX_FLAG_RESTRICT_SHARED_RESOURCE_DRIVER,
    FIRST_VIDEO_FORMAT = 100, // DXGI_FORMAT_AYUV
    LAST_VIDEO_FORMAT = 114,  // DXGI_FORMAT_A8P8
    MAX_DEVICE_LATENCY = 16,
};

static const ValidationResult legal = {0};

static ValidationResult report_invalid_call(int rule, const char *reason) {
    return (ValidationResult){rule, RESULT_INVALID_CALL, reason};
}

static bool is_video_format(uint32_t format) {
    return format >= FIRST_VIDEO_FORMAT && format <= LAST_VIDEO_FORMAT;
}

static bool is_flip_format(uint32_t dxgi_format) {
    int format = format_from_dxgi(dxgi_format);
    return format >= 0 && format_remove_srgb((Format)format) == (Format)format;
}

static bool is_hwnd_chain(const ValidationState *chain) {
    return !chain->is_composition && !chain->is_core_window;
}

// Windows' answers to R55's flags are known only for these chains. Video players use some of the flags on others.
static bool has_confirmed_flag_rules(const ValidationState *chain) {
    return is_hwnd_chain(chain) && !is_video_format(chain->format) &&
           (chain->api == API_DIRECT3D_12 || !is_flip_effect(chain->effect));
}

static ValidationState get_state_after_resize(const ValidationState *state, const DxgiCall *call) {
    ValidationState chain = *state;
    chain.width = call->width;
    chain.height = call->height;
    chain.flags = call->flags;
    if (call->count) chain.count = call->count;
    if (call->format) chain.format = call->format;
    chain.resize_due = false;
    return chain;
}

static ValidationState get_state_after_creation(const ValidationState *state, const DxgiCall *call) {
    return get_state_after_resize(&(ValidationState){.api = state->api,
                                                     .node_count = state->node_count,
                                                     .is_composition = call->type == CALL_CREATE_FOR_COMPOSITION,
                                                     .is_core_window = call->type == CALL_CREATE_FOR_CORE_WINDOW,
                                                     .alive = true,
                                                     .fullscreen = call->fullscreen,
                                                     .effect = call->effect},
                                  call);
}

static bool is_flip_format_allowed(const ValidationState *chain) {
    if (!is_video_format(chain->format)) return is_flip_format(chain->format);
    return chain->api == API_DIRECT3D_11 || !is_hwnd_chain(chain) || (chain->flags & VIDEO_FLAGS);
}

// What a creation and a resize have in common. `chain` is the state that the call would leave.
static ValidationResult validate_buffers(const ValidationState *chain, uint32_t added_flags) {
    if (is_flip_effect(chain->effect)) {
        if (!is_flip_format_allowed(chain))
            return report_invalid_call(3, "a flip-model chain's format must be rgba8, bgra8, rgb10a2 or rgba16f");
        if (chain->count < 2 || chain->count > MAX_BUFFERS)
            return report_invalid_call(4, "a flip-model chain has 2 to 16 buffers");
    } else if (chain->count < 1 || chain->count > MAX_BUFFERS) {
        return report_invalid_call(103, "a blit-model chain has 1 to 16 buffers");
    }
    if (chain->is_composition && (chain->width == 0 || chain->height == 0))
        return report_invalid_call(137, "a composition chain has no window, so its width and height cannot be 0");
    if (!has_confirmed_flag_rules(chain)) return legal;
    if (added_flags & DX_FLAG_DISPLAY_ONLY) return report_invalid_call(55, "the flags cannot include display_only");
    if (!chain->fullscreen && (added_flags & FULLSCREEN_FLAGS))
        return report_invalid_call(55, "a windowed chain's flags cannot include nonprerotated or fullscreen_video");
    return legal;
}

static ValidationResult validate_drained(const ValidationState *state) {
    if (!state->undrained || state->api == API_DIRECT3D_11) return legal; // Direct3D 11 defers the destruction
    return (ValidationResult){14, RESULT_OK,
                              "buffers were freed without waiting for a signal made after the last Present"};
}

static ValidationResult validate_effect(const ValidationState *chain, const DxgiCall *call) {
    if (is_flip_effect(call->effect)) {
        if (call->samples == 1 && call->quality == 0) return legal;
        return report_invalid_call(4, "a flip-model chain cannot be multisampled");
    }
    if (chain->api == API_DIRECT3D_12) return report_invalid_call(2, "Direct3D 12 has only the two flip effects");
    if (call->effect != DX_EFFECT_DISCARD && call->effect != DX_EFFECT_SEQUENTIAL)
        return report_invalid_call(102, "the effect must be discard, sequential, flip_sequential or flip_discard");
    if (chain->is_composition) return report_invalid_call(135, "a composition chain needs a flip effect");
    // The legacy description has neither member.
    if (call->type != CALL_CREATE_LEGACY && (call->scaling == DX_SCALING_NONE || call->stereo))
        return report_invalid_call(108, "scaling none and stereo need a flip effect");
    if (call->flags & DX_FLAG_WAITABLE) return report_invalid_call(109, "the waitable flag needs a flip effect");
    return legal;
}

static ValidationResult validate_creation_options(const ValidationState *chain, const DxgiCall *call) {
    if (has_confirmed_flag_rules(chain) && (call->flags & (DX_FLAG_FOREGROUND_LAYER | DX_FLAG_YUV_VIDEO)))
        return report_invalid_call(55, "the creation flags cannot include foreground_layer or yuv_video");
    if (chain->api == API_DIRECT3D_12 && is_hwnd_chain(chain) && (call->flags & DIRECT3D_11_FLAGS)) {
        return report_invalid_call(55, "on Direct3D 12 the creation flags cannot include gdi_compatible, "
                                       "restricted_content or restrict_shared_resource_driver");
    }
    // The legacy description has no alpha mode.
    if (call->type == CALL_CREATE_FOR_HWND &&
        (call->alpha_mode == DX_ALPHA_PREMULTIPLIED || call->alpha_mode == DX_ALPHA_STRAIGHT)) {
        return report_invalid_call(56, "the alpha mode of a window's chain must be unspecified or ignore");
    }
    if (chain->is_composition && call->scaling == DX_SCALING_NONE)
        return report_invalid_call(136, "a composition chain's scaling cannot be none");
    return legal;
}

static const ValidationResult window_in_use = {7, RESULT_ACCESS_DENIED, "the window still has a swap chain"};
static const ValidationResult destruction_deferred = {
    126, RESULT_ACCESS_DENIED,
    "the window's previous flip-model chain exists until every reference to it is released, and ClearState and Flush "
    "are called on the immediate context"};

static ValidationResult validate_create(const ValidationState *state, const DxgiCall *call) {
    ValidationState chain = get_state_after_creation(state, call);
    ValidationResult validation = validate_effect(&chain, call);
    if (validation.rule) return validation;
    if (state->api == API_DIRECT3D_11 && call->format == DX_FORMAT_UNKNOWN)
        return (ValidationResult){106, RESULT_INVALID_ARGUMENT, "the format of a new chain cannot be unknown"};
    validation = validate_buffers(&chain, call->flags);
    if (!validation.rule) validation = validate_creation_options(&chain, call);
    if (validation.rule || chain.is_composition || !is_flip_effect(call->effect)) return validation;
    if (state->alive && is_flip_effect(state->effect)) return window_in_use;
    return state->is_destruction_deferred ? destruction_deferred : legal;
}

static ValidationResult validate_node_masks(const ValidationState *state, const DxgiCall *call, uint32_t count) {
    if (!call->has_masks) return report_invalid_call(18, "ResizeBuffers1 needs a node mask for every buffer");
    for (uint32_t i = 0; i < count; i++) {
        if (call->masks[i] >> state->node_count)
            return report_invalid_call(18, "a mask names a node that the device does not have");
    }
    return legal;
}

static ValidationResult validate_flag_change(const ValidationState *state, const DxgiCall *call) {
    uint32_t changed_flags = call->flags ^ state->flags;
    if (!has_confirmed_flag_rules(state)) changed_flags &= ~(uint32_t)DX_FLAG_YUV_VIDEO;
    if (changed_flags & (DX_FLAG_ALLOW_TEARING | DX_FLAG_FOREGROUND_LAYER | DX_FLAG_YUV_VIDEO)) {
        return (ValidationResult){15, RESULT_INVALID_ARGUMENT,
                                  "a resize cannot add or drop the flag tearing, foreground_layer or yuv_video"};
    }
    if (changed_flags & DX_FLAG_WAITABLE)
        return (ValidationResult){54, RESULT_INVALID_ARGUMENT, "a resize cannot add or drop the waitable flag"};
    return legal;
}

static ValidationResult report_referenced_buffer(const ValidationState *state) {
    if (state->api == API_DIRECT3D_12) return report_invalid_call(12, "a back buffer is still referenced");
    return report_invalid_call(12, "a back buffer is still referenced, directly or by a view, a binding or a command "
                                   "list: release them and call ClearState first");
}

static ValidationResult validate_resize(const ValidationState *state, const DxgiCall *call) {
    if (call->type == CALL_RESIZE_BUFFERS1 && state->api == API_DIRECT3D_11)
        return report_invalid_call(125, "ResizeBuffers1 needs a Direct3D 12 chain");
    ValidationState chain = get_state_after_resize(state, call);
    ValidationResult validation = validate_buffers(&chain, call->flags & ~state->flags);
    if (!validation.rule && call->type == CALL_RESIZE_BUFFERS1)
        validation = validate_node_masks(state, call, chain.count);
    if (validation.rule) return validation;
    if (state->held_buffer_count > 0 || state->is_buffer_bound) return report_referenced_buffer(state);
    validation = validate_flag_change(state, call);
    return validation.rule ? validation : validate_drained(state);
}

static ValidationResult validate_buffer_index(const ValidationState *state, const DxgiCall *call) {
    if (state->api == API_DIRECT3D_12 || call->value == 0) return legal;
    if (state->effect == DX_EFFECT_DISCARD || state->effect == DX_EFFECT_FLIP_DISCARD)
        return report_invalid_call(114, "with a discard effect, Direct3D 11 gives access to buffer 0 only");
    if (call->value >= state->count) return report_invalid_call(114, "the index must be less than the buffer count");
    return legal;
}

static ValidationResult validate_fullscreen(const ValidationState *state, const DxgiCall *call) {
    if (call->fullscreen && state->is_composition)
        return report_invalid_call(138, "a composition chain cannot enter fullscreen");
    if (!call->fullscreen && call->monitor) return report_invalid_call(33, "leaving fullscreen takes no output");
    return legal;
}

static ValidationResult validate_present(const ValidationState *state, const DxgiCall *call) {
    if (call->value > DX_MAX_SYNC_INTERVAL) return report_invalid_call(21, "the sync interval is 0 to 4");
    if (call->flags & DX_PRESENT_TEST) return legal;
    if (call->flags & DX_PRESENT_ALLOW_TEARING) {
        if (!(state->flags & DX_FLAG_ALLOW_TEARING))
            return report_invalid_call(22, "tearing needs a chain created for it");
        if (call->value != 0) return report_invalid_call(22, "tearing needs sync interval 0");
        if (state->fullscreen) return report_invalid_call(22, "tearing is not allowed in exclusive fullscreen");
    }
    if (state->resize_due)
        return report_invalid_call(31, "a fullscreen change needs ResizeBuffers before the next Present");
    return legal;
}

static ValidationResult validate_latency(const ValidationState *state, const DxgiCall *call) {
    if (!(state->flags & DX_FLAG_WAITABLE)) return report_invalid_call(38, "only a waitable chain has a frame latency");
    if (call->type == CALL_SET_LATENCY && call->value == 0)
        return report_invalid_call(40, "the frame latency is at least 1");
    return legal;
}

static ValidationResult validate_source_size(const ValidationState *state, const DxgiCall *call) {
    if (call->width > state->width || call->height > state->height)
        return (ValidationResult){20, RESULT_INVALID_ARGUMENT, "the source cannot be larger than the buffers"};
    // The refusal is documented, but its code is not: this is R20's.
    if (call->width == 0 || call->height == 0)
        return (ValidationResult){57, RESULT_INVALID_ARGUMENT, "the source's width and height must be at least 1"};
    return legal;
}

ValidationResult validate_call(const ValidationState *state, const DxgiCall *call) {
    switch (call->type) {
    case CALL_CREATE_FOR_HWND:
    case CALL_CREATE_LEGACY:
    case CALL_CREATE_FOR_COMPOSITION:
    case CALL_CREATE_FOR_CORE_WINDOW: return validate_create(state, call);
    case CALL_RESIZE_BUFFERS:
    case CALL_RESIZE_BUFFERS1: return validate_resize(state, call);
    case CALL_PRESENT: return validate_present(state, call);
    case CALL_SET_LATENCY:
    case CALL_GET_LATENCY: return validate_latency(state, call);
    case CALL_SET_SOURCE_SIZE: return validate_source_size(state, call);
    case CALL_SET_DEVICE_LATENCY:
        return call->value > MAX_DEVICE_LATENCY ? report_invalid_call(127, "the device's frame latency is at most 16")
                                                : legal;
    case CALL_GET_BUFFER: return validate_buffer_index(state, call);
    case CALL_SET_FULLSCREEN: return validate_fullscreen(state, call);
    case CALL_RESIZE_TARGET:
        return state->is_composition ? report_invalid_call(138, "a composition chain has no window to resize") : legal;
    case CALL_MAKE_WINDOW_ASSOCIATION:
        return call->flags & ~(uint32_t)VALID_ASSOCIATION_FLAGS ? report_invalid_call(37, "unknown association flags")
                                                                : legal;
    case CALL_DRAW:
        if (call->value == call->current_index || state->api == API_DIRECT3D_11) return legal;
        return (ValidationResult){24, RESULT_OK, "a buffer other than the current one was drawn to"};
    case CALL_RELEASE_CHAIN:
        if (state->fullscreen)
            return (ValidationResult){35, RESULT_OK, "a chain must leave fullscreen before its release"};
        return validate_drained(state);
    default: return legal;
    }
}

// False if the call has an argument that validation passes only because Windows' answer to it is unconfirmed.
static bool is_ordinary_resize(const ValidationState *state, const DxgiCall *call) {
    return (!call->format || call->format == state->format || is_flip_format(call->format)) &&
           !(call->flags & ~state->flags & ~(uint32_t)DX_FLAG_ALLOW_MODE_SWITCH) &&
           MAX(call->width, call->height) <= MAX_SIDE;
}

ValidationResult validation_explain_refusal(const ValidationState *state, const DxgiCall *call, Result result) {
    bool is_resize = call->type == CALL_RESIZE_BUFFERS || call->type == CALL_RESIZE_BUFFERS1;
    if (is_resize && result == RESULT_INVALID_CALL && is_ordinary_resize(state, call))
        return report_referenced_buffer(state);
    if (is_creation(call) && call->type != CALL_CREATE_FOR_COMPOSITION && result == RESULT_ACCESS_DENIED)
        return state->api == API_DIRECT3D_11 ? destruction_deferred : window_in_use;
    return legal;
}

static void record_resize(ValidationState *state, const DxgiCall *call) {
    ValidationState chain = get_state_after_resize(state, call);
    // Wine accepts flags that Windows refuses, and ignores them.
    if (validate_buffers(&chain, call->flags & ~state->flags).rule || validate_flag_change(state, call).rule)
        chain.flags = state->flags;
    *state = chain;
}

static void record_present(ValidationState *state, const DxgiCall *call) {
    if (call->flags & DX_PRESENT_TEST) return;
    state->undrained = true;
    // A flip-model Present unbinds the buffer.
    if (is_flip_effect(state->effect) && !(call->flags & DX_PRESENT_DO_NOT_SEQUENCE)) state->is_buffer_bound = false;
}

static void record_release(ValidationState *state) {
    *state = (ValidationState){.api = state->api,
                               .node_count = state->node_count,
                               .is_buffer_bound = state->is_buffer_bound,
                               .is_destruction_deferred = state->api == API_DIRECT3D_11 && !state->is_composition &&
                                                          is_flip_effect(state->effect)};
}

void validation_record_call(ValidationState *state, const DxgiCall *call, Result result) {
    if (is_creation(call) && (result == RESULT_OK || (result == RESULT_OCCLUDED && !call->injected))) {
        *state = get_state_after_creation(state, call);
        state->fullscreen &= result == RESULT_OK;
    }
    if (result != RESULT_OK) return;
    switch (call->type) {
    case CALL_RESIZE_BUFFERS:
    case CALL_RESIZE_BUFFERS1: record_resize(state, call); break;
    case CALL_SET_FULLSCREEN:
    case CALL_GET_FULLSCREEN: // DXGI also starts transitions by itself
        state->resize_due |= state->fullscreen != call->fullscreen && is_flip_effect(state->effect);
        state->fullscreen = call->fullscreen;
        break;
    case CALL_PRESENT: record_present(state, call); break;
    case CALL_DRAW: state->undrained = true; break;
    case CALL_DRAINED: state->undrained = false; break;
    case CALL_CREATE_VIEW:
    case CALL_GET_BUFFER: state->held_buffer_count++; break;
    case CALL_RELEASE_VIEW:
    case CALL_RELEASE_BUFFER: state->held_buffer_count--; break;
    case CALL_SET_TARGETS: state->is_buffer_bound = call->view != NULL; break;
    case CALL_CLEAR_STATE: state->is_buffer_bound = false; break;
    case CALL_FLUSH: state->is_destruction_deferred &= state->is_buffer_bound; break;
    case CALL_RELEASE_CHAIN: record_release(state); break;
    default: break;
    }
}
