#include "layer/d3d12/buffer_writes.h"

#include "layer/chain.h"

#include <stdio.h>

typedef struct {
    const void *list, *buffer;
} BufferWrite;

// Guarded by layer.lock.
static BufferWrite writes[LAYER_MAX_CHAINS];
static volatile int write_count;

static LayerChain *find_owner(const void *buffer, int *buffer_index) {
    for (int i = 0; i < chain_count; i++) {
        for (*buffer_index = 0; *buffer_index < (int)MIN(chains[i]->validation.count, MAX_BUFFERS); ++*buffer_index) {
            if (chains[i]->buffers[*buffer_index] == buffer) return chains[i];
        }
    }
    return NULL;
}

void buffer_writes_record(const void *list, const void *resource) {
    int buffer_index;
    AcquireSRWLockExclusive(&layer.lock);
    if (resource && write_count < COUNT_OF(writes) && find_owner(resource, &buffer_index))
        writes[write_count++] = (BufferWrite){list, resource};
    ReleaseSRWLockExclusive(&layer.lock);
}

// Removes one of the list's writes, or returns false. `draw` is left alone unless both of its indices are known.
// Another thread may destroy the chain as soon as the lock is released.
static bool take_write(const void *list, DxgiCall *draw) {
    AcquireSRWLockExclusive(&layer.lock);
    int index = 0, buffer_index;
    while (index < write_count && writes[index].list != list)
        index++;
    bool is_found = index < write_count;
    if (is_found) {
        const LayerChain *chain = find_owner(writes[index].buffer, &buffer_index);
        int current_index = chain ? chain->current_buffer_index : UNKNOWN_BUFFER_INDEX;
        if (current_index != UNKNOWN_BUFFER_INDEX) {
            draw->value = (uint32_t)buffer_index;
            draw->current_index = (uint32_t)current_index;
        }
        writes[index] = writes[--write_count];
    }
    ReleaseSRWLockExclusive(&layer.lock);
    return is_found;
}

void buffer_writes_forget(const void *list) {
    while (write_count && take_write(list, &(DxgiCall){0})) {
    }
}

void buffer_writes_check(const void *list) {
    while (write_count) {
        DxgiCall call = {.type = CALL_DRAW};
        if (!take_write(list, &call)) return;
        ValidationResult validation = validate_call(&(ValidationState){.api = API_DIRECT3D_12}, &call);
        if (!validation.rule) continue;
        char subject[96];
        snprintf(subject, sizeof subject, "ExecuteCommandLists(a write to buffer %u while %u is current)", call.value,
                 call.current_index);
        layer_report_violation(&call, subject, validation);
    }
}
