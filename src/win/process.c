#include "win/process.h"

#include "win/output.h"

#include <stdio.h>
#include <string.h>

enum { COMMAND_CAPACITY = 32768, EXIT_TIMEOUT_MS = 5000, INTERRUPT_TIMEOUT_MS = 3000 };

static Process *started_processes;

void process_protect_image(HANDLE process) {
    char path[PATH_CAPACITY];
    DWORD capacity = sizeof path;
    if (QueryFullProcessImageNameA(process, 0, path, &capacity)) output_protect_input(path);
}

static void format_event_name(char *name, DWORD process_id) {
    wsprintfA(name, "swaplab-interrupt-%lu", process_id);
}

HANDLE process_create_interrupt_event(void) {
    char name[64];
    format_event_name(name, GetCurrentProcessId());
    return CreateEventA(NULL, FALSE, FALSE, name);
}

// Has the effect of Ctrl+C on another swaplab process. False if that has no such event yet, or has ended.
static bool interrupt_process(DWORD process_id) {
    char name[64];
    format_event_name(name, process_id);
    HANDLE event = OpenEventA(EVENT_MODIFY_STATE, FALSE, name);
    return event && SetEvent(event) && CloseHandle(event);
}

static void own_command_line(char *line, const char *arguments) {
    char path[PATH_CAPACITY];
    GetModuleFileNameA(NULL, path, sizeof path);
    snprintf(line, COMMAND_CAPACITY, "\"%s\" %s", path, arguments);
}

static HANDLE inheritable_copy(HANDLE handle) {
    HANDLE copy = NULL, self = GetCurrentProcess();
    DuplicateHandle(self, handle, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
    return copy;
}

static bool start_in_job(Process *process, char *line, HANDLE input, HANDLE output, HANDLE errors, Error *error) {
    STARTUPINFOA startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = inheritable_copy(input),
                            .hStdOutput = inheritable_copy(output),
                            .hStdError = inheritable_copy(errors)};
    PROCESS_INFORMATION started;
    bool ok = CreateProcessA(NULL, line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup, &started) ||
              fail_system(error, "cannot start it");
    const HANDLE copies[] = {startup.hStdInput, startup.hStdOutput, startup.hStdError};
    for (int i = 0; i < COUNT_OF(copies); i++) {
        if (copies[i]) CloseHandle(copies[i]);
    }
    if (!ok) return false;

    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_BREAKAWAY_OK |
                                              JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    *process =
        (Process){.handle = started.hProcess, .job = CreateJobObjectW(NULL, NULL), .suspended_thread = started.hThread};
    process->next_started = started_processes;
    started_processes = process;
    process_protect_image(process->handle);
    SetInformationJobObject(process->job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(process->job, started.hProcess);
    // Otherwise its window may open behind the terminal, whose pixels the checks would then read.
    AllowSetForegroundWindow(started.dwProcessId);
    return true;
}

void process_resume(Process *process) {
    ResumeThread(process->suspended_thread);
    CloseHandle(process->suspended_thread);
    process->suspended_thread = NULL;
}

// Cuts `line` after the program's name.
static bool names_32_bit_program(char *line) {
    char *name = line + (line[0] == '"'), path[PATH_CAPACITY];
    name[strcspn(name, line[0] == '"' ? "\"" : " ")] = '\0';
    DWORD type;
    return SearchPathA(NULL, name, ".exe", sizeof path, path, NULL) && GetBinaryTypeA(path, &type) &&
           type == SCS_32BIT_BINARY;
}

bool process_start(Process *process, const char *command_line, Error *error) {
    char line[COMMAND_CAPACITY];
    if (snprintf(line, sizeof line, "%s", command_line) >= COMMAND_CAPACITY)
        return fail(error, "the command is too long");
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    if (start_in_job(process, line, NULL, errors, errors, error)) return true;
    if (names_32_bit_program(line)) fail(error, "it is a 32-bit program, which this machine cannot start");
    return false;
}

bool process_start_self(Process *process, const char *arguments, const char *input, bool with_errors, HANDLE wake,
                        Error *error) {
    char line[COMMAND_CAPACITY];
    own_command_line(line, arguments);
    HANDLE input_read, input_write, output_read, output_write;
    DWORD length = (DWORD)strlen(input);
    // The pipe holds all of the input, so the write cannot block.
    if (!CreatePipe(&input_read, &input_write, NULL, length + 1)) return fail_system(error, "cannot make a pipe");
    WriteFile(input_write, input, length, &length, NULL);
    CloseHandle(input_write);
    bool ok = CreatePipe(&output_read, &output_write, NULL, 0) || fail_system(error, "cannot make a pipe");
    if (ok) {
        ok = start_in_job(process, line, input_read, output_write,
                          with_errors ? output_write : GetStdHandle(STD_ERROR_HANDLE), error);
        CloseHandle(output_write);
        if (ok) {
            process_resume(process);
            process->output = reader_start(output_read, wake);
        } else {
            CloseHandle(output_read);
        }
    }
    CloseHandle(input_read);
    return ok;
}

void process_start_self_detached(const char *arguments) {
    char line[COMMAND_CAPACITY];
    own_command_line(line, arguments);
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION started;
    if (!CreateProcessA(NULL, line, NULL, NULL, FALSE, DETACHED_PROCESS | CREATE_BREAKAWAY_FROM_JOB, NULL, NULL,
                        &startup, &started)) {
        return;
    }
    CloseHandle(started.hThread);
    CloseHandle(started.hProcess);
}

bool process_attach(Process *process, DWORD id, Error *error) {
    *process = (Process){.handle = OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, id)};
    if (process->handle) process_protect_image(process->handle);
    return process->handle || fail_system(error, "cannot attach to it");
}

bool process_is_32_bit(const Process *process) {
    BOOL is_32_bit = FALSE;
    return IsWow64Process(process->handle, &is_32_bit) && is_32_bit;
}

bool process_includes(const Process *process, DWORD id) {
    if (id == GetProcessId(process->handle)) return true;
    BOOL inside = FALSE;
    HANDLE other = process->job ? OpenProcess(PROCESS_QUERY_INFORMATION, FALSE, id) : NULL;
    if (!other) return false;
    IsProcessInJob(other, process->job, &inside);
    CloseHandle(other);
    return inside;
}

bool process_exit_code(const Process *process, double seconds, DWORD *code) {
    return WaitForSingleObject(process->handle, (DWORD)(seconds * 1000)) == WAIT_OBJECT_0 &&
           GetExitCodeProcess(process->handle, code);
}

void process_close_all(void) {
    while (started_processes)
        process_close(started_processes);
}

void process_close(Process *process) {
    for (Process **link = &started_processes; *link; link = &(*link)->next_started) {
        if (*link != process) continue;
        *link = process->next_started;
        if (interrupt_process(GetProcessId(process->handle)))
            WaitForSingleObject(process->handle, INTERRUPT_TIMEOUT_MS);
        break;
    }
    if (process->job) {
        TerminateJobObject(process->job, EXIT_STATUS_FAILED);
        WaitForSingleObject(process->handle, EXIT_TIMEOUT_MS);
        CloseHandle(process->job);
    }
    if (process->suspended_thread) CloseHandle(process->suspended_thread);
    if (process->handle) CloseHandle(process->handle);
    if (process->output) reader_release(process->output);
    *process = (Process){0};
}
