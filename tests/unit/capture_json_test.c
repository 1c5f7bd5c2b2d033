#include "capture_json_test.h"

#include "unit.h"

#include "core/capture_json.h"
#include "core/json.h"
#include "core/capture_reader.h"

#include <stdlib.h>

#define RUN(members) "{\"CaptureData\":{\"TimeInSeconds\":[0.01,0.02],\"MsBetweenPresents\":[10,1E1]," members "}}"
#define SESSION(runs) "{\"Runs\":[" runs "]}"

#define FIRST_RUN RUN("\"GpuActive\":[0.0,0],\"PresentMode\":[8,4],\"FrameType\":null")
#define SECOND_RUN \
    RUN("\"CpuActive\":[\"NaN\",2.5],\"MsUntilDisplayed\":[5,5],\"Dropped\":[true,false],\"GpuActive\":[[1],3]")

static const char two_runs[] = "\xEF\xBB\xBF{\"Runs\": [" FIRST_RUN ",\r\n" SECOND_RUN
                               "], \"Info\": {\"ProcessName\": \"a,\\\"\\n\\u00e9\\ud83d\\ude00\"}}";

static Capture capture;

static Error read_json(const char *text) {
    capture_free(&capture);
    memset(&capture, 0, sizeof capture);
    FILE *file = tmpfile();
    fputs(text, file);
    Error error = {""};
    bool is_read = capture_read_json(&capture, file, NEED_PRESENTS, &error);
    assert_int_equal(is_read, error.text[0] == '\0');
    fclose(file);
    return error;
}

TEST(each_run_has_its_own_columns_and_strings_are_decoded) {
    assert_string_equal(read_json(two_runs).text, "");
    assert_true(capture.count == 4 && capture.part_count == 2);
    assert_string_equal(capture.chains[0].application, "a,\" \xC3\xA9\xF0\x9F\x98\x80");
    const CapturedFrame *frames = capture.frames;
    assert_true(frames[0].mode == PRESENT_MODE_OVERLAY_FLIP && frames[1].mode == PRESENT_MODE_COMPOSED_FLIP);
    assert_true(isnan(frames[0].gpu) && isnan(frames[2].gpu) && isnan(frames[2].cpu) && isnan(frames[2].shown));
    assert_near(frames[3].cpu, 0.0025, 1e-7);
    assert_near(frames[3].gpu, 0.003, 1e-7);
    assert_near(frames[3].shown, 0.005, 1e-7);
}

TEST(an_invalid_capture_is_reported_with_its_cause) {
    static const char *const cases[][2] = {
        {"", "invalid JSON: no valid JSON value"},
        {"{\"Runs\":\n [1,2", "unterminated array at line 2, column 2"},
        {"{\"Runs\":[]", "unterminated object at line 1, column 1"},
        {"{\"Ru", "unterminated string at line 1, column 2"},
        {"[tru]", "no valid JSON value at line 1, column 2"},
        {"[1.2.3]", "no valid JSON value"},
        {"[1:2]", "no valid JSON value"},
        {"[[]:2]", "no valid JSON value"},
        {"[1}", "no valid JSON value"},
        {"{[]}", "no valid JSON value at line 1, column 2"},
        {"{}{}", "no valid JSON value at line 1, column 3"},
        {"{\"Runs\"}", "a key without a value"},
        {"[]", "has no Runs"},
        {SESSION(""), "the capture is empty"},
        {SESSION(RUN("\"Other\":1") ",null"), "run 2: CaptureData has no frames"},
        {SESSION(RUN("\"Dropped\":[true]")), "run 1: Dropped has 1 values but TimeInSeconds has 2"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Error error = read_json(cases[i][0]);
        assert_says(error, cases[i][1]);
    }
    static char nested[100000];
    memset(nested, '[', sizeof nested - 1);
    Error error = read_json(nested);
    assert_says(error, "nested too deeply");
}

TEST(a_long_array_is_iterated_without_a_token_for_each_element) {
    enum { ELEMENT_COUNT = 10000 };
    static char text[8 * ELEMENT_COUNT];
    size_t size = 0;
    for (int i = 0; i < ELEMENT_COUNT; i++)
        size += (size_t)snprintf(text + size, sizeof text - size, "%c%d", i ? ',' : '[', i);
    text[size++] = ']';
    Json json;
    Error error;
    assert_true(json_parse(&json, text, size, &error));
    assert_in_range(json.token_count, 1, JSON_BATCH_SIZE + 1);
    assert_int_equal(json.tokens->size, ELEMENT_COUNT);
    JsonIterator iterator;
    json_init_iterator(&iterator, &json, json.tokens);
    for (int i = 0; i < ELEMENT_COUNT; i++)
        assert_int_equal(strtol(text + json_read_element(&iterator)->start, NULL, 10), i);
    assert_null(json_read_element(&iterator));
    json_free(&json);
}

TEST(every_truncation_is_invalid_and_no_mutation_breaks_the_reader) {
    static const char replacements[] = "[]{}:,\"\\ 0-etn";
    char text[sizeof two_runs];
    for (int length = 0; length < COUNT_OF(text) - 1; length++) {
        snprintf(text, sizeof text, "%.*s", length, two_runs);
        Error error = read_json(text);
        assert_says(error, "invalid JSON");
    }
    uint64_t seed = 1;
    int accepted_count = 0;
    for (int i = 0; i < 3000; i++) {
        memcpy(text, two_runs, sizeof text);
        for (int count = draw(&seed, 2); count >= 0; count--) {
            int index = draw(&seed, COUNT_OF(text) - 1);
            text[index] = replacements[draw(&seed, COUNT_OF(replacements) - 1)];
        }
        accepted_count += read_json(text).text[0] == '\0';
    }
    assert_in_range(accepted_count, 100, 2900);
    capture_free(&capture);
}

int capture_json_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_run_has_its_own_columns_and_strings_are_decoded),
                                       cmocka_unit_test(an_invalid_capture_is_reported_with_its_cause),
                                       cmocka_unit_test(a_long_array_is_iterated_without_a_token_for_each_element),
                                       cmocka_unit_test(every_truncation_is_invalid_and_no_mutation_breaks_the_reader)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
