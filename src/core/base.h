// Small types and helpers that every layer uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(at) __attribute__((format(gnu_printf, at, (at) + 1)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define PRINTF_LIKE(at)
#endif

#ifdef _MSC_VER
#define THREAD_LOCAL __declspec(thread)
#else
#define THREAD_LOCAL _Thread_local
#endif

enum { MAX_SIDE = 16384, MAX_BUFFERS = 16, MAX_NODES = 4, MAX_IN_FLIGHT = 3 };

typedef enum {
    EXIT_STATUS_OK,
    EXIT_STATUS_FAILED,
    EXIT_STATUS_USAGE,
    EXIT_STATUS_NO_GPU,
    EXIT_STATUS_INTERRUPTED = 130
} ExitStatus;

typedef struct {
    int width, height;
} Size;

typedef struct {
    char text[1024];
} Error;

static inline bool size_equal(Size a, Size b) {
    return a.width == b.width && a.height == b.height;
}

static inline bool size_empty(Size size) {
    return size.width <= 0 || size.height <= 0;
}

// Fills in `error` and returns false, so that a failure is one statement.
bool fail(Error *error, const char *format, ...) PRINTF_LIKE(2);

// The position of `name` in a list that ends with NULL, or -1.
int name_index(const char *const *names, const char *name);

enum { LOG_TEXT_CAPACITY = 2048, LOG_LINE_CAPACITY = 4 * LOG_TEXT_CAPACITY + 16 };

// Writes `text` to `line` as log_note would print it, with control characters escaped. Returns the length.
size_t log_format_line(char *line, const char *text);

extern bool log_is_verbose;
extern void (*log_redirect)(const char *text); // takes the notes in place of standard error
void log_note(const char *format, ...) PRINTF_LIKE(1);
