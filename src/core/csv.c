#include "core/csv.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool refill(Csv *csv) {
    memmove(csv->buffer, csv->buffer + csv->begin, csv->end - csv->begin);
    csv->end -= csv->begin;
    csv->begin = 0;
    size_t added = CSV_BUFFER - csv->end;
    if (csv->file) {
        added = fread(csv->buffer + csv->end, 1, added, csv->file);
    } else {
        added = MIN(added, csv->text_size);
        memcpy(csv->buffer + csv->end, csv->text, added);
        csv->text += added;
        csv->text_size -= added;
    }
    csv->end += added;
    csv->buffer[csv->end] = '\0';
    return added > 0;
}

char *csv_line(Csv *csv, Error *error) {
    char *newline;
    while ((newline = memchr(csv->buffer + csv->begin, '\n', csv->end - csv->begin)) == NULL && refill(csv)) {
    }
    if (!newline && csv->end == CSV_BUFFER) {
        fail(error, "line %ld is longer than %d bytes, or the lines end in CR alone", csv->line + 1, CSV_BUFFER);
        return NULL;
    }
    if (!newline && csv->begin == csv->end) return NULL;
    char *line = csv->buffer + csv->begin, *end = newline ? newline : csv->buffer + csv->end;
    csv->unterminated = !newline;
    csv->begin = (size_t)(end - csv->buffer) + (newline != NULL);
    while (end > line && end[-1] == '\r')
        end--;
    *end = '\0';
    if (csv->line == 0 && strchr(line, '\r')) {
        fail(error, "its lines end in CR alone; save it with LF or CR LF");
        return NULL;
    }
    csv->line++;
    if (strncmp(line, "\xEF\xBB\xBF", 3) == 0) line += 3; // each part of a joined file may have a BOM
    return line;
}

// Unquotes in place, and returns what follows the closing quote.
static char *unquote(char *field) {
    char *from = field + 1, *to = field;
    for (; *from && (*from != '"' || *++from == '"'); from++)
        *to++ = *from;
    *to = '\0';
    return from;
}

void csv_split(Csv *csv, char *line) {
    const char separator = csv->separator;
    csv->count = 0;
    for (char *next = line; next && csv->count < CSV_MAX_FIELDS;) {
        while (*next == ' ')
            next++;
        char *field = next, *end = *field == '"' ? unquote(field) : field;
        while (*end && *end != separator)
            end++;
        next = *end ? end + 1 : NULL;
        while (end > field && end[-1] == ' ')
            end--;
        *end = '\0';
        csv->fields[csv->count++] = field;
    }
}

bool csv_number(const char *text, char point, double *value) {
    bool negative = *text == '-';
    text += negative || *text == '+';
    double digits = 0, divisor = 1;
    const char *first = text;
    for (; *text >= '0' && *text <= '9'; text++)
        digits = digits * 10 + (*text - '0');
    if (*text == point) {
        first++;
        for (text++; *text >= '0' && *text <= '9'; text++) {
            digits = digits * 10 + (*text - '0');
            divisor *= 10;
        }
    }
    if (text == first) return false;
    *value = (negative ? -digits : digits) / divisor;
    if (*text == 'e' || *text == 'E') {
        char *end;
        *value *= pow(10, (double)strtol(text + 1, &end, 10));
        if (end > text + 1) text = end;
    }
    return !*text && isfinite(*value);
}

bool csv_equals(const char *a, const char *b) {
    for (; *a && tolower((unsigned char)*a) == tolower((unsigned char)*b); a++)
        b++;
    return !*a && !*b;
}
