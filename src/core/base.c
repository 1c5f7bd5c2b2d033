#include "core/base.h"

#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool log_is_verbose;
void (*log_redirect)(const char *text);

bool fail(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

int name_index(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++) {
        if (strcmp(names[i], name) == 0) return i;
    }
    return -1;
}

size_t log_format_line(char *line, const char *text) {
    size_t length = (size_t)snprintf(line, LOG_LINE_CAPACITY, "swaplab: ");
    length += text_escape_controls(line + length, text, MIN(strlen(text), LOG_TEXT_CAPACITY), true);
    line[length] = '\n';
    return length + 1;
}

void log_note(const char *format, ...) {
    char text[LOG_TEXT_CAPACITY], line[LOG_LINE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (log_redirect) {
        log_redirect(text);
        return;
    }
    fwrite(line, 1, log_format_line(line, text), stderr);
    fflush(stderr);
}
