#include "layer/device.h"

#include "layer/vtable.h"

#include <string.h>

static LayerDevice devices[2 * LAYER_MAX_CHAINS];
static volatile int device_count; // no device lies beyond this

static void forget_device(void *device) {
    ((LayerDevice *)device)->object = NULL;
}

LayerDevice *device_find(const void *object) {
    for (int i = 0; i < device_count; i++) {
        if (devices[i].object == object) return &devices[i];
    }
    return NULL;
}

static LayerDevice *add_device(LayerDevice added) {
    AcquireSRWLockExclusive(&layer.lock);
    LayerDevice *known = device_find(added.object), *device = known ? NULL : device_find(NULL);
    if (!known && !device && device_count < COUNT_OF(devices)) device = &devices[device_count++];
    if (device) *device = added;
    ReleaseSRWLockExclusive(&layer.lock);
    IUnknown *watch = device ? create_destruction_watch(forget_device, device) : NULL;
    if (watch) added.graphics->watch_device(added.object, watch);
    RELEASE(watch);
    return known ? known : device;
}

LayerDevice *device_attach(IUnknown *present_object) {
    for (const Graphics **graphics = graphics_apis; *graphics; graphics++) {
        LayerDevice device = {.graphics = *graphics};
        device.object = device.graphics->attach(present_object, &device.adapter);
        if (device.object) return add_device(device);
    }
    return NULL;
}

bool devices_have_injected_loss(void) {
    for (int i = 0; i < device_count; i++) {
        if (devices[i].object && devices[i].injected_loss) return true;
    }
    return false;
}

static bool is_same_adapter(LUID a, LUID b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

bool device_has_live_predecessor(const LayerDevice *device) {
    for (const LayerDevice *other = devices; other < devices + device_count; other++) {
        if (other != device && other->object && other->injected_loss && other->graphics == device->graphics &&
            device->graphics->api == API_DIRECT3D_12 && is_same_adapter(other->adapter, device->adapter))
            return true;
    }
    return false;
}

Adapter device_get_adapter(const LayerDevice *device) {
    static SRWLOCK factory_lock;
    Adapter adapters[MAX_ADAPTERS];
    AcquireSRWLockExclusive(&factory_lock);
    int count = factory_list_adapters(&layer.factory, adapters);
    ReleaseSRWLockExclusive(&factory_lock);
    for (int i = 0; i < count; i++) {
        if (count == 1 || is_same_adapter(adapters[i].luid, device->adapter)) return adapters[i];
    }
    return (Adapter){0};
}
