// Splits CSV text into rows and fields, as PresentMon writes it and as spreadsheets save it again.
#pragma once

#include "core/base.h"

#include <stdio.h>

enum { CSV_MAX_FIELDS = 512, CSV_BUFFER = 1 << 18 };

typedef struct {
    FILE *file; // NULL to read `text`
    const char *text;
    size_t text_size;
    char buffer[CSV_BUFFER + 1];
    size_t begin, end;
    long line;
    bool unterminated; // the last row read had no line end
    char separator;
    char *fields[CSV_MAX_FIELDS];
    int count;
} Csv;

// The next line, without its line end, valid until the next call. NULL at the end, or on an error (which sets a text).
char *csv_line(Csv *csv, Error *error);

// Cuts `line` into `fields` at `separator`, taking off quotes and surrounding spaces.
void csv_split(Csv *csv, char *line);

// A plain decimal number, with `point` as its decimal mark.
bool csv_number(const char *text, char point, double *value);

// Ignores case.
bool csv_equals(const char *a, const char *b);
