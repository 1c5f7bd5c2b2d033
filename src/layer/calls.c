#include "layer/calls.h"

#include "core/color.h"
#include "core/swaplab_stamp.h"
#include "layer/fences.h"
#include "layer/loss.h"
#include "layer/pacing.h"
#include "layer/subclass.h"
#include "win/quirks.h"

#include <stdlib.h>
#include <string.h>

static void draw_stamp(LayerChain *chain) {
    enum { WIDTH = SWAPLAB_STAMP_WIDTH, HEIGHT = SWAPLAB_STAMP_HEIGHT };
    Size size = chain->source_size;
    int format = format_from_dxgi(chain->validation.format);
    chain->stamp_number++;
    if (format < 0 || !chain->graphics_context) chain->has_stamp = false;
    if (format < 0 || !chain->graphics_context || !swaplab_stamp_fits(size.width, size.height)) return;
    ColorSpace space = chain->color_space == DX_SPACE_HDR10 ? SPACE_HDR10
                       : format == FORMAT_RGBA16F           ? chain_compat_get_float_color_space(&chain->compat)
                                                            : SPACE_SRGB;
    Pixel row[WIDTH];
    uint64_t packed[WIDTH * HEIGHT];
    StampImage stamp = {packed, WIDTH * (size_t)format_bytes((Format)format), chain->validation.format};
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++)
            row[x] = stamp_get_pixel((Stamp){size, chain->stamp_number}, x, y);
        color_pack_row((char *)packed + stamp.row_size * (size_t)y, row, WIDTH, (Format)format, space);
    }
    chain->has_stamp = chain->device->graphics->draw_stamp(chain->graphics_context, chain_get_present_object(chain),
                                                           chain->interfaces[0], chain_get_buffer_index(chain), &stamp);
}

Result chain_execute(void *context, DxgiCall *call) {
    LayerChain *chain = context;
    const HookArguments *arguments = call->hook_arguments;
    bool takes_flags = is_creation(call) || call->type == CALL_RESIZE_BUFFERS || call->type == CALL_RESIZE_BUFFERS1;
    // Flags that the program has wrong stay wrong.
    if (takes_flags) call->flags ^= chain->added_flags;
    Result result = arguments ? arguments->forward(arguments, call) : runtime_execute(&chain->runtime, call);
    if (takes_flags) call->flags ^= chain->added_flags;
    if (is_creation(call) && arguments && result >= 0) chain->runtime.dxgi = *(IDXGISwapChain3 **)arguments->output;
    if (takes_flags && result >= 0) {
        DxgiCall desc = runtime_get_desc(&chain->runtime);
        call->width = desc.width;
        call->height = desc.height;
    }
    // R9: the chain is there, in a window.
    if (is_creation(call) && result > 0) call->fullscreen = false;
    return is_creation(call) ? MIN(result, RESULT_OK) : result;
}

int chain_get_runtime_buffer_index(void *chain) {
    return chain_get_buffer_index(chain);
}

static void prepare_call(LayerChain *chain, DxgiCall *call) {
    call->window_id = chain == main_chain ? 1 : chain->id + 1;
    call->injected_loss = &chain->device->injected_loss;
}

static Result finish_call(LayerChain *chain, DxgiCall *call) {
    loss_record_result(chain->device, call);
    if (call->result < 0 && !call->broken_rule && !call->injected) {
        ValidationResult explanation = call->type == CALL_PRESENT && call->result == RESULT_INVALID_CALL
                                           ? validate_call(&chain->validation, call) // R31
                                           : validation_explain_refusal(&chain->validation, call, call->result);
        if (explanation.rule) layer_report_violation(call, NULL, explanation);
    }
    return call->result;
}

Result chain_call(LayerChain *chain, DxgiCall *call) {
    prepare_call(chain, call);
    INTERCEPT(&layer.interceptor, &chain->validation, call, chain_compat_execute(&chain->compat, call));
    return finish_call(chain, call);
}

// Wine 8 leaves the cursor outside a smaller desktop, and its server crashes on that when the program's window goes.
static void move_cursor_into_desktop(void) {
    if (quirks.mode_change_strands_cursor) ClipCursor(NULL);
}

// DXGI starts transitions by itself, for Alt+Enter and a lost focus. The resize that one needs comes from its WM_SIZE,
// and so before the change can be seen.
void chain_poll_fullscreen_state(LayerChain *chain) {
    DxgiCall call = {.type = CALL_GET_FULLSCREEN};
    if (!chain->window->handle || chain->transition_depth) return;
    if (chain_compat_execute(&chain->compat, &call) != RESULT_OK || call.fullscreen == chain->validation.fullscreen)
        return;
    AcquireSRWLockExclusive(&layer.interceptor.lock);
    validation_record_call(&chain->validation, &call, RESULT_OK);
    chain->validation.resize_due &= !chain->was_resized;
    ReleaseSRWLockExclusive(&layer.interceptor.lock);
    move_cursor_into_desktop();
}

Result chain_set_fullscreen(LayerChain *chain, DxgiCall *call) {
    chain_poll_fullscreen_state(chain);
    chain->was_resized = false;
    chain->transition_depth++;
    chain_call(chain, call);
    chain->transition_depth--;
    move_cursor_into_desktop();
    chain->validation.resize_due &= !chain->was_resized; // from inside the call (R34)
    return call->result;
}

// A removed device has no work left (R45).
static void update_drain_state(LayerChain *chain) {
    AcquireSRWLockShared(&layer.lock);
    chain->validation.undrained = chain->drain.is_undrained && !chain->device->is_lost && !chain->device->injected_loss;
    ReleaseSRWLockShared(&layer.lock);
}

// A program that waits for the latency object would stall on a frame that the runtime never saw.
static void release_latency_object(const LayerChain *chain) {
    HANDLE object = chain->latency_object;
    if (!object || ReleaseSemaphore(object, 1, NULL) || SetEvent(object)) return;
    // Windows' handle has only SYNCHRONIZE access. Raising the latency adds a count, and lowering it takes none (R40).
    IDXGISwapChain3_SetMaximumFrameLatency(chain->runtime.dxgi, chain->latency > 1 ? chain->latency - 1 : 2);
    IDXGISwapChain3_SetMaximumFrameLatency(chain->runtime.dxgi, chain->latency);
}

static Result present_frame(LayerChain *chain, DxgiCall *call, double now) {
    // Such a Present shows the last buffer again, and the current one may be in any state.
    bool is_repeat = (call->flags & DX_PRESENT_DO_NOT_SEQUENCE) && is_flip_effect(chain->validation.effect);
    if (layer.options.draws_stamp && !chain->device->is_lost && !is_repeat) draw_stamp(chain);
    call->queue_stalled = script_fences_have_stall();
    if ((call->queue_stalled && quirks.present_overtakes_queue) || simulated_conditions.occluded)
        release_latency_object(chain);
    return pacing_present(chain, call, now);
}

Result chain_present(LayerChain *chain, DxgiCall *call) {
    double now = clock_now();
    chain_poll_fullscreen_state(chain);
    loss_begin_if_pending(chain->device);
    if (call->flags & DX_PRESENT_TEST) return chain_call(chain, call);
    IUnknown *present_object = chain_get_present_object(chain);
    chain->present_flags = call->flags;
    prepare_call(chain, call);
    // What DXGI's own transitions require is only inferred, so on Windows R31 also needs the runtime's refusal.
    ValidationState state = chain->validation;
    state.resize_due &= !layer.interceptor.defers_to_runtime;
    chain->current_buffer_index = UNKNOWN_BUFFER_INDEX;
    bool is_made = interceptor_enter(&layer.interceptor, &state, call);
    interceptor_leave(&layer.interceptor, &chain->validation, call,
                      is_made ? present_frame(chain, call, now) : call->result);
    chain->current_buffer_index = chain_get_program_buffer_index(chain);
    finish_call(chain, call);
    chain->was_resized = false;
    if (!is_made && call->result != RESULT_WAS_STILL_DRAWING) release_latency_object(chain);
    if (call->result == RESULT_WAS_STILL_DRAWING && chain == main_chain) layer.status->counters.skipped++;
    if (call->result == RESULT_OK) {
        AcquireSRWLockExclusive(&layer.lock);
        if (chain->validation.api == API_DIRECT3D_12) drain_record_present(&chain->drain, present_object);
        ReleaseSRWLockExclusive(&layer.lock);
        chain->device->unflushed_window = NULL;
        loss_record_frame(chain);
    }
    pacing_start_frame(chain, call->result);
    return call->result;
}

void chain_send_rebuild(const LayerChain *chain, Step step, Result result, double start_time) {
    if (chain != main_chain) return;
    const ValidationState *state = &chain->validation;
    double duration = clock_now() - start_time;
    layer_send_event((Event){.type = EVENT_REBUILD,
                             .rebuild = {.step = step,
                                         .size = {(int)state->width, (int)state->height},
                                         .buffer_count = (int)state->count,
                                         .format = (Format)MAX(format_from_dxgi(state->format), 0),
                                         .result = result,
                                         .duration = duration}},
                     "");
    layer.status->counters.rebuild_seconds += duration;
}

Result chain_resize(LayerChain *chain, DxgiCall *call) {
    double start_time = clock_now();
    chain_poll_fullscreen_state(chain);
    loss_begin_if_pending(chain->device);
    update_drain_state(chain);
    chain->validation.held_buffer_count = chain->view_count;
    // The violation is the finding. The crash that might follow it would only end the test early.
    if (chain->validation.undrained && !script_fences_have_stall())
        chain->device->graphics->wait_until_idle(chain->device->object);
    if (chain_call(chain, call) == RESULT_OK) {
        AcquireSRWLockExclusive(&layer.lock);
        chain->drain = (DrainTracker){0};
        memset((void *)chain->buffers, 0, sizeof chain->buffers);
        ReleaseSRWLockExclusive(&layer.lock);
        // Entries beyond the count too, since a later resize may raise it after the old queues are released.
        for (uint32_t i = 0; call->type == CALL_RESIZE_BUFFERS1 && i < MAX_BUFFERS; i++)
            chain->present_objects[i] = call->present_objects[i] ? call->present_objects[i] : chain->present_objects[0];
        chain->current_buffer_index = 0;
        chain->buffer_index_shift = quirks.resize_keeps_buffer_index ? chain_get_buffer_index(chain) : 0; // R16
        chain->source_size = (Size){(int)call->width, (int)call->height};
        chain->was_resized = true;
        pacing_reset_buffers(chain);
        layer.status->counters.resizes += chain == main_chain;
    }
    chain_send_rebuild(chain, STEP_RESIZE, call->result, start_time);
    return call->result;
}

void chain_check_release(LayerChain *chain) {
    DxgiCall call = {.type = CALL_RELEASE_CHAIN, .bypasses_faults = true};
    chain_poll_fullscreen_state(chain);
    update_drain_state(chain);
    ValidationState state = chain->validation;
    prepare_call(chain, &call);
    INTERCEPT(&layer.interceptor, &state, &call, RESULT_OK);
    if (state.api == API_DIRECT3D_11 && is_flip_effect(chain->validation.effect))
        chain->device->unflushed_window = chain->window->handle;
}

void chain_destroy(LayerChain *chain) {
    const Graphics *graphics = chain->device->graphics;
    if (chain->validation.alive) {
        script_fences_close(chain->device);
        pacing_stop(chain);
    }
    if (chain->graphics_context) graphics->destroy_context(chain->graphics_context);
    gpu_timer_close(&chain->pacing.gpu_timer);
    if (chain->compat.has_virtual_display) virtual_display_close(&chain->compat.virtual_display);
    if (chain->owns_latency_object) CloseHandle(chain->latency_object);
    layer_window_release(chain->window);
    free(chain);
}
