// The layer in another program. A command that gets no reply returns nothing.
#include "api/modules.h"

#include "host/layer_client.h"

#include <string.h>

static const char layer_class[] = "swaplab.Layer";

static LayerClient *check_client(lua_State *L) {
    return luaL_checkudata(L, 1, layer_class);
}

// Takes the viewport that receives the program's frames and events.
static int create_client(lua_State *L) {
    Viewport *viewport = check_viewport(L);
    ((LayerClient *)push_object(L, layer_class, sizeof(LayerClient)))->viewport = viewport;
    return 1;
}

// Takes a suspended process, and a table with `stamp` and `reserves_tearing`. Returns true, or nil and the reason.
static int load_layer(lua_State *L) {
    LayerClient *client = check_client(L);
    const Process *process = check_process_at(L, 2);
    luaL_checktype(L, 3, LUA_TTABLE);
    LayerOptions options = {.draws_stamp = get_boolean(L, 3, "stamp"),
                            .reserves_tearing = get_boolean(L, 3, "reserves_tearing")};
    Error error;
    return push_outcome(L, layer_client_load(client, process, &options, &error), &error);
}

static int close_client(lua_State *L) {
    layer_client_close(check_client(L));
    return 0;
}

// Returns "note", "violation" or "policy_error" and the text, or nothing.
static int read_message(lua_State *L) {
    static const char *const type_names[] = {"note", "violation", "policy_error"};
    LayerRecord message;
    if (!layer_client_read_message(check_client(L), &message)) return 0;
    lua_pushstring(L, type_names[message.type]);
    lua_pushstring(L, message.text);
    return 2;
}

// Fills the table that it is given, so that polling makes no garbage.
static int fill_status(lua_State *L) {
    const LayerStatus *status = layer_client_get_status(check_client(L));
    const LayerCounters *counters = &status->counters;
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_settop(L, 2);
    set_integer(L, "frames", (lua_Integer)counters->frames);
    set_integer(L, "resizes", (lua_Integer)counters->resizes);
    set_integer(L, "recreations", (lua_Integer)counters->recreations);
    set_integer(L, "skipped", (lua_Integer)counters->skipped);
    set_integer(L, "device_resets", (lua_Integer)counters->device_resets);
    set_integer(L, "violations", (lua_Integer)counters->violations);
    set_integer(L, "dropped_records", (lua_Integer)counters->dropped_records);
    set_number(L, "rebuild_seconds", counters->rebuild_seconds);
    set_integer(L, "chain_count", status->chain_count);
    set_integer(L, "created_chain_count", status->created_chain_count);
    set_integer(L, "removed_chain_count", status->removed_chain_count);
    set_integer(L, "presents_since_loss", status->presents_since_loss);
    set_boolean(L, "is_recovering", status->is_recovering);
    set_boolean(L, "is_stalled", status->is_stalled);
    set_boolean(L, "has_exited", status->has_exited);
    set_number(L, "frame_time", status->frame_time);
    set_number(L, "refresh", status->refresh);
    set_size(L, status->frame_size);
    return 1;
}

static int get_call_counts(lua_State *L) {
    return push_call_counts(L, layer_client_get_status(check_client(L))->counters.call_counts);
}

// Returns the reply's value; or nil, the result's name and the layer's message.
static int send_command(lua_State *L, LayerCommand command) {
    if (!layer_client_send(check_client(L), &command)) return 0;
    if (command.result == RESULT_OK) {
        lua_pushinteger(L, (lua_Integer)command.value);
        return 1;
    }
    luaL_pushfail(L);
    lua_pushstring(L, result_name(command.result));
    lua_pushstring(L, command.error.text);
    return 3;
}

static int set_window(lua_State *L) {
    return send_command(L, (LayerCommand){.type = COMMAND_SET_WINDOW, .window = lua_touserdata(L, 2)});
}

// Takes a chunk that src/layer/policy.c runs, or "" for no policy.
static int set_policy(lua_State *L) {
    size_t length;
    const char *source = luaL_checklstring(L, 2, &length);
    LayerChannel *channel = check_client(L)->connection.channel;
    luaL_argcheck(L, length <= LAYER_PAYLOAD_CAPACITY, 2, "longer than payload_limit");
    if (channel) memcpy(channel->policy_source, source, length);
    return send_command(L, (LayerCommand){.type = COMMAND_SET_POLICY, .value = length});
}

static int inject_fault(lua_State *L) {
    return send_command(L, (LayerCommand){.type = COMMAND_INJECT_FAULT, .fault = check_fault(L)});
}

static int set_conditions(lua_State *L) {
    return send_command(L, (LayerCommand){.type = COMMAND_SET_CONDITIONS, .conditions = check_conditions(L)});
}

// Takes the name of a command that has no arguments.
static int send_plain_command(lua_State *L) {
    static const char *const names[] = {"clear_faults", "remove_device", "release_stalls", NULL};
    static const CommandType types[] = {COMMAND_CLEAR_FAULTS, COMMAND_REMOVE_DEVICE, COMMAND_RELEASE_STALLS};
    return send_command(L, (LayerCommand){.type = types[luaL_checkoption(L, 2, NULL, names)]});
}

// Takes an operation, the fence's serial and a value. "create" returns the serial.
static int use_fence(lua_State *L) {
    static const char *const names[] = {"create",  "signal", "signal_from_queue", "stall_queue", "get_value",
                                        "abandon", NULL};
    return send_command(L, (LayerCommand){.type = COMMAND_USE_FENCE,
                                          .operation = (ScriptFenceOperation)luaL_checkoption(L, 2, NULL, names),
                                          .fence_serial = (uint64_t)luaL_optinteger(L, 3, 0),
                                          .value = (uint64_t)luaL_optinteger(L, 4, 0)});
}

// The description's enumerations are DXGI's numbers.
static void push_chain(lua_State *L, const LayerChainInfo *chain) {
    const ValidationState *state = &chain->state;
    lua_newtable(L);
    if (chain->window) {
        lua_pushlightuserdata(L, chain->window);
        lua_setfield(L, -2, "handle");
    }
    set_integer(L, "id", chain->id);
    set_boolean(L, "is_main", chain->is_main);
    set_boolean(L, "has_stamp", chain->has_stamp);
    set_boolean(L, "is_shown", IsWindowVisible(chain->window));
    set_boolean(L, "is_in_target", chain->is_in_target);
    set_boolean(L, "exclusive", state->fullscreen);
    set_string(L, "api", api_names[state->api == API_DIRECT3D_11]);
    set_string(L, "create", chain->creation == CALL_CREATE_LEGACY ? "legacy" : "desc1");
    set_size(L, (Size){(int)state->width, (int)state->height});
    set_integer(L, "device_reference_count", chain->device_reference_count);
    set_integer(L, "buffers", state->count);
    set_integer(L, "format", state->format);
    set_integer(L, "effect", state->effect);
    set_integer(L, "scaling", chain->scaling);
    set_integer(L, "samples", chain->samples);
    set_integer(L, "color_space", chain->color_space);
    set_integer(L, "latency", chain->latency);
    set_boolean(L, "do_not_wait", chain->present_flags & DX_PRESENT_DO_NOT_WAIT);
    set_boolean(L, "tearing", state->flags & DX_FLAG_ALLOW_TEARING);
    set_boolean(L, "waitable", state->flags & DX_FLAG_WAITABLE);
}

static int list_chains(lua_State *L) {
    LayerClient *client = check_client(L);
    LayerCommand command = {.type = COMMAND_LIST_CHAINS};
    int count = layer_client_send(client, &command) ? (int)MIN(command.value, LAYER_MAX_CHAINS) : 0;
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        push_chain(L, &client->connection.channel->chains[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

int open_layer(lua_State *L) {
    static const luaL_Reg methods[] = {{"load", load_layer},
                                       {"close", close_client},
                                       {"read_message", read_message},
                                       {"fill_status", fill_status},
                                       {"get_call_counts", get_call_counts},
                                       {"set_window", set_window},
                                       {"set_policy", set_policy},
                                       {"inject_fault", inject_fault},
                                       {"set_conditions", set_conditions},
                                       {"send", send_plain_command},
                                       {"use_fence", use_fence},
                                       {"list_chains", list_chains},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {{"create", create_client}, {NULL, NULL}};
    define_class(L, layer_class, methods);
    luaL_newlib(L, functions);
    set_integer(L, "payload_limit", LAYER_PAYLOAD_CAPACITY);
    return 1;
}
