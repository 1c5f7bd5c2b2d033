// Hooks COM methods by replacing them in their vtable, so that objects keep their identity and reference counts.
#pragma once

#include "win/com.h"

enum { MAX_VTABLES = 8, MAX_VTABLE_METHODS = 96 };

// The original methods of one interface. Each implementation of it, such as the debug layer's, has a vtable of its own.
typedef struct {
    struct {
        const void *vtable;
        AnyFunction query_interface;
        AnyFunction originals[MAX_VTABLE_METHODS];
    } entries[MAX_VTABLES];
    volatile LONG count;
} VtableSet;

// `hooks` is a vtable in which the methods to keep are NULL. The object has at least `size` bytes of it.
void vtable_patch(VtableSet *set, void *object, const void *hooks, size_t size);

// A vtable with the originals of the hooked methods.
const void *vtable_get_originals(const VtableSet *set, const void *object);

// An object for SetPrivateDataInterface, which calls `callback` when its last owner is destroyed. NULL without memory.
IUnknown *create_destruction_watch(void (*callback)(void *context), void *context);
extern const GUID destruction_watch_key;
