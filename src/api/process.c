// Workers, programs under test, and standard input.
#include "api/modules.h"

static const char process_class[] = "swaplab.process";

Process *check_process_at(lua_State *L, int index) {
    Process *process = luaL_checkudata(L, index, process_class);
    luaL_argcheck(L, process->handle, index, "the process has been closed");
    return process;
}

static Process *check_process(lua_State *L) {
    return check_process_at(L, 1);
}

static int push_started(lua_State *L, bool started, const Error *error) {
    return started ? 1 : push_outcome(L, false, error);
}

static int resume_process(lua_State *L) {
    process_resume(check_process(L));
    return 0;
}

// With a second argument of true, the process is suspended until `resume`.
static int start_process(lua_State *L) {
    const char *command_line = luaL_checkstring(L, 1);
    bool stays_suspended = lua_toboolean(L, 2);
    Process *process = push_object(L, process_class, sizeof(Process));
    Error error;
    bool started = process_start(process, command_line, &error);
    if (started && !stays_suspended) process_resume(process);
    return push_started(L, started, &error);
}

static int start_self(lua_State *L) {
    const char *arguments = luaL_checkstring(L, 1), *input = luaL_checkstring(L, 2);
    bool with_errors = lua_toboolean(L, 3);
    Process *process = push_object(L, process_class, sizeof(Process));
    Error error;
    return push_started(L, process_start_self(process, arguments, input, with_errors, api_get_wake_event(), &error),
                        &error);
}

static int attach_process(lua_State *L) {
    DWORD id = (DWORD)luaL_checkinteger(L, 1);
    Error error;
    return push_started(L, process_attach(push_object(L, process_class, sizeof(Process)), id, &error), &error);
}

// Returns what has arrived, which may be nothing; nil at the end.
static int push_arrived(lua_State *L, Reader *reader) {
    char bytes[1 << 14];
    bool ended = true;
    size_t count = reader ? reader_take(reader, bytes, sizeof bytes, &ended) : 0;
    if (ended) return 0;
    lua_pushlstring(L, bytes, count);
    return 1;
}

static int read_output(lua_State *L) {
    return push_arrived(L, check_process(L)->output);
}

static int read_input(lua_State *L) {
    static Reader *input;
    if (!input) input = reader_start(GetStdHandle(STD_INPUT_HANDLE), api_get_wake_event());
    return push_arrived(L, input);
}

static int get_exit_code(lua_State *L) {
    DWORD code;
    if (!process_exit_code(check_process(L), check_int(L, 2, 0, 60), &code)) return 0;
    lua_pushinteger(L, code);
    return 1;
}

static int get_id(lua_State *L) {
    lua_pushinteger(L, GetProcessId(check_process(L)->handle));
    return 1;
}

static int includes_process(lua_State *L) {
    lua_pushboolean(L, process_includes(check_process(L), (DWORD)luaL_checkinteger(L, 2)));
    return 1;
}

static int get_memory(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)process_memory(check_process(L)->handle));
    return 1;
}

static int close_process(lua_State *L) {
    process_close(luaL_checkudata(L, 1, process_class));
    return 0;
}

int open_process(lua_State *L) {
    static const luaL_Reg methods[] = {{"read", read_output},
                                       {"resume", resume_process},
                                       {"id", get_id},
                                       {"exit_code", get_exit_code},
                                       {"includes", includes_process},
                                       {"memory", get_memory},
                                       {"close", close_process},
                                       {"__close", close_process},
                                       {"__gc", close_process},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {{"start", start_process},
                                         {"start_self", start_self},
                                         {"attach", attach_process},
                                         {"read_input", read_input},
                                         {NULL, NULL}};
    define_class(L, process_class, methods);
    luaL_newlib(L, functions);
    set_integer(L, "own_id", GetCurrentProcessId());
    return 1;
}
