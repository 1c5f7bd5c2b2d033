#include "unit.h"

#include "core/call.h"

#define BUFFERS .count = 2, .width = 640, .height = 480, .format = DX_FORMAT_RGBA8

TEST(arguments_are_formatted_with_the_names_of_constants) {
    const struct {
        DxgiCall call;
        const char *expected;
    } cases[] = {
        {{CALL_RESIZE_BUFFERS, BUFFERS, .flags = DX_FLAG_ALLOW_TEARING | DX_FLAG_WAITABLE},
         "count 2, 640x480, format rgba8, flags waitable|tearing"},
        {{CALL_RESIZE_BUFFERS, .format = 103, .flags = 0x1402},
         "count 0, 0x0, format 103, flags allow_mode_switch|0x1400"},
        {{CALL_RESIZE_BUFFERS1, BUFFERS}, "count 2, 640x480, format rgba8, flags 0, node masks null"},
        {{CALL_RESIZE_BUFFERS1, BUFFERS, .has_masks = true, .masks = {1, 2}},
         "count 2, 640x480, format rgba8, flags 0, node masks 0x1 0x2"},
        {{CALL_CREATE_LEGACY, BUFFERS, .samples = 4, .fullscreen = true},
         "count 2, 640x480, format rgba8, flags 0, effect discard, samples 4, quality 0, fullscreen"},
        {{CALL_CREATE_FOR_COMPOSITION, BUFFERS, .samples = 1, .effect = 2, .scaling = 1, .alpha_mode = 1,
          .stereo = true},
         "count 2, 640x480, format rgba8, flags 0, effect 2, scaling none, alpha mode premultiplied, stereo"},
        {{CALL_PRESENT, .value = 1, .flags = DX_PRESENT_ALLOW_TEARING}, "interval 1, flags tearing"},
        {{CALL_RESIZE_TARGET, BUFFERS}, "640x480, format rgba8"},
        {{CALL_SET_SOURCE_SIZE, BUFFERS}, "640x480"},
        {{CALL_MAKE_WINDOW_ASSOCIATION, .flags = 8}, "flags 0x8"},
        {{CALL_SET_FULLSCREEN, .monitor = 2}, "fullscreen false, output 2"},
        {{CALL_GET_BUFFER, .value = 1}, "buffer 1"},
        {{CALL_SET_DEVICE_LATENCY, .value = 17}, "latency 17"},
        {{CALL_SET_BACKGROUND, .value = 0xff}, "colour #0000ff"},
        {{CALL_SET_COLOR_SPACE, .value = DX_SPACE_HDR10}, "colour space hdr10"},
        {{CALL_GET_LATENCY, .value = 1}, ""},
        {{.type = CALL_RELEASE_CHAIN}, ""},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        size_t length = strlen(cases[i].expected);
        for (size_t capacity = 1; capacity <= length + 2; capacity++) {
            char text[128];
            memset(text, '?', sizeof text);
            call_format_arguments(&cases[i].call, text, capacity);
            assert_int_equal(text[capacity], '?');
            assert_int_equal(strlen(text), MIN(length, capacity - 1));
            assert_memory_equal(text, cases[i].expected, strlen(text));
        }
    }
}

int call_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(arguments_are_formatted_with_the_names_of_constants)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
