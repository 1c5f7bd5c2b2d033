// The clock, the watchdog, embedded files, and the end of the run.
#include "api/modules.h"

#include "core/text.h"
#include "win/drag.h"
#include "win/embedded.h"
#include "win/monitors.h"
#include "win/process.h"
#include "win/quirks.h"
#include "win/watchdog.h"

#include <string.h>

// The coroutine that the watchdog interrupts. Lua allows lua_sethook from another thread.
static lua_State *volatile running;
static const char stuck_handler_key[] = "swaplab.on_stuck";

static Host *host;

void api_set_host(Host *process_host) {
    host = process_host;
}

HANDLE api_get_wake_event(void) {
    return host->context.events.wake;
}

// Releases the device and closes the outputs. Returns the first output's failure, or NULL.
static const char *stop_run(void) {
    static bool stopped;
    if (!stopped) {
        stopped = true;
        watchdog_acknowledge();
        process_close_all();
        drag_release_mouse();
        host_stop(host);
    }
    return output_close_all();
}

// For a worker, which reports how its teardown went. The host cannot be used afterwards.
static int shut_down(lua_State *L) {
    lua_pushstring(L, stop_run());
    lua_pushinteger(L, (lua_Integer)host->leak_count);
    lua_pushinteger(L, host->context.backend->debug_error_count);
    return 3;
}

void api_exit(int status) {
    running = NULL;
    bool written = stop_run() == NULL;
    bool flushed = fflush(NULL) == 0;
    // Wine's fflush can return 0 after a failed write.
    if (!flushed || ferror(stdout)) {
        log_note("cannot write %s: the disk is full or the pipe is closed",
                 ferror(stdout) ? "standard output" : "a script's file");
        written = false;
    }
    if (status == EXIT_STATUS_OK && (host->leak_count || host->context.backend->debug_error_count))
        status = EXIT_STATUS_FAILED;
    if (!written && (status == EXIT_STATUS_OK || status == EXIT_STATUS_FAILED)) status = EXIT_STATUS_USAGE;
    // Under Wine, ExitProcess can wait for ever on a lock that a reading thread held when it was ended.
    watchdog_end_process(status);
}

// No error is raised here, since a pcall would swallow it: the handler reports and exits.
static void on_stuck(lua_State *L, lua_Debug *event) {
    (void)event;
    lua_sethook(L, NULL, 0, 0);
    if (!watchdog_alarm()) return;
    watchdog_acknowledge();
    lua_getfield(L, LUA_REGISTRYINDEX, stuck_handler_key);
    lua_pushstring(L, alarm_names[watchdog_alarm()]);
    lua_pcall(L, 1, 0, 0);
    api_exit(EXIT_STATUS_FAILED);
}

void api_interrupt(void) {
    lua_State *thread = running;
    if (thread) lua_sethook(thread, on_stuck, LUA_MASKCOUNT, 1);
}

// coroutine.resume, for a task: the watchdog learns which thread is running.
static int resume_task(lua_State *L) {
    lua_State *task = lua_tothread(L, 1), *outer = running;
    luaL_argexpected(L, task && task != L, 1, "another coroutine");
    int count = lua_gettop(L) - 1, results;
    luaL_argcheck(L, lua_checkstack(task, count), 1, "too many arguments");
    lua_xmove(L, task, count);
    running = task;
    int status = lua_resume(task, L, count, &results);
    running = outer;
    bool ok = status == LUA_OK || status == LUA_YIELD;
    if (!ok) results = 1;
    luaL_checkstack(L, results + 1, "too many results");
    lua_pushboolean(L, ok);
    lua_xmove(task, L, results);
    return results + 1;
}

static int set_stuck_handler(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_settop(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, stuck_handler_key);
    return 0;
}

static int set_deadline(lua_State *L) {
    watchdog_set_deadline(luaL_checknumber(L, 1));
    return 0;
}

static int take_alarm(lua_State *L) {
    Alarm alarm = watchdog_alarm();
    if (alarm) watchdog_acknowledge();
    lua_pushstring(L, alarm ? alarm_names[alarm] : NULL);
    return 1;
}

static int get_time(lua_State *L) {
    lua_pushnumber(L, clock_now());
    return 1;
}

static int end_run(lua_State *L) {
    api_exit(check_int(L, 1, 0, 255));
    return 0;
}

static int read_embedded(lua_State *L) {
    size_t size = 0;
    const char *bytes = embedded_file(luaL_checkstring(L, 1), &size);
    if (!bytes) return 0;
    lua_pushlstring(L, bytes, size);
    return 1;
}

// Takes the text, and whether to keep its tabs and line breaks.
static int escape_controls(lua_State *L) {
    size_t length;
    const char *text = luaL_checklstring(L, 1, &length);
    bool multiline = lua_toboolean(L, 2);
    luaL_Buffer buffer;
    char *escaped = luaL_buffinitsize(L, &buffer, TEXT_ESCAPE_FACTOR * length + 1);
    luaL_pushresultsize(&buffer, text_escape_controls(escaped, text, length, multiline));
    return 1;
}

// Takes a stack level and a chunk name. Returns the line there, if it is in that chunk. Unlike debug.getinfo, it
// allocates nothing.
static int get_line_in_chunk(lua_State *L) {
    lua_Debug frame;
    if (!lua_getstack(L, check_int(L, 1, 0, 200), &frame) || !lua_getinfo(L, "Sl", &frame)) return 0;
    if (strcmp(frame.source, luaL_checkstring(L, 2)) != 0) return 0;
    lua_pushinteger(L, frame.currentline);
    return 1;
}

static int set_verbose(lua_State *L) {
    log_is_verbose = lua_toboolean(L, 1);
    return 0;
}

static int get_handle_count(lua_State *L) {
    lua_pushinteger(L, process_handle_count());
    return 1;
}

static int is_terminal(lua_State *L) {
    DWORD mode;
    lua_pushboolean(L, GetConsoleMode(GetStdHandle(lua_toboolean(L, 1) ? STD_INPUT_HANDLE : STD_ERROR_HANDLE), &mode));
    return 1;
}

int open_system(lua_State *L) {
    static const luaL_Reg functions[] = {{"resume", resume_task},
                                         {"on_stuck", set_stuck_handler},
                                         {"set_deadline", set_deadline},
                                         {"take_alarm", take_alarm},
                                         {"now", get_time},
                                         {"set_instruction_hook", set_instruction_hook},
                                         {"exit", end_run},
                                         {"get_line_in_chunk", get_line_in_chunk},
                                         {"shut_down", shut_down},
                                         {"escape_controls", escape_controls},
                                         {"embedded", read_embedded},
                                         {"set_verbose", set_verbose},
                                         {"handle_count", get_handle_count},
                                         {"is_terminal", is_terminal},
                                         {NULL, NULL}};
    running = L;
    luaL_newlib(L, functions);
    set_string(L, "version", SWAPLAB_VERSION);
    set_string(L, "wine", quirks.wine_version);
    lua_newtable(L);
    set_boolean(L, "window_manager", quirks.window_manager);
    set_boolean(L, "display_mode_outlives_process", quirks.display_mode_outlives_process);
    set_boolean(L, "posix_shell", quirks.posix_shell);
    set_boolean(L, "fullscreen_restores_creation_rect", quirks.fullscreen_restores_creation_rect);
    set_boolean(L, "zero_size_creation_crashes", quirks.zero_size_creation_crashes);
    lua_setfield(L, -2, "quirks");
    set_names(L, "embedded_names", embedded_names);
    return 1;
}
