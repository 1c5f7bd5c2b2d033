#include "core/frame_log.h"

#include "core/desc.h"
#include "core/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// NaN is written as NA. By hand, as printf would cost a fast frame more than drawing it.
static char *put_milliseconds(char *text, double seconds) {
    *text++ = ',';
    if (isnan(seconds)) {
        *text++ = 'N';
        *text++ = 'A';
        return text;
    }
    long long units = llround(fabs(seconds) * 1e7);
    if (seconds < 0 && units) *text++ = '-';
    char digits[24];
    int count = 0;
    for (; units || count < 5; units /= 10)
        digits[count++] = (char)('0' + units % 10);
    while (count) {
        if (count == 4) *text++ = '.';
        *text++ = digits[--count];
    }
    return text;
}

// The columns are those of CSV_HEADER.
static void write_row(FrameLog *log, const FrameRecord *frame, const char *policy) {
    CsvWriter *csv = log->csv;
    if (!csv->has_origin) csv->origin = frame->start;
    csv->has_origin = true;
    if (!log->has_rows) {
        log->has_rows = true;
        log->last_return = MAX(frame->start, csv->origin);
        log->last_present = log->last_shown = NAN;
    }
    double shown = frame->dropped ? NAN : frame->flip.shown;
    double busy = frame->present - log->last_return;
    const double columns[] = {
        frame->present - csv->origin,
        log->last_return - csv->origin,
        frame->present - log->last_present,
        frame->in_present,
        busy,
        frame->in_present,
        busy + frame->in_present,
        frame->gpu_done - frame->present,
        frame->gpu,
        shown - frame->present,
        shown - log->last_shown,
        frame->present - frame->start,
        frame->chain_wait,
        frame->policy_wait,
        frame->rebuild,
        frame->lua,
        shown - frame->start,
    };
    char times[COUNT_OF(columns) * 24 + 1], *end = times;
    for (int i = 0; i < COUNT_OF(columns); i++)
        end = put_milliseconds(end, columns[i]);
    *end = '\0';
    char row[sizeof times + sizeof csv->application + POLICY_FIELD_CAPACITY + 128];
    int length = snprintf(row, sizeof row, "%s,%u,0x%X,DXGI,%d,%d%s,%d,%d,%d,%s,%d,%s\n", csv->application,
                          csv->process_id, (unsigned)(log->window_id - 1) << 16 | (log->chain_id & 0xFFFF),
                          frame->interval, frame->tearing ? DX_PRESENT_ALLOW_TEARING : 0, times, frame->missed,
                          frame->size.width, frame->size.height, frame->measured ? "measured" : "modelled",
                          log->window_id, *policy ? policy : "NA");
    csv->write(csv->file, row, (size_t)length);

    log->last_present = frame->present;
    log->last_return = frame->present + frame->in_present;
    if (!frame->dropped) log->last_shown = shown;
}

// Writes `text` as one CSV field without control characters, truncated at a whole character to fit `capacity`.
static void format_field(char *field, size_t capacity, const char *text) {
    char escaped[TEXT_ESCAPE_FACTOR * POLICY_FIELD_CAPACITY + 1];
    text_escape_controls(escaped, text, MIN(strlen(text), POLICY_FIELD_CAPACITY), false);
    bool is_quoted = strpbrk(escaped, ",;\"") != NULL;
    size_t length = 0;
    if (is_quoted) field[length++] = '"';
    if (strspn(escaped + strspn(escaped, " "), "=+-@"))
        field[length++] = '\''; // or a spreadsheet takes it for a formula
    for (const char *next = escaped; *next; next++) {
        bool is_continuation_byte = (*next & 0xC0) == 0x80;
        if (!is_continuation_byte && length + 4 + sizeof "\"" > capacity) break; // 4 bytes hold any character
        if (*next == '"') field[length++] = '"';
        field[length++] = *next;
    }
    if (is_quoted) field[length++] = '"';
    field[length] = '\0';
}

void csv_writer_set_process(CsvWriter *csv, const char *application, unsigned process_id) {
    format_field(csv->application, sizeof csv->application, application);
    csv->process_id = process_id;
}

void frame_log_set_policy(FrameLog *log, const char *name, uint64_t pending_frame_count) {
    // If no frame was presented under the current name, the pending frames keep the one that they have.
    if (pending_frame_count > log->previous_policy_frame_count)
        memcpy(log->previous_policy, log->policy, sizeof log->policy);
    log->previous_policy_frame_count = pending_frame_count;
    format_field(log->policy, sizeof log->policy, name);
}

void frame_log_add(FrameLog *log, const FrameRecord *frame) {
    if (log->observe) log->observe(log->observer_context, frame);
    const char *policy = log->previous_policy_frame_count ? log->previous_policy : log->policy;
    if (log->previous_policy_frame_count) log->previous_policy_frame_count--;
    if (log->skip) {
        log->skip--;
        return;
    }
    if (log->csv && log->csv->write) write_row(log, frame, policy);
    summary_add(&log->summary, frame);
    if (log->series) series_add(log->series, frame);
}

void frame_log_collect(FrameLog *log, Timeline *timeline, double now) {
    for (const FrameRecord *frame; (frame = timeline_retire(timeline, now)) != NULL;)
        frame_log_add(log, frame);
}
