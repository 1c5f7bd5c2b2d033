#include "host/raw.h"

#include "host/frame.h"
#include "host/rebuild.h"
#include "win/placement.h"

static const double drain_timeout = 5;

bool viewport_begin_raw_access(Viewport *viewport, Error *error) {
    ViewportContext *context = viewport->context;
    if (context->device_lost) return fail(error, "the device is lost; wait for device_restored");
    if (fences_have_stall(&context->fences))
        return fail(error, "the queue is stalled, so it cannot be drained for a raw call");
    // A drain flushes, which would complete the destruction of a chain that the script has released (R126).
    if (swap_chain_exists(&viewport->chain) && !backend_finish(context->backend, drain_timeout))
        return fail(error, "timed out after %.0f s waiting for the GPU to drain", drain_timeout);
    swap_chain_call(&viewport->chain, &(DxgiCall){.type = CALL_DRAINED});
    viewport_retire_completed_frames(viewport);
    timeline_flush(&viewport->timeline);
    // While a script's view is bound, the host has no targets, and releasing them again would unbind that view.
    if (!viewport->chain.has_script_binding) viewport_release_targets(viewport);
    viewport->raw_access_active = true;
    viewport->frame.awaits_present = false;
    viewport->rebuild.drain_value = 0; // a drain under way would not cover what the script does next
    viewport_require_rebuild(viewport, STEP_TARGETS, "raw");
    return true;
}

// Makes `current_desc` say what the script has made, so that the planner finds the way back.
static void adopt_chain(Viewport *viewport, const DxgiCall *call, bool is_new_chain) {
    const ValidationState *state = &viewport->chain.validation;
    Desc *desc = &viewport->current_desc;
    int format = format_from_dxgi(state->format);
    desc->size = (Size){(int)state->width, (int)state->height};
    desc->buffers = (int)state->count;
    if (format != (int)desc->format) {
        desc->format = (Format)MAX(format, 0);
        desc->srgb_view = false;
        desc->color_space = SPACE_AUTO;
    }
    if (call->type == CALL_RESIZE_BUFFERS1) viewport_require_rebuild(viewport, STEP_RESIZE, "raw");
    // An unchecked resize may succeed although the runtime ignores its count.
    if (call->type == CALL_RESIZE_BUFFERS && runtime_get_desc(&viewport->chain.runtime).count != state->count)
        viewport_require_rebuild(viewport, STEP_RECREATE, "raw");
    if (!is_new_chain) return;
    viewport->context->backend->is_device_in_use = true;
    desc->create = call->type == CALL_CREATE_LEGACY ? CREATE_LEGACY : CREATE_DESC1;
    desc->effect = effect_from_dxgi(call->effect);
    desc->samples = (int)call->samples;
    desc->scaling = desc->create == CREATE_DESC1 && call->scaling == DX_SCALING_NONE ? SCALING_NONE : SCALING_STRETCH;
    desc->tearing = state->flags & DX_FLAG_ALLOW_TEARING;
    desc->waitable = state->flags & DX_FLAG_WAITABLE;
    desc->queues = desc->latency = 1;
    viewport->exclusive.current = false;
}

static Result execute_call(Viewport *viewport, DxgiCall *call) {
    Backend *backend = viewport->context->backend;
    SwapChain *chain = &viewport->chain;
    if (call->type == CALL_PRESENT && !(call->flags & DX_PRESENT_TEST)) {
        if (chain->has_script_binding) viewport_release_targets(viewport); // the scene's target replaces the script's
        viewport_begin_frame(viewport);
        TRY(viewport_create_targets(viewport, &viewport->current_desc));
        TRY(viewport_submit_scene(viewport, 0));
        return viewport_call_present(viewport, call);
    }
    if (call->type == CALL_RELEASE_CHAIN) {
        // Validated as the script made it, and then done safely.
        if (validate_call(&chain->validation, call).rule)
            interceptor_enter(chain->interceptor, &chain->validation, call);
        viewport_release_chain_without_flush(viewport);
        return RESULT_OK;
    }
    if (is_context_call(call)) {
        backend->functions->call_context(backend, chain, call);
        chain->has_script_binding |= call->view != NULL;
        return RESULT_OK;
    }
    backend_prepare_chain(backend, chain);
    TRY(backend_fill_present_objects(backend, call));
    return swap_chain_call(chain, call);
}

Result viewport_call_raw(Viewport *viewport, DxgiCall *call) {
    call->may_move_window = !viewport->exclusive.requested;
    if (call->fullscreen) window_invalidate_shape(&viewport->window);
    bool had_chain = swap_chain_exists(&viewport->chain);
    Result result = execute_call(viewport, call);
    // The placement then follows DXGI, or puts the window back.
    if (call->fullscreen && call->type != CALL_GET_FULLSCREEN)
        viewport_push_event(viewport, (Event){.type = EVENT_EXCLUSIVE});
    if (result != RESULT_OK) return result;
    if (swap_chain_exists(&viewport->chain)) adopt_chain(viewport, call, !had_chain);
    if (is_creation(call) || call->type == CALL_RELEASE_CHAIN || call->type == CALL_SET_SOURCE_SIZE ||
        call->type == CALL_MAKE_WINDOW_ASSOCIATION) {
        viewport_require_rebuild(viewport, STEP_RECREATE, "raw");
    }
    return RESULT_OK;
}
