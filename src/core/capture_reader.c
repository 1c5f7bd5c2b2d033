#include "core/capture_reader.h"

#include "core/capture_clock.h"
#include "core/capture_stream.h"
#include "core/dxgi_constants.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_SEARCH_LINES = 20 };
static const double longest_cost_ms = 3600e3;

// A chain's previous row, in milliseconds.
typedef struct {
    double cpu, in_present, frame_time;
    int part;
} PreviousRow;

typedef struct {
    Csv csv;
    Capture *capture;
    CaptureNeed need;
    CaptureLayout layout;
    CaptureClock clock;
    PreviousRow previous[MAX_CAPTURE_CHAINS];
    int part_first;            // the index of the first frame after the latest header
    int last_width;            // of the previous row
    size_t last_decimal_count; // in its last field
    uint8_t last_mode;
    char point;       // the decimal mark; 0 until a number shows it
    Error truncation; // of a short row, which is an error only if more rows follow it
} Reader;

static const char *get_field(const Reader *reader, Column column) {
    return has_column(&reader->layout, column) ? reader->csv.fields[reader->layout.position[column]] : "";
}

static bool is_missing(const char *text) {
    return !*text || csv_equals(text, "NA") || csv_equals(text, "N/A") || csv_equals(text, "#N/A") ||
           csv_equals(text, "NaN");
}

// NaN stands for NA.
static bool read_number(Reader *reader, Column column, double *value, Error *error) {
    const char *text = get_field(reader, column), *name = reader->layout.name[column];
    if (!reader->point) reader->point = text[strcspn(text, ".,")];
    char point = '.';
    if (reader->point) point = reader->point;
    if (!csv_number(text, point, value)) {
        *value = NAN;
        return is_missing(text) ||
               fail(error, "line %ld: %s is \"%.40s\", which is not a number with \"%c\" as its decimal mark",
                    reader->csv.line, name, text, point);
    }
    if (column != reader->layout.clock) return true;
    int digit_count = 0;
    const char *end = text;
    for (; *end && *end != 'e' && *end != 'E'; end++)
        digit_count += *end >= (digit_count ? '0' : '1') && *end <= '9';
    reader->clock.digit_count = MAX(reader->clock.digit_count, digit_count);
    if (*end && (column == PRESENT_TICKS || column == START_TICKS)) {
        return fail(error, "line %ld: %s is \"%.40s\": a spreadsheet has rounded it; use the original capture",
                    reader->csv.line, name, text);
    }
    return true;
}

static int find_chain(Reader *reader) {
    Capture *capture = reader->capture;
    const char *process = get_field(reader, PROCESS), *address = get_field(reader, ADDRESS);
    for (int i = capture->chain_count - 1; i >= 0; i--) {
        const CapturedChain *chain = &capture->chains[i];
        // Vblanks keep no phase from one joined part to the next.
        if (reader->need == NEED_TIMES && reader->previous[i].part != capture->part_count) break;
        if (strncmp(chain->process, process, sizeof chain->process - 1) == 0 &&
            strncmp(chain->address, address, sizeof chain->address - 1) == 0) {
            return i;
        }
    }
    if (capture->chain_count == MAX_CAPTURE_CHAINS) return -1;
    CapturedChain *chain = &capture->chains[capture->chain_count];
    snprintf(chain->application, sizeof chain->application, "%s", get_field(reader, APPLICATION));
    snprintf(chain->process, sizeof chain->process, "%s", process);
    snprintf(chain->address, sizeof chain->address, "%s", address);
    chain->has_frame_work = has_column(&reader->layout, FRAME_WORK);
    chain->has_cpu_column = chain->has_frame_work || has_column(&reader->layout, CPU_BUSY);
    return capture->chain_count++;
}

static bool is_generated_type(const char *type) {
    static const char *const own_types[] = {"Application", "NotSet", "Unspecified", "Unknown", "Repeated"};
    for (int i = 0; i < COUNT_OF(own_types); i++) {
        if (csv_equals(type, own_types[i])) return false;
    }
    return !is_missing(type);
}

static void fill_modes(Reader *reader, const double *v, CapturedChain *chain, CapturedFrame *frame) {
    const char *mode = get_field(reader, MODE);
    if (strcmp(mode, present_mode_names[reader->last_mode]) != 0)
        reader->last_mode = (uint8_t)MAX(name_index(present_mode_names, mode), 0);
    frame->mode = reader->last_mode;
    frame->composed = tolower((unsigned char)*mode) == 'c';
    chain->has_modes |= frame->composed || tolower((unsigned char)*mode) == 'h';
    chain->is_modelled |= csv_equals(get_field(reader, DISPLAY_SOURCE), "modelled");
    frame->interval = (int8_t)(v[INTERVAL] >= 1 ? MIN(v[INTERVAL], 4) : 0);
    frame->tearing = v[TEARING] == 1 || (v[FLAGS] >= 0 && v[FLAGS] < 1e9 && ((int)v[FLAGS] & DX_PRESENT_ALLOW_TEARING));
    frame->generated = is_generated_type(get_field(reader, FRAME_TYPE));
    frame->multiplier = (uint8_t)(v[MULTIPLIER] >= 2 ? MIN(v[MULTIPLIER], 16) : 0);
}

static bool fill_times(Reader *reader, const double *v, CapturedChain *chain, CapturedFrame *frame, Error *error) {
    const CaptureLayout *layout = &reader->layout;
    PreviousRow *previous = &reader->previous[frame->chain];
    double cpu = has_column(layout, FRAME_WORK) ? v[FRAME_WORK] : v[CPU_BUSY], gpu = v[GPU_BUSY];
    if (!has_column(layout, FRAME_WORK) && !has_column(layout, CPU_BUSY)) {
        cpu = v[BETWEEN] - (chain->frames ? previous->in_present : v[IN_PRESENT]);
        if (cpu < 0) cpu = 0;
    }
    if (cpu < 0 || gpu < 0 || cpu > longest_cost_ms || gpu > longest_cost_ms) {
        return fail(error, "line %ld: a CPU or GPU time is negative or over an hour", reader->csv.line);
    }
    double ready = has_column(layout, READY) ? v[READY] : v[GPU_LATENCY] + v[GPU_SPAN] - cpu;
    double lead = isnan(cpu) ? 0 : cpu, shown = has_column(layout, SHOWN) ? v[SHOWN] : v[SHOWN_FROM_START] - lead;
    // The first versions of 2.x write 0 for a frame that was not displayed.
    if (v[DROPPED] == 1 || v[SHOWN_FROM_START] == 0 || (v[SHOWN] == 0 && ready != 0 && v[DROPPED] != 0)) shown = NAN;
    double step = has_column(layout, BETWEEN) ? v[BETWEEN] : previous->frame_time + lead - previous->cpu;
    if (layout->clock == NO_CLOCK && isnan(step)) step = lead;
    if (layout->clock >= START_MS && layout->clock < NO_CLOCK) step -= lead - previous->cpu;
    frame->present = layout->clock == NO_CLOCK ? 0 : v[layout->clock];
    if (!(fabs(frame->present) < 1e18) || fabs(ready) > longest_cost_ms || fabs(shown) > longest_cost_ms) {
        return fail(error, "line %ld: the frame's time is missing or out of range", reader->csv.line);
    }
    *previous = (PreviousRow){lead, v[IN_PRESENT], v[FRAME_TIME], reader->capture->part_count};
    chain->has_gpu_column |= gpu > 0; // without GPU tracking, some tools write zeros
    frame->clock_step = fabs(step) < longest_cost_ms ? (float)(step / 1000) : NAN;
    frame->cpu = (float)(cpu / 1000);
    frame->start = -frame->cpu;
    frame->gpu = (float)(gpu / 1000);
    frame->ready = ready < 0 ? 0 : (float)(ready / 1000);
    frame->shown = (float)(shown / 1000);
    frame->has_display_time = has_column(layout, SHOWN) || has_column(layout, SHOWN_FROM_START);
    frame->in_present = v[IN_PRESENT] >= 0 && v[IN_PRESENT] < longest_cost_ms ? (float)(v[IN_PRESENT] / 1000) : NAN;
    return true;
}

static bool grow(Capture *capture, Error *error) {
    if (capture->count == MAX_CAPTURE_ROWS) return fail(error, "the capture has over %d rows", MAX_CAPTURE_ROWS);
    int capacity = CLAMP(capture->capacity * 2, 1024, MAX_CAPTURE_ROWS);
    CapturedFrame *frames = realloc(capture->frames, sizeof *frames * (size_t)capacity);
    if (!frames) return fail(error, "no memory for the capture");
    capture->frames = frames;
    capture->capacity = capacity;
    return true;
}

// A row with no line end is whole only if it is as long as the row before it.
static bool is_truncated(Reader *reader, int filled) {
    const Csv *csv = &reader->csv;
    const char *last = csv->fields[csv->count - 1];
    size_t decimal_count = strlen(last + strcspn(last, ".,"));
    bool is_short = csv->count < reader->layout.min_width;
    if (csv->unterminated) {
        is_short |= filled < reader->layout.min_width;
        is_short |= csv->count < reader->last_width && reader->capture->count > reader->part_first + 1;
        is_short |=
            csv->count == reader->layout.min_width && decimal_count < reader->last_decimal_count && !is_missing(last);
    }
    reader->last_width = csv->count;
    reader->last_decimal_count = decimal_count;
    return is_short;
}

static bool read_row(Reader *reader, Error *error) {
    const Csv *csv = &reader->csv;
    const CaptureLayout *layout = &reader->layout;
    Capture *capture = reader->capture;
    int filled = csv->count;
    while (filled > 0 && !*csv->fields[filled - 1])
        filled--;
    if (filled == 0) return true;
    if (reader->truncation.text[0]) return fail(error, "%s", reader->truncation.text);
    if (filled > layout->max_width) {
        return fail(error, "line %ld has %d columns but the header has %d (decimal commas without quotes?)", csv->line,
                    filled, layout->max_width);
    }
    if (is_truncated(reader, filled)) {
        capture->truncated_line = csv->line;
        fail(&reader->truncation, "line %ld is cut short: it has %d of %d columns", csv->line, filled,
             layout->min_width);
        return true;
    }

    double values[COLUMN_COUNT];
    for (Column column = FIRST_NUMBER; column < COLUMN_COUNT; column++) {
        values[column] = NAN;
        if (!has_column(layout, column) || read_number(reader, column, &values[column], error)) continue;
        if (!csv->unterminated || layout->position[column] != csv->count - 1 || capture->count == 0) return false;
        capture->truncated_line = csv->line; // in the middle of "NA", for example
        error->text[0] = '\0';
        return true;
    }
    int chain_index = find_chain(reader);
    if (chain_index < 0) return fail(error, "the capture has over %d swap chains", MAX_CAPTURE_CHAINS);
    if (capture->count == capture->capacity && !grow(capture, error)) return false;

    CapturedChain *chain = &capture->chains[chain_index];
    CapturedFrame frame = {.chain = (uint16_t)chain_index};
    fill_modes(reader, values, chain, &frame);
    if (!fill_times(reader, values, chain, &frame, error)) return false;
    capture->frames[capture->count++] = frame;
    chain->frames++;
    return true;
}

static bool read_first_header(Reader *reader, Error *error) {
    Csv *csv = &reader->csv;
    int line_count = 0;
    for (char *line; line_count < HEADER_SEARCH_LINES && (line = csv_line(csv, error)) != NULL;) {
        if (strncmp(line, "\xFF\xFE", 2) == 0 || strncmp(line, "\xFE\xFF", 2) == 0) {
            return fail(error, "the capture is saved as UTF-16; save it as UTF-8");
        }
        if (strncmp(line, "//", 2) == 0) continue;
        line_count++;
        csv->separator = line[strcspn(line, ",;\t|")];
        csv_split(csv, line);
        if (capture_parse_header(&reader->layout, csv))
            return capture_check_columns(&reader->layout, reader->need, error);
    }
    if (error->text[0]) return false;
    return fail(error, csv->line ? "no header row with Application and ProcessID: not a PresentMon capture"
                                 : "the capture is empty");
}

static bool finish_part(Reader *reader, Error *error) {
    int first = reader->part_first;
    reader->part_first = reader->capture->count;
    return capture_convert_clock(&reader->clock, reader->capture, first, reader->layout.clock, error);
}

static bool read_next_header(Reader *reader, Error *error) {
    reader->truncation.text[0] = '\0';
    reader->last_decimal_count = 0;
    return finish_part(reader, error) && capture_parse_header(&reader->layout, &reader->csv) &&
           capture_check_columns(&reader->layout, reader->need, error);
}

static bool read_all(Reader *reader, Error *error) {
    Csv *csv = &reader->csv;
    if (!read_first_header(reader, error)) return false;
    for (char *line; (line = csv_line(csv, error)) != NULL;) {
        if (line[0] == '/' && line[1] == '/') continue;
        csv_split(csv, line);
        int position = reader->layout.position[APPLICATION];
        bool is_header =
            position < csv->count && !csv->unterminated && csv_equals(csv->fields[position], "Application");
        if (!(is_header ? read_next_header(reader, error) : read_row(reader, error))) return false;
    }
    if (error->text[0]) return false;
    if (reader->capture->count == 0)
        return fail(error, "%s", reader->truncation.text[0] ? reader->truncation.text : "the capture has no frames");
    return finish_part(reader, error) && capture_derive_streams(reader->capture, reader->need, error);
}

static bool read_source(Capture *capture, FILE *file, const char *text, size_t size, CaptureNeed need, Error *error) {
    Reader *reader = calloc(1, sizeof *reader);
    if (!reader) return fail(error, "no memory for the capture");
    reader->csv.file = file;
    reader->csv.text = text;
    reader->csv.text_size = size;
    reader->capture = capture;
    reader->need = need;
    error->text[0] = '\0';
    bool read = read_all(reader, error);
    free(reader);
    return read;
}

bool capture_read(Capture *capture, FILE *file, CaptureNeed need, Error *error) {
    return read_source(capture, file, "", 0, need, error);
}

bool capture_read_text(Capture *capture, const char *text, size_t size, CaptureNeed need, Error *error) {
    return read_source(capture, NULL, text, size, need, error);
}
