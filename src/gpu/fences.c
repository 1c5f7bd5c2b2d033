#include "gpu/fences.h"

Result fences_create(Fences *fences, FenceHandle *handle) {
    if (!fences->backend->functions->create_script_fence) return RESULT_NOT_IMPLEMENTED;
    for (int index = 0; index < MAX_FENCES; index++) {
        Fence *fence = &fences->list[index];
        if (fence->abandoned && fences->backend->completed_value >= fence->last_use) RELEASE(fence->object);
        if (fence->object) continue;
        *fence = (Fence){.serial = ++fences->last_serial};
        *handle = (FenceHandle){index, fence->serial};
        fences->count = MAX(fences->count, index + 1);
        return fences->backend->functions->create_script_fence(fences->backend, &fence->object);
    }
    return RESULT_OUT_OF_MEMORY;
}

Fence *fences_find(Fences *fences, FenceHandle handle) {
    Fence *fence = &fences->list[handle.index];
    return fence->object && fence->serial == handle.serial ? fence : NULL;
}

Result fences_use(Fences *fences, Fence *fence, FenceOperation operation, uint64_t value) {
    Backend *backend = fences->backend;
    if (operation == FENCE_SIGNAL_FROM_CPU && value >= fence->awaited_value) fence->awaited_value = 0;
    TRY(backend->functions->use_script_fence(backend, fence->object, operation, value));
    if (operation == FENCE_SIGNAL_FROM_CPU || operation == FENCE_SIGNAL_FROM_QUEUE) fence->expected_value = value;
    if (operation == FENCE_SIGNAL_FROM_CPU || operation == FENCE_SET_EVENT) return RESULT_OK;
    if (value > fence->expected_value) fence->awaited_value = MAX(fence->awaited_value, value);
    fence->last_use = backend->signaled_value + 1;
    return backend_signal(backend);
}

bool fences_have_stall(const Fences *fences) {
    for (int index = 0; index < fences->count; index++) {
        if (fences->list[index].awaited_value) return true;
    }
    return false;
}

void fences_release_stalls(Fences *fences) {
    for (Fence *fence = fences->list; fence < fences->list + fences->count; fence++) {
        if (fence->awaited_value) fences_use(fences, fence, FENCE_SIGNAL_FROM_CPU, fence->awaited_value);
    }
}

void fences_close(Fences *fences) {
    for (Fence *fence = fences->list; fence < fences->list + fences->count; fence++) {
        RELEASE(fence->object);
        *fence = (Fence){0};
    }
    fences->count = 0;
}
