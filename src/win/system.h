// The clock, sleeping, and information about the process and what it runs on.
#pragma once

#include "core/base.h"

#include <windows.h>

enum { PATH_CAPACITY = 4096, MAX_WAIT_HANDLES = MAXIMUM_WAIT_OBJECTS - 1 };

// Seconds since the first call.
double clock_now(void);
double clock_from_ticks(int64_t ticks);
int64_t clock_to_ticks(double time);

// Makes this process's times those of another, whose clock_to_ticks(0) is `ticks`.
void clock_set_origin(int64_t ticks);

// Sleeps until one of `handles` is signalled and returns its position, or until `deadline` and returns -1.
// With `precise` it spins for the last moment, since even a high-resolution timer wakes late.
int sleep_until(double deadline, const HANDLE *handles, int count, bool precise);

// A high-resolution timer, which stays signalled from `deadline` until it is set again.
HANDLE timer_create_manual(void);
void timer_set(HANDLE timer, double deadline);

// Like fail(), with Windows' words for the last error after a colon.
bool fail_system(Error *error, const char *what);

// A function from one of Windows' own libraries, or NULL.
typedef void (*AnyFunction)(void);
AnyFunction system_function(const wchar_t *library, const char *name);

size_t process_memory(HANDLE process);
int process_handle_count(void);
