// Scripts' fences and the queue.
#include "api/modules.h"

#include "host/recovery.h"

static const char fence_class[] = "swaplab.native.fence";

typedef struct {
    Host *host;
    FenceHandle handle;
} FenceObject;

static FenceObject *check_object(lua_State *L) {
    return luaL_checkudata(L, 1, fence_class);
}

static Fence *find_fence(lua_State *L) {
    const FenceObject *object = check_object(L);
    return fences_find(&object->host->context.fences, object->handle);
}

static Fence *check_fence(lua_State *L) {
    Fence *fence = find_fence(L);
    luaL_argcheck(L, fence, 1, "stale fence");
    return fence;
}

static int push_result(lua_State *L, Host *host, Result result) {
    Error error;
    return push_outcome(L, host_handle_error(host, NULL, result) || fail(&error, "%s", result_name(result)), &error);
}

// Returns the fence; nothing at the limit; or nil and the failure.
static int create_fence(lua_State *L) {
    Host *host = check_host_with_device(L);
    FenceObject *object = push_object(L, fence_class, sizeof *object);
    object->host = host;
    Result result = fences_create(&host->context.fences, &object->handle);
    if (result == RESULT_NOT_IMPLEMENTED) return luaL_error(L, "this API has no fences");
    return result == RESULT_OK ? 1 : result == RESULT_OUT_OF_MEMORY ? 0 : push_result(L, host, result);
}

static int is_stale(lua_State *L) {
    lua_pushboolean(L, !find_fence(L) || check_object(L)->host->context.device_lost);
    return 1;
}

static int get_value(lua_State *L) {
    Backend *backend = check_object(L)->host->context.backend;
    lua_pushinteger(L, (lua_Integer)backend_get_script_fence_value(backend, check_fence(L)->object));
    return 1;
}

// Takes "signal", "signal_from_queue", "stall_queue" or "wake_at" (which wakes the loop then), and a value.
static int use_fence(lua_State *L) {
    static const char *const operations[] = {"signal", "signal_from_queue", "stall_queue", "wake_at", NULL};
    Host *host = check_object(L)->host;
    Fence *fence = check_fence(L);
    FenceOperation operation = (FenceOperation)luaL_checkoption(L, 2, NULL, operations);
    lua_Integer value = luaL_checkinteger(L, 3);
    if (value < 0) return luaL_error(L, "expected a fence value of at least 0, got %I", value);
    return push_result(L, host, fences_use(&host->context.fences, fence, operation, (uint64_t)value));
}

static int abandon(lua_State *L) {
    Fence *fence = find_fence(L);
    if (fence) fence->abandoned = true;
    return 0;
}

static int release_stalls(lua_State *L) {
    fences_release_stalls(&check_host(L)->context.fences);
    return 0;
}

int open_fence(lua_State *L) {
    static const luaL_Reg methods[] = {{"is_stale", is_stale}, {"get_value", get_value}, {"use", use_fence},
                                       {"abandon", abandon},   {"__gc", abandon},        {NULL, NULL}};
    static const luaL_Reg host_methods[] = {
        {"create_fence", create_fence}, {"release_stalls", release_stalls}, {NULL, NULL}};
    define_class(L, fence_class, methods);
    define_class(L, host_class, host_methods);
    lua_newtable(L);
    set_integer(L, "limit", MAX_FENCES);
    return 1;
}
