#include "api/api.h"

#include <math.h>
#include <string.h>

enum { MAX_COORDINATE = 32000 };

const char host_class[] = "swaplab.Host", viewport_class[] = "swaplab.Viewport";

Host *check_host(lua_State *L) {
    return *(Host **)luaL_checkudata(L, 1, host_class);
}

Host *check_host_with_device(lua_State *L) {
    Host *host = check_host(L);
    if (!host->context.backend->has_device)
        luaL_error(L, host->started ? "the device is lost" : "the host has not started");
    return host;
}

ViewportHandle *check_viewport_handle(lua_State *L) {
    ViewportHandle *handle = luaL_checkudata(L, 1, viewport_class);
    if (!handle->viewport || handle->host->stopped) luaL_error(L, "the viewport has been destroyed");
    return handle;
}

Viewport *check_viewport(lua_State *L) {
    return check_viewport_handle(L)->viewport;
}

Viewport *check_open_viewport(lua_State *L) {
    const ViewportHandle *handle = check_viewport_handle(L);
    if (!handle->viewport->is_open || !handle->host->started)
        luaL_error(L, "viewport %d is not open", handle->viewport->id);
    return handle->viewport;
}

Window *check_window(lua_State *L) {
    Viewport *viewport = check_open_viewport(L);
    if (viewport->context->headless) luaL_error(L, "a headless run has no window");
    return &viewport->window;
}

int check_int(lua_State *L, int index, int low, int high) {
    lua_Integer value = luaL_checkinteger(L, index);
    if (value < low || value > high)
        luaL_argerror(L, index, lua_pushfstring(L, "expected %d to %d, got %I", low, high, value));
    return (int)value;
}

Position check_position(lua_State *L, int index) {
    return (Position){check_int(L, index, -MAX_COORDINATE, MAX_COORDINATE),
                      check_int(L, index + 1, -MAX_COORDINATE, MAX_COORDINATE)};
}

Display check_display(lua_State *L, int index) {
    luaL_checktype(L, index, LUA_TTABLE);
    double hz = get_number(L, index, "hz"), min_hz = get_number(L, index, "min_hz");
    if (!(hz >= 1 && hz <= 10000 && min_hz >= 0 && min_hz < hz))
        luaL_error(L, "expected 0 <= min_hz < hz and 1 <= hz <= 10000, got %f and %f", min_hz, hz);
    return (Display){
        .period = 1 / hz, .longest_period = min_hz > 0 ? 1 / min_hz : 0, .composed = get_boolean(L, index, "composed")};
}

Rect get_bounds(lua_State *L, int index) {
    return (Rect){
        {(int)get_integer(L, index, "x", -MAX_COORDINATE, MAX_COORDINATE),
         (int)get_integer(L, index, "y", -MAX_COORDINATE, MAX_COORDINATE)},
        {(int)get_integer(L, index, "width", 0, MAX_SIDE), (int)get_integer(L, index, "height", 0, MAX_SIDE)}};
}

void set_error(lua_State *L, const char *key, const Error *error) {
    set_string(L, key, error->text[0] ? error->text : NULL);
}

void set_position(lua_State *L, Position position) {
    set_integer(L, "x", position.x);
    set_integer(L, "y", position.y);
}

// Updates frame.history in place, from the first frame that the last call left unfinished.
static void set_frame_history(lua_State *L, Timeline *timeline) {
    enum { HISTORY_LENGTH = 8 };
    lua_getfield(L, -1, "finished");
    uint64_t first = MIN((uint64_t)lua_tointeger(L, -1), timeline->finished) + 1;
    lua_pop(L, 1);
    set_integer(L, "finished", (lua_Integer)timeline->finished);
    luaL_getsubtable(L, -1, "history");
    if (first + HISTORY_LENGTH <= timeline->presented) first = timeline->presented + 1 - HISTORY_LENGTH;
    for (uint64_t index = first; index <= timeline->presented; index++) {
        const FrameRecord *frame = timeline_frame(timeline, index);
        if (lua_rawgeti(L, -1, (lua_Integer)(index % HISTORY_LENGTH)) != LUA_TTABLE) {
            lua_pop(L, 1);
            lua_newtable(L);
            lua_pushvalue(L, -1);
            lua_rawseti(L, -3, (lua_Integer)(index % HISTORY_LENGTH));
        }
        bool is_finished = index <= timeline->finished;
        set_number(L, "start", frame->start);
        set_number(L, "present", frame->present);
        set_number(L, "gpu", is_finished ? frame->gpu : 0);
        set_number(L, "gpu_done", is_finished ? frame->gpu_done : 0);
        set_number(L, "flip", is_finished ? frame->flip.latch : 0);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

void set_frame_timing(lua_State *L, Timeline *timeline, double now, double target) {
    FrameTiming timing = timeline_get_timing(timeline, now);
    set_frame_history(L, timeline);
    set_integer(L, "buffers", timeline->buffers);
    set_boolean(L, "variable_refresh", timeline->display.longest_period > 0);
    set_integer(L, "index", (lua_Integer)timeline->presented + 1);
    set_number(L, "now", now);
    set_number(L, "refresh", timeline->display.period);
    set_number(L, "next_vblank", timing.next_vblank);
    set_number(L, "target", isnan(target) ? timing.next_vblank : target);
    set_integer(L, "queued", timing.queued);
    set_number(L, "cpu", timing.cpu);
    set_number(L, "gpu", timing.gpu);
    set_number(L, "latency", timing.latency);
    set_boolean(L, "missed", timing.missed);
}

Size check_size(lua_State *L, int index) {
    return (Size){check_int(L, index, 0, MAX_SIDE), check_int(L, index + 1, 0, MAX_SIDE)};
}

lua_Integer get_integer(lua_State *L, int index, const char *key, lua_Integer low, lua_Integer high) {
    int is_integer = lua_getfield(L, index, key) == LUA_TNIL;
    lua_Integer value = is_integer ? 0 : lua_tointegerx(L, -1, &is_integer);
    if (!is_integer || value < low || value > high)
        luaL_error(L, "%s must be a whole number from %I to %I", key, low, high);
    lua_pop(L, 1);
    return value;
}

double get_number(lua_State *L, int index, const char *key) {
    lua_getfield(L, index, key);
    double value = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return value;
}

bool get_boolean(lua_State *L, int index, const char *key) {
    lua_getfield(L, index, key);
    bool value = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return value;
}

int get_option(lua_State *L, int index, const char *key, const char *const *names) {
    lua_getfield(L, index, key);
    int option = luaL_checkoption(L, -1, names[0], names);
    lua_pop(L, 1);
    return option;
}

void set_integer(lua_State *L, const char *key, lua_Integer value) {
    lua_pushinteger(L, value);
    lua_setfield(L, -2, key);
}

void set_number(lua_State *L, const char *key, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, key);
}

void set_boolean(lua_State *L, const char *key, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, key);
}

void set_string(lua_State *L, const char *key, const char *value) {
    lua_pushstring(L, value);
    lua_setfield(L, -2, key);
}

void set_size(lua_State *L, Size size) {
    set_integer(L, "width", size.width);
    set_integer(L, "height", size.height);
}

void set_names(lua_State *L, const char *key, const char *const *names) {
    lua_newtable(L);
    for (int i = 0; names[i]; i++) {
        lua_pushstring(L, names[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, key);
}

int push_outcome(lua_State *L, bool succeeded, const Error *error) {
    if (succeeded) {
        lua_pushboolean(L, true);
        return 1;
    }
    luaL_pushfail(L);
    lua_pushstring(L, error->text);
    return 2;
}

void *push_object(lua_State *L, const char *class, size_t size) {
    void *object = memset(lua_newuserdatauv(L, size, 0), 0, size);
    luaL_setmetatable(L, class);
    return object;
}

void define_class(lua_State *L, const char *class, const luaL_Reg *methods) {
    luaL_newmetatable(L, class);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}
