#include "core/series.h"

#include <math.h>
#include <stdlib.h>

static bool grow_series(FrameSeries *series) {
    size_t capacity = MAX(series->capacity * 2, 1024);
    SeriesFrame *frames = realloc(series->frames, capacity * sizeof *frames);
    series->is_out_of_memory = !frames;
    if (!frames) return false;
    series->frames = frames;
    series->capacity = capacity;
    return true;
}

void series_add(FrameSeries *series, const FrameRecord *frame) {
    if (series->is_out_of_memory || (series->count == series->capacity && !grow_series(series))) return;
    if (series->count == 0) series->origin = frame->start;
    series->frames[series->count++] = (SeriesFrame){
        .start = frame->start - series->origin,
        .present = (float)(frame->present - frame->start),
        .gpu_start = (float)(frame->gpu_start - frame->start),
        .gpu_done = (float)(frame->gpu_done - frame->start),
        .shown = frame->dropped ? NAN : (float)(frame->flip.shown - frame->start),
        .flags = (uint8_t)((frame->dropped ? SERIES_DROPPED : 0) | (frame->missed ? SERIES_MISSED : 0) |
                           (frame->flip.torn ? SERIES_TORN : 0)),
    };
}

void series_free(FrameSeries *series) {
    free(series->frames);
    *series = (FrameSeries){0};
}

enum { METRIC_COUNT = 3, BUCKET_COLUMNS = 1 + 2 * METRIC_COUNT, MAX_BUCKETS = 20000 };
enum { TYPICAL_BUCKET_LENGTH = 32 };

typedef struct {
    char *text;
    size_t length, capacity; // `length` goes on counting past `capacity`
} Encoder;

static void put_number(Encoder *encoder, double value, long long *previous) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    long long code = 0;
    if (!isnan(value)) {
        // The limit keeps every code exact in JavaScript's numbers.
        long long rounded = llround(CLAMP(value, -1e15, 1e15)), difference = rounded - *previous;
        code = (difference < 0 ? -2 * difference - 1 : 2 * difference) + 1;
        *previous = rounded;
    }
    do {
        if (encoder->length < encoder->capacity)
            encoder->text[encoder->length] = digits[code % 32 + (code > 31 ? 32 : 0)];
        encoder->length++;
        code /= 32;
    } while (code);
}

static void put_header(Encoder *encoder, const FrameSeries *series, size_t bucket_size) {
    encoder->length = 0;
    put_number(encoder, (double)series->count, &(long long){0});
    put_number(encoder, series->count ? series->frames[series->count - 1].start * 1e6 : 0, &(long long){0});
    put_number(encoder, (double)bucket_size, &(long long){0});
}

static void put_envelope(Encoder *encoder, const FrameSeries *series, size_t bucket_size) {
    long long previous[BUCKET_COLUMNS] = {0};
    double last_present = NAN, last_shown = NAN;
    for (size_t first = 0; first < series->count; first += bucket_size) {
        double columns[BUCKET_COLUMNS] = {series->frames[first].start, NAN, NAN, NAN, NAN, NAN, NAN};
        for (size_t i = first; i < MIN(first + bucket_size, series->count); i++) {
            const SeriesFrame *frame = &series->frames[i];
            double present = frame->start + frame->present, shown = frame->start + frame->shown;
            const double metrics[METRIC_COUNT] = {present - last_present, shown - last_shown, frame->shown};
            for (int metric = 0; metric < METRIC_COUNT; metric++) {
                columns[1 + 2 * metric] = fmin(columns[1 + 2 * metric], metrics[metric]);
                columns[2 + 2 * metric] = fmax(columns[2 + 2 * metric], metrics[metric]);
            }
            last_present = present;
            if (!(frame->flags & SERIES_DROPPED)) last_shown = shown;
        }
        for (int column = 0; column < BUCKET_COLUMNS; column++)
            put_number(encoder, columns[column] * 1e6, &previous[column]);
    }
}

// Writes the frames within `margin` of any of `centers`, which are in ascending order. Returns whether they fit.
static bool put_frames(Encoder *encoder, const FrameSeries *series, const size_t *centers, int center_count,
                       size_t margin) {
    long long previous[5] = {0};
    size_t next = 0;
    for (int center = 0; center < center_count; center++) {
        size_t end = MIN(centers[center] + margin + 1, series->count);
        for (size_t i = MAX(next, centers[center] - MIN(margin, centers[center])); i < end; next = ++i) {
            const SeriesFrame *frame = &series->frames[i];
            const double times[] = {frame->start, frame->present, frame->gpu_start, frame->gpu_done, frame->shown};
            put_number(encoder, (double)((i - next) * 8 + frame->flags), &(long long){0});
            for (int column = 0; column < COUNT_OF(times); column++)
                put_number(encoder, times[column] * 1e6, &previous[column]);
            if (encoder->length > encoder->capacity) return false;
        }
    }
    return true;
}

// A linear search, as a capture's start times need not ascend.
static size_t find_nearest_frame(const FrameSeries *series, double time) {
    size_t nearest = 0;
    double shortest = INFINITY;
    for (size_t i = 0; i < series->count && shortest > 0; i++) {
        double distance = fabs(series->frames[i].start - time);
        if (distance < shortest) nearest = i, shortest = distance;
    }
    return nearest;
}

static int compare_indices(const void *a, const void *b) {
    size_t left = *(const size_t *)a, right = *(const size_t *)b;
    return (left > right) - (left < right);
}

size_t series_encode(const FrameSeries *series, const double *hitch_times, int hitch_count, char *text,
                     size_t capacity) {
    Encoder encoder = {.capacity = capacity};
    encoder.text = text;
    size_t centers[1 + MAX_SERIES_HITCHES] = {0};
    put_header(&encoder, series, 0);
    if (put_frames(&encoder, series, centers, 1, series->count)) return encoder.length;

    size_t bucket_size = series->count / CLAMP(capacity / 2 / TYPICAL_BUCKET_LENGTH, 1, MAX_BUCKETS) + 1;
    do {
        put_header(&encoder, series, bucket_size);
        put_envelope(&encoder, series, bucket_size);
        bucket_size *= 2;
    } while (encoder.length > capacity / 2);

    int center_count = 1;
    for (int i = 0; i < MIN(hitch_count, MAX_SERIES_HITCHES); i++)
        centers[center_count++] = find_nearest_frame(series, hitch_times[i]);
    qsort(centers, (size_t)center_count, sizeof *centers, compare_indices);
    // MIN_SERIES_TEXT_CAPACITY leaves room for a margin of 0, whatever the times are.
    size_t envelope_length = encoder.length;
    for (size_t margin = MIN(series->count, capacity); !put_frames(&encoder, series, centers, center_count, margin);
         margin = margin * 3 / 4)
        encoder.length = envelope_length;
    return encoder.length;
}
