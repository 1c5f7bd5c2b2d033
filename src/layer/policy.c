#include "layer/policy.h"

#include "api/api.h"

#include <lualib.h>
#include <math.h>

enum { HOOK_INTERVAL = 100000 };
// The stack of the state holds the chunk's results.
enum { START_INDEX = 1, PRESENT_INDEX, SETTINGS_INDEX, FRAME_INDEX, HANDLER_INDEX };
static const double call_timeout = 1, load_timeout = 5;

static SRWLOCK policy_lock; // held while the policy runs, which never calls DXGI
static lua_State *policy;
static PolicySettings policy_settings;
static const LayerChain *current_chain;
static THREAD_LOCAL double deadline;

static void check_deadline(lua_State *L, lua_Debug *record) {
    (void)record;
    if (clock_now() < deadline) return;
    lua_sethook(L, check_deadline, LUA_MASKCOUNT, 1); // in case a pcall catches this
    luaL_where(L, 0);                                 // a hook has no level of its own
    lua_pushliteral(L, "the policy has not returned in time");
    lua_concat(L, 2);
    lua_error(L);
}

static int get_time(lua_State *L) {
    lua_pushnumber(L, clock_now());
    return 1;
}

static int send_note(lua_State *L) {
    layer_send_text(RECORD_NOTE, luaL_checkstring(L, 1));
    return 0;
}

// Takes an interval. Returns why a Present with it may not tear, or nil.
static int get_tearing_refusal(lua_State *L) {
    ValidationState state = current_chain->validation;
    state.flags |= current_chain->added_flags;
    state.resize_due = false;
    DxgiCall call = {.type = CALL_PRESENT,
                     .value = (uint32_t)check_int(L, 1, 0, DX_MAX_SYNC_INTERVAL),
                     .flags = DX_PRESENT_ALLOW_TEARING};
    lua_pushstring(L, validate_call(&state, &call).reason);
    return 1;
}

static int run_chunk(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"now", get_time}, {"send_note", send_note}, {"get_tearing_refusal", get_tearing_refusal}, {NULL, NULL}};
    const char *source = lua_touserdata(L, 1);
    size_t length = (size_t)lua_tointeger(L, 2);
    luaL_openlibs(L);
    if (luaL_loadbufferx(L, source, length, "=swaplab:policy bundle", "t") != LUA_OK) return lua_error(L);
    luaL_newlib(L, functions);
    lua_call(L, 1, HANDLER_INDEX);
    return HANDLER_INDEX;
}

static const char *get_error_text(lua_State *L) {
    return lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error that is not a string";
}

static void replace_policy(lua_State *L) {
    if (policy) lua_close(policy);
    policy = L;
    policy_settings = !L ? (PolicySettings){0}
                         : (PolicySettings){.is_set = true,
                                            .tearing = get_boolean(L, SETTINGS_INDEX, "tearing"),
                                            .buffers = (int)get_number(L, SETTINGS_INDEX, "buffers"),
                                            .latency = (int)get_number(L, SETTINGS_INDEX, "latency")};
}

bool policy_load(const char *source, size_t length, Error *error) {
    lua_State *L = length ? luaL_newstate() : NULL;
    if (length && !L) return fail(error, "not enough memory");
    deadline = clock_now() + load_timeout;
    if (L) {
        lua_sethook(L, check_deadline, LUA_MASKCOUNT, HOOK_INTERVAL);
        lua_pushcfunction(L, run_chunk);
        lua_pushlightuserdata(L, (void *)source);
        lua_pushinteger(L, (lua_Integer)length);
    }
    if (L && lua_pcall(L, 2, HANDLER_INDEX, 0) != LUA_OK) {
        fail(error, "%s", get_error_text(L));
        lua_close(L);
        return false;
    }
    AcquireSRWLockExclusive(&policy_lock);
    replace_policy(L);
    ReleaseSRWLockExclusive(&policy_lock);
    return true;
}

PolicySettings policy_get_settings(void) {
    AcquireSRWLockShared(&policy_lock);
    PolicySettings current = policy_settings;
    ReleaseSRWLockShared(&policy_lock);
    return current;
}

// Leaves two results on the stack if it returns true.
static bool call_policy(int function_index, LayerChain *chain, double now, double target) {
    if (!policy || !lua_isfunction(policy, function_index)) return false;
    current_chain = chain;
    deadline = now + call_timeout;
    lua_settop(policy, HANDLER_INDEX);
    lua_pushvalue(policy, function_index);
    lua_pushvalue(policy, FRAME_INDEX);
    set_frame_timing(policy, &chain->pacing.timeline, now, target);
    if (lua_pcall(policy, 1, 2, HANDLER_INDEX) == LUA_OK) return true;
    layer_send_text(RECORD_POLICY_ERROR, get_error_text(policy));
    replace_policy(NULL);
    return false;
}

double policy_choose_start(LayerChain *chain, double now) {
    AcquireSRWLockExclusive(&policy_lock);
    double start = call_policy(START_INDEX, chain, now, NAN) ? lua_tonumber(policy, -2) : 0;
    ReleaseSRWLockExclusive(&policy_lock);
    return start;
}

void policy_choose_present(LayerChain *chain, double now, DxgiCall *call) {
    AcquireSRWLockExclusive(&policy_lock);
    bool has_answer = call_policy(PRESENT_INDEX, chain, now, chain->pacing.frame.target);
    if (policy) {
        call->value = has_answer ? (uint32_t)lua_tointeger(policy, -2) : 1;
        call->flags &= ~(uint32_t)DX_PRESENT_ALLOW_TEARING;
        if (has_answer && lua_toboolean(policy, -1)) call->flags |= DX_PRESENT_ALLOW_TEARING;
    }
    ReleaseSRWLockExclusive(&policy_lock);
}
