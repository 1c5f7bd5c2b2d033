#include "layer/creation.h"

#include "layer/chain_hooks.h"
#include "layer/pacing.h"
#include "layer/policy.h"
#include "layer/subclass.h"
#include "layer/vtable.h"
#include "win/quirks.h"

#include <stdlib.h>

static LayerChain *find_chain(int id, HWND flip_window) {
    LayerChain *found = NULL;
    AcquireSRWLockShared(&layer.lock);
    for (int i = 0; i < chain_count; i++) {
        const LayerChain *chain = chains[i];
        if (chain->id == id ||
            (flip_window && chain->window->handle == flip_window && is_flip_effect(chain->validation.effect)))
            found = chains[i];
    }
    ReleaseSRWLockShared(&layer.lock);
    return found;
}

// For a chain whose last reference was another object's, which the hook of Release does not see.
static void forget_chain(void *id) {
    LayerChain *chain = find_chain((int)(intptr_t)id, NULL);
    hook_depth++;
    if (chain && chain_unregister(chain)) chain_destroy(chain);
    hook_depth--;
}

static uint32_t choose_added_flags(const DxgiCall *call) {
    bool is_needed = layer.options.reserves_tearing || policy_get_settings().tearing;
    bool is_possible = layer.factory.supports_tearing && is_flip_effect(call->effect) &&
                       (call->type == CALL_CREATE_FOR_HWND || call->type == CALL_CREATE_LEGACY);
    return is_needed && is_possible ? DX_FLAG_ALLOW_TEARING & ~call->flags : 0;
}

static void init_chain(LayerChain *chain, const DxgiCall *call, HWND window) {
    LayerDevice *device = chain->device;
    chain->window = layer_window_acquire(window);
    chain->runtime = (DxgiRuntime){.factory = &layer.factory, .window = chain->window};
    chain->compat =
        (ChainCompat){.runtime = {chain, chain_execute, chain_get_runtime_buffer_index},
                      .window = chain->window,
                      .state = &chain->validation,
                      .software_adapter = quirks.software_surface_keeps_size && device_get_adapter(device).software};
    // R18 is about nodes that the device lacks, which is left to the runtime.
    chain->validation = (ValidationState){.api = device->graphics->api, .node_count = 31};
    // On Windows the runtime knows better whether the window is free.
    if (quirks.accepts_invalid_calls && window && is_flip_effect(call->effect)) {
        chain->validation.alive = find_chain(0, window) != NULL;
        chain->validation.effect = call->effect;
        chain->validation.is_destruction_deferred = device->unflushed_window == window;
    }
    chain->added_flags = choose_added_flags(call);
    chain->latency = 1; // R40
    for (int i = 0; i < MAX_BUFFERS; i++)
        chain->present_objects[i] = call->present_objects[0];
}

static void follow_chain(LayerChain *chain, const DxgiCall *call) {
    chain->creation = *call;
    chain->source_size = (Size){(int)call->width, (int)call->height};
    chain->color_space = call->format == DX_FORMAT_RGBA16F ? DX_SPACE_SCRGB : DX_SPACE_SRGB; // R42
    chain->has_stamp = layer.options.draws_stamp;
    chain->graphics_context = chain->device->graphics->create_context(call->present_objects[0]);
    hook_chain(chain);
    if ((call->flags & DX_FLAG_WAITABLE) && chain->interfaces[2])
        chain->latency_object = runtime_get_latency_object(&chain->runtime, &chain->owns_latency_object);
    pacing_init(chain);
}

static void watch_chain(const LayerChain *chain) {
    IUnknown *watch = create_destruction_watch(forget_chain, (void *)(intptr_t)chain->id); // NOLINT(*-int-to-ptr)
    if (watch) IDXGISwapChain3_SetPrivateDataInterface(chain->runtime.dxgi, &destruction_watch_key, watch);
    RELEASE(watch);
}

static void count_creation(const LayerChain *chain, double start_time) {
    static HWND last_window;
    static bool has_had_chain;
    if (chain != main_chain) return;
    layer.status->counters.recreations += has_had_chain && last_window == chain->window->handle;
    layer.status->refresh = chain->pacing.timeline.display.period;
    chain_send_rebuild(chain, layer.status->is_recovering ? STEP_DEVICE : STEP_RECREATE, RESULT_OK, start_time);
    has_had_chain = true;
    last_window = chain->window->handle;
}

static Result create_and_follow(LayerChain *chain, DxgiCall *call, HWND window) {
    double start_time = clock_now();
    init_chain(chain, call, window);
    if (device_has_live_predecessor(chain->device)) {
        layer_report_violation(
            call, NULL,
            (ValidationResult){47, RESULT_DEVICE_REMOVED,
                               "the removed device is still referenced, so D3D12CreateDevice cannot make another"});
    }
    // A note, since the program may not have tried to replace the device.
    if (chain->device->is_lost && chain->validation.api == API_DIRECT3D_12)
        log_note("a swap chain is created on the removed device, which D3D12CreateDevice returns again while anything "
                 "references it (R47)");
    if (chain_call(chain, call) != RESULT_OK) {
        chain->validation.alive = false;
        chain_destroy(chain);
        return call->result;
    }
    follow_chain(chain, call);
    if (!chain_register(chain)) {
        log_note("the program has more than %d swap chains; the rest are not checked", LAYER_MAX_CHAINS);
        chain_destroy(chain);
        return RESULT_OK;
    }
    watch_chain(chain);
    count_creation(chain, start_time);
    return RESULT_OK;
}

Result chain_create(DxgiCall *call, HWND window) {
    const HookArguments *arguments = call->hook_arguments;
    hook_depth++;
    LayerDevice *device = device_attach(call->present_objects[0]);
    LayerChain *chain = device ? calloc(1, sizeof *chain) : NULL;
    if (!chain) {
        log_note("a swap chain is not checked: its device is neither a Direct3D 11 device nor a Direct3D 12 queue");
        return chain_leave(arguments->forward(arguments, call));
    }
    chain->device = device;
    return chain_leave(create_and_follow(chain, call, window));
}
