// Captures.
#include "api/modules.h"

#include "core/capture_json.h"
#include "core/replay.h"
#include "core/capture_reader.h"

#include <limits.h>
#include <string.h>

static const char capture_class[] = "swaplab.capture";
static const char *const need_names[] = {"costs", "times", "presents", NULL};

Capture *check_capture(lua_State *L, int index) {
    Capture *capture = luaL_checkudata(L, index, capture_class);
    luaL_argcheck(L, capture->count, index, "the capture has been freed");
    return capture;
}

// Takes a path, the name of a CaptureNeed, and whether the file is JSON.
static int read_capture(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    CaptureNeed need = (CaptureNeed)luaL_checkoption(L, 2, "costs", need_names);
    bool is_json = lua_toboolean(L, 3);
    Capture *capture = push_object(L, capture_class, sizeof(Capture));
    FILE *file = fopen(path, "rb");
    if (!file) return luaL_fileresult(L, false, NULL);
    Error error;
    bool read = (is_json ? capture_read_json : capture_read)(capture, file, need, &error);
    fclose(file);
    return read ? 1 : push_outcome(L, false, &error);
}

static int describe_capture(lua_State *L) {
    const Capture *capture = check_capture(L, 1);
    lua_newtable(L);
    set_integer(L, "part_count", capture->part_count);
    if (capture->truncated_line) set_integer(L, "truncated_line", capture->truncated_line);
    return 1;
}

static void push_chain(lua_State *L, const CapturedChain *chain) {
    lua_newtable(L);
    set_string(L, "application", chain->application);
    set_string(L, "process", chain->process);
    set_string(L, "address", chain->address);
    set_integer(L, "frames", chain->frames);
    set_boolean(L, "compositor", capture_is_compositor(chain));
}

static int list_chains(lua_State *L) {
    const Capture *capture = check_capture(L, 1);
    lua_newtable(L);
    for (int i = 0; i < capture->chain_count; i++) {
        const CapturedChain *chain = &capture->chains[i];
        push_chain(L, chain);
        set_integer(L, "index", i + 1);
        set_integer(L, "cost_count", chain->cost_count);
        set_integer(L, "generated_count", chain->generated_count);
        set_integer(L, "missing_count", chain->missing_count);
        set_integer(L, "replaced_count", chain->replaced_count);
        set_boolean(L, "is_generation_inferred", chain->is_generation_inferred);
        set_boolean(L, "is_gpu_estimated", chain->is_gpu_estimated);
        set_boolean(L, "is_modelled", chain->is_modelled);
        set_boolean(L, "cpu_includes_waits", chain->cpu_includes_waits);
        set_boolean(L, "are_waits_removed", chain->are_waits_removed);
        if (chain->shows_refresh) set_number(L, "hz", 1 / chain->display.period);
        if (chain->has_modes) set_boolean(L, "composed", chain->display.composed);
        if (chain->limiter) set_string(L, "limiter", chain->limiter == LIMITER_VSYNC ? "vsync" : "cap");
        if (chain->limited_interval > 0) set_number(L, "limited_fps", 1 / chain->limited_interval);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

// Keeps only the frames of one chain.
static int keep_chain(lua_State *L) {
    Capture *capture = check_capture(L, 1);
    CapturedChain *kept = &capture->chains[check_int(L, 2, 1, capture->chain_count) - 1];
    memmove(capture->frames, capture->frames + kept->first, sizeof(CapturedFrame) * (size_t)kept->frames);
    capture->count = kept->frames;
    for (CapturedChain *chain = capture->chains; chain < capture->chains + capture->chain_count; chain++) {
        chain->first = 0;
        if (chain != kept) chain->frames = 0;
    }
    return 0;
}

// Upvalues: the capture, and the indices of its frames that have costs.
static int get_costs(lua_State *L) {
    const Capture *capture = check_capture(L, lua_upvalueindex(1));
    const int *indices = lua_touserdata(L, lua_upvalueindex(2));
    size_t count = lua_rawlen(L, lua_upvalueindex(2)) / sizeof(int);
    const CapturedFrame *frame = &capture->frames[indices[(size_t)(check_int(L, 1, 1, INT_MAX) - 1) % count]];
    lua_pushnumber(L, frame->cpu * 1000.0);
    lua_pushnumber(L, frame->gpu * 1000.0);
    return 2;
}

// Returns a function from a frame's number to its CPU and GPU milliseconds. Past the end, the capture starts again.
static int open_costs(lua_State *L) {
    const Capture *capture = check_capture(L, 1);
    size_t count = 0;
    for (int i = 0; i < capture->count; i++)
        count += capture_has_costs(&capture->frames[i]);
    luaL_argcheck(L, count, 1, "no frame has costs");
    lua_settop(L, 1);
    int *indices = lua_newuserdatauv(L, count * sizeof(int), 0);
    for (int i = 0; i < capture->count; i++) {
        if (capture_has_costs(&capture->frames[i])) *indices++ = i;
    }
    lua_pushcclosure(L, get_costs, 2);
    return 1;
}

// Takes a refresh period, or 0. Returns the chains with the model's agreement on each.
static int replay_frames(lua_State *L) {
    Capture *capture = check_capture(L, 1);
    double period = luaL_checknumber(L, 2);
    Agreement *agreements = lua_newuserdatauv(L, sizeof(Agreement) * (size_t)capture->chain_count, 0);
    Error error;
    if (!replay_capture(capture, period, agreements, &error)) return push_outcome(L, false, &error);
    lua_newtable(L);
    for (int i = 0; i < capture->chain_count; i++) {
        const Agreement *agreement = &agreements[i];
        push_chain(L, &capture->chains[i]);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, i + 1);
        if (agreement->exclusion_reason) {
            set_string(L, "outside_model", agreement->exclusion_reason);
            lua_pop(L, 1);
            continue;
        }
        set_integer(L, "unscored", agreement->unscored);
        set_number(L, "period", agreement->display.period);
        set_integer(L, "shown", agreement->shown);
        set_integer(L, "within_1ms", agreement->within_1ms);
        set_integer(L, "returns", agreement->returns);
        set_integer(L, "returns_within_1ms", agreement->returns_within_1ms);
        set_integer(L, "real_drops", agreement->real_drops);
        set_integer(L, "model_drops", agreement->model_drops);
        set_integer(L, "agreed_drops", agreement->agreed_drops);
        lua_pop(L, 1);
    }
    return 1;
}

static int free_capture(lua_State *L) {
    capture_free(luaL_checkudata(L, 1, capture_class));
    return 0;
}

int open_capture(lua_State *L) {
    static const luaL_Reg methods[] = {{"chains", list_chains},
                                       {"keep", keep_chain},
                                       {"open_costs", open_costs},
                                       {"describe", describe_capture},
                                       {"replay", replay_frames},
                                       {"__gc", free_capture},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {{"read", read_capture}, {NULL, NULL}};
    define_class(L, capture_class, methods);
    luaL_newlib(L, functions);
    return 1;
}
