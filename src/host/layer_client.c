#include "host/layer_client.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>

enum { LOAD_TIMEOUT_MS = 30000, REPLY_TIMEOUT_MS = 10000 };

static bool find_library(wchar_t *path, Error *error) {
    GetModuleFileNameW(NULL, path, PATH_CAPACITY - sizeof LAYER_FILE_NAME);
    memcpy(wcsrchr(path, L'\\') + 1, L"" LAYER_FILE_NAME, sizeof L"" LAYER_FILE_NAME);
    if (GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES) return true;
    return fail(error, LAYER_FILE_NAME " is missing: it must be in the same directory as swaplab.exe");
}

// kernel32.dll has the same address in every process.
static bool inject_library(HANDLE process, const wchar_t *path, Error *error) {
    size_t size = (wcslen(path) + 1) * sizeof *path;
    void *remote_path = VirtualAllocEx(process, NULL, size, MEM_COMMIT, PAGE_READWRITE);
    LPTHREAD_START_ROUTINE load = (LPTHREAD_START_ROUTINE)system_function(L"kernel32.dll", "LoadLibraryW");
    HANDLE thread = remote_path && WriteProcessMemory(process, remote_path, path, size, NULL)
                        ? CreateRemoteThread(process, NULL, 0, load, remote_path, 0, NULL)
                        : NULL;
    if (!thread) return fail_system(error, "cannot start a thread in it");
    DWORD module = 0, exit_code = 0;
    bool has_ended = WaitForSingleObject(thread, LOAD_TIMEOUT_MS) == WAIT_OBJECT_0;
    GetExitCodeThread(thread, &module);
    CloseHandle(thread);
    if (!has_ended) return fail(error, "its DLLs did not initialise within %d s", LOAD_TIMEOUT_MS / 1000);
    if (GetExitCodeProcess(process, &exit_code) && exit_code != STILL_ACTIVE)
        return fail(error, "it exited with code 0x%lX while it loaded its DLLs", exit_code);
    return module || fail(error, "it cannot load " LAYER_FILE_NAME ", which may be damaged or blocked");
}

static bool wait_for_reply(const LayerClient *client, DWORD milliseconds) {
    const HANDLE handles[] = {client->connection.reply_event, client->process};
    return WaitForMultipleObjects(COUNT_OF(handles), handles, FALSE, milliseconds) == WAIT_OBJECT_0;
}

static void name_process_in_csv(const LayerClient *client) {
    char path[PATH_CAPACITY] = "";
    DWORD capacity = sizeof path;
    QueryFullProcessImageNameA(client->process, 0, path, &capacity);
    const char *separator = strrchr(path, '\\');
    csv_writer_set_process(&client->viewport->context->csv, separator ? separator + 1 : path,
                           GetProcessId(client->process));
}

bool layer_client_load(LayerClient *client, const Process *process, const LayerOptions *options, Error *error) {
    wchar_t path[PATH_CAPACITY];
    layer_client_close(client);
    if (process_is_32_bit(process)) return fail(error, "it is a 32-bit program, and the layer serves only 64-bit ones");
    if (!find_library(path, error)) return false;
    if (!layer_connect(&client->connection, GetProcessId(process->handle), true))
        return fail_system(error, "cannot create the layer's shared memory");
    DuplicateHandle(GetCurrentProcess(), process->handle, GetCurrentProcess(), &client->process, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    LayerChannel *channel = client->connection.channel;
    channel->status.counters = client->last_status.counters;
    channel->options = *options;
    snprintf(channel->options.version, sizeof channel->options.version, "%s", SWAPLAB_VERSION);
    channel->options.channel_size = sizeof *channel;
    channel->options.controller_id = GetCurrentProcessId();
    channel->options.clock_origin = clock_to_ticks(0);
    channel->options.display = virtual_display_options.display;
    channel->options.traces_calls = client->viewport->context->interceptor.trace != NULL;
    channel->options.times_every_frame = client->viewport->context->csv.write != NULL;
    channel->command.result = RESULT_FAIL;
    name_process_in_csv(client);

    if (!inject_library(process->handle, path, error)) return false;
    if (!wait_for_reply(client, LOAD_TIMEOUT_MS)) return fail(error, LAYER_FILE_NAME " did not start in it");
    if (channel->command.result == RESULT_FAIL)
        return fail(error, LAYER_FILE_NAME " is from another version than swaplab.exe, which is " SWAPLAB_VERSION);
    return channel->command.result == RESULT_OK ||
           fail(error, "the layer cannot create a DXGI factory: %s", result_name(channel->command.result));
}

void layer_client_close(LayerClient *client) {
    client->last_status = (LayerStatus){.counters = layer_client_get_status(client)->counters};
    layer_disconnect(&client->connection);
    if (client->process) CloseHandle(client->process);
    client->process = NULL;
}

bool layer_client_send(LayerClient *client, LayerCommand *command) {
    if (!client->process) return false;
    client->connection.channel->command = *command;
    SetEvent(client->connection.command_event);
    if (!wait_for_reply(client, REPLY_TIMEOUT_MS)) {
        // A late reply would pass for the next command's.
        CloseHandle(client->process);
        client->process = NULL;
        return false;
    }
    *command = client->connection.channel->command;
    command->error.text[sizeof command->error.text - 1] = '\0';
    return true;
}

const LayerStatus *layer_client_get_status(const LayerClient *client) {
    return client->connection.channel ? &client->connection.channel->status : &client->last_status;
}

// The program can write to the shared memory, so what indexes a table is checked.
static void forward_event(LayerClient *client, const LayerRecord *record) {
    Event event = record->event;
    Output *trace = client->viewport->context->interceptor.trace;
    if (event.type == EVENT_REBUILD && (unsigned)event.rebuild.step <= STEP_DEVICE &&
        (unsigned)event.rebuild.format < FORMAT_COUNT) {
        event.rebuild.cause = "program";
        if (trace)
            trace_write_rebuild(trace, client->viewport->id, event.rebuild.cause, event.time - event.rebuild.duration,
                                event.time);
    } else if (event.type == EVENT_DEVICE_LOST) {
        event.loss.call_name = call_names[MAX(name_index(call_names, record->text), 0)];
    } else if (event.type == EVENT_DEVICE_RESTORED) {
        event.recovery.adapter_name = memcpy(client->adapter_name, record->text, sizeof record->text);
    } else {
        return;
    }
    viewport_push_event(client->viewport, event);
}

bool layer_client_read_message(LayerClient *client, LayerRecord *message) {
    Output *trace = client->viewport->context->interceptor.trace;
    while (client->connection.channel && layer_read_record(client->connection.channel, message)) {
        if (message->type <= RECORD_EVENT) message->text[sizeof message->text - 1] = '\0';
        if ((unsigned)message->type < RECORD_EVENT) return true;
        if (message->type == RECORD_EVENT) forward_event(client, message);
        if (message->type == RECORD_FRAME) frame_log_add(&client->viewport->frame_log, &message->frame);
        if (message->type == RECORD_CALL && trace && (unsigned)message->call.type < CALL_COUNT)
            trace_write_call(trace, &message->call, message->end_time);
    }
    return false;
}
