#include "core/capture_json.h"

#include "core/csv.h"
#include "core/json.h"
#include "core/capture_reader.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    bool is_zero_filled; // by CapFrameX, where its PresentMon had no such column
} arrays[] = {{"TimeInSeconds", false},   {"MsBetweenPresents", false},
              {"MsInPresentAPI", false},  {"MsUntilRenderComplete", true},
              {"MsUntilDisplayed", true}, {"PresentMode", false},
              {"AllowsTearing", false},   {"SyncInterval", false},
              {"Dropped", false},         {"FrameType", false},
              {"GpuActive", true},        {"CpuActive", true}};

// By CapFrameX's number.
static const PresentMode present_modes[] = {
    PRESENT_MODE_UNKNOWN,          PRESENT_MODE_LEGACY_FLIP,   PRESENT_MODE_LEGACY_COPY,
    PRESENT_MODE_INDEPENDENT_FLIP, PRESENT_MODE_COMPOSED_FLIP, PRESENT_MODE_GPU_COPY,
    PRESENT_MODE_CPU_COPY,         PRESENT_MODE_ATLAS,         PRESENT_MODE_OVERLAY_FLIP};

enum { STRING_CAPACITY = 128, FIELD_CAPACITY = 2 * STRING_CAPACITY + 4 };

typedef struct {
    const char *name;
    bool is_present_mode;
    JsonIterator values;
} JsonColumn;

typedef struct {
    Json json;
    char application[FIELD_CAPACITY];
    JsonColumn columns[COUNT_OF(arrays)]; // of the current run
    int column_count;
    char *csv;
    size_t csv_size, csv_capacity;
} Converter;

static void append_text(Converter *converter, const char *text) {
    size_t length = strlen(text);
    memcpy(converter->csv + converter->csv_size, text, length + 1);
    converter->csv_size += length;
}

static size_t format_string(const Json *json, const JsonToken *string, char *field) {
    char text[STRING_CAPACITY], *end = field;
    size_t length = json_decode_string(json, string, text, sizeof text);
    *end++ = '"';
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '"') *end++ = '"';
        *end++ = (char)((unsigned char)text[i] < ' ' || text[i] == 0x7F ? ' ' : text[i]);
    }
    *end++ = '"';
    *end = '\0';
    return (size_t)(end - field);
}

// Writes `value` as a CSV field with a terminator, in at most FIELD_CAPACITY bytes. Returns its length.
static size_t format_field(const Json *json, const JsonToken *value, char *field) {
    if (value->type == JSMN_STRING) return format_string(json, value, field);
    const char *text = json->text + value->start;
    size_t length = (size_t)(value->end - value->start);
    if (value->type != JSMN_PRIMITIVE || *text == 'n') {
        text = "NA";
        length = 2;
    } else if (*text == 't' || *text == 'f') {
        text = *text == 't' ? "1" : "0";
        length = 1;
    } else if (length >= FIELD_CAPACITY) {
        text = "(too many digits)"; // the CSV reader reports it; a truncated number would be a wrong value
        length = strlen(text);
    }
    memcpy(field, text, length);
    field[length] = '\0';
    return length;
}

static bool is_all_zero(const Json *json, const JsonToken *array) {
    JsonIterator values;
    json_init_iterator(&values, json, array);
    for (const JsonToken *value; (value = json_read_element(&values)) != NULL;) {
        char field[FIELD_CAPACITY];
        double number;
        format_field(json, value, field);
        if (!csv_number(field, '.', &number) || number != 0) return false;
    }
    return true;
}

// Returns the run's row count, or 0 on an error.
static int select_columns(Converter *converter, const JsonToken *run, int run_number, Error *error) {
    const Json *json = &converter->json;
    const JsonToken *data = json_find_member(json, run, "CaptureData", JSMN_OBJECT);
    int row_count = 0;
    converter->column_count = 0;
    for (int i = 0; i < COUNT_OF(arrays); i++) {
        const JsonToken *array = json_find_member(json, data, arrays[i].name, JSMN_ARRAY);
        if (!array || array->size == 0 || (arrays[i].is_zero_filled && is_all_zero(json, array))) continue;
        if (row_count && array->size != row_count) {
            fail(error, "run %d: %s has %d values but %s has %d", run_number, arrays[i].name, array->size,
                 converter->columns[0].name, row_count);
            return 0;
        }
        row_count = array->size;
        JsonColumn *column = &converter->columns[converter->column_count++];
        column->name = arrays[i].name;
        column->is_present_mode = strcmp(column->name, "PresentMode") == 0;
        json_init_iterator(&column->values, json, array);
    }
    if (row_count == 0) fail(error, "run %d: CaptureData has no frames", run_number);
    return row_count;
}

static bool reserve_line(Converter *converter, Error *error) {
    size_t line_capacity = (size_t)(COUNT_OF(arrays) + 2) * FIELD_CAPACITY;
    if (converter->csv_size + line_capacity <= converter->csv_capacity) return true;
    size_t capacity = converter->csv_capacity * 2 + line_capacity;
    char *csv = realloc(converter->csv, capacity);
    if (!csv) return fail(error, "no memory for the capture");
    converter->csv = csv;
    converter->csv_capacity = capacity;
    return true;
}

static void append_value(Converter *converter, JsonColumn *column) {
    converter->csv[converter->csv_size++] = ',';
    char *field = converter->csv + converter->csv_size;
    size_t length = format_field(&converter->json, json_read_element(&column->values), field);
    double mode;
    if (column->is_present_mode && csv_number(field, '.', &mode) && mode >= 0 && mode < COUNT_OF(present_modes)) {
        append_text(converter, present_mode_names[present_modes[(int)mode]]);
    } else {
        converter->csv_size += length;
    }
}

static bool append_run(Converter *converter, const JsonToken *run, int run_number, Error *error) {
    int row_count = select_columns(converter, run, run_number, error);
    if (row_count == 0) return false;
    if (row_count > MAX_CAPTURE_ROWS) return fail(error, "the capture has over %d rows", MAX_CAPTURE_ROWS);
    if (!reserve_line(converter, error)) return false;
    append_text(converter, "Application,ProcessID");
    for (int i = 0; i < converter->column_count; i++) {
        append_text(converter, ",");
        append_text(converter, converter->columns[i].name);
    }
    append_text(converter, "\n");
    for (int row = 0; row < row_count; row++) {
        if (!reserve_line(converter, error)) return false;
        append_text(converter, converter->application);
        append_text(converter, ",0");
        for (int i = 0; i < converter->column_count; i++)
            append_value(converter, &converter->columns[i]);
        append_text(converter, "\n");
    }
    return true;
}

static bool convert_to_csv(Converter *converter, Error *error) {
    const Json *json = &converter->json;
    const JsonToken *runs = json_find_member(json, json->tokens, "Runs", JSMN_ARRAY);
    if (!runs) return fail(error, "the JSON has no Runs: not a CapFrameX capture");
    const JsonToken *info = json_find_member(json, json->tokens, "Info", JSMN_OBJECT);
    const JsonToken *process_name = json_find_member(json, info, "ProcessName", JSMN_STRING);
    if (process_name) format_string(json, process_name, converter->application);
    JsonIterator iterator;
    json_init_iterator(&iterator, json, runs);
    for (int i = 0; i < runs->size; i++) {
        if (!append_run(converter, json_read_element(&iterator), i + 1, error)) return false;
    }
    return true;
}

// Returns the file's bytes, which the caller frees, or NULL.
static char *read_file(FILE *file, size_t *size, Error *error) {
    long end = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1; // on Windows, ftell fails from 2 GiB
    if (end < 0 || end > JSON_MAX_SIZE || fseek(file, 0, SEEK_SET) != 0) {
        fail(error, "a JSON capture must be a regular file of at most %d bytes", JSON_MAX_SIZE);
        return NULL;
    }
    *size = (size_t)end;
    char *text = malloc(*size + 1);
    if (text && fread(text, 1, *size, file) == *size) return text;
    fail(error, text ? "cannot read the capture's %ld bytes" : "no memory for the capture's %ld bytes", end);
    free(text);
    return NULL;
}

bool capture_read_json(Capture *capture, FILE *file, CaptureNeed need, Error *error) {
    size_t size;
    char *text = read_file(file, &size, error);
    if (!text) return false;
    Converter converter = {.application = "unknown"};
    bool is_converted = json_parse(&converter.json, text, size, error) && convert_to_csv(&converter, error);
    json_free(&converter.json);
    free(text);
    bool is_read =
        is_converted && capture_read_text(capture, converter.csv ? converter.csv : "", converter.csv_size, need, error);
    free(converter.csv);
    return is_read;
}
