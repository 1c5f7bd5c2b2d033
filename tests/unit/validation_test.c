#include "unit.h"

#include "core/faults.h"
#include "core/validation.h"

#define CREATE(...) \
    (DxgiCall) { \
        .type = CALL_CREATE_FOR_HWND, .samples = 1, __VA_ARGS__ \
    }
#define GOOD .count = 2, .format = DX_FORMAT_RGBA8, .effect = DX_EFFECT_FLIP_DISCARD

static ValidationState live(uint32_t flags) {
    return (ValidationState){.node_count = 1,
                             .alive = true,
                             .width = 8,
                             .height = 8,
                             .count = 2,
                             .format = DX_FORMAT_RGBA8,
                             .flags = flags,
                             .effect = DX_EFFECT_FLIP_DISCARD};
}

TEST(each_rule_refuses_as_windows_does) {
    const ValidationState none = {.node_count = 1}, plain = live(0), tearing = live(DX_FLAG_ALLOW_TEARING),
                          waitable = live(DX_FLAG_WAITABLE);
    ValidationState held = plain, fullscreen = tearing, changed = plain, busy = plain;
    held.held_buffer_count = 1;
    fullscreen.fullscreen = changed.resize_due = busy.undrained = true;
    const DxgiCall tear = {.type = CALL_PRESENT, .flags = DX_PRESENT_ALLOW_TEARING},
                   resize = {.type = CALL_RESIZE_BUFFERS};
    const struct {
        const ValidationState *rules;
        DxgiCall request;
        int rule;
        Result result;
    } cases[] = {
        {&none, CREATE(GOOD), 0, RESULT_OK},
        {&none, CREATE(.count = 2, .format = DX_FORMAT_RGBA8), 2, RESULT_INVALID_CALL},
        {&plain, {.type = CALL_RESIZE_BUFFERS, .format = DX_FORMAT_RGBA8_SRGB}, 3, RESULT_INVALID_CALL},
        {&plain, {.type = CALL_RESIZE_BUFFERS, .count = 17}, 4, RESULT_INVALID_CALL},
        {&none, CREATE(GOOD, .quality = 1), 4, RESULT_INVALID_CALL},
        {&none, CREATE(GOOD, .width = 99999), 0, RESULT_OK}, // R6 is unconfirmed
        {&plain, CREATE(GOOD), 7, RESULT_ACCESS_DENIED},
        {&held, resize, 12, RESULT_INVALID_CALL},
        {&busy, resize, 14, RESULT_OK},
        {&busy, {.type = CALL_RELEASE_CHAIN}, 14, RESULT_OK},
        {&tearing, resize, 15, RESULT_INVALID_ARGUMENT},
        {&plain, {.type = CALL_RESIZE_BUFFERS, .flags = DX_FLAG_YUV_VIDEO}, 15, RESULT_INVALID_ARGUMENT},
        {&plain, {.type = CALL_RESIZE_BUFFERS1}, 18, RESULT_INVALID_CALL},
        {&plain, {.type = CALL_RESIZE_BUFFERS1, .has_masks = true, .masks = {1, 2}}, 18, RESULT_INVALID_CALL},
        {&plain, {.type = CALL_SET_SOURCE_SIZE, .width = 9}, 20, RESULT_INVALID_ARGUMENT},
        {&plain, {.type = CALL_PRESENT, .value = 5}, 21, RESULT_INVALID_CALL},
        {&tearing, tear, 0, RESULT_OK},
        {&plain, tear, 22, RESULT_INVALID_CALL},
        {&fullscreen, tear, 22, RESULT_INVALID_CALL},
        {&tearing, {.type = CALL_PRESENT, .value = 1, .flags = DX_PRESENT_ALLOW_TEARING}, 22, RESULT_INVALID_CALL},
        {&plain, {.type = CALL_DRAW, .current_index = 1}, 24, RESULT_OK},
        {&changed, {.type = CALL_PRESENT}, 31, RESULT_INVALID_CALL},
        {&plain, {.type = CALL_SET_FULLSCREEN, .monitor = 1}, 33, RESULT_INVALID_CALL},
        {&fullscreen, {.type = CALL_RELEASE_CHAIN}, 35, RESULT_OK},
        {&plain, {.type = CALL_MAKE_WINDOW_ASSOCIATION, .flags = 8}, 37, RESULT_INVALID_CALL},
        {&plain, {.type = CALL_GET_LATENCY}, 38, RESULT_INVALID_CALL},
        {&waitable, {.type = CALL_SET_LATENCY}, 40, RESULT_INVALID_CALL},
        {&waitable, resize, 54, RESULT_INVALID_ARGUMENT},
        {&waitable, {.type = CALL_RESIZE_BUFFERS, .flags = DX_FLAG_WAITABLE}, 0, RESULT_OK},
        {&none, CREATE(GOOD, .alpha_mode = DX_ALPHA_PREMULTIPLIED), 56, RESULT_INVALID_CALL},
        {&none, CREATE(GOOD, .alpha_mode = DX_ALPHA_STRAIGHT), 56, RESULT_INVALID_CALL},
        {&none, CREATE(GOOD, .alpha_mode = DX_ALPHA_IGNORE), 0, RESULT_OK},
        {&none, {.type = CALL_CREATE_LEGACY, .samples = 1, GOOD, .alpha_mode = DX_ALPHA_STRAIGHT}, 0, RESULT_OK},
        {&none, CREATE(GOOD, .scaling = DX_SCALING_ASPECT_RATIO_STRETCH), 0, RESULT_OK}, // unconfirmed
        {&plain, {.type = CALL_SET_SOURCE_SIZE, .width = 8}, 57, RESULT_INVALID_ARGUMENT},
        {&plain, {.type = CALL_SET_SOURCE_SIZE, .height = 8}, 57, RESULT_INVALID_ARGUMENT},
        {&plain, {.type = CALL_SET_SOURCE_SIZE, .width = 1, .height = 8}, 0, RESULT_OK},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        ValidationResult verdict = validate_call(cases[i].rules, &cases[i].request);
        assert_int_equal(verdict.rule, cases[i].rule);
        assert_int_equal(verdict.result, cases[i].result);
    }
}

TEST(each_flag_is_refused_where_windows_refuses_it) {
    const struct {
        uint32_t flag;
        int creation_rule, resize_rule;
    } cases[] = {
        {DX_FLAG_NONPREROTATED, 55, 55},
        {DX_FLAG_ALLOW_MODE_SWITCH, 0, 0},
        {DX_FLAG_GDI_COMPATIBLE, 55, 0},
        {DX_FLAG_RESTRICTED_CONTENT, 55, 0},
        {DX_FLAG_RESTRICT_SHARED_RESOURCE_DRIVER, 55, 0},
        {DX_FLAG_DISPLAY_ONLY, 55, 55},
        {DX_FLAG_WAITABLE, 0, 54},
        {DX_FLAG_FOREGROUND_LAYER, 55, 15},
        {DX_FLAG_FULLSCREEN_VIDEO, 55, 55},
        {DX_FLAG_YUV_VIDEO, 55, 15},
        {DX_FLAG_ALLOW_TEARING, 0, 15},
    };
    const ValidationState none = {.node_count = 1}, plain = live(0);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        for (int variant = 0; variant < 2; variant++) {
            DxgiCall call = CREATE(GOOD, .flags = cases[i].flag, .has_masks = true, .masks = {1, 1});
            call.type = variant ? CALL_CREATE_LEGACY : CALL_CREATE_FOR_HWND;
            ValidationResult creation = validate_call(&none, &call);
            assert_int_equal(creation.rule, cases[i].creation_rule);
            assert_int_equal(creation.result, creation.rule ? RESULT_INVALID_CALL : RESULT_OK);
            call.type = variant ? CALL_RESIZE_BUFFERS1 : CALL_RESIZE_BUFFERS;
            ValidationResult resize = validate_call(&plain, &call);
            assert_int_equal(resize.rule, cases[i].resize_rule);
            if (resize.rule)
                assert_int_equal(resize.result, resize.rule == 55 ? RESULT_INVALID_CALL : RESULT_INVALID_ARGUMENT);
        }
    }
}

// The state machine against a second opinion that reads the whole history each time.
TEST(present_is_legal_exactly_when_a_resize_followed_the_last_transition) {
    static const CallType calls[] = {CALL_SET_FULLSCREEN, CALL_GET_FULLSCREEN, CALL_RESIZE_BUFFERS, CALL_GET_BUFFER,
                                     CALL_RELEASE_BUFFER};
    uint64_t seed = 3;
    for (int round = 0; round < 5000; round++) {
        ValidationState rules = live(0);
        int last_transition = -1, last_resize = -1, held = 0;
        bool fullscreen = false;
        for (int i = 0; i < 30; i++) {
            DxgiCall request = {.type = calls[draw(&seed, COUNT_OF(calls))], .fullscreen = draw(&seed, 2)};
            if (request.type == CALL_RELEASE_BUFFER && !held) continue;
            Result refusal = validate_call(&rules, &request).result;
            assert_int_equal(refusal != RESULT_OK, request.type == CALL_RESIZE_BUFFERS && held);
            Result result =
                draw(&seed, 5) ? refusal : RESULT_MODE_CHANGE_IN_PROGRESS; // a success code that grants nothing
            validation_record_call(&rules, &request, result);
            if (result == RESULT_OK) {
                bool tells_state = request.type == CALL_SET_FULLSCREEN || request.type == CALL_GET_FULLSCREEN;
                if (tells_state && request.fullscreen != fullscreen) last_transition = i;
                if (tells_state) fullscreen = request.fullscreen;
                if (request.type == CALL_RESIZE_BUFFERS) last_resize = i;
                held += (request.type == CALL_GET_BUFFER) - (request.type == CALL_RELEASE_BUFFER);
            }
            assert_int_equal(validate_call(&rules, &(DxgiCall){.type = CALL_PRESENT}).rule,
                             last_transition > last_resize ? 31 : 0);
        }
    }
}

TEST(a_fault_waits_strikes_and_runs_out) {
    Faults faults = {0};
    faults_add(&faults, (Fault){CALL_PRESENT, RESULT_FAIL, 1, 2, 0});
    const Result expected[] = {RESULT_OK, RESULT_FAIL, RESULT_FAIL, RESULT_OK};
    for (int i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(faults_take(&faults, CALL_SIGNAL, 0), RESULT_OK);
        assert_int_equal(faults_take(&faults, CALL_PRESENT, 0), expected[i]);
    }
    assert_int_equal(faults.count, 0);
}

int validation_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_refuses_as_windows_does),
        cmocka_unit_test(each_flag_is_refused_where_windows_refuses_it),
        cmocka_unit_test(present_is_legal_exactly_when_a_resize_followed_the_last_transition),
        cmocka_unit_test(a_fault_waits_strikes_and_runs_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
