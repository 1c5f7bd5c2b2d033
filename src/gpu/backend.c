#include "gpu/backend.h"

#include "win/quirks.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static Result open_adapter(Backend *backend, const Adapter adapters[], int index) {
    backend->signaled_value = backend->completed_value = backend->awaited_value = 0;
    backend->removal_requested = backend->is_device_in_use = false;
    // Windows has one device for each adapter, and makes no new one while a removed one is referenced (R47).
    bool is_same_adapter = memcmp(&adapters[index].luid, &backend->adapter.luid, sizeof(LUID)) == 0;
    if (backend->functions->api == API_DIRECT3D_12 && is_same_adapter && backend->old_device_referenced &&
        interceptor_get_injected_loss(backend->interceptor)) {
        DxgiCall call = {.type = CALL_CREATE_DEVICE, .value = (uint32_t)index + 1};
        return INTERCEPT(backend->interceptor, NULL, &call, RESULT_DEVICE_REMOVED);
    }
    Result result = backend->functions->create_device(backend, index);
    if (result != RESULT_OK) {
        backend->functions->destroy_device(backend);
        return result;
    }
    backend->adapter = adapters[index];
    backend->has_device = true;
    return RESULT_OK;
}

Result backend_open_device(Backend *backend, int adapter_number) {
    assert(!backend->has_device);
    Adapter adapters[MAX_ADAPTERS];
    int count = backend->functions->list_adapters(backend, adapters);
    Result result = RESULT_NOT_FOUND;
    if (adapter_number) return adapter_number <= count ? open_adapter(backend, adapters, adapter_number - 1) : result;
    for (int software = 0; software <= 1; software++) {
        for (int i = 0; i < count && result != RESULT_OK; i++) {
            if (adapters[i].software == software) result = open_adapter(backend, adapters, i);
        }
    }
    return result;
}

unsigned backend_close_device(Backend *backend) {
    assert(backend->has_device);
    backend->has_device = false;
    unsigned reference_count = backend->functions->destroy_device(backend);
    backend->old_device_referenced = reference_count > 0;
    return reference_count;
}

Result backend_get_removed_reason(Backend *backend) {
    if (!backend->has_device) return RESULT_OK;
    Result reason = backend->functions->get_removed_reason(backend);
    return reason != RESULT_OK ? reason : interceptor_get_injected_loss(backend->interceptor);
}

bool backend_remove_device(Backend *backend) {
    if (!backend->has_device) return false;
    backend->removal_requested = true;
    if (backend->functions->remove_device) backend->functions->remove_device(backend);
    if (backend->functions->get_removed_reason(backend) != RESULT_OK) return true;
    interceptor_set_injected_loss(backend->interceptor, RESULT_DEVICE_REMOVED);
    return false;
}

uint64_t backend_get_script_fence_value(Backend *backend, void *fence) {
    return interceptor_get_injected_loss(backend->interceptor) ? UINT64_MAX
                                                               : backend->functions->get_script_fence_value(fence);
}

void backend_disable_debug_layer(Backend *backend) {
    backend->debug = false;
    log_note("there is no %s debug layer here (%s)", api_titles[backend->functions->api],
             quirks.vulkan_replaces_debug_layer ? "under Wine, set VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation"
                                                : "add the optional Windows feature Graphics Tools");
}

void backend_report_debug_message(Backend *backend, MessageSeverity severity, int id, const char *text) {
    enum { FIRST_REMOVAL_MESSAGE = 232, LAST_REMOVAL_MESSAGE = 234 };
    if (backend->removal_requested && id >= FIRST_REMOVAL_MESSAGE && id <= LAST_REMOVAL_MESSAGE) return;
    backend->debug_error_count += severity == MESSAGE_ERROR;
    log_note("debug layer %s %d: %s", severity == MESSAGE_ERROR ? "error" : "warning", id, text);
}

static Result signal_fence(Backend *backend, bool bypasses_faults) {
    uint64_t value = backend->signaled_value + 1;
    DxgiCall call = {.type = CALL_SIGNAL, .value = (uint32_t)value, .bypasses_faults = bypasses_faults};
    TRY(INTERCEPT(backend->interceptor, NULL, &call, backend->functions->signal_fence(backend, value)));
    backend->signaled_value = value;
    return RESULT_OK;
}

Result backend_signal(Backend *backend) {
    return signal_fence(backend, false);
}

static Result read_fence(Backend *backend, DxgiCall *call) {
    uint64_t value = backend->functions->get_completed_value(backend);
    if (value == UINT64_MAX) return RESULT_DEVICE_REMOVED;
    backend->completed_value = value;
    call->value = (uint32_t)value;
    return RESULT_OK;
}

static Result poll_fence(Backend *backend, bool bypasses_faults) {
    DxgiCall call = {.type = CALL_GET_COMPLETED_VALUE, .bypasses_faults = bypasses_faults};
    return INTERCEPT(backend->interceptor, NULL, &call, read_fence(backend, &call));
}

Result backend_poll(Backend *backend) {
    return backend->completed_value < backend->signaled_value ? poll_fence(backend, false) : RESULT_OK;
}

bool backend_has_reached(Backend *backend, uint64_t value) {
    if (backend->completed_value >= value) return true;
    // Only the earliest value needs the event: whoever waits for a later one asks again then.
    if (backend->awaited_value > backend->completed_value && backend->awaited_value <= value) return false;
    if (backend->functions->set_completion_event) backend->functions->set_completion_event(backend, value);
    backend->awaited_value = value;
    return false;
}

double backend_get_poll_time(const Backend *backend) {
    const double poll_interval = 0.0002;
    return backend->needs_polling && backend->awaited_value > backend->completed_value ? clock_now() + poll_interval
                                                                                       : INFINITY;
}

bool backend_finish(Backend *backend, double timeout) {
    double deadline = clock_now() + timeout;
    bool finished = true;
    // A call that fails here means a removed device, which has no work left.
    if (signal_fence(backend, true) != RESULT_OK) return true;
    while (finished && poll_fence(backend, true) == RESULT_OK && !backend_has_reached(backend, backend->signaled_value))
        finished = sleep_until(MIN(deadline, backend_get_poll_time(backend)), &backend->wake, 1, false) == 0 ||
                   clock_now() < deadline;
    SetEvent(backend->wake); // the wait may have consumed a wake-up that was meant for the loop
    return finished;
}

void backend_prepare_chain(Backend *backend, SwapChain *chain) {
    chain->validation.api = backend->functions->api;
    chain->validation.node_count = backend->node_count;
    chain->compat.software_adapter = backend->adapter.software;
    chain->runtime.factory = &backend->factory;
    chain->runtime.create_with_device = backend->functions->create_device_with_chain;
    chain->runtime.device_context = backend;
}

Result backend_fill_present_objects(Backend *backend, DxgiCall *call) {
    int count = call->type == CALL_RESIZE_BUFFERS1 ? MAX_BUFFERS : is_creation(call);
    for (int i = 0; i < count; i++)
        TRY(backend->functions->get_present_object(backend, call->queues[i], &call->present_objects[i]));
    return RESULT_OK;
}
