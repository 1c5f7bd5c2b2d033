#include "unit.h"

#include "capture_json_test.h"

#include "core/replay.h"
#include "core/capture_reader.h"

#include <stdarg.h>
#include <stdlib.h>

// The same three frames in each layout, at 100 Hz. The second is dropped.
#define HEAD "Application,ProcessID,SwapChainAddress,SyncInterval,AllowsTearing,PresentMode,"
#define ROW "a.exe,7,0x1,0,0,Hardware: Independent Flip,"
static const char *const layouts[] = {
    "\xEF\xBB\xBF" HEAD "TimeInQPC,MsBetweenPresents,MsRenderPresentLatency,MsUntilDisplayed,MsCPUBusy,MsGPUBusy\n" ROW
    "1000050000,8,1,5,7.5,0.5\n" ROW "1000130000,8,1,NA,7.5,1.5\n" ROW "1000170000,4,1,3,3.5,2.5\n",
    HEAD
    "Dropped,TimeInSeconds,msInPresentAPI,msBetweenPresents,msUntilRenderComplete,msUntilDisplayed,msGPUActive\n" ROW
    "0,0.005,0.5,8,1,5,0.5\n" ROW "1,0.013,0.5,8,1,0,1.5\n" ROW "0,0.017,0.5,4,1,3,2.5\n",
    HEAD "CPUStartQPC,FrameTime,CPUBusy,GPULatency,GPUTime,GPUBusy,DisplayLatency\n" ROW
         "999975000,8,7.5,8,0.5,0.5,12.5\n" ROW "1000055000,8,7.5,7,1.5,1.5,NA\n" ROW
         "1000135000,4,3.5,2,2.5,2.5,6.5\n",
};

static Capture capture;

static Error read_text(const char *text, size_t size, CaptureNeed need) {
    capture_free(&capture);
    capture.chain_count = capture.part_count = 0;
    capture.truncated_line = 0;
    memset(capture.chains, 0, sizeof capture.chains[0] * 16);
    FILE *file = tmpfile();
    fwrite(text, 1, size, file);
    rewind(file);
    Error error;
    bool read = capture_read(&capture, file, need, &error);
    assert_int_equal(read, error.text[0] == '\0');
    fclose(file);
    return error;
}

static Error read_costs(const char *text) {
    return read_text(text, strlen(text), NEED_COSTS);
}

TEST(the_three_layouts_give_the_same_costs_and_the_same_agreement) {
    for (int i = 0; i < COUNT_OF(layouts); i++) {
        assert_string_equal(read_costs(layouts[i]).text, "");
        assert_int_equal(capture.count, 3);
        assert_near(capture.frames[2].cpu, 0.0035, 1e-7);
        assert_near(capture.frames[1].gpu, 0.0015, 1e-7);

        Error error = read_text(layouts[i], strlen(layouts[i]), NEED_TIMES);
        Agreement agreement;
        assert_true(replay_capture(&capture, 0, &agreement, &error));
        assert_near(agreement.display.period, 0.01, 1e-6);
        assert_true(agreement.shown == 2 && agreement.within_1ms == 2 && agreement.agreed_drops == 1 &&
                    agreement.model_drops == 1);
    }
}

TEST(the_check_of_the_model_can_fail) {
    Error error = read_text(layouts[0], strlen(layouts[0]), NEED_TIMES);
    Agreement agreement;
    capture.frames[2].ready = 0.004F; // too late for the blank that it was shown at
    assert_true(replay_capture(&capture, 0, &agreement, &error));
    assert_true(agreement.within_1ms == 1 && agreement.agreed_drops == 0);
}

// A program at vsync on a 100 Hz display, whose Present returns when frame n - `queue_length` is shown.
static Agreement replay_full_queue(int queue_length) {
    char text[4096] = "Application,ProcessID,SwapChainAddress,PresentMode,SyncInterval,AllowsTearing,TimeInMs,"
                      "MsInPresentAPI,MsUntilRenderComplete,MsUntilDisplayed\n";
    for (int i = 0; i < 40; i++) {
        size_t length = strlen(text);
        snprintf(text + length, sizeof text - length, "a,1,0x1,Hardware,1,0,%d,8.2,1,%d\n", 10 * i + 2,
                 10 * queue_length + 8);
    }
    Error error = read_text(text, strlen(text), NEED_TIMES);
    Agreement agreement;
    assert_true(replay_capture(&capture, 0, &agreement, &error));
    return agreement;
}

TEST(the_closed_loop_agrees_with_a_queue_of_three_and_with_no_other) {
    assert_int_equal(replay_full_queue(3).returns, 37);
    assert_int_equal(replay_full_queue(3).returns_within_1ms, 37);
    assert_in_range(replay_full_queue(2).returns_within_1ms, 0, 3);
    assert_in_range(replay_full_queue(4).returns_within_1ms, 0, 3);
}

#define COSTS "Application,ProcessID,SwapChainAddress,MsCPUBusy,MsGPUBusy\n"

TEST(a_spreadsheets_copy_reads_the_same) {
    const char *const copies[] = {"sep=;\r\nMy "
                                  "capture\r\n\r\nApplication;ProcessID;SwapChainAddress;MsCPUBusy;MsGPUBusy;\r\n;;;;;"
                                  "\r\n\"a;\"\"b\";7;0x1;1,5;2,5E-1;\r\n\r\n",
                                  "\"Application\",\"ProcessID\",\"SwapChainAddress\",\"MsCPUBusy\",\"MsGPUBusy\"\n\"a;"
                                  "\"\"b\", 7,0x1,\"1,5\",\"0,25\""};
    for (int i = 0; i < COUNT_OF(copies); i++) {
        assert_string_equal(read_costs(copies[i]).text, "");
        assert_string_equal(capture.chains[0].application, "a;\"b");
        assert_true(capture.count == 1 && capture.frames[0].cpu == 0.0015F && capture.frames[0].gpu == 0.00025F);
    }
}

TEST(a_bad_capture_gets_its_cause) {
    assert_says(read_costs(""), "empty");
    assert_says(read_costs("a,b\n1,2\n"), "not a PresentMon capture");
    assert_says(read_costs("\xFF\xFE"
                           "A"),
                "UTF-16");
    assert_says(read_costs(COSTS), "no frames");
    assert_says(read_costs("Application,MsCPUBusy\ra,1\r"), "CR alone");
    assert_says(read_costs("Application,ProcessID,SwapChainAddress,MsCPUBusy\n"), "MsGPUBusy");
    assert_says(read_costs(COSTS "a,1,0x1,1,1\na,1,0x1,1\na,1,0x1,1,1\n"), "line 3 is cut short");
    assert_says(read_costs(COSTS "a,1,0x1,1,5,2,5\n"), "decimal commas");
    assert_says(read_costs(COSTS "a,1,0x1,1.5,\"1,234\"\n"), "MsGPUBusy is \"1,234\"");
    assert_says(read_costs(COSTS "a,1,0x1,-1,1\n"), "negative");
}

static char rows[1 << 15];

// Starts `rows` with the header, which gains the columns that name the stream.
static void start_rows(const char *columns) {
    snprintf(rows, sizeof rows, "Application,ProcessID,SwapChainAddress,%s\n", columns);
}

static void add_row(const char *format, ...) PRINTF_LIKE(1);
static void add_row(const char *format, ...) {
    char fields[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fields, sizeof fields, format, arguments); // NOLINT(clang-analyzer-valist.Uninitialized)
    va_end(arguments);
    snprintf(rows + strlen(rows), sizeof rows - strlen(rows), "a,1,0x1,%s\n", fields);
}

static const CapturedChain *read_rows(CaptureNeed need) {
    assert_string_equal(read_text(rows, strlen(rows), need).text, "");
    return &capture.chains[0];
}

static Agreement replay_rows(void) {
    Agreement agreement;
    Error error;
    read_rows(NEED_TIMES);
    assert_true(replay_capture(&capture, 0, &agreement, &error));
    return agreement;
}

TEST(every_clock_gives_seconds_at_the_precision_of_the_intervals) {
    const struct {
        const char *name;
        double scale;
        int digit_count;
    } clocks[] = {{"CPUStartTime", 1, 12},
                  {"CPUStartTime", 1e-3, 6},
                  {"CPUStartTime", 1, 6},
                  {"CPUStartQPCTime", 1, 12},
                  {"CPUStartTimeInSeconds", 1e-3, 12},
                  {"TimeInSeconds", 1, 12},
                  {"TimeInSeconds", 1e-3, 12},
                  {"TimeInQPC", 1e4, 14},
                  {"TimeInQPC", 3579.545, 14},
                  {"TimeInDateTime", 0, 1}};
    for (int i = 0; i < COUNT_OF(clocks); i++) {
        char columns[128];
        snprintf(columns, sizeof columns, "%s,FrameTime,CPUBusy,MsUntilDisplayed", clocks[i].name);
        start_rows(columns);
        for (int row = 0; row < 20; row++)
            add_row("%.*g,6.944,5,3", clocks[i].digit_count, (500000.3 + 6.944 * row) * clocks[i].scale);
        read_rows(NEED_PRESENTS);
        for (int row = 1; row < 20; row++)
            assert_near(capture.frames[row].present - capture.frames[row - 1].present, 0.006944, 2e-6);
    }
}

TEST(a_half_written_last_line_costs_only_that_line) {
    const char text[] = COSTS "a,1,0x1,1.25,1.25\na,1,0x1,1.25,1.25\na,1,0x1,2.75,12.75";
    for (size_t cut = 0; cut < strlen("a,1,0x1,2.75,12.75"); cut++) {
        assert_string_equal(read_text(text, strlen(text) - cut, NEED_COSTS).text, "");
        assert_int_equal(capture.count, cut ? 2 : 3);
        assert_int_equal(capture.truncated_line, cut ? 4 : 0);
    }
}

TEST(joined_captures_continue_without_a_gap_and_may_change_layout) {
    strcpy(rows, "//GameName=a\nApplication,ProcessID,TimeInSeconds,MsBetweenPresents,Motherboard,OS\n"
                 "a,1,5.00,10,board,with,commas\na,1,5.01,10\na,1\n"
                 "\xEF\xBB\xBF"
                 "Application,ProcessID,MsBetweenPresents,TimeInMs\na,1,20,90000\na,1,20,90020\n");
    assert_int_equal(read_rows(NEED_PRESENTS)->frames, 4);
    assert_near(capture.frames[3].present, 0.05, 1e-6);
    read_rows(NEED_TIMES);
    assert_int_equal(capture.chain_count, 2);
}

#define OLD_COLUMNS \
    "PresentMode,SyncInterval,AllowsTearing,MsBetweenPresents,MsInPresentAPI,MsUntilRenderComplete,MsUntilDisplayed"

TEST(gpu_time_is_estimated_without_the_wait_for_the_previous_frame) {
    start_rows(OLD_COLUMNS);
    add_row("Hardware,0,1,10,1,4,4");
    add_row("Hardware,0,1,10,1,15,15");
    add_row("Hardware,0,1,10,1,12,12");
    assert_true(read_rows(NEED_COSTS)->is_gpu_estimated);
    assert_near(capture.frames[1].gpu, 0.015, 1e-6);
    assert_near(capture.frames[2].gpu, 0.007, 1e-6);
}

TEST(generated_frames_have_no_costs_and_no_score) {
    start_rows("FrameType,MsBetweenPresents,MsCPUBusy,MsGPUBusy");
    add_row("AMD AFMF,10,0,0");
    add_row("Application,10,20,18");
    assert_int_equal(read_rows(NEED_COSTS)->cost_count, 1);
    assert_string_equal(replay_rows().exclusion_reason, "frame generation (FrameType)");

    start_rows("Frame Gen Multiplier," OLD_COLUMNS);
    for (int i = 0; i < 30; i++)
        add_row("3,Hardware,0,1,5,0,5,5");
    assert_int_equal(read_rows(NEED_COSTS)->cost_count, 10);
    assert_near(capture.frames[5].cpu, 0.015, 1e-6);

    for (int has_bursts = 0; has_bursts <= 1; has_bursts++) {
        start_rows(OLD_COLUMNS);
        for (int i = 0; i < 40; i++)
            add_row("Hardware,0,1,%g,0,1,1", has_bursts ? (i % 2 ? 0.25 : 15.75) : 8);
        assert_int_equal(read_rows(NEED_COSTS)->cost_count, has_bursts ? 20 : 40);
        assert_near(capture.frames[5].cpu, has_bursts ? 0.016 : 0.008, 1e-6);
    }
}

TEST(a_long_run_without_display_times_is_missing_data_and_a_short_one_is_drops) {
    start_rows(OLD_COLUMNS);
    for (int i = 0; i < 60; i++)
        add_row("%s,0,0,10,1,1,%s", i < 6 ? "Composed: Flip" : "Hardware",
                i < 6 || (i >= 20 && i < 40) || i == 50 ? "NA" : "5");
    assert_int_equal(read_rows(NEED_PRESENTS)->missing_count, 26);
    assert_int_equal(replay_rows().real_drops, 1);
}

TEST(only_the_columns_put_a_stream_outside_the_model) {
    const char *const cases[][2] = {
        {"Hardware: Legacy Copy to front buffer,0,0,10,1,1,5", "it copies to the front buffer (PresentMode)"},
        {"Hardware,0,0,10,1,1,NA", "no display times"},
        {"Hardware,0,0,10,1,NA,5", "no GPU completion times"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        start_rows(OLD_COLUMNS);
        add_row("%s", cases[i][0]);
        assert_string_equal(replay_rows().exclusion_reason, cases[i][1]);
    }
    start_rows(OLD_COLUMNS);
    for (int i = 0; i < 20; i++)
        add_row("Hardware,0,1,10,1,1,5");
    Agreement poor_fit = replay_rows();
    assert_true(!poor_fit.exclusion_reason && poor_fit.shown == 20 && poor_fit.within_1ms <= 1);
}

TEST(a_blit_that_finishes_just_after_a_vblank_is_shown_a_refresh_later_than_a_flip) {
    const char *const modes[] = {"Composed: Copy with GPU GDI", "Composed: Copy with CPU GDI", "Composed: Flip"};
    for (int i = 0; i < COUNT_OF(modes); i++) {
        start_rows(OLD_COLUMNS); // each frame finishes 0.2 ms after a vblank
        for (int row = 0; row < 20; row++)
            add_row("%s,0,0,10,0.1,1.2,21", modes[i]);
        Agreement agreement = replay_rows();
        assert_true(!agreement.exclusion_reason && agreement.shown == 20);
        assert_int_equal(agreement.within_1ms, i < 2 ? 20 : 0);
    }
}

TEST(the_first_frame_gives_the_queue_and_a_shared_vblank_is_a_drop) {
    start_rows(OLD_COLUMNS);
    for (int i = 0; i < 20; i++)
        add_row("Hardware,1,0,10,1,1,35");
    assert_int_equal(replay_rows().within_1ms, 19);
    start_rows(OLD_COLUMNS);
    add_row("Composed: Flip,0,0,10,1,1,15");
    add_row("Composed: Flip,0,0,2,1,1,13.001");
    assert_int_equal(read_rows(NEED_PRESENTS)->replaced_count, 1);
}

TEST(waits_for_vsync_are_not_work_and_a_cap_is_detected) {
    start_rows(OLD_COLUMNS); // starts at a vblank, works for 3 ms, and is shown at the next but one
    for (int i = 0; i < 100; i++)
        add_row("Composed: Flip,1,0,10,0.1,2,17");
    const CapturedChain *chain = read_rows(NEED_COSTS);
    assert_true(chain->limiter == LIMITER_VSYNC && chain->shows_refresh && chain->display.composed);
    assert_near(chain->display.period, 0.01, 1e-6);
    assert_near(capture.frames[50].cpu, 0.003, 1e-5);
    assert_near(capture.frames[50].gpu, 0.002, 1e-5);

    for (int is_capped = 0; is_capped <= 1; is_capped++) {
        start_rows(OLD_COLUMNS);
        for (int i = 0; i < 100; i++)
            add_row("Hardware,0,1,%g,0.1,2,2", is_capped ? 12.5 : 10 + i * 0.05);
        chain = read_rows(NEED_COSTS);
        assert_true(chain->limiter == (is_capped ? LIMITER_CAP : LIMITER_NONE) && !chain->shows_refresh);
    }
}

TEST(no_mutation_of_a_capture_breaks_the_reader) {
    static const char bytes[] = ",;\"\r\n.-eE9NA\0\xFF 0";
    uint64_t seed = 4;
    int accepted = 0;
    for (int round = 0; round < 20000; round++) {
        char text[1024];
        size_t size = (size_t)snprintf(text, sizeof text, "%s", layouts[round % COUNT_OF(layouts)]);
        for (int edits = draw(&seed, 5); edits >= 0; edits--)
            text[draw(&seed, (int)size)] = bytes[draw(&seed, sizeof bytes)];
        if (!draw(&seed, 8)) size = (size_t)draw(&seed, (int)size);
        CaptureNeed need = (CaptureNeed)draw(&seed, 3);
        Error error = read_text(text, size, need);
        if (error.text[0]) continue;
        accepted++;
        Agreement agreements[16];
        if (need == NEED_TIMES) assert_true(replay_capture(&capture, 0, agreements, &error));
    }
    assert_in_range(accepted, 1000, 19000);
    capture_free(&capture);
}

int capture_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_three_layouts_give_the_same_costs_and_the_same_agreement),
        cmocka_unit_test(the_check_of_the_model_can_fail),
        cmocka_unit_test(the_closed_loop_agrees_with_a_queue_of_three_and_with_no_other),
        cmocka_unit_test(a_blit_that_finishes_just_after_a_vblank_is_shown_a_refresh_later_than_a_flip),
        cmocka_unit_test(a_spreadsheets_copy_reads_the_same),
        cmocka_unit_test(a_bad_capture_gets_its_cause),
        cmocka_unit_test(every_clock_gives_seconds_at_the_precision_of_the_intervals),
        cmocka_unit_test(a_half_written_last_line_costs_only_that_line),
        cmocka_unit_test(joined_captures_continue_without_a_gap_and_may_change_layout),
        cmocka_unit_test(gpu_time_is_estimated_without_the_wait_for_the_previous_frame),
        cmocka_unit_test(generated_frames_have_no_costs_and_no_score),
        cmocka_unit_test(a_long_run_without_display_times_is_missing_data_and_a_short_one_is_drops),
        cmocka_unit_test(only_the_columns_put_a_stream_outside_the_model),
        cmocka_unit_test(the_first_frame_gives_the_queue_and_a_shared_vblank_is_a_drop),
        cmocka_unit_test(waits_for_vsync_are_not_work_and_a_cap_is_detected),
        cmocka_unit_test(no_mutation_of_a_capture_breaks_the_reader)};
    return cmocka_run_group_tests(tests, NULL, NULL) + capture_json_tests();
}
