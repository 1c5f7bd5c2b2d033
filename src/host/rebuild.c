#include "host/rebuild.h"

#include "host/fullscreen.h"
#include "host/pacing.h"

#include <assert.h>
#include <string.h>

static Result call_with_queues(Viewport *viewport, DxgiCall call) {
    TRY(backend_fill_present_objects(viewport->context->backend, &call));
    return swap_chain_call(&viewport->chain, &call);
}

static Result resize_chain(Viewport *viewport, const Desc *desc) {
    viewport->counters.resizes++;
    return call_with_queues(viewport, swap_chain_describe_resize(&viewport->chain, desc));
}

static Result check_multisampling(Viewport *viewport, Desc desc) {
    Backend *backend = viewport->context->backend;
    desc.msaa = desc_get_sample_count(&desc);
    if (desc.msaa == 1 || backend->functions->supports(backend, FEATURE_MULTISAMPLING, &desc)) return RESULT_OK;
    fail(&viewport->rebuild.refusal, "this stack has no %dx multisampling for %s", desc.msaa,
         format_names[desc.format]);
    return RESULT_UNSUPPORTED;
}

static Result create_chain(Viewport *viewport, const Desc *desc) {
    Backend *backend = viewport->context->backend;
    SwapChain *chain = &viewport->chain;
    if (desc->samples > 1) TRY(check_multisampling(viewport, *desc));
    backend_prepare_chain(backend, chain);
    TRY(call_with_queues(viewport, swap_chain_describe_creation(desc)));
    backend->is_device_in_use = true;
    viewport->context->is_device_reserved = false;
    viewport->counters.creations++;
    viewport->frame_log.chain_id++;
    TRY(swap_chain_call(
        chain, &(DxgiCall){.type = CALL_MAKE_WINDOW_ASSOCIATION, .flags = DX_ASSOCIATION_NO_ALT_ENTER})); // R37
    viewport_reset_display(viewport);
    return desc->queues > 1 ? resize_chain(viewport, desc) : RESULT_OK;
}

// Set after every change, since it may not survive one (R42).
static Result choose_color_space(Viewport *viewport, Desc *desc) {
    bool automatic = desc->color_space == SPACE_AUTO;
    if (automatic)
        desc->color_space =
            desc->format == FORMAT_RGBA16F ? chain_compat_get_float_color_space(&viewport->chain.compat) : SPACE_SRGB;
    if (viewport->context->headless || desc_is_blit(desc)) return RESULT_OK;
    // A space that is not reported may still be set (R43). The automatic one is the format's own, set or not.
    Result result = swap_chain_call(
        &viewport->chain, &(DxgiCall){.type = CALL_SET_COLOR_SPACE, .value = color_space_to_dxgi(desc->color_space)});
    bool is_refused =
        result == RESULT_INVALID_ARGUMENT || result == RESULT_UNSUPPORTED || result == RESULT_NOT_IMPLEMENTED;
    if (!is_refused || automatic) return is_refused ? RESULT_OK : result;
    fail(&viewport->rebuild.refusal, "this stack has no colour space %s", space_names[desc->color_space]);
    return RESULT_UNSUPPORTED;
}

Result viewport_create_targets(Viewport *viewport, const Desc *desc) {
    Backend *backend = viewport->context->backend;
    Desc resolved = *desc;
    TRY(choose_color_space(viewport, &resolved));
    TRY(check_multisampling(viewport, *desc));
    viewport->color_space = resolved.color_space;
    return backend->functions->create_targets(backend, &viewport->render_context, &viewport->chain, &resolved,
                                              &viewport->content.shaders);
}

// `pending_rebuild` shrinks as the work is done, so that after a failure it says what is left.
static Result execute_rebuild(Viewport *viewport, Step step, const Desc *desc) {
    SwapChain *chain = &viewport->chain;
    assert(step >= STEP_RECREATE || swap_chain_exists(chain));
    viewport->pending_rebuild.step = MIN(step, STEP_RECREATE);
    if (step >= STEP_TARGETS) viewport_release_targets(viewport);
    if (step >= STEP_RESIZE && swap_chain_release_held_buffers(chain))
        log_note("released the back buffers that a script held, to rebuild (R12)");
    if (step >= STEP_RESIZE) timeline_discard_queue(&viewport->timeline, clock_now());
    if (step >= STEP_RECREATE) viewport_release_chain(viewport); // R7
    if (step >= STEP_RESIZE) TRY(step == STEP_RESIZE ? resize_chain(viewport, desc) : create_chain(viewport, desc));
    viewport->current_desc = *desc;
    viewport->pending_rebuild.step = MIN(step, STEP_TARGETS);
    if (desc->waitable && chain->latency != desc->latency)
        TRY(swap_chain_call(chain, &(DxgiCall){.type = CALL_SET_LATENCY, .value = (uint32_t)desc->latency}));
    if (viewport->context->backend->functions->has_device_latency && chain->device_latency != desc->device_latency)
        TRY(swap_chain_call(chain,
                            &(DxgiCall){.type = CALL_SET_DEVICE_LATENCY, .value = (uint32_t)desc->device_latency}));
    if (step >= STEP_TARGETS) TRY(viewport_create_targets(viewport, desc));
    timeline_set_swap_chain(&viewport->timeline, (uint32_t)desc->buffers,
                            desc_is_blit(desc) && !chain->validation.fullscreen);
    viewport->timeline.queue_limit = desc->device_latency;
    viewport->timeline.latency = desc->waitable ? desc->latency : 0;
    viewport->pending_rebuild = (Plan){0};
    viewport->raw_access_active = false;
    viewport->last_valid_desc = *desc;
    return RESULT_OK;
}

// Present puts work on the queue too, so only a signal made after the last one will do (R14).
static Result drain(Viewport *viewport) {
    Backend *backend = viewport->context->backend;
    if (!swap_chain_exists(&viewport->chain)) return RESULT_OK;
    if (!viewport->rebuild.drain_value) {
        TRY(backend_signal(backend));
        viewport->rebuild.drain_value = backend->signaled_value;
    }
    TRY(backend_poll(backend));
    viewport_retire_completed_frames(viewport);
    if (!backend_has_reached(backend, viewport->rebuild.drain_value))
        return viewport_wait_for_gpu(viewport, "the GPU to drain");
    swap_chain_call(&viewport->chain, &(DxgiCall){.type = CALL_DRAINED});
    return RESULT_OK;
}

void viewport_report_rebuild(Viewport *viewport, Plan plan, const Desc *desc, Result result, double drain_end_time) {
    double start = viewport->rebuild.start_time, end = clock_now();
    double drain_duration = drain_end_time - start, duration = end - start;
    viewport_push_event(viewport, (Event){.type = EVENT_REBUILD,
                                          .rebuild = {plan.step, plan.cause, desc->size, desc->buffers, desc->format,
                                                      result, drain_duration, duration}});
    Output *trace = viewport->context->interceptor.trace;
    if (trace) trace_write_rebuild(trace, viewport->id, plan.cause, start, end);
    viewport->frame.record.rebuild += duration;
    viewport->counters.rebuild_seconds += duration;
    viewport->counters.drain_seconds += drain_duration;
    viewport->rebuild.start_time = 0;
    if (!log_is_verbose) return;
    char window[32] = "";
    if (viewport->id > 1) wsprintfA(window, "window %d: ", viewport->id);
    log_note("%srebuild: %s, cause %s: %dx%d, %d buffers, %s, flags 0x%X -> %s; drained %.2f ms, %.2f ms in all",
             window, step_names[plan.step], plan.cause, desc->size.width, desc->size.height, desc->buffers,
             format_names[desc->format], desc_flags(desc), result_name(result), drain_duration * 1e3, duration * 1e3);
}

static bool desc_equal(const Desc *a, const Desc *b) {
    return !plan_rebuild(a, b, (Plan){0}).cause;
}

// What the machine cannot build is given up for the last thing that it could. Any other failure is the caller's.
static Result fall_back(Viewport *viewport, const Desc *desc, Result result) {
    Error *refusal = &viewport->rebuild.refusal;
    Size size = viewport->last_valid_desc.size;
    if (result == RESULT_OUT_OF_MEMORY)
        fail(refusal, "out of memory for %dx%d buffers", desc->size.width, desc->size.height);
    if (!refusal->text[0] || size_empty(size) || desc_equal(desc, &viewport->last_valid_desc)) return result;
    log_note("%s; keeping the last swap chain that worked (%dx%d)", refusal->text, size.width, size.height);
    viewport->rebuild.refused_desc = *desc;
    return viewport_wait(viewport, "the last good swap chain", 0);
}

static Desc choose_desc(Viewport *viewport) {
    RebuildState *rebuild = &viewport->rebuild;
    if (rebuild->refusal.text[0] && !desc_equal(&viewport->requested_desc, &rebuild->refused_desc)) {
        rebuild->refusal.text[0] = '\0';
        rebuild->refused_desc = (Desc){0};
    }
    return rebuild->refusal.text[0] ? viewport->last_valid_desc : viewport->requested_desc;
}

// The host replaces the device at its next poll.
static bool needs_other_device(Viewport *viewport, Plan plan, const Desc *desc) {
    ViewportContext *context = viewport->context;
    if (desc->api != context->backend->functions->api) return true;
    if (plan.step < STEP_RECREATE) return false;
    if (desc->create != CREATE_WITH_DEVICE) return context->is_device_reserved && viewport->id != 1;
    return context->needs_new_device = context->backend->is_device_in_use;
}

void viewport_forget_valid_desc(Viewport *viewport) {
    Size size = viewport->last_valid_desc.size;
    viewport->last_valid_desc = viewport->requested_desc;
    viewport->last_valid_desc.size = size;
    viewport->rebuild.refusal.text[0] = '\0';
}

Result viewport_rebuild(Viewport *viewport) {
    RebuildState *rebuild = &viewport->rebuild;
    Desc desc = choose_desc(viewport);
    Plan plan = plan_rebuild(&desc, &viewport->current_desc, viewport->pending_rebuild);
    rebuild->postponed = false;
    if (plan.step == STEP_RESIZE && chain_compat_must_defer_resize(&viewport->chain.compat, (uint32_t)desc.buffers)) {
        // A few more frames on the old buffers bring the index round, if those are fit to draw on.
        rebuild->postponed = viewport->pacing.skip_pacing = !viewport->pending_rebuild.cause;
        plan.step = STEP_RECREATE;
    }
    if (plan.step == STEP_RESIZE &&
        chain_compat_must_recreate(&viewport->chain.compat, (uint32_t)desc.buffers, format_to_dxgi(desc.format)))
        plan.step = STEP_RECREATE;
    if (needs_other_device(viewport, plan, &desc)) return viewport_wait(viewport, "a new device", 0);
    if (!plan.cause || rebuild->postponed) {
        rebuild->drain_value = 0;
        rebuild->start_time = 0;
        return RESULT_OK;
    }
    if (rebuild->start_time == 0) rebuild->start_time = clock_now();
    if (plan.step > STEP_NOTHING) TRY(drain(viewport));
    // The window may have changed again during the drain, and then the policy must see it first.
    viewport_read_window_state(viewport);
    const WindowState *state = &viewport->window_state;
    if (rebuild->drain_value && !rebuild->policy_consulted &&
        !size_equal(state->size, viewport->frame.window_state.size)) {
        rebuild->policy_consulted = true;
        return viewport_wait(viewport, "the resize policy", 0);
    }
    if (strcmp(plan.cause, "size") == 0 && state->resized_at > rebuild->last_time) plan.cause = state->cause;

    rebuild->last_time = clock_now();
    viewport->pending_rebuild = plan;
    Result result = execute_rebuild(viewport, plan.step, &desc);
    viewport_report_rebuild(viewport, plan, &desc, result, rebuild->last_time);
    rebuild->drain_value = 0;
    rebuild->policy_consulted = false;
    return result == RESULT_OK ? result : fall_back(viewport, &desc, result);
}

Result viewport_apply_desc(Viewport *viewport) {
    // Tasks have run since viewport_poll, and may have done anything.
    if (viewport->context->device_lost || viewport->failure.text[0])
        return viewport_wait(viewport, "the device to come back", 0);
    if (viewport->window_state.minimized) return viewport_wait(viewport, "the window to have a size", 0);
    if (viewport->raw_access_active && swap_chain_exists(&viewport->chain)) TRY(viewport_update_fullscreen(viewport));
    TRY(viewport_rebuild(viewport));
    // A new chain starts windowed, and going back to fullscreen requires a resize.
    if (viewport->exclusive.requested != viewport->exclusive.current) {
        TRY(viewport_update_fullscreen(viewport));
        TRY(viewport_rebuild(viewport));
    }
    TRY(viewport_wait_for_latency_object(viewport));
    viewport->blocking_reason = NULL;
    return RESULT_OK;
}
