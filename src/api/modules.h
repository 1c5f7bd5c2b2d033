// The parts of `swaplab.native`, one for each file of bindings. Each function leaves its part on the stack, and adds
// its methods to the classes of the host and the viewport.
#pragma once

#include "api/api.h"
#include "compat/conditions.h"
#include "core/capture.h"
#include "win/process.h"

#define NATIVE_MODULES(X) \
    X(system) \
    X(files) \
    X(outputs) \
    X(process) \
    X(monitors) \
    X(window_control) \
    X(image) \
    X(capture) \
    X(faults) \
    X(device) \
    X(fence) \
    X(events) \
    X(viewport) \
    X(window) \
    X(frame) \
    X(frame_log) \
    X(series) \
    X(scene) \
    X(raw) \
    X(layer)

#define DECLARE_MODULE(name) int open_##name(lua_State *L);
NATIVE_MODULES(DECLARE_MODULE)

// Leaves the host's userdata on the stack.
void push_host(lua_State *L, Host *host);

// Ends the run in order: the swap chains, the windows, the display mode and the output files.
void api_exit(int status);

// The host that api_exit stops, and whose loop a reader's thread wakes.
void api_set_host(Host *host);
HANDLE api_get_wake_event(void);

// The watchdog's callback.
void api_interrupt(void);

Capture *check_capture(lua_State *L, int index);
Output *check_output(lua_State *L, int index);
Process *check_process_at(lua_State *L, int index);

// These read the arguments from the second on, for the host's interceptor or the layer's.
Fault check_fault(lua_State *L);
SimulatedConditions check_conditions(lua_State *L);
int push_call_counts(lua_State *L, const uint64_t *counts);

// Takes a callback and an instruction count. The callback returns the next count, and optionally an error to raise.
int set_instruction_hook(lua_State *L);
