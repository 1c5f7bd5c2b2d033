// The interceptor: faults, call counts and the trace.
#include "api/modules.h"

#include <limits.h>

static Interceptor *check_interceptor(lua_State *L) {
    return &check_host(L)->context.interceptor;
}

// Takes a call's name, a result, `after`, `times` (-1 for ever) and optionally a viewport's id.
Fault check_fault(lua_State *L) {
    Fault fault = {.call = (CallType)luaL_checkoption(L, 2, NULL, call_names),
                   .result = lua_isinteger(L, 3) ? (Result)lua_tointeger(L, 3)
                                                 : result_codes[luaL_checkoption(L, 3, NULL, result_names)],
                   .after = check_int(L, 4, 0, INT_MAX),
                   .times = check_int(L, 5, FAULT_FOREVER, INT_MAX),
                   .window_id = lua_isnoneornil(L, 6) ? 0 : check_int(L, 6, 1, INT_MAX)};
    if (fault.call >= CALL_FIRST_UNFAILING) luaL_error(L, "%s cannot fail", call_names[fault.call]);
    // The host's own results would read as a step that is still pending.
    if (fault.result == RESULT_PENDING || fault.result == RESULT_GPU_TIMEOUT) fault.result = RESULT_FAIL;
    return fault;
}

// False at the limit.
static int inject_fault(lua_State *L) {
    lua_pushboolean(L, interceptor_add_fault(check_interceptor(L), check_fault(L)));
    return 1;
}

// Returns how many faults had not yet run out.
static int clear_faults(lua_State *L) {
    lua_pushinteger(L, interceptor_clear_faults(check_interceptor(L)));
    return 1;
}

// Takes every condition that is to hold, by the names of SimulatedConditions.
SimulatedConditions check_conditions(lua_State *L) {
    luaL_checktype(L, 2, LUA_TTABLE);
    return (SimulatedConditions){.zero_statistics = get_boolean(L, 2, "zero_statistics"),
                                 .refuse_fullscreen = get_boolean(L, 2, "refuse_fullscreen"),
                                 .revoke_fullscreen = get_boolean(L, 2, "revoke_fullscreen"),
                                 .occluded = get_boolean(L, 2, "occluded"),
                                 .unreported_color_spaces = get_boolean(L, 2, "unreported_color_spaces")};
}

static int set_conditions(lua_State *L) {
    simulated_conditions = check_conditions(L);
    check_host(L)->context.wake_time = 0;
    return 0;
}

// Takes seconds.
static int delay_vblank(lua_State *L) {
    check_host(L);
    double seconds = luaL_checknumber(L, 2);
    if (!(seconds >= 0 && seconds <= 1)) return luaL_error(L, "expected a delay from 0 to 1 s, got %f", seconds);
    virtual_display_delay_vblank(seconds);
    return 0;
}

// Takes "error" or "warning", an id and the text.
static int report_debug_message(lua_State *L) {
    static const char *const severities[] = {"error", "warning", NULL};
    backend_report_debug_message(check_host(L)->context.backend,
                                 (MessageSeverity)luaL_checkoption(L, 2, NULL, severities), check_int(L, 3, 0, INT_MAX),
                                 luaL_checkstring(L, 4));
    return 0;
}

int push_call_counts(lua_State *L, const uint64_t *counts) {
    lua_newtable(L);
    for (int call = 0; call < CALL_FIRST_UNFAILING; call++)
        set_integer(L, call_names[call], (lua_Integer)counts[call]);
    return 1;
}

// Every call of the host's can fail.
static int get_fault_refusal(lua_State *L) {
    (void)L;
    return 0;
}

static int get_call_counts(lua_State *L) {
    InterceptorCounters counters = interceptor_get_counters(check_interceptor(L));
    return push_call_counts(L, counters.call_counts);
}

static int start_trace(lua_State *L) {
    interceptor_start_trace(check_interceptor(L), check_output(L, 2));
    return 0;
}

int open_faults(lua_State *L) {
    static const luaL_Reg host_methods[] = {{"inject_fault", inject_fault},
                                            {"clear_faults", clear_faults},
                                            {"get_fault_refusal", get_fault_refusal},
                                            {"get_call_counts", get_call_counts},
                                            {"start_trace", start_trace},
                                            {"set_conditions", set_conditions},
                                            {"delay_vblank", delay_vblank},
                                            {"report_debug_message", report_debug_message},
                                            {NULL, NULL}};
    define_class(L, host_class, host_methods);
    lua_newtable(L);
    set_names(L, "results", result_names);
    set_integer(L, "limit", MAX_FAULTS);
    return 1;
}
