// A script's own calls on a viewport's swap chain, and DXGI's constants for them.
#include "api/modules.h"

#include "host/raw.h"
#include "host/recovery.h"

enum { ARGUMENTS_INDEX = 3 };

static Backend *get_backend(lua_State *L) {
    return check_viewport(L)->context->backend;
}

static uint32_t get_word(lua_State *L, const char *key, lua_Integer high) {
    return (uint32_t)get_integer(L, ARGUMENTS_INDEX, key, 0, high);
}

static void get_queue_assignments(lua_State *L, DxgiCall *call) {
    call->has_masks = lua_getfield(L, ARGUMENTS_INDEX, "masks") == LUA_TTABLE;
    bool has_queues = lua_getfield(L, ARGUMENTS_INDEX, "queues") == LUA_TTABLE;
    for (int i = 0; i < MAX_BUFFERS && call->has_masks; i++) {
        call->masks[i] = lua_geti(L, -2, i + 1) == LUA_TNIL ? 1 : (uint32_t)lua_tointeger(L, -1);
        lua_pop(L, 1);
        if (has_queues && lua_geti(L, -1, i + 1) != LUA_TNIL) call->queues[i] = check_int(L, -1, 1, MAX_BUFFERS) - 1;
        lua_pop(L, has_queues);
    }
    lua_pop(L, 2);
}

static DxgiCall check_call(lua_State *L) {
    luaL_checktype(L, ARGUMENTS_INDEX, LUA_TTABLE);
    DxgiCall call = {.type = (CallType)luaL_checkoption(L, 2, NULL, call_names),
                     .unchecked = lua_toboolean(L, ARGUMENTS_INDEX + 1),
                     .width = get_word(L, "width", MAX_SIDE),
                     .height = get_word(L, "height", MAX_SIDE),
                     .count = get_word(L, "buffers", 2LL * MAX_BUFFERS),
                     .format = get_word(L, "format", UINT32_MAX),
                     .flags = get_word(L, "flags", UINT32_MAX),
                     .value = get_word(L, "value", UINT32_MAX),
                     .fullscreen = get_boolean(L, ARGUMENTS_INDEX, "fullscreen"),
                     .monitor = (int)get_word(L, "monitor", MAX_MONITORS),
                     .effect = get_word(L, "effect", UINT32_MAX),
                     .scaling = get_word(L, "scaling", UINT32_MAX),
                     .samples = get_word(L, "samples", UINT32_MAX),
                     .quality = get_word(L, "quality", UINT32_MAX),
                     .usage = get_word(L, "usage", UINT32_MAX),
                     .alpha_mode = get_word(L, "alpha_mode", UINT32_MAX),
                     .refresh_numerator = get_word(L, "refresh_numerator", UINT32_MAX),
                     .refresh_denominator = get_word(L, "refresh_denominator", UINT32_MAX),
                     .scanline_order = get_word(L, "scanline_order", UINT32_MAX),
                     .mode_scaling = get_word(L, "mode_scaling", UINT32_MAX),
                     .stereo = get_boolean(L, ARGUMENTS_INDEX, "stereo")};
    bool is_chain_call = call.type >= CALL_CREATE_FOR_HWND && call.type <= CALL_RELEASE_CHAIN &&
                         call.type != CALL_GET_BUFFER && call.type != CALL_RELEASE_BUFFER;
    if (!is_chain_call && !(is_context_call(&call) && get_backend(L)->functions->call_context))
        luaL_error(L, "%s is not a raw call", call_names[call.type]);
    if (call.type == CALL_SET_TARGETS && call.value) { // the held view's index, from 1
        luaL_argcheck(L, call.value <= MAX_HELD_BUFFERS, ARGUMENTS_INDEX, "no such view");
        call.view = check_viewport(L)->chain.held_buffers[call.value - 1].object;
    }
    get_queue_assignments(L, &call);
    return call;
}

static SwapChain *check_chain(lua_State *L) {
    check_window(L);
    SwapChain *chain = &check_viewport(L)->chain;
    if (!swap_chain_exists(chain)) luaL_error(L, "there is no swap chain");
    return chain;
}

// All windows share the context.
static void record_flush(const ViewportHandle *handle) {
    for (int i = 0; i < handle->host->context.viewport_count; i++) {
        SwapChain *chain = &handle->host->viewports[i]->chain;
        if (chain->validation.is_destruction_deferred && chain != &handle->viewport->chain)
            swap_chain_call(chain, &(DxgiCall){.type = CALL_FLUSH});
    }
}

// Takes the call's name, its arguments, and whether it is unchecked. Returns the result's name and what a getter got,
// or nil and why no call could be made.
static int call_raw(lua_State *L) {
    const ViewportHandle *handle = check_viewport_handle(L);
    check_window(L);
    DxgiCall call = check_call(L);
    if (!is_creation(&call) && !is_context_call(&call)) check_chain(L);
    Error error;
    if (!viewport_begin_raw_access(handle->viewport, &error)) return push_outcome(L, false, &error);
    Result result = viewport_call_raw(handle->viewport, &call);
    if (call.type == CALL_FLUSH) record_flush(handle);
    if (result_is_device_loss(result)) host_handle_error(handle->host, handle->viewport, result);
    lua_pushstring(L, result_name(result));
    lua_newtable(L);
    set_integer(L, "value", call.type == CALL_GET_STATISTICS ? call.statistics.present_id : call.value);
    set_integer(L, "flags", call.flags);
    set_boolean(L, "fullscreen", call.fullscreen);
    return 2;
}

static int has_chain(lua_State *L) {
    lua_pushboolean(L, swap_chain_exists(&check_viewport(L)->chain));
    return 1;
}

static int supports_views(lua_State *L) {
    lua_pushboolean(L, get_backend(L)->functions->create_view != NULL);
    return 1;
}

static int get_buffer_index(lua_State *L) {
    lua_pushinteger(L, swap_chain_get_buffer_index(check_chain(L)));
    return 1;
}

// Takes whether the call is unchecked.
static int get_raw_desc(lua_State *L) {
    const SwapChain *chain = check_chain(L);
    DxgiCall desc = runtime_get_desc(&chain->runtime);
    // A resize must repeat these (R15, R54), and Wine's Direct3D 11 does not report them.
    if (!lua_toboolean(L, 2)) desc.flags |= chain->validation.flags & (DX_FLAG_ALLOW_TEARING | DX_FLAG_WAITABLE);
    lua_newtable(L);
    set_size(L, (Size){(int)desc.width, (int)desc.height});
    set_integer(L, "buffers", desc.count);
    set_integer(L, "format", desc.format);
    set_integer(L, "samples", desc.samples);
    set_integer(L, "flags", desc.flags);
    set_integer(L, "effect", desc.effect);
    set_integer(L, "scaling", desc.scaling);
    set_integer(L, "usage", desc.usage);
    set_integer(L, "alpha_mode", desc.alpha_mode);
    set_boolean(L, "stereo", desc.stereo);
    return 1;
}

// Returns the result's name, and the reference's index and serial.
static int push_reference(lua_State *L, const SwapChain *chain, Result result, int index) {
    lua_pushstring(L, result_name(result));
    if (result != RESULT_OK) return 1;
    lua_pushinteger(L, index);
    lua_pushinteger(L, (lua_Integer)chain->held_buffers[index].serial);
    return 3;
}

// From a reference's index and serial. NULL if it is stale.
static void *get_held_object(lua_State *L) {
    const HeldBuffer *held = &check_viewport(L)->chain.held_buffers[check_int(L, 2, 0, MAX_HELD_BUFFERS - 1)];
    return (lua_Integer)held->serial == luaL_checkinteger(L, 3) ? held->object : NULL;
}

// Takes a buffer's index, and whether the call is unchecked.
static int hold_buffer(lua_State *L) {
    SwapChain *chain = check_chain(L);
    DxgiCall call = {.type = CALL_GET_BUFFER,
                     .value = (uint32_t)check_int(L, 2, 0, MAX_SIDE),
                     .interface_id = get_backend(L)->functions->buffer_interface,
                     .unchecked = lua_toboolean(L, 3)};
    int index = 0;
    Result result = swap_chain_hold_buffer(chain, &call, &index);
    return push_reference(L, chain, result, index);
}

// Takes a reference to a buffer.
static int hold_view(lua_State *L) {
    SwapChain *chain = check_chain(L);
    Backend *backend = get_backend(L);
    void *buffer = get_held_object(L), *view = NULL;
    luaL_argcheck(L, buffer && backend->functions->create_view, 2, "no view can be made of this buffer");
    int index = 0;
    Result result = backend->functions->create_view(backend, buffer, &view);
    if (result == RESULT_OK) result = swap_chain_hold_view(chain, view, &index);
    return push_reference(L, chain, result, index);
}

static int is_held(lua_State *L) {
    lua_pushboolean(L, get_held_object(L) != NULL);
    return 1;
}

static int release_buffer(lua_State *L) {
    if (get_held_object(L)) swap_chain_release_held_buffer(&check_viewport(L)->chain, (int)lua_tointeger(L, 2));
    return 0;
}

static int release_buffers(lua_State *L) {
    swap_chain_release_held_buffers(&check_viewport(L)->chain);
    return 0;
}

// Whether a count came within the milliseconds; nothing if the chain has no latency object.
static int wait_for_latency_object(lua_State *L) {
    SwapChain *chain = check_chain(L);
    if (!chain->latency_object) return 0;
    lua_pushboolean(L, swap_chain_wait_for_latency_object(chain, (DWORD)check_int(L, 2, 0, 1000)));
    return 1;
}

#define SET_CONSTANT(id, name, value, original) set_integer(L, name, value);
#define SET_GROUP(list, name) \
    lua_newtable(L); \
    list(SET_CONSTANT) lua_setfield(L, -2, name);

// The module holds each group of core/dxgi_constants.h, as values by name.
int open_raw(lua_State *L) {
    static const luaL_Reg methods[] = {{"call_raw", call_raw},
                                       {"has_chain", has_chain},
                                       {"get_buffer_index", get_buffer_index},
                                       {"get_raw_desc", get_raw_desc},
                                       {"supports_views", supports_views},
                                       {"hold_buffer", hold_buffer},
                                       {"hold_view", hold_view},
                                       {"is_held", is_held},
                                       {"release_buffer", release_buffer},
                                       {"release_buffers", release_buffers},
                                       {"wait_for_latency_object", wait_for_latency_object},
                                       {NULL, NULL}};
    define_class(L, viewport_class, methods);
    lua_newtable(L);
    DX_GROUPS(SET_GROUP)
    return 1;
}
