#include "dxgi/swap_chain.h"

#include "core/plan.h"

#include <assert.h>
#include <string.h>

void swap_chain_init(SwapChain *chain, Interceptor *interceptor, Factory *factory, Window *window, int window_id) {
    *chain = (SwapChain){.interceptor = interceptor,
                         .window_id = window_id,
                         .compat = {.runtime = {&chain->runtime, runtime_execute, runtime_get_buffer_index},
                                    .window = window,
                                    .state = &chain->validation},
                         .runtime = {.factory = factory, .window = window}};
}

static void acquire_latency_object(SwapChain *chain) {
    if (chain->compat.has_virtual_display) {
        chain->latency_object = chain->compat.virtual_display.latency_timer;
        return;
    }
    chain->latency_object = runtime_get_latency_object(&chain->runtime, &chain->owns_latency_object);
}

static void record_success(SwapChain *chain, const DxgiCall *call) {
    switch (call->type) {
    case CALL_CREATE_FOR_HWND:
    case CALL_CREATE_LEGACY:
        chain->latency = 1; // R40
        chain->latency_wait_count = chain->offscreen_index = chain->device_latency = 0;
        chain->background = 0;
        chain->has_queue_assignment = false;
        memset(chain->queue_indices, 0, sizeof chain->queue_indices);
        if (call->flags & DX_FLAG_WAITABLE) acquire_latency_object(chain);
        break;
    case CALL_RESIZE_BUFFERS1:
        chain->has_queue_assignment = true;
        memcpy(chain->queue_indices, call->queues, sizeof chain->queue_indices);
        chain->offscreen_index = 0;
        break;
    case CALL_RESIZE_BUFFERS: chain->offscreen_index = 0; break;
    case CALL_PRESENT:
        if ((call->flags & DX_PRESENT_TEST) || chain->validation.api == API_DIRECT3D_11) break;
        chain->offscreen_index = (chain->offscreen_index + 1) % (int)chain->validation.count;
        break;
    case CALL_SET_TARGETS:
    case CALL_CLEAR_STATE: chain->has_script_binding = false; break;
    case CALL_SET_DEVICE_LATENCY: chain->device_latency = call->value ? (int)call->value : DEFAULT_FRAME_LATENCY; break;
    case CALL_SET_LATENCY:
        // Lowering the latency takes no count back, so the next frame waits for the difference too.
        chain->latency_wait_count -= MAX(chain->latency - (int)call->value, 0);
        chain->latency = (int)call->value;
        break;
    default: break;
    }
}

Result swap_chain_call(SwapChain *chain, DxgiCall *call) {
    assert(swap_chain_exists(chain) || is_creation(call) || call->type >= CALL_DRAINED);
    call->window_id = chain->window_id;
    // An unchecked second creation only gets an answer: the window keeps its first chain.
    bool is_second_chain = swap_chain_exists(chain) && is_creation(call);
    ValidationState copy = chain->validation, *state = is_second_chain ? &copy : &chain->validation;
    Result result = INTERCEPT(chain->interceptor, state, call, chain_compat_execute(&chain->compat, call));
    if (is_creation(call) && result == RESULT_OCCLUDED && !is_second_chain) // the runtime has released that chain (R9)
        validation_record_call(state, &(DxgiCall){.type = CALL_RELEASE_CHAIN}, RESULT_OK);
    // An occluded Present releases the latency object too (R58), unless the runtime never saw it.
    bool is_queued = result == RESULT_OK || (result == RESULT_OCCLUDED && !call->injected);
    if (call->type == CALL_PRESENT && !(call->flags & DX_PRESENT_TEST) && is_queued && chain->latency_object)
        chain->latency_wait_count--;
    if (result == RESULT_OK && !is_second_chain) record_success(chain, call);
    return result;
}

DxgiCall swap_chain_describe_creation(const Desc *desc) {
    return (DxgiCall){.type = desc->create == CREATE_DESC1 ? CALL_CREATE_FOR_HWND : CALL_CREATE_LEGACY,
                      .creates_device = desc->create == CREATE_WITH_DEVICE,
                      .width = (uint32_t)desc->size.width,
                      .height = (uint32_t)desc->size.height,
                      .count = (uint32_t)desc->buffers,
                      .format = format_to_dxgi(desc->format),
                      .flags = desc_flags(desc),
                      .effect = effect_to_dxgi(desc->effect),
                      .scaling = desc->scaling == SCALING_NONE ? DX_SCALING_NONE : DX_SCALING_STRETCH,
                      .samples = (uint32_t)desc->samples,
                      .usage = DX_USAGE_RENDER_TARGET_OUTPUT};
}

DxgiCall swap_chain_describe_resize(const SwapChain *chain, const Desc *desc) {
    DxgiCall call = swap_chain_describe_creation(desc);
    call.flags = chain->validation.flags; // R15
    call.has_masks = desc->queues > 1 || chain->has_queue_assignment;
    call.type = call.has_masks ? CALL_RESIZE_BUFFERS1 : CALL_RESIZE_BUFFERS;
    for (int i = 0; i < desc->buffers; i++) {
        QueueAssignment assignment = plan_queue_assignment(i, desc->queues, chain->validation.node_count);
        call.masks[i] = 1U << assignment.node;
        call.queues[i] = assignment.queue;
    }
    return call;
}

int swap_chain_get_buffer_index(SwapChain *chain) {
    return chain->runtime.dxgi ? runtime_get_buffer_index(&chain->runtime) : chain->offscreen_index;
}

Result swap_chain_get_buffer(SwapChain *chain, int index, const IID *interface_id, void **buffer) {
    DxgiCall call = {.type = CALL_GET_BUFFER, .value = (uint32_t)index, .interface_id = interface_id};
    Result result = swap_chain_call(chain, &call);
    *buffer = call.buffer;
    return result;
}

void swap_chain_release_buffer(SwapChain *chain, void *buffer) {
    RELEASE(buffer);
    swap_chain_call(chain, &(DxgiCall){.type = CALL_RELEASE_BUFFER});
}

void swap_chain_record_view(SwapChain *chain) {
    swap_chain_call(chain, &(DxgiCall){.type = CALL_CREATE_VIEW});
}

void swap_chain_release_view(SwapChain *chain, void *view) {
    RELEASE(view);
    swap_chain_call(chain, &(DxgiCall){.type = CALL_RELEASE_VIEW});
}

// NULL if every entry is in use.
static HeldBuffer *allocate_held_buffer(SwapChain *chain, int *held_index) {
    for (*held_index = 0; *held_index < MAX_HELD_BUFFERS; ++*held_index) {
        HeldBuffer *held = &chain->held_buffers[*held_index];
        if (held->object) continue;
        *held = (HeldBuffer){.serial = ++chain->last_serial};
        return held;
    }
    return NULL;
}

Result swap_chain_hold_buffer(SwapChain *chain, DxgiCall *get_buffer, int *held_index) {
    HeldBuffer *held = allocate_held_buffer(chain, held_index);
    if (!held) return RESULT_OUT_OF_MEMORY;
    TRY(swap_chain_call(chain, get_buffer));
    held->object = get_buffer->buffer;
    return RESULT_OK;
}

Result swap_chain_hold_view(SwapChain *chain, void *view, int *held_index) {
    HeldBuffer *held = allocate_held_buffer(chain, held_index);
    if (!held) {
        RELEASE(view);
        return RESULT_OUT_OF_MEMORY;
    }
    held->object = view;
    held->is_view = true;
    swap_chain_record_view(chain);
    return RESULT_OK;
}

bool swap_chain_release_held_buffer(SwapChain *chain, int held_index) {
    HeldBuffer *held = &chain->held_buffers[held_index];
    if (!held->object) return false;
    (held->is_view ? swap_chain_release_view : swap_chain_release_buffer)(chain, held->object);
    held->object = NULL;
    return true;
}

int swap_chain_release_held_buffers(SwapChain *chain) {
    int count = 0;
    for (int i = 0; i < MAX_HELD_BUFFERS; i++)
        count += swap_chain_release_held_buffer(chain, i);
    return count;
}

bool swap_chain_wait_for_latency_object(SwapChain *chain, DWORD milliseconds) {
    bool signaled = chain->compat.has_virtual_display
                        ? virtual_display_wait_for_latency(&chain->compat.virtual_display, milliseconds / 1000.0)
                        : WaitForSingleObject(chain->latency_object, milliseconds) == WAIT_OBJECT_0;
    chain->latency_wait_count += signaled;
    return signaled;
}

void swap_chain_record_latency_wait(SwapChain *chain) {
    // A wait on a semaphore takes a count, and one on a virtual display's timer does not.
    if (!chain->compat.has_virtual_display) chain->latency_wait_count++;
}

void swap_chain_release(SwapChain *chain) {
    if (!swap_chain_exists(chain)) return;
    swap_chain_release_held_buffers(chain);
    if (chain->validation.fullscreen) {
        swap_chain_call(chain, &(DxgiCall){.type = CALL_SET_FULLSCREEN, .bypasses_faults = true});
        chain->validation.fullscreen = false; // a removed device may refuse, and there is nothing else to try
    }
    if (chain->owns_latency_object) CloseHandle(chain->latency_object);
    chain->latency_object = NULL;
    chain->owns_latency_object = false;
    swap_chain_call(chain, &(DxgiCall){.type = CALL_RELEASE_CHAIN});
}

bool swap_chain_probe_color_space(Factory *factory, void *present_object, Format format, ColorSpace space) {
    enum { SIDE = 16 };
    Window hidden = {.handle = CreateWindowExW(0, L"STATIC", NULL, WS_POPUP, 0, 0, SIDE, SIDE, NULL, NULL, NULL, NULL)};
    DxgiRuntime runtime = {.factory = factory, .window = &hidden};
    DxgiCall create =
        swap_chain_describe_creation(&(Desc){.size = {SIDE, SIDE}, .buffers = 2, .samples = 1, .format = format});
    DxgiCall check = {.type = CALL_SET_COLOR_SPACE, .value = color_space_to_dxgi(space)};
    create.present_objects[0] = present_object;
    // Not intercepted, so that the question uses up no fault. A space that is not reported may still be set (R43).
    bool supported = runtime_execute(&runtime, &create) == S_OK && runtime_execute(&runtime, &check) == S_OK;
    RELEASE(runtime.dxgi);
    DestroyWindow(hidden.handle);
    return supported;
}
