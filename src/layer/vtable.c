#include "layer/vtable.h"

#include <stdlib.h>

static SRWLOCK patch_lock;

static int find_entry(const VtableSet *set, const void *vtable) {
    int index = 0;
    while (index < set->count && set->entries[index].vtable != vtable)
        index++;
    return index;
}

// For a vtable that another tool has copied from a patched one. QueryInterface tells the implementations apart.
static int find_source_entry(const VtableSet *set, const AnyFunction *vtable) {
    for (int index = 0; index < set->count; index++) {
        if (set->entries[index].query_interface == vtable[0]) return index;
    }
    return 0;
}

void vtable_patch(VtableSet *set, void *object, const void *hooks, size_t size) {
    AnyFunction *vtable = *(AnyFunction **)object;
    const AnyFunction *replacements = hooks;
    // A program that unloads Direct3D and loads it again would get its vtables back unpatched.
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, (const void *)vtable,
                       &module);
    AcquireSRWLockExclusive(&patch_lock);
    int index = find_entry(set, vtable), source_index = find_source_entry(set, vtable);
    for (size_t i = 0; index < MAX_VTABLES && i < size / sizeof *vtable; i++) {
        DWORD protection;
        // Another tool's hook may have replaced ours and call it, so a method is hooked only once.
        if (!replacements[i] || set->entries[index].originals[i]) continue;
        if (!VirtualProtect(&vtable[i], sizeof *vtable, PAGE_EXECUTE_READWRITE, &protection)) continue;
        set->entries[index].vtable = vtable;
        set->entries[index].query_interface = vtable[0];
        set->entries[index].originals[i] =
            vtable[i] == replacements[i] ? set->entries[source_index].originals[i] : vtable[i];
        InterlockedExchange(&set->count, MAX(set->count, index + 1));
        vtable[i] = replacements[i];
        VirtualProtect(&vtable[i], sizeof *vtable, protection, &protection);
    }
    ReleaseSRWLockExclusive(&patch_lock);
}

const void *vtable_get_originals(const VtableSet *set, const void *object) {
    const AnyFunction *vtable = *(const AnyFunction *const *)object;
    int count = set->count, index = find_entry(set, vtable);
    return set->entries[index < count ? index : find_source_entry(set, vtable)].originals;
}

const GUID destruction_watch_key = {0x5D1A7C42, 0x93BE, 0x4F06, {0xA1, 0x58, 0x2C, 0x7E, 0x0B, 0xD9, 0x64, 0x3F}};

typedef struct {
    IUnknown unknown;
    volatile LONG reference_count;
    void (*callback)(void *context);
    void *context;
} DestructionWatch;

static ULONG STDMETHODCALLTYPE add_reference(IUnknown *unknown) {
    return (ULONG)InterlockedIncrement(&((DestructionWatch *)unknown)->reference_count);
}

static HRESULT STDMETHODCALLTYPE query_interface(IUnknown *unknown, REFIID interface_id, void **object) {
    *object = IsEqualIID(interface_id, &IID_IUnknown) ? unknown : NULL;
    return *object && add_reference(unknown) ? S_OK : E_NOINTERFACE;
}

static ULONG STDMETHODCALLTYPE release(IUnknown *unknown) {
    DestructionWatch *watch = (DestructionWatch *)unknown;
    LONG count = InterlockedDecrement(&watch->reference_count);
    if (count) return (ULONG)count;
    watch->callback(watch->context);
    free(watch);
    return 0;
}

IUnknown *create_destruction_watch(void (*callback)(void *context), void *context) {
    static IUnknownVtbl methods = {query_interface, add_reference, release};
    DestructionWatch *watch = malloc(sizeof *watch);
    if (watch) *watch = (DestructionWatch){{&methods}, 1, callback, context};
    return (IUnknown *)watch;
}
