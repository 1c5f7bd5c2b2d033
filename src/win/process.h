// Other processes: test workers, and programs under test.
#pragma once

#include "win/reader.h"

typedef struct Process {
    HANDLE handle;
    HANDLE job; // holds what swaplab started, and ends it with swaplab; NULL for a process that was attached to
    HANDLE suspended_thread;
    Reader *output;
    struct Process *next_started;
} Process;

// The program's standard output goes to standard error, since it is no result of swaplab's.
// It is suspended until process_resume.
bool process_start(Process *process, const char *command_line, Error *error);
void process_resume(Process *process);

// Starts swaplab.exe again with `input` as its standard input. Its standard output, and `with_errors` its standard
// error too, can be read from `output`.
bool process_start_self(Process *process, const char *arguments, const char *input, bool with_errors, HANDLE wake,
                        Error *error);

// Starts swaplab.exe again, to outlive this process.
void process_start_self_detached(const char *arguments);

bool process_attach(Process *process, DWORD id, Error *error);

bool process_is_32_bit(const Process *process);

// Whether process `id` is this one, or one that it started.
bool process_includes(const Process *process, DWORD id);

// False while it runs, after waiting for up to `seconds`.
bool process_exit_code(const Process *process, double seconds, DWORD *code);

// Ends the process if swaplab started it, and lets go of it. A worker first gets time to close its outputs.
void process_close(Process *process);

// Closes every process that swaplab has started. Leaving a fullscreen program to its job's end crashes Wine 8's server.
void process_close_all(void);

// Registers the process's executable as an input, which no output may replace.
void process_protect_image(HANDLE process);

// An event that a supervisor sets in place of Ctrl+C.
HANDLE process_create_interrupt_event(void);
