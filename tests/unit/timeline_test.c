#include "unit.h"

#include "core/frame_log.h"

#include <stdlib.h>

// A period of 10 ms keeps the sums readable.
static const Display direct = {.period = 0.01}, composed = {.period = 0.01, .composed = true};
static const Display variable = {.period = 0.01, .longest_period = 0.025};

static double shown_ms(const Display *display, Flip previous, double ready_ms, int interval, bool tearing) {
    return display_flip(display, &previous, ready_ms / 1000, interval, tearing).shown * 1000;
}

TEST(a_frame_is_shown_by_the_rules_of_its_path) {
    Flip at_10 = display_flip(&direct, &no_flip, 0.004, 1, false),
         loose = display_flip(&direct, &no_flip, 0.004, 0, false);
    assert_near(at_10.shown, 0.01, 1e-9);
    assert_near(shown_ms(&direct, at_10, 5, 1, false), 20, 1e-6);
    assert_near(shown_ms(&direct, at_10, 5, 3, false), 40, 1e-6);
    assert_near(shown_ms(&direct, at_10, 5, 0, false), 20, 1e-6);
    assert_true(display_flip(&direct, &loose, 0.005, 0, false).replaces);
    assert_false(display_flip(&direct, &loose, 0.011, 0, false).replaces);
    assert_near(shown_ms(&direct, at_10, 13, 0, true), 13, 1e-6);
    assert_near(shown_ms(&composed, no_flip, 10.2, 1, false), 20, 1e-6);
    assert_near(shown_ms(&composed, no_flip, 10.4, 0, true), 30, 1e-6);
    assert_near(shown_ms(&variable, at_10, 15, 1, false), 20, 1e-6);
    assert_near(shown_ms(&variable, at_10, 27, 1, false), 27, 1e-6);
    assert_near(shown_ms(&variable, at_10, 36, 1, false), 45, 1e-6); // the panel repeated at 35
}

TEST(the_blit_path_is_composed_at_a_fixed_rate_and_never_tears) {
    Timeline *timeline = calloc(1, sizeof *timeline);
    const Display *display = &timeline->display;
    timeline->display = variable;
    timeline_set_swap_chain(timeline, 1, true);
    assert_int_equal(timeline->buffers, 3);
    assert_near(shown_ms(display, no_flip, 9.9, 1, false), 20, 1e-6);
    assert_near(shown_ms(display, no_flip, 10.2, 1, false), 30, 1e-6);
    Flip first = display_flip(display, &no_flip, 0.004, 0, true);
    assert_true(first.composed && !first.torn && display_flip(display, &first, 0.009, 0, true).replaces);
    timeline_set_swap_chain(timeline, 1, false);
    assert_int_equal(timeline->buffers, 2);
    assert_near(shown_ms(display, no_flip, 9.9, 1, false), 10, 1e-6);
    free(timeline);
}

static FrameLog *run(int buffers, int latency, int interval, double cpu, double gpu) {
    Timeline *timeline = calloc(1, sizeof *timeline);
    FrameLog *frame_log = calloc(1, sizeof *frame_log);
    *timeline = (Timeline){.display = direct, .buffers = buffers, .latency = latency};
    frame_log->skip = 20;
    double now = 0;
    for (int i = 0; i < 1020; i++) {
        double start = MAX(now, MAX(timeline_get_resource_time(timeline), timeline_get_latency_time(timeline)));
        now = MAX(start + cpu, timeline_get_present_return_time(timeline));
        timeline_present(timeline, &(FrameRecord){.start = start,
                                                  .present = start + cpu,
                                                  .interval = interval,
                                                  .target = timeline_next_vblank(timeline, start)});
        timeline_schedule(timeline, gpu, INFINITY);
        frame_log_collect(frame_log, timeline, now);
    }
    frame_log_collect(frame_log, timeline, INFINITY);
    free(timeline);
    assert_int_equal(frame_log->summary.frames, 1000);
    return frame_log;
}

static void expect(FrameLog *frame_log, double rate, double latency_ms, int missed, int dropped) {
    assert_near(summary_rate(&frame_log->summary), rate, 0.5);
    assert_near(histogram_quantile(&frame_log->summary.latency, 0.5) * 1000, latency_ms, 0.01);
    assert_near(frame_log->summary.missed, missed, 1);
    assert_near(frame_log->summary.dropped, dropped, 2);
    free(frame_log);
}

TEST(latency_trades_against_rate) {
    expect(run(2, 1, 1, 0.002, 0.002), 100, 10, 0, 0);
    expect(run(3, 2, 1, 0.002, 0.002), 100, 20, 0, 0);
    expect(run(2, 1, 1, 0.007, 0.007), 50, 20, 1000, 0); // CPU and GPU cannot overlap
    expect(run(3, 2, 1, 0.007, 0.007), 100, 20, 0, 0);
    expect(run(4, 3, 1, 0.007, 0.007), 100, 30, 0, 0);
    expect(run(2, 0, 1, 0.002, 0.002), 100, 28, 0, 0);
    expect(run(3, 0, 1, 0.002, 0.002), 100, 39.75, 0, 0); // Present blocks after the frame's work
    expect(run(2, 0, 1, 0.002, 0.012), 50, 48, 1000, 0);  // two buffers halve the rate
    expect(run(3, 0, 0, 0.0025, 0.001), 400, 5, 0, 750);
    FrameLog *unthrottled = run(3, 0, 0, 0.00005, 0.00001); // no flip is waited for, so no wake-up is
    assert_near(summary_rate(&unthrottled->summary), 20000, 1);
    free(unthrottled);
}

static Timeline *present_two_frames(bool tearing) {
    static Timeline timeline;
    timeline = (Timeline){.buffers = 3, .observes = true};
    vblank_reset(&timeline.vblanks, &timeline.display, 0.01);
    for (uint32_t i = 0; i < 2; i++) {
        timeline_present(&timeline, &(FrameRecord){.present = 1.001 + 0.001 * i,
                                                   .interval = !tearing,
                                                   .tearing = tearing,
                                                   .present_id = 41 + i,
                                                   .target = 1.01 + 0.01 * i});
        timeline_schedule(&timeline, 0.001, INFINITY);
    }
    return &timeline;
}

TEST(a_measured_display_time_replaces_the_predicted_one_and_corrects_the_next) {
    Timeline *timeline = present_two_frames(false);
    timeline_observe(timeline, &(FrameStatistics){41, 7, 8, 1.033, COMPOSITION_INDEPENDENT, false}, 1.035);
    const FrameRecord *frame = timeline_frame(timeline, 1), *next = timeline_frame(timeline, 2);
    assert_true(frame->measured && frame->missed && !next->measured);
    assert_near(frame->flip.shown, 1.023, 1e-9);
    assert_near(next->flip.shown, 1.033, 1e-9);
    assert_near(timeline_next_vblank(timeline, 1.03), 1.043, 1e-9);

    timeline = present_two_frames(false);
    timeline_observe(timeline, &(FrameStatistics){41, 7, 7, 1.02, COMPOSITION_COMPOSED, false}, 1.025);
    assert_true(frame->measured && !frame->missed && !next->missed);
}

TEST(statistics_that_cannot_be_true_are_ignored) {
    const FrameStatistics cases[] = {{0},
                                     {.present_id = 41},
                                     {.present_id = 41, .sync_vblank = 7000, .sync_time = 1.02},
                                     {.present_id = 41, .present_vblank = 9, .sync_vblank = 7, .sync_time = 1.02},
                                     {.present_id = 41, .present_vblank = 7, .sync_vblank = 7, .sync_time = 5}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Timeline *timeline = present_two_frames(false);
        timeline_observe(timeline, &cases[i], 1.025);
        assert_false(timeline_frame(timeline, 1)->measured);
    }
    Timeline *timeline = present_two_frames(true);
    timeline_observe(timeline, &(FrameStatistics){41, 7, 7, 1.02, COMPOSITION_INDEPENDENT, false}, 1.025);
    assert_false(timeline_frame(timeline, 1)->measured);
}

TEST(vblanks_give_the_period_and_show_variable_refresh) {
    VblankTracker tracker;
    Display display = {0};
    uint64_t seed = 1;
    vblank_reset(&tracker, &display, 1.0 / 60);
    for (uint32_t i = 0; i < 600; i++) // with 20 us of jitter, one late vblank, and a count that wraps
        vblank_observe(&tracker, &display, UINT32_MAX - 99 + i,
                       1 + i / 59.94 + draw(&seed, 20) * 1e-6 + (i > 200) * 0.004);
    assert_near(1 / display.period, 59.94, 0.001);
    assert_true(display.longest_period == 0);
    for (uint32_t i = 0; i < 20; i++)
        vblank_observe(&tracker, &display, 600 + i, 20 + i / 57.0);
    assert_true(display.longest_period > 0);
    assert_near(1 / display.period, 60, 1e-9);
}

int timeline_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_shown_by_the_rules_of_its_path),
        cmocka_unit_test(latency_trades_against_rate),
        cmocka_unit_test(a_measured_display_time_replaces_the_predicted_one_and_corrects_the_next),
        cmocka_unit_test(the_blit_path_is_composed_at_a_fixed_rate_and_never_tears),
        cmocka_unit_test(statistics_that_cannot_be_true_are_ignored),
        cmocka_unit_test(vblanks_give_the_period_and_show_variable_refresh)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
