// Queued events, as the tables that handlers get.
#include "api/modules.h"

static void set_fields(lua_State *L, const Event *event) {
    static const char *const mouse_actions[] = {"move", "down", "up", "wheel"};
    switch (event->type) {
    case EVENT_RESIZE:
    case EVENT_DRAG_START:
    case EVENT_DRAG_END:
    case EVENT_DISPLAY: set_size(L, event->size); break;
    case EVENT_MOVE: set_position(L, event->position); break;
    case EVENT_FOCUS: set_boolean(L, "focused", event->focused); break;
    case EVENT_MOUSE:
        set_string(L, "action", mouse_actions[event->mouse.action]);
        set_string(L, "button", event->mouse.button);
        set_number(L, "wheel", (double)event->mouse.wheel_delta / WHEEL_DELTA);
        set_position(L, event->mouse.position);
        break;
    case EVENT_KEY:
        set_string(L, "key", event->key.name);
        set_boolean(L, "repeated", event->key.repeated);
        set_boolean(L, "alt", event->key.alt);
        set_boolean(L, "ctrl", event->key.ctrl);
        set_boolean(L, "shift", event->key.shift);
        break;
    case EVENT_DPI:
        set_integer(L, "dpi", event->scale.dpi);
        set_boolean(L, "simulated", event->scale.simulated);
        break;
    case EVENT_REBUILD:
        set_size(L, event->rebuild.size);
        set_string(L, "step", step_names[event->rebuild.step]);
        set_string(L, "cause", event->rebuild.cause);
        set_integer(L, "buffers", event->rebuild.buffer_count);
        set_string(L, "format", format_names[event->rebuild.format]);
        set_string(L, "result", result_name(event->rebuild.result));
        set_number(L, "drained", event->rebuild.drain_duration);
        set_number(L, "duration", event->rebuild.duration);
        break;
    case EVENT_DEVICE_LOST:
        set_string(L, "call", event->loss.call_name);
        set_string(L, "reason", result_name(event->loss.reason));
        set_boolean(L, "injected", event->loss.injected);
        break;
    case EVENT_DEVICE_RESTORED:
        set_string(L, "adapter", event->recovery.adapter_name);
        set_number(L, "duration", event->recovery.duration);
        break;
    default: break;
    }
}

// Returns an event and its viewport's id, which is 0 for an event of the device; or nothing. The viewport may have been
// destroyed since.
static int take_event(lua_State *L) {
    Host *host = check_host(L);
    Event event;
    if (!events_pop(&host->context.events, &event)) return 0;
    for (int i = 0; event.type == EVENT_CLOSE && i < host->context.viewport_count; i++) {
        if (host->viewports[i]->id == event.window_id) window_acknowledge_close(&host->viewports[i]->window);
    }
    lua_newtable(L);
    set_string(L, "name", event_names[event.type]);
    set_number(L, "time", event.time);
    set_fields(L, &event);
    lua_pushinteger(L, event.window_id);
    return 2;
}

int open_events(lua_State *L) {
    static const luaL_Reg host_methods[] = {{"take_event", take_event}, {NULL, NULL}};
    define_class(L, host_class, host_methods);
    lua_newtable(L);
    set_names(L, "names", event_names);
    // Without the one that is only for the runtime.
    lua_getfield(L, -1, "names");
    lua_pushnil(L);
    lua_rawseti(L, -2, EVENT_EXCLUSIVE + 1);
    lua_pop(L, 1);
    return 1;
}
