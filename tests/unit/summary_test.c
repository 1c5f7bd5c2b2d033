#include "unit.h"

#include "core/analysis.h"

#include <stdlib.h>

static const double period = 1.0 / 60;

// How frame `index` and those after it differ from a steady 60 fps with 4 ms of CPU and 5 of GPU, in seconds.
typedef struct {
    int index;
    double cpu, gpu, in_present, display_wait;
} Disturbance;

// A frame starts at the blank that showed the one before, and is shown at the first blank after its GPU work.
static Summary *summarize_frames(int count, const Disturbance *disturbances, int disturbance_count) {
    Summary *summary = calloc(1, sizeof *summary);
    double start = 0;
    for (int index = 1; index <= count; index++) {
        Disturbance extra = {0};
        for (int i = 0; i < disturbance_count; i++) {
            if (disturbances[i].index == index) extra = disturbances[i];
        }
        FrameRecord frame = {.start = start, .gpu = 0.005 + extra.gpu, .in_present = extra.in_present};
        frame.present = start + 0.004 + extra.cpu;
        frame.gpu_done = frame.present + frame.gpu;
        frame.flip.shown = ceil((frame.gpu_done + extra.display_wait) / period) * period;
        summary_add(summary, &frame);
        start = MAX(frame.flip.shown, frame.present + frame.in_present);
    }
    return summary;
}

static Hitches find_hitches(int count, const Disturbance *disturbances, int disturbance_count) {
    Summary *summary = summarize_frames(count, disturbances, disturbance_count);
    Hitches hitches = hitch_detector_get_result(&summary->hitch_detector);
    free(summary);
    return hitches;
}

TEST(a_hitch_has_its_frame_length_and_cause) {
    static const struct {
        Disturbance disturbance;
        int refresh_count;
        HitchCause cause;
    } cases[] = {
        {{.cpu = 0.05}, 4, HITCH_CPU},
        {{.gpu = 0.05}, 4, HITCH_GPU},
        {{.display_wait = 0.05}, 4, HITCH_DISPLAY},
        {{.cpu = 0.001, .display_wait = 0.05}, 4, HITCH_DISPLAY},
        {{.display_wait = 0.01}, 2, HITCH_DISPLAY},
        {{.cpu = 0.008}, 2, HITCH_CPU}, // just misses a blank, and then waits for most of a refresh
        {{.gpu = 0.008}, 2, HITCH_GPU},
    };
    static const int runs[][2] = {{50, 100}, {2, 100}, {3, 6}}; // the hitch's frame, and the frame count
    for (int i = 0; i < COUNT_OF(cases); i++) {
        for (int run = 0; run < COUNT_OF(runs); run++) {
            Disturbance disturbance = cases[i].disturbance;
            disturbance.index = runs[run][0];
            Hitches hitches = find_hitches(runs[run][1], &disturbance, 1);
            assert_int_equal(hitches.count, 1);
            assert_int_equal(hitches.worst[0].cause, cases[i].cause);
            assert_int_equal(hitches.worst[0].interval.index, disturbance.index);
            assert_near(hitches.worst[0].interval.duration, cases[i].refresh_count * period, 1e-9);
        }
    }
}

TEST(earlier_stutters_do_not_shift_a_late_frames_cause_to_the_display) {
    // Frame 50 sets the shortest wait for the display, 0.7 ms. Frame 54 misses its blank by 0.1 ms.
    const Disturbance disturbances[] = {
        {.index = 50, .cpu = 0.007}, {.index = 52, .gpu = 0.01}, {.index = 54, .cpu = 0.003, .gpu = 0.00476}};
    Hitches hitches = find_hitches(100, disturbances, COUNT_OF(disturbances));
    assert_int_equal(hitches.count, 2);
    assert_int_equal(hitches.counts_by_cause[HITCH_GPU], 2);
}

TEST(a_blocked_present_is_the_displays_hitch) {
    Hitches hitches = find_hitches(100, &(Disturbance){.index = 50, .in_present = 0.1}, 1);
    assert_int_equal(hitches.count, 1);
    assert_int_equal(hitches.worst[0].cause, HITCH_DISPLAY);
}

TEST(the_longest_hitches_are_kept_in_order_and_hide_no_other) {
    Disturbance disturbances[50];
    for (int i = 0; i < 50; i++)
        disturbances[i] = (Disturbance){.index = 20 + i / 2 * 20 + i % 2, .cpu = (2 + i * 7 % 50) * period};
    Hitches hitches = find_hitches(600, disturbances, 50);
    assert_int_equal(hitches.count, 50);
    for (int i = 0; i < MAX_HITCHES; i++)
        assert_near(hitches.worst[i].interval.duration, (52 - i) * period, 1e-9);
}

TEST(a_steady_half_rate_has_no_stutter) {
    Disturbance disturbances[100];
    for (int i = 0; i < 100; i++)
        disturbances[i] = (Disturbance){.index = i + 1, .gpu = 0.015};
    Summary *summary = summarize_frames(100, disturbances, 100);
    assert_near(summary_get_displayed_rate(summary), 30, 1e-6);
    assert_near(histogram_get_tail_mean(&summary->frame_time, 0.01), 2 * period, 1e-9);
    assert_int_equal(hitch_detector_get_result(&summary->hitch_detector).count, 0);
    free(summary);
}

TEST(the_mean_of_the_worst_frames_differs_from_the_percentile) {
    Histogram *histogram = calloc(1, sizeof *histogram);
    assert_near(histogram_get_tail_mean(histogram, 0.01), 0, 0);
    for (int i = 0; i < 700; i++)
        histogram_add(histogram, i == 5 ? 0.08 : 0.01);
    assert_near(histogram_quantile(histogram, 0.99), 0.01, 1e-9);
    assert_near(histogram_get_tail_mean(histogram, 0.01), 0.02, 1e-9);
    assert_near(histogram_get_tail_mean(histogram, 0.001), 0.08, 1e-9);
    free(histogram);
}

TEST(generated_frames_and_missing_display_times_are_not_drops) {
    CapturedFrame frames[] = {
        {.present = 0.00, .start = -0.002F, .shown = 0.010F, .has_display_time = true},
        {.present = 0.01, .generated = true},
        {.present = 0.02, .start = -0.002F, .shown = NAN, .has_display_time = true},
        {.present = 0.04, .start = -0.002F, .shown = 0.013F, .has_display_time = true},
        {.present = 0.06, .start = -0.002F, .shown = NAN},
        {.present = 0.08, .start = -0.002F, .shown = 0.010F, .has_display_time = true},
    };
    Capture *capture = calloc(1, sizeof *capture);
    FrameLog *log = calloc(1, sizeof *log);
    capture->frames = frames;
    capture->count = COUNT_OF(frames);
    assert_int_equal(analysis_add_frames(log, capture).generated_count, 1);
    assert_near(summary_rate(&log->summary), 50, 1e-6);
    assert_int_equal(log->summary.dropped, 1);
    assert_int_equal(log->summary.latency.total, 3);
    assert_near(histogram_quantile(&log->summary.latency, 0.5), 0.012, 1e-6);
    assert_near(summary_pacing_error(&log->summary), 0.003, 1e-6);
    free(log);
    free(capture);
}

int summary_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hitch_has_its_frame_length_and_cause),
        cmocka_unit_test(earlier_stutters_do_not_shift_a_late_frames_cause_to_the_display),
        cmocka_unit_test(a_blocked_present_is_the_displays_hitch),
        cmocka_unit_test(the_longest_hitches_are_kept_in_order_and_hide_no_other),
        cmocka_unit_test(a_steady_half_rate_has_no_stutter),
        cmocka_unit_test(the_mean_of_the_worst_frames_differs_from_the_percentile),
        cmocka_unit_test(generated_frames_and_missing_display_times_are_not_drops)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
