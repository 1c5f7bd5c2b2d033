#include "unit.h"

#include "core/frame_log.h"
#include "core/signature.h"

#include <stdio.h>
#include <stdlib.h>

TEST(the_application_name_is_one_csv_field_and_no_formula) {
    static const char *const cases[][2] = {{"game.exe", "game.exe"},  {"a,b.exe", "\"a,b.exe\""},
                                           {"=1+1.exe", "'=1+1.exe"}, {"@a,b.exe", "\"'@a,b.exe\""},
                                           {"-a.exe", "'-a.exe"},     {"a-b.exe", "a-b.exe"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        CsvWriter csv = {0};
        csv_writer_set_process(&csv, cases[i][0], 32 + (unsigned)i);
        assert_string_equal(csv.application, cases[i][1]);
        assert_int_equal(csv.process_id, 32 + i);
    }
}

TEST(a_long_application_name_keeps_its_quotes_and_whole_characters) {
    for (size_t prefix_length = 2; prefix_length <= 4; prefix_length++) {
        char name[512] = "=,ab";
        for (size_t i = 0; i < 100; i++)
            memcpy(name + prefix_length + 3 * i, "\xE6\x97\xA5", 4);
        CsvWriter csv = {0};
        csv_writer_set_process(&csv, name, 1);
        assert_memory_equal(csv.application, "\"'=,", 4);
        assert_string_equal(csv.application + strlen(csv.application) - 4, "\xE6\x97\xA5\"");
    }
}

static void keep_row(void *last_row, const char *row, size_t length) {
    snprintf(last_row, 1024, "%.*s", (int)length, row);
}

static void expect_policy_field(FrameLog *log, const char *expected) {
    frame_log_add(log, &(FrameRecord){0});
    assert_string_equal(strstr(log->csv->file, "modelled,0,") + strlen("modelled,0,"), expected);
}

TEST(a_row_names_its_frames_policy_as_text) {
    char last_row[1024];
    CsvWriter csv = {.write = keep_row, .file = last_row};
    FrameLog *log = calloc(1, sizeof *log);
    log->csv = &csv;
    expect_policy_field(log, "NA\n");
    frame_log_set_policy(log, "vsync", 0);
    frame_log_set_policy(log, "unused", 1);
    frame_log_set_policy(log, "=p.lua:a=\"1\",b=\n", 1);
    expect_policy_field(log, "vsync\n");
    expect_policy_field(log, "\"'=p.lua:a=\"\"1\"\",b=\\x0A\"\n");
    free(log);
}

TEST(csv_files_with_and_without_the_later_columns_are_recognised) {
    assert_int_equal(signature_detect_format(CSV_SIGNATURE "\n"), FILE_FORMAT_REPORT);
    assert_int_equal(signature_detect_format(CSV_HEADER), FILE_FORMAT_REPORT);
    assert_int_equal(signature_detect_format("Application,ProcessID,SwapChainAddress\n"), FILE_FORMAT_OTHER);
}

int frame_log_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_row_names_its_frames_policy_as_text),
                                       cmocka_unit_test(csv_files_with_and_without_the_later_columns_are_recognised),
                                       cmocka_unit_test(the_application_name_is_one_csv_field_and_no_formula),
                                       cmocka_unit_test(a_long_application_name_keeps_its_quotes_and_whole_characters)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
