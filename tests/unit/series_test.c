#include "unit.h"

#include "core/series.h"

#include <stdlib.h>

enum { CAPACITY = MIN_SERIES_TEXT_CAPACITY };

typedef struct {
    size_t frame_count, bucket_size, kept_count;
    double max_frame_time, max_latency; // of the envelope, in microseconds
    bool has_frame;                     // the one that was asked for
} DecodedSeries;

static double read_number(const char **text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    long long code = 0, digit = 32;
    for (int shift = 0; digit >= 32; shift += 5) {
        digit = strchr(digits, *(*text)++) - digits;
        code += digit % 32 << shift;
    }
    long long difference = code % 2 ? code / 2 : -code / 2;
    return code ? (double)difference : NAN;
}

static DecodedSeries encode_and_decode(const FrameSeries *series, const double *times, int count, size_t frame_index) {
    char buffer[CAPACITY + 1] = {0};
    size_t length = series_encode(series, times, count, buffer, CAPACITY);
    assert_in_range(length, 3, CAPACITY);
    buffer[length] = '\0'; // a longer attempt may have left text beyond it
    const char *text = buffer;
    DecodedSeries decoded = {.frame_count = (size_t)read_number(&text)};
    read_number(&text);
    decoded.bucket_size = (size_t)read_number(&text);
    double columns[7] = {0};
    for (size_t first = 0; decoded.bucket_size && first < decoded.frame_count; first += decoded.bucket_size) {
        for (int column = 0; column < COUNT_OF(columns); column++)
            columns[column] += read_number(&text);
        decoded.max_frame_time = fmax(decoded.max_frame_time, columns[2]);
        decoded.max_latency = fmax(decoded.max_latency, columns[6]);
    }
    for (size_t index = 0; *text; index++, decoded.kept_count++) {
        index += (size_t)read_number(&text) / 8;
        decoded.has_frame = decoded.has_frame || index == frame_index;
        for (int column = 0; column < 5; column++)
            read_number(&text);
    }
    return decoded;
}

// Frames start every 10 ms, but for one pause of 70 ms before `spike_index`.
static FrameSeries create_series(int count, int spike_index) {
    FrameSeries series = {0};
    for (int i = 0; i < count; i++) {
        double start = 5 + i * 0.01 + (i >= spike_index ? 0.07 : 0);
        FrameRecord frame = {.start = start, .present = start + 0.002, .gpu_start = NAN, .gpu_done = NAN};
        frame.flip.shown = start + (i == spike_index ? 0.05 : 0.009);
        series_add(&series, &frame);
    }
    return series;
}

TEST(a_short_run_keeps_every_frame) {
    FrameSeries series = create_series(500, 100);
    DecodedSeries decoded = encode_and_decode(&series, NULL, 0, 499);
    assert_int_equal(decoded.bucket_size, 0);
    assert_int_equal(decoded.kept_count, 500);
    assert_true(decoded.has_frame);
    series_free(&series);
}

TEST(a_long_run_keeps_an_unlisted_spike_in_its_envelope) {
    FrameSeries series = create_series(100000, 77777);
    DecodedSeries decoded = encode_and_decode(&series, NULL, 0, 77777);
    assert_int_equal(decoded.frame_count, 100000);
    assert_near(decoded.max_frame_time, 80000, 1);
    assert_near(decoded.max_latency, 50000, 1);
    assert_false(decoded.has_frame);
    series_free(&series);
}

TEST(a_long_run_keeps_the_frames_of_every_hitch) {
    FrameSeries series = create_series(100000, 100000);
    double times[MAX_SERIES_HITCHES];
    for (int i = 0; i < MAX_SERIES_HITCHES; i++)
        times[i] = 999.99 - 30 * i;
    for (size_t i = 0; i < MAX_SERIES_HITCHES; i += 31) {
        assert_true(encode_and_decode(&series, times, MAX_SERIES_HITCHES, 99999 - 3000 * i).has_frame);
        assert_true(encode_and_decode(&series, times, MAX_SERIES_HITCHES, 99997 - 3000 * i).has_frame);
    }
    series_free(&series);
}

TEST(extreme_times_stay_within_the_capacity) {
    FrameSeries series = {0};
    double times[MAX_SERIES_HITCHES];
    for (int i = 0; i < 5000; i++) {
        double extreme = i % 2 ? 1e30 : -1e30;
        series_add(&series,
                   &(FrameRecord){.start = i, .present = extreme, .gpu_done = -extreme, .flip.shown = extreme});
        times[i % MAX_SERIES_HITCHES] = i % MAX_SERIES_HITCHES * 151;
    }
    assert_true(encode_and_decode(&series, times, MAX_SERIES_HITCHES, 151).has_frame);
    series_free(&series);
}

int series_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_short_run_keeps_every_frame),
                                       cmocka_unit_test(a_long_run_keeps_an_unlisted_spike_in_its_envelope),
                                       cmocka_unit_test(a_long_run_keeps_the_frames_of_every_hitch),
                                       cmocka_unit_test(extreme_times_stay_within_the_capacity)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
