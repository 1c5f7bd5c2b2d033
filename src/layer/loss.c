#include "layer/loss.h"

#include "layer/fences.h"

static double loss_time;

int loss_request_removal(void) {
    AcquireSRWLockExclusive(&layer.lock);
    int count = chain_count;
    for (int i = 0; i < count; i++)
        chains[i]->device->is_removal_pending = !chains[i]->device->is_lost;
    ReleaseSRWLockExclusive(&layer.lock);
    chains_update_status();
    script_fences_release_stalls(); // a removal ends every wait (R45)
    return count;
}

void loss_begin_if_pending(LayerDevice *device) {
    if (device->is_removal_pending) device->injected_loss = RESULT_DEVICE_REMOVED;
}

void loss_record_result(LayerDevice *device, const DxgiCall *call) {
    if (!device || !result_is_device_loss(call->result)) return;
    AcquireSRWLockExclusive(&layer.lock);
    bool is_known = device->is_lost, is_first = !is_known && !layer.status->is_recovering;
    device->is_lost = layer.status->is_recovering = true;
    device->is_removal_pending = false;
    layer.status->presents_since_loss = is_known ? layer.status->presents_since_loss + (call->type == CALL_PRESENT) : 0;
    ReleaseSRWLockExclusive(&layer.lock);
    if (is_known) return;
    chains_update_status();
    script_fences_close(device);
    if (call->injected) device->graphics->wait_until_idle(device->object);
    if (!is_first) return;
    loss_time = clock_now();
    layer_send_event((Event){.type = EVENT_DEVICE_LOST, .loss = {.reason = call->result, .injected = call->injected}},
                     call_names[call->type]);
}

void loss_record_frame(const LayerChain *chain) {
    if (!layer.status->is_recovering || chain != main_chain || layer.status->removed_chain_count) return;
    layer_send_event((Event){.type = EVENT_DEVICE_RESTORED, .recovery.duration = clock_now() - loss_time},
                     device_get_adapter(chain->device).name);
    layer.status->counters.device_resets++;
    layer.status->is_recovering = false;
}
