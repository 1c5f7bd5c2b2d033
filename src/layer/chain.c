#include "layer/chain.h"

LayerChain *chains[LAYER_MAX_CHAINS];
int chain_count;
LayerChain *volatile main_chain;
static HWND target_window;

static bool is_in_target(const LayerChain *chain) {
    HWND handle = chain->window->handle;
    return handle && (handle == target_window || IsChild(target_window, handle));
}

// The window's own chain comes first, then its largest child's, then any other.
static uint64_t rank_chain(const LayerChain *chain) {
    uint64_t closeness = is_in_target(chain) ? 1 + (chain->window->handle == target_window) : 0;
    return closeness << 32 | (uint64_t)chain->validation.width * chain->validation.height;
}

// With `keeps_main`, the main chain stays the main one among those as close to the window, whatever their sizes.
// main_chain is written once, since Present compares it without the lock.
static void update_status(bool keeps_main) {
    LayerChain *best = keeps_main ? main_chain : NULL;
    int removed_count = 0, shift = best ? 32 : 0;
    for (int i = 0; i < chain_count; i++) {
        removed_count += chains[i]->device->is_lost || chains[i]->device->is_removal_pending;
        if (!best || rank_chain(chains[i]) >> shift > rank_chain(best) >> shift) best = chains[i];
    }
    main_chain = best;
    layer.status->chain_count = chain_count;
    layer.status->removed_chain_count = removed_count;
}

void chains_update_status(void) {
    AcquireSRWLockExclusive(&layer.lock);
    update_status(true);
    ReleaseSRWLockExclusive(&layer.lock);
}

void chains_set_target_window(HWND window) {
    AcquireSRWLockExclusive(&layer.lock);
    target_window = window;
    update_status(false);
    ReleaseSRWLockExclusive(&layer.lock);
}

bool chain_register(LayerChain *chain) {
    AcquireSRWLockExclusive(&layer.lock);
    bool has_room = chain_count < LAYER_MAX_CHAINS;
    if (has_room) chains[chain_count++] = chain;
    chain->id = ++layer.status->created_chain_count;
    update_status(false);
    ReleaseSRWLockExclusive(&layer.lock);
    return has_room;
}

bool chain_unregister(LayerChain *chain) {
    AcquireSRWLockExclusive(&layer.lock);
    int index = 0;
    while (index < chain_count && chains[index] != chain)
        index++;
    bool is_registered = index < chain_count;
    if (is_registered) chains[index] = chains[--chain_count];
    update_status(main_chain != chain);
    ReleaseSRWLockExclusive(&layer.lock);
    return is_registered;
}

LayerChain *chain_enter(const void *interface_pointer) {
    if (hook_depth) return NULL;
    LayerChain *found = NULL;
    AcquireSRWLockShared(&layer.lock);
    for (int i = 0; !found && i < chain_count * CHAIN_INTERFACE_COUNT; i++) {
        LayerChain *chain = chains[i / CHAIN_INTERFACE_COUNT];
        if (chain->interfaces[i % CHAIN_INTERFACE_COUNT] == interface_pointer) found = chain;
    }
    ReleaseSRWLockShared(&layer.lock);
    hook_depth += found != NULL;
    return found;
}

int chains_describe(LayerChainInfo *infos) {
    AcquireSRWLockShared(&layer.lock);
    int count = chain_count;
    for (int i = 0; i < count; i++) {
        const LayerChain *chain = chains[i];
        infos[i] = (LayerChainInfo){.window = chain->window->handle,
                                    .id = chain->id,
                                    .is_main = chain == main_chain,
                                    .has_stamp = chain->has_stamp,
                                    .is_in_target = is_in_target(chain),
                                    .state = chain->validation,
                                    .scaling = chain->creation.scaling,
                                    .samples = chain->creation.samples,
                                    .color_space = chain->color_space,
                                    .latency = chain->latency,
                                    .present_flags = chain->present_flags,
                                    .creation = chain->creation.type};
        IUnknown_AddRef(chain->device->object);
        infos[i].device_reference_count = (int)IUnknown_Release(chain->device->object);
    }
    ReleaseSRWLockShared(&layer.lock);
    return count;
}

bool chains_add_view(const void *resource, const void *view) {
    bool is_added = false;
    AcquireSRWLockExclusive(&layer.lock);
    for (int i = 0; !is_added && resource && i < chain_count * MAX_BUFFERS; i++) {
        LayerChain *chain = chains[i / MAX_BUFFERS];
        is_added = chain->buffers[i % MAX_BUFFERS] == resource && chain->view_count < MAX_BUFFER_VIEWS;
        if (is_added) chain->views[chain->view_count++] = view;
    }
    ReleaseSRWLockExclusive(&layer.lock);
    return is_added;
}

void chains_remove_view(const void *view) {
    AcquireSRWLockExclusive(&layer.lock);
    for (int i = 0; i < chain_count; i++) {
        LayerChain *chain = chains[i];
        for (int index = 0; index < chain->view_count; index++) {
            if (chain->views[index] == view) chain->views[index] = chain->views[--chain->view_count];
        }
    }
    ReleaseSRWLockExclusive(&layer.lock);
}

int chain_get_buffer_index(LayerChain *chain) {
    return chain->validation.api == API_DIRECT3D_12 ? runtime_get_buffer_index(&chain->runtime) : 0;
}

IUnknown *chain_get_present_object(LayerChain *chain) {
    return chain->present_objects[chain_get_buffer_index(chain) % MAX_BUFFERS];
}

int chain_get_program_buffer_index(LayerChain *chain) {
    int count = (int)chain->validation.count;
    return (chain_get_buffer_index(chain) + count - chain->buffer_index_shift) % count;
}
