// What a viewport draws.
#include "api/modules.h"

#include "win/overlay.h"

static Content *check_content(lua_State *L) {
    return &check_viewport(L)->content;
}

// Takes red, green and blue.
static int set_clear(lua_State *L) {
    Content *content = check_content(L);
    for (int i = 0; i < 3; i++) {
        lua_Number value = luaL_checknumber(L, i + 2);
        if (!(value >= 0 && value <= 1)) return luaL_error(L, "expected a channel from 0 to 1, got %f", value);
        content->scene.clear[i] = (float)value;
    }
    return 0;
}

// Takes a flat list: x, y, z, r, g, b for each vertex.
static int set_vertices(lua_State *L) {
    enum { NUMBERS = 6 };
    Content *content = check_content(L);
    luaL_checktype(L, 2, LUA_TTABLE);
    size_t count = lua_rawlen(L, 2) / NUMBERS;
    if (count > MAX_VERTICES)
        return luaL_error(L, "expected at most %d vertices, got %I", MAX_VERTICES, (lua_Integer)count);
    Vertex *vertices = lua_newuserdatauv(L, sizeof(Vertex) * count, 0);
    for (size_t i = 0; i < count * NUMBERS; i++) {
        Vertex *vertex = &vertices[i / NUMBERS];
        lua_rawgeti(L, 2, (lua_Integer)i + 1);
        (i % NUMBERS < 3 ? vertex->position : vertex->color)[i % 3] = (float)lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    Error error;
    content->version++;
    return push_outcome(L, scene_set_vertices(&content->scene, vertices, (int)count, &error), &error);
}

static int set_spin(lua_State *L) {
    Content *content = check_content(L);
    double spin = luaL_checknumber(L, 2), now = clock_now();
    // The angle continues from where it is.
    content->spin_origin = spin == 0 ? 0 : now - content->spin * (now - content->spin_origin) / spin;
    content->spin = spin;
    return 0;
}

// Takes the source, or nil for the built-in shader, and its name. Returns true, or nil and the compiler's messages.
static int set_shader(lua_State *L) {
    Viewport *viewport = check_viewport(L);
    Content *content = &viewport->content;
    uint64_t version = content->shaders.version;
    Error error;
    bool compiled =
        shaders_set_user_source(&content->shaders, luaL_optstring(L, 2, NULL), luaL_optstring(L, 3, "shader"), &error);
    content->scene.has_user_shader = content->shaders.user_code != NULL;
    if (content->shaders.version != version) viewport_require_rebuild(viewport, STEP_TARGETS, "shader");
    return push_outcome(L, compiled, &error);
}

// The same, but it only compiles.
static int check_shader(lua_State *L) {
    Shaders shaders = {0};
    Error error;
    bool compiled = shaders_set_user_source(&shaders, luaL_checkstring(L, 1), luaL_optstring(L, 2, "shader"), &error);
    shaders_free(&shaders);
    return push_outcome(L, compiled, &error);
}

// Shows the overlay with this text, or hides it.
static int set_overlay(lua_State *L) {
    Viewport *viewport = check_viewport(L);
    Content *content = &viewport->content;
    const char *text = luaL_optstring(L, 2, NULL);
    Error error;
    content->shows_overlay = text && (content->overlay.bitmap ||
                                      canvas_open(&content->overlay, (Size){OVERLAY_WIDTH, OVERLAY_HEIGHT}, &error));
    if (content->shows_overlay) overlay_paint(&content->overlay, text, &viewport->timeline);
    content->overlay_version++;
    return 0;
}

// Returns the frame rate and the latency.
static int get_recent_figures(lua_State *L) {
    RecentFigures figures = overlay_get_recent_figures(&check_viewport(L)->timeline);
    lua_pushnumber(L, figures.frame_rate);
    lua_pushnumber(L, figures.latency);
    return 2;
}

int open_scene(lua_State *L) {
    static const luaL_Reg methods[] = {{"set_clear", set_clear},
                                       {"set_vertices", set_vertices},
                                       {"set_spin", set_spin},
                                       {"set_shader", set_shader},
                                       {"set_overlay", set_overlay},
                                       {"get_recent_figures", get_recent_figures},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {{"check_shader", check_shader}, {NULL, NULL}};
    define_class(L, viewport_class, methods);
    luaL_newlib(L, functions);
    set_integer(L, "vertex_limit", MAX_VERTICES);
    return 1;
}
