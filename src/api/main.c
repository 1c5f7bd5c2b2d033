// Makes the Lua state and hands over to src/lua/boot.lua.
#include "api/modules.h"

#include "gpu/d3d11/backend.h"
#include "gpu/d3d12/backend.h"
#include "win/console.h"
#include "win/embedded.h"
#include "win/monitors.h"
#include "win/process.h"
#include "win/quirks.h"
#include "win/watchdog.h"

#include <fcntl.h>
#include <io.h>
#include <lualib.h>
#include <stdlib.h>
#include <string.h>

static Host host;

#define OPEN_MODULE(name) \
    open_##name(L); \
    lua_setfield(L, -2, #name);

static int open_native(lua_State *L) {
    lua_newtable(L);
    NATIVE_MODULES(OPEN_MODULE)
    push_host(L, &host);
    lua_setfield(L, -2, "host");
    return 1;
}

static int boot(lua_State *L) {
    char **arguments = lua_touserdata(L, 1);
    luaL_openlibs(L);
    luaL_requiref(L, "swaplab.native", open_native, false);
    size_t size = 0;
    const char *source = embedded_file("boot.lua", &size);
    if (luaL_loadbufferx(L, source, size, "=swaplab/boot.lua", "t") != LUA_OK) return lua_error(L);
    lua_newtable(L);
    for (int i = 1; arguments[i]; i++) {
        lua_pushstring(L, arguments[i]);
        lua_rawseti(L, -2, i);
    }
    lua_call(L, 1, 1);
    return 1;
}

int main(int count, char **arguments) {
    detect_quirks();
    if (count == 3 && strcmp(arguments[1], MODE_RESTORE_OPTION) == 0) {
        monitors_restore_after(strtoul(arguments[2], NULL, 10));
        return EXIT_STATUS_OK;
    }
    // Lines end in LF everywhere, so that results compare equal across systems.
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    clock_now();

    process_protect_image(GetCurrentProcess());

    host_init(&host, (Backend *[API_COUNT]){d3d12_get_backend(), d3d11_get_backend()});
    api_set_host(&host);
    watchdog_start(&host.context.events, api_interrupt);
    console_use_utf8(); // from here on, every exit goes through the watchdog
    lua_State *L = luaL_newstate();
    lua_pushcfunction(L, boot);
    lua_pushlightuserdata(L, arguments);
    bool ran = lua_pcall(L, 1, 1, 0) == LUA_OK;
    if (!ran) log_note("%s", lua_tostring(L, -1));
    api_exit(ran ? (int)lua_tointeger(L, -1) : EXIT_STATUS_FAILED);
}
