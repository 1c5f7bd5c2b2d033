#include "layer/fences.h"

typedef struct {
    IUnknown *object, *queue;
    const LayerDevice *device;
    uint64_t serial;
    uint64_t awaited_value, expected_value; // the queue is stalled while the first is higher
    bool is_abandoned;
} ScriptFence;

static SRWLOCK fence_lock;
static ScriptFence fences[LAYER_MAX_FENCES];
static int fence_count;
static uint64_t last_serial;
static volatile bool has_stall;

static Result use_fence(ScriptFence *fence, ScriptFenceOperation operation, uint64_t *value) {
    if (operation == SCRIPT_FENCE_STALL_QUEUE) fence->awaited_value = MAX(fence->awaited_value, *value);
    // A signal from the queue comes after the waits so far.
    if (operation == SCRIPT_FENCE_SIGNAL ||
        (operation == SCRIPT_FENCE_SIGNAL_FROM_QUEUE && fence->awaited_value <= fence->expected_value))
        fence->expected_value = MAX(fence->expected_value, *value);
    has_stall |= fence->awaited_value > fence->expected_value;
    layer.status->is_stalled = has_stall;
    return fence->device->graphics->use_fence(fence->queue, &fence->object, operation, value);
}

static void release_stall(ScriptFence *fence) {
    if (fence->awaited_value > fence->expected_value) use_fence(fence, SCRIPT_FENCE_SIGNAL, &fence->awaited_value);
}

static void unlock_fences(void) {
    bool is_stalled = false;
    for (int i = 0; i < fence_count; i++)
        is_stalled |= fences[i].awaited_value > fences[i].expected_value;
    layer.status->is_stalled = has_stall = is_stalled;
    ReleaseSRWLockExclusive(&fence_lock);
}

// The queue may still refer to these fences.
static void close_fences(const LayerDevice *device, bool only_abandoned) {
    bool is_idle = false;
    for (int i = 0; !only_abandoned && i < fence_count; i++)
        release_stall(&fences[i]);
    for (int i = fence_count - 1; i >= 0; i--) {
        if (fences[i].device != device || (only_abandoned && !fences[i].is_abandoned)) continue;
        if (!is_idle) device->graphics->wait_until_idle(device->object);
        is_idle = true;
        RELEASE(fences[i].object);
        RELEASE(fences[i].queue);
        fences[i] = fences[--fence_count];
    }
}

static Result create_fence(uint64_t *serial) {
    ScriptFence fence = {.serial = ++last_serial};
    AcquireSRWLockShared(&layer.lock);
    if (main_chain && !main_chain->device->is_lost) {
        fence.device = main_chain->device;
        fence.queue = main_chain->present_objects[0];
        if (fence.device->graphics->use_fence) IUnknown_AddRef(fence.queue);
    }
    ReleaseSRWLockShared(&layer.lock);
    if (!fence.device) return RESULT_NOT_FOUND;
    if (!fence.device->graphics->use_fence) return RESULT_NOT_IMPLEMENTED;
    if (fence_count == LAYER_MAX_FENCES && !has_stall) close_fences(fence.device, true);
    Result result =
        fence_count < LAYER_MAX_FENCES ? use_fence(&fence, SCRIPT_FENCE_CREATE, serial) : RESULT_OUT_OF_MEMORY;
    if (result == RESULT_OK) fences[fence_count++] = fence;
    if (result != RESULT_OK) RELEASE(fence.queue);
    *serial = fence.serial;
    return result;
}

Result script_fences_use(LayerCommand *command) {
    AcquireSRWLockExclusive(&fence_lock);
    Result result = command->operation == SCRIPT_FENCE_CREATE ? create_fence(&command->value) : RESULT_NOT_FOUND;
    for (ScriptFence *fence = fences; fence < fences + fence_count; fence++) {
        if (fence->serial != command->fence_serial) continue;
        fence->is_abandoned |= command->operation == SCRIPT_FENCE_ABANDON;
        result = fence->is_abandoned ? RESULT_OK : use_fence(fence, command->operation, &command->value);
    }
    unlock_fences();
    return result;
}

bool script_fences_have_stall(void) {
    return has_stall;
}

void script_fences_release_stalls(void) {
    AcquireSRWLockExclusive(&fence_lock);
    for (int i = 0; i < fence_count; i++)
        release_stall(&fences[i]);
    unlock_fences();
}

void script_fences_close(const LayerDevice *device) {
    AcquireSRWLockExclusive(&fence_lock);
    close_fences(device, false);
    unlock_fences();
}
