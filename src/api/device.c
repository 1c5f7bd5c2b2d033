// Adapters, and what the device can do.
#include "api/modules.h"

#include "compat/conditions.h"
#include "host/recovery.h"

#include <string.h>

static void push_adapter(lua_State *L, const Adapter *adapter) {
    lua_newtable(L);
    set_string(L, "name", adapter->name);
    set_integer(L, "vendor", adapter->vendor);
    set_integer(L, "id", adapter->id);
    set_integer(L, "memory", (lua_Integer)adapter->memory);
    set_boolean(L, "software", adapter->software);
}

static int list_adapters(lua_State *L) {
    Backend *backend = check_host(L)->context.backend;
    Adapter adapters[MAX_ADAPTERS];
    int count = backend->functions->list_adapters(backend, adapters);
    lua_newtable(L);
    for (int i = 0; i < count; i++) {
        push_adapter(L, &adapters[i]);
        set_integer(L, "index", i + 1);
        set_boolean(L, "in_use", memcmp(&adapters[i].luid, &backend->adapter.luid, sizeof(LUID)) == 0);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

// Takes an adapter's number, or 0 for the default. The next poll moves the device, or sets `adapter_refusal` and stays.
static int set_adapter(lua_State *L) {
    Host *host = check_host(L);
    host->requested_adapter = check_int(L, 2, 0, MAX_ADAPTERS);
    host->adapter_refusal.text[0] = '\0';
    host->context.wake_time = 0;
    return 0;
}

static int get_device_info(lua_State *L) {
    const Backend *backend = check_host(L)->context.backend;
    push_adapter(L, &backend->adapter);
    set_string(L, "api", api_names[backend->functions->api]);
    set_boolean(L, "has_fences", backend->functions->create_script_fence != NULL);
    set_integer(L, "nodes", backend->node_count);
    set_boolean(L, "debug", backend->debug);
    set_boolean(L, "tearing", backend->factory.supports_tearing);
    return 1;
}

// Returns whether the runtime really removed it.
static int remove_device(lua_State *L) {
    Host *host = check_host(L);
    if (!host->started) return luaL_error(L, "the host has not started");
    lua_pushboolean(L, host_remove_device(host));
    return 1;
}

// Takes "debug_layer" or "remove_device".
static int supports(lua_State *L) {
    static const char *const features[] = {
        [FEATURE_DEBUG_LAYER] = "debug_layer", [FEATURE_REMOVE_DEVICE] = "remove_device", NULL};
    Backend *backend = check_host_with_device(L)->context.backend;
    lua_pushboolean(
        L, backend->functions->supports(backend, (BackendFeature)luaL_checkoption(L, 2, NULL, features), NULL));
    return 1;
}

static int supports_color_space(lua_State *L) {
    const ViewportContext *context = &check_host_with_device(L)->context;
    Backend *backend = context->backend;
    ColorSpace space = (ColorSpace)luaL_checkoption(L, 2, NULL, space_names);
    Format format = space == SPACE_HDR10 ? FORMAT_RGB10A2 : FORMAT_RGBA16F;
    void *present_object;
    lua_pushboolean(L, context->headless || simulated_conditions.unreported_color_spaces ||
                           (backend->functions->get_present_object(backend, 0, &present_object) == RESULT_OK &&
                            swap_chain_probe_color_space(&backend->factory, present_object, format, space)));
    return 1;
}

// Takes a sample count, for the viewport's requested format.
static int supports_msaa(lua_State *L) {
    const Viewport *viewport = check_viewport(L);
    Backend *backend = viewport->context->backend;
    Desc desc = viewport->requested_desc;
    desc.msaa = check_int(L, 2, 1, 32);
    if (!backend->has_device) return luaL_error(L, "there is no device");
    lua_pushboolean(L, backend->functions->supports(backend, FEATURE_MULTISAMPLING, &desc));
    return 1;
}

int open_device(lua_State *L) {
    static const luaL_Reg host_methods[] = {{"list_adapters", list_adapters},
                                            {"set_adapter", set_adapter},
                                            {"get_device_info", get_device_info},
                                            {"remove_device", remove_device},
                                            {"supports", supports},
                                            {"supports_color_space", supports_color_space},
                                            {NULL, NULL}};
    static const luaL_Reg viewport_methods[] = {{"supports_msaa", supports_msaa}, {NULL, NULL}};
    define_class(L, host_class, host_methods);
    define_class(L, viewport_class, viewport_methods);
    lua_newtable(L);
    set_integer(L, "adapter_limit", MAX_ADAPTERS);
    return 1;
}
