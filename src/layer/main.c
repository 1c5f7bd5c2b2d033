// swaplab_layer.dll's start, and the thread that executes swaplab's commands.
#include "compat/virtual_display.h"
#include "layer/d3d11/graphics.h"
#include "layer/d3d12/graphics.h"
#include "layer/factory_hooks.h"
#include "layer/fences.h"
#include "layer/loss.h"
#include "layer/policy.h"
#include "win/quirks.h"

#include <string.h>

const Graphics *graphics_apis[] = {&d3d12_graphics, &d3d11_graphics, NULL};

static void send_note(const char *text) {
    layer_send_text(RECORD_NOTE, text);
}

static Result start_layer(void) {
    const LayerChannel *channel = layer.connection.channel;
    layer.options = channel->options;
    layer.status = &layer.connection.channel->status;
    log_redirect = send_note;
    clock_set_origin(layer.options.clock_origin);
    detect_quirks();
    virtual_display_options.display = layer.options.display;
    layer.interceptor = (Interceptor){.observer = &layer_observer,
                                      .defers_to_runtime = !quirks.accepts_invalid_calls,
                                      .times_calls = layer.options.traces_calls};
    if (quirks.unloads_driver_early) LoadLibraryW(L"winevulkan.dll");
    TRY(factory_refresh(&layer.factory));
    hook_factory(layer.factory.dxgi);
    return RESULT_OK;
}

static Result execute_command(LayerCommand *command) {
    LayerChannel *channel = layer.connection.channel;
    switch (command->type) {
    case COMMAND_SET_WINDOW: chains_set_target_window(command->window); break;
    case COMMAND_LIST_CHAINS: command->value = (uint64_t)chains_describe(channel->chains); break;
    case COMMAND_SET_POLICY:
        return policy_load(channel->policy_source, command->value, &command->error) ? RESULT_OK : RESULT_FAIL;
    case COMMAND_INJECT_FAULT:
        return interceptor_add_fault(&layer.interceptor, command->fault) ? RESULT_OK : RESULT_OUT_OF_MEMORY;
    case COMMAND_CLEAR_FAULTS: command->value = (uint64_t)interceptor_clear_faults(&layer.interceptor); break;
    case COMMAND_SET_CONDITIONS: simulated_conditions = command->conditions; break;
    case COMMAND_REMOVE_DEVICE: command->value = (uint64_t)loss_request_removal(); break;
    case COMMAND_USE_FENCE: return script_fences_use(command);
    case COMMAND_RELEASE_STALLS: script_fences_release_stalls(); break;
    }
    return RESULT_OK;
}

static DWORD WINAPI serve_commands(void *unused) {
    (void)unused;
    hook_depth = 1;
    LayerChannel *channel = layer.connection.channel;
    const LayerOptions *options = &channel->options;
    bool is_same_version = options->channel_size == sizeof *channel && strcmp(options->version, SWAPLAB_VERSION) == 0;
    if (is_same_version) channel->command.result = start_layer();
    SetEvent(layer.connection.reply_event);
    if (!is_same_version) return 0;

    const HANDLE handles[] = {layer.connection.command_event, OpenProcess(SYNCHRONIZE, FALSE, options->controller_id)};
    while (WaitForMultipleObjects(COUNT_OF(handles), handles, FALSE, INFINITE) == WAIT_OBJECT_0) {
        channel->command.result = execute_command(&channel->command);
        SetEvent(layer.connection.reply_event);
    }
    // swaplab has ended, and nothing else would take these back.
    script_fences_release_stalls();
    interceptor_clear_faults(&layer.interceptor);
    simulated_conditions = (SimulatedConditions){0};
    return 0;
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved);

// DXGI cannot be used under the loader lock, so a thread does the rest. Without swaplab's channel, nothing happens.
BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved) {
    (void)reserved;
    if (reason == DLL_PROCESS_DETACH && layer.status) {
        layer.status->has_exited = true;
        // The program's DLLs detach later and may release their chains, when the other threads have been terminated,
        // possibly inside the layer's locks.
        hook_depth = 1;
    }
    if (reason != DLL_PROCESS_ATTACH || !layer_connect(&layer.connection, GetCurrentProcessId(), false)) return TRUE;
    layer.module = module;
    HANDLE thread = CreateThread(NULL, 0, serve_commands, NULL, 0, NULL);
    return thread && CloseHandle(thread);
}
