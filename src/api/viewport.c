// A viewport as a whole: its opening and destruction, its description and its counters.
#include "api/modules.h"

#include "win/watchdog.h"

// Takes title, width, height and style; optionally x and y together, and `parent`, an open viewport.
// Only the first viewport is activated. Between this and finish_open, the only other call may be the host's start.
static int begin_open(lua_State *L) {
    const ViewportHandle *handle = check_viewport_handle(L);
    Viewport *viewport = handle->viewport;
    luaL_checktype(L, 2, LUA_TTABLE);
    if (viewport->chain.interceptor) return luaL_error(L, "viewport %d has already been opened", viewport->id);
    WindowOptions options = {.bounds = get_bounds(L, 2),
                             .has_position = lua_getfield(L, 2, "x") != LUA_TNIL,
                             .activates = viewport == handle->host->viewports[0],
                             .style = (WindowStyle)get_option(L, 2, "style", style_names)};
    if (lua_getfield(L, 2, "parent") != LUA_TNIL) {
        Viewport *parent = ((ViewportHandle *)luaL_checkudata(L, -1, viewport_class))->viewport;
        if (!parent || !parent->is_open) return luaL_error(L, "the parent is not open");
        options.parent = &parent->window;
    }
    lua_getfield(L, 2, "title");
    viewport_begin_open(viewport, &options, luaL_checkstring(L, -1));
    return 0;
}

// Returns true, or nil and the reason.
static int finish_open(lua_State *L) {
    Viewport *viewport = check_viewport(L);
    if (!viewport->chain.interceptor || viewport->is_open)
        return luaL_error(L, "viewport %d is not opening", viewport->id);
    Error error;
    bool opened = viewport_finish_open(viewport, &error);
    if (opened && viewport->window_options.activates && viewport->window.handle) watchdog_watch(&viewport->window);
    return push_outcome(L, opened, &error);
}

// Blocks until the GPU has finished, and releases scripts' stalls for that. Children must be destroyed first, and the
// first viewport never is.
static int destroy(lua_State *L) {
    ViewportHandle *handle = check_viewport_handle(L);
    Host *host = handle->host;
    if (handle->viewport == host->viewports[0]) return luaL_error(L, "the first viewport cannot be destroyed");
    for (int i = 0; i < host->context.viewport_count; i++) {
        if (host->viewports[i]->window_options.parent == &handle->viewport->window)
            return luaL_error(L, "viewport %d still has the child %d", handle->viewport->id, host->viewports[i]->id);
    }
    host_destroy_viewport(host, handle->viewport);
    handle->viewport = NULL;
    return 0;
}

// Sets all of the requested description but its size, which comes with each frame. An absent key has its default.
// With a second argument, only checks. Returns true; or nil, the reason, and whether it is that the API or
// the runtime lacks something.
static int configure(lua_State *L) {
    Viewport *viewport = check_viewport(L);
    luaL_checktype(L, 2, LUA_TTABLE);
    bool only_checks = lua_toboolean(L, 3);
    Desc desc = desc_get_defaults();
    desc.size = viewport->requested_desc.size;
    for (const Setting *setting = settings; setting->name; setting++) {
        if (lua_getfield(L, 2, setting->name) != LUA_TNIL) {
            desc_set(&desc, setting,
                     setting->options ? get_option(L, 2, setting->name, setting->options)
                     : setting->max   ? (int)get_integer(L, 2, setting->name, setting->min, setting->max)
                                      : lua_toboolean(L, -1));
        }
        lua_pop(L, 1);
    }
    Error error;
    bool valid = desc_validate(&desc, &error);
    const char *refusal = desc_get_api_refusal(&desc);
    if (!refusal && valid && !viewport->context->headless) refusal = chain_compat_get_refusal(&desc);
    if (!refusal && desc.create == CREATE_WITH_DEVICE && viewport->id != 1)
        refusal = "only the first window's swap chain can be created with the device";
    if (refusal) valid = fail(&error, "%s", refusal);
    if (valid && !only_checks) {
        viewport->requested_desc = desc;
        viewport->pacing.skip_pacing = true;
    }
    if (push_outcome(L, valid, &error) == 1) return 1;
    lua_pushboolean(L, refusal != NULL);
    return 3;
}

// The swap chain as it is: its size, and every setting but the scene's.
static int get_desc(lua_State *L) {
    const Viewport *viewport = check_open_viewport(L);
    Desc desc = viewport->current_desc;
    if (desc.color_space == SPACE_AUTO) desc.color_space = viewport->color_space;
    desc.rebuild = viewport->requested_desc.rebuild;
    lua_newtable(L);
    set_size(L, desc.size);
    for (const Setting *setting = settings; setting->name; setting++) {
        int value = desc_get(&desc, setting);
        if (setting->belongs_to_scene) continue;
        if (setting->options) set_string(L, setting->name, setting->options[value]);
        if (setting->max) set_integer(L, setting->name, value);
        if (!setting->options && !setting->max) set_boolean(L, setting->name, value);
    }
    return 1;
}

static int recreate(lua_State *L) {
    viewport_require_rebuild(check_open_viewport(L), STEP_RECREATE, "script");
    return 0;
}

// Takes the state, and optionally a monitor.
static int set_exclusive(lua_State *L) {
    Viewport *viewport = check_open_viewport(L);
    viewport->exclusive.requested = lua_toboolean(L, 2);
    viewport->exclusive.monitor = lua_isnoneornil(L, 3) ? 0 : check_int(L, 3, 0, MAX_MONITORS);
    viewport->exclusive.refusal = RESULT_OK;
    viewport->context->wake_time = 0;
    return 0;
}

// Returns DXGI's state, whether that is the requested one, and why it was last refused.
static int get_exclusive(lua_State *L) {
    const ExclusiveState *state = &check_viewport(L)->exclusive;
    lua_pushboolean(L, state->current);
    lua_pushboolean(L, state->current == state->requested);
    lua_pushstring(L, state->refusal ? result_name(state->refusal) : NULL);
    lua_pushboolean(L, state->is_refusal_injected);
    return 4;
}

// Returns why a viewport other than the first has given up, or nil. It draws again only after a new device.
// Waits call this on each turn of the loop, so unlike get_status it makes no garbage.
static int get_failure(lua_State *L) {
    const Error *failure = &check_viewport(L)->failure;
    lua_pushstring(L, failure->text[0] ? failure->text : NULL);
    return 1;
}

static int get_status(lua_State *L) {
    const Viewport *viewport = check_viewport(L);
    lua_newtable(L);
    set_string(L, "blocking_reason", viewport->blocking_reason);
    set_error(L, "refusal", &viewport->rebuild.refusal);
    set_boolean(L, "has_virtual_display", viewport->chain.compat.has_virtual_display);
    set_boolean(L, "composed", viewport->timeline.display.composed);
    set_integer(L, "vblank_samples", viewport->timeline.vblanks.sample_count);
    set_number(L, "refresh",
               viewport->is_open ? viewport->timeline.display.period : virtual_display_get_nominal_period(NULL));
    return 1;
}

static int get_counters(lua_State *L) {
    const ViewportCounters *counters = &check_viewport(L)->counters;
    lua_newtable(L);
    set_integer(L, "frames", (lua_Integer)counters->frames);
    set_integer(L, "resizes", (lua_Integer)counters->resizes);
    set_integer(L, "recreations", (lua_Integer)MAX(counters->creations, 1) - 1);
    set_integer(L, "skipped", (lua_Integer)counters->skipped);
    set_number(L, "rebuild_seconds", counters->rebuild_seconds);
    set_number(L, "drain_seconds", counters->drain_seconds);
    return 1;
}

// By name: `options` for a choice, `min` and `max` for an integer, neither for a boolean. The default is the first
// option, `initial` or false.
static void set_settings(lua_State *L) {
    lua_newtable(L);
    for (const Setting *setting = settings; setting->name; setting++) {
        lua_newtable(L);
        if (setting->options) set_names(L, "options", setting->options);
        if (setting->max) set_integer(L, "min", setting->min);
        if (setting->max) set_integer(L, "max", setting->max);
        if (setting->max) set_integer(L, "initial", MAX(setting->initial, setting->min));
        if (setting->options) set_string(L, "initial", setting->options[0]);
        set_boolean(L, "belongs_to_scene", setting->belongs_to_scene);
        lua_setfield(L, -2, setting->name);
    }
    lua_setfield(L, -2, "settings");
}

int open_viewport(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"begin_open", begin_open},       {"finish_open", finish_open},     {"destroy", destroy},
        {"configure", configure},         {"get_desc", get_desc},           {"recreate", recreate},
        {"set_exclusive", set_exclusive}, {"get_exclusive", get_exclusive}, {"get_failure", get_failure},
        {"get_status", get_status},       {"get_counters", get_counters},   {NULL, NULL}};
    define_class(L, viewport_class, methods);
    lua_newtable(L);
    set_settings(L);
    set_integer(L, "limit", MAX_VIEWPORTS);
    set_integer(L, "max_side", MAX_SIDE);
    set_integer(L, "max_sync_interval", DX_MAX_SYNC_INTERVAL);
    return 1;
}
