// The rules for chains that only another program has: Direct3D 11, composition and CoreWindow ones.
#include "unit.h"

#include "core/validation.h"

enum { FORMAT_NV12 = 103, FORMAT_YUY2 = 107 };

static const ValidationState direct3d11 = {.api = API_DIRECT3D_11, .node_count = 1}, direct3d12 = {.node_count = 1};
#define CREATION(call_type, swap_effect) \
    { \
        .type = (call_type), .effect = (swap_effect), .width = 8, .height = 8, .count = 2, .format = DX_FORMAT_RGBA8, \
        .samples = 1 \
    }
static const DxgiCall blit = CREATION(CALL_CREATE_FOR_HWND, DX_EFFECT_DISCARD),
                      sequential = CREATION(CALL_CREATE_LEGACY, DX_EFFECT_SEQUENTIAL),
                      flip = CREATION(CALL_CREATE_FOR_HWND, DX_EFFECT_FLIP_DISCARD),
                      composition = CREATION(CALL_CREATE_FOR_COMPOSITION, DX_EFFECT_FLIP_SEQUENTIAL),
                      core_window = CREATION(CALL_CREATE_FOR_CORE_WINDOW, DX_EFFECT_FLIP_SEQUENTIAL),
                      resize = {.type = CALL_RESIZE_BUFFERS, .width = 9, .height = 9}, present = {.type = CALL_PRESENT},
                      release = {.type = CALL_RELEASE_CHAIN}, get_buffer = {.type = CALL_GET_BUFFER},
                      enter_fullscreen = {.type = CALL_SET_FULLSCREEN, .fullscreen = true};

static ValidationState record_call(ValidationState chain, DxgiCall call) {
    validation_record_call(&chain, &call, RESULT_OK);
    return chain;
}

static Result get_expected_result(int rule) {
    if (rule == 0 || rule == 14 || rule == 24 || rule == 35) return RESULT_OK;
    if (rule == 7 || rule == 126) return RESULT_ACCESS_DENIED;
    return rule == 15 || rule == 54 || rule == 106 ? RESULT_INVALID_ARGUMENT : RESULT_INVALID_CALL;
}

// Validates a copy of `base_call` to which the remaining arguments, expressions on `call`, have been applied.
#define assert_rule(expected_rule, chain, base_call, ...) \
    do { \
        ValidationState before = (chain); \
        DxgiCall call = (base_call); \
        (void)(__VA_ARGS__); \
        ValidationResult validation = validate_call(&before, &call); \
        assert_int_equal(validation.rule, expected_rule); \
        assert_int_equal(validation.result, get_expected_result(expected_rule)); \
    } while (0)
#define UNCHANGED 0

TEST(direct3d11_effects_have_their_own_limits) {
    assert_rule(0, direct3d11, blit, UNCHANGED);
    assert_rule(2, direct3d12, blit, UNCHANGED);
    assert_rule(102, direct3d11, blit, call.effect = 2);
    assert_rule(102, direct3d11, blit, call.effect = 5);
    assert_rule(103, direct3d11, blit, call.count = 0);
    assert_rule(0, direct3d11, blit, call.count = 1);
    assert_rule(0, direct3d11, blit, call.count = 16);
    assert_rule(103, direct3d11, blit, call.count = 17);
    assert_rule(0, record_call(direct3d11, blit), resize, call.count = 1, call.format = DX_FORMAT_BGRA8_SRGB);
    assert_rule(103, record_call(direct3d11, blit), resize, call.count = 17);
    assert_rule(4, direct3d11, flip, call.count = 1);
    assert_rule(4, direct3d11, flip, call.samples = 4);
    assert_rule(0, direct3d11, blit, call.samples = 4, call.quality = 1);
    assert_rule(0, direct3d11, sequential, call.samples = 4);
    assert_rule(108, direct3d11, blit, call.scaling = DX_SCALING_NONE);
    assert_rule(108, direct3d11, blit, call.stereo = true);
    assert_rule(0, direct3d11, sequential, call.scaling = DX_SCALING_NONE);
    assert_rule(0, direct3d11, flip, call.scaling = DX_SCALING_NONE, call.stereo = true);
    assert_rule(109, direct3d11, blit, call.flags = DX_FLAG_WAITABLE);
    assert_rule(0, direct3d11, flip, call.flags = DX_FLAG_WAITABLE, call.fullscreen = true);
    assert_rule(0, direct3d11, blit, call.flags = DX_FLAG_ALLOW_TEARING);
}

TEST(formats_depend_on_the_effect_and_the_api) {
    assert_rule(0, direct3d11, blit, call.format = DX_FORMAT_RGBA8_SRGB);
    assert_rule(0, direct3d11, blit, call.format = DX_FORMAT_XR_BIAS);
    assert_rule(3, direct3d11, flip, call.format = DX_FORMAT_RGBA8_SRGB);
    assert_rule(106, direct3d11, blit, call.format = DX_FORMAT_UNKNOWN);
    assert_rule(106, direct3d11, flip, call.format = DX_FORMAT_UNKNOWN);
    assert_rule(3, direct3d12, flip, call.format = DX_FORMAT_UNKNOWN);
    assert_rule(0, direct3d11, flip, call.format = FORMAT_YUY2);
    assert_rule(0, direct3d12, composition, call.format = FORMAT_NV12);
    assert_rule(0, direct3d12, flip, call.format = FORMAT_NV12, call.flags = DX_FLAG_YUV_VIDEO);
    assert_rule(3, direct3d12, flip, call.format = FORMAT_NV12);
}

TEST(flags_and_alpha_modes_are_refused_only_where_that_is_confirmed) {
    assert_rule(0, direct3d11, blit, call.flags = DX_FLAG_GDI_COMPATIBLE | DX_FLAG_RESTRICTED_CONTENT);
    assert_rule(0, direct3d11, flip, call.flags = DX_FLAG_GDI_COMPATIBLE | DX_FLAG_DISPLAY_ONLY);
    assert_rule(55, direct3d11, blit, call.flags = DX_FLAG_DISPLAY_ONLY);
    assert_rule(55, direct3d11, blit, call.flags = DX_FLAG_NONPREROTATED);
    assert_rule(0, direct3d11, blit, call.flags = DX_FLAG_NONPREROTATED, call.fullscreen = true);
    assert_rule(0, direct3d12, core_window, call.flags = DX_FLAG_FOREGROUND_LAYER,
                call.alpha_mode = DX_ALPHA_PREMULTIPLIED);
    assert_rule(0, direct3d12, composition, call.flags = DX_FLAG_DISPLAY_ONLY, call.alpha_mode = DX_ALPHA_STRAIGHT);
    ValidationState left_fullscreen = record_call(direct3d11, blit);
    left_fullscreen.flags = DX_FLAG_NONPREROTATED;
    assert_rule(0, left_fullscreen, resize, call.flags = DX_FLAG_NONPREROTATED);
    assert_rule(56, direct3d11, flip, call.alpha_mode = DX_ALPHA_PREMULTIPLIED);
    assert_rule(0, record_call(direct3d12, core_window), resize, call.flags = DX_FLAG_DISPLAY_ONLY | DX_FLAG_YUV_VIDEO);
    assert_rule(15, record_call(direct3d12, core_window), resize, call.flags = DX_FLAG_FOREGROUND_LAYER);
    assert_rule(15, record_call(direct3d11, blit), resize, call.flags = DX_FLAG_ALLOW_TEARING);
    assert_rule(54, record_call(direct3d11, flip), resize, call.flags = DX_FLAG_WAITABLE);
}

TEST(only_flip_chains_compete_for_a_window) {
    assert_rule(7, record_call(direct3d11, flip), flip, UNCHANGED);
    assert_rule(7, record_call(direct3d12, core_window), core_window, UNCHANGED);
    assert_rule(0, record_call(direct3d11, flip), blit, UNCHANGED);
    assert_rule(0, record_call(direct3d11, blit), flip, UNCHANGED);
    assert_rule(0, record_call(direct3d11, flip), composition, UNCHANGED);
    ValidationState released = record_call(record_call(direct3d11, flip), release);
    assert_rule(126, released, flip, UNCHANGED);
    assert_rule(0, released, blit, UNCHANGED); // so `api` has survived the release
    assert_rule(0, released, composition, UNCHANGED);
}

TEST(a_direct3d11_view_or_binding_holds_a_buffer) {
    int view = 0;
    DxgiCall bind = {.type = CALL_SET_TARGETS, .view = &view}, flush = {.type = CALL_FLUSH};
    DxgiCall clear = {.type = CALL_CLEAR_STATE};
    ValidationState chain = record_call(record_call(direct3d11, flip), (DxgiCall){.type = CALL_CREATE_VIEW});
    assert_rule(12, chain, resize, UNCHANGED);
    chain = record_call(chain, (DxgiCall){.type = CALL_RELEASE_VIEW});
    assert_rule(0, chain, resize, UNCHANGED);
    assert_rule(0, record_call(record_call(chain, release), flush), flip, UNCHANGED);

    ValidationState bound = record_call(chain, bind);
    assert_rule(12, bound, resize, UNCHANGED);
    assert_rule(0, record_call(bound, clear), resize, UNCHANGED);
    assert_rule(0, record_call(bound, present), resize, UNCHANGED);
    assert_rule(12, record_call(record_call(record_call(direct3d11, blit), bind), present), resize, UNCHANGED);

    ValidationState released = record_call(record_call(bound, release), flush);
    assert_rule(126, released, flip, UNCHANGED);
    assert_rule(126, record_call(released, clear), flip, UNCHANGED);
    assert_rule(0, record_call(record_call(released, clear), flush), flip, UNCHANGED);
}

TEST(direct3d11_manages_its_buffers) {
    ValidationState chain = record_call(record_call(direct3d11, flip), present);
    assert_rule(0, chain, resize, UNCHANGED);
    assert_rule(0, chain, release, UNCHANGED);
    assert_rule(14, record_call(record_call(direct3d12, composition), present), resize, UNCHANGED);
    assert_rule(0, chain, present, call.type = CALL_DRAW, call.value = 1);
    assert_rule(12, record_call(chain, get_buffer), resize, UNCHANGED);
    assert_rule(125, chain, resize, call.type = CALL_RESIZE_BUFFERS1);
    assert_rule(0, chain, get_buffer, UNCHANGED);
    assert_rule(114, chain, get_buffer, call.value = 1);
    assert_rule(114, record_call(direct3d11, blit), get_buffer, call.value = 1);
    assert_rule(0, record_call(direct3d11, sequential), get_buffer, call.value = 1);
    assert_rule(114, record_call(direct3d11, sequential), get_buffer, call.value = 2);
    assert_rule(0, record_call(direct3d12, flip), get_buffer, call.value = 1);
}

TEST(direct3d11_presentation_follows_the_shared_rules) {
    ValidationState chain = record_call(direct3d11, blit);
    assert_rule(21, chain, present, call.value = 5);
    assert_rule(22, chain, present, call.flags = DX_PRESENT_ALLOW_TEARING);
    assert_rule(0, chain, present, call.flags = DX_PRESENT_RESTART);
    assert_rule(38, chain, present, call.type = CALL_SET_LATENCY, call.value = 1);
    assert_rule(0, direct3d11, present, call.type = CALL_SET_DEVICE_LATENCY, call.value = 0);
    assert_rule(0, direct3d11, present, call.type = CALL_SET_DEVICE_LATENCY, call.value = 16);
    assert_rule(127, direct3d11, present, call.type = CALL_SET_DEVICE_LATENCY, call.value = 17);
    assert_rule(0, record_call(chain, enter_fullscreen), present, UNCHANGED);
    assert_rule(31, record_call(record_call(direct3d11, flip), enter_fullscreen), present, UNCHANGED);
    assert_rule(35, record_call(chain, enter_fullscreen), release, UNCHANGED);
}

TEST(a_composition_chain_has_no_window) {
    assert_rule(135, direct3d11, composition, call.effect = DX_EFFECT_SEQUENTIAL);
    for (int i = 0; i < 2; i++) {
        ValidationState empty = i ? direct3d11 : direct3d12, chain = record_call(empty, composition);
        assert_rule(0, empty, composition, call.effect = DX_EFFECT_FLIP_DISCARD);
        assert_rule(136, empty, composition, call.scaling = DX_SCALING_NONE);
        assert_rule(0, empty, composition, call.scaling = DX_SCALING_ASPECT_RATIO_STRETCH);
        assert_rule(137, empty, composition, call.width = 0);
        assert_rule(0, empty, core_window, call.width = 0);
        assert_rule(137, chain, resize, call.height = 0);
        assert_rule(0, chain, resize, UNCHANGED);
        assert_rule(138, chain, enter_fullscreen, UNCHANGED);
        assert_rule(0, chain, enter_fullscreen, call.fullscreen = false);
        assert_rule(138, chain, resize, call.type = CALL_RESIZE_TARGET);
        assert_rule(0, record_call(empty, flip), resize, call.type = CALL_RESIZE_TARGET);
    }
}

TEST(an_occluded_creation_leaves_a_windowed_chain_unless_it_was_injected) {
    for (int is_injected = 0; is_injected < 2; is_injected++) {
        ValidationState chain = direct3d11;
        DxgiCall creation = flip;
        creation.fullscreen = true;
        creation.injected = is_injected;
        validation_record_call(&chain, &creation, RESULT_OCCLUDED);
        assert_int_equal(chain.alive, !is_injected);
        assert_false(chain.fullscreen);
    }
}

TEST(a_resize_records_the_flags_that_windows_accepts) {
    const uint32_t cases[][2] = {
        {DX_FLAG_ALLOW_MODE_SWITCH, DX_FLAG_ALLOW_MODE_SWITCH}, {DX_FLAG_WAITABLE, 0}, {DX_FLAG_DISPLAY_ONLY, 0}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        DxgiCall call = resize;
        call.flags = cases[i][0];
        assert_int_equal(record_call(record_call(direct3d12, flip), call).flags, cases[i][1]);
    }
}

TEST(a_refusal_by_the_runtime_is_explained_only_by_a_matching_rule) {
    const ValidationState chain11 = record_call(direct3d11, blit), chain12 = record_call(direct3d12, flip);
    const struct {
        const ValidationState *chain;
        DxgiCall call;
        Result result;
        int rule;
    } cases[] = {
        {&chain11, resize, RESULT_INVALID_CALL, 12},
        {&chain12, {.type = CALL_RESIZE_BUFFERS1}, RESULT_INVALID_CALL, 12},
        {&chain12, resize, RESULT_DEVICE_REMOVED, 0},
        {&chain12, present, RESULT_INVALID_CALL, 0},
        {&chain11, {CALL_RESIZE_BUFFERS, .format = FORMAT_NV12}, RESULT_INVALID_CALL, 0},
        {&chain11, {CALL_RESIZE_BUFFERS, .flags = DX_FLAG_GDI_COMPATIBLE}, RESULT_INVALID_CALL, 0},
        {&chain12, {CALL_RESIZE_BUFFERS, .width = MAX_SIDE + 1}, RESULT_INVALID_CALL, 0},
        {&direct3d12, flip, RESULT_ACCESS_DENIED, 7},
        {&direct3d11, flip, RESULT_ACCESS_DENIED, 126},
        {&direct3d11, flip, RESULT_INVALID_CALL, 0},
        {&direct3d11, composition, RESULT_ACCESS_DENIED, 0},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        ValidationResult validation = validation_explain_refusal(cases[i].chain, &cases[i].call, cases[i].result);
        assert_int_equal(validation.rule, cases[i].rule);
        assert_int_equal(validation.result, get_expected_result(cases[i].rule));
    }
    assert_non_null(strstr(validation_explain_refusal(&chain11, &resize, RESULT_INVALID_CALL).reason, "ClearState"));
    assert_null(strstr(validation_explain_refusal(&chain12, &resize, RESULT_INVALID_CALL).reason, "ClearState"));
}

int validation_chain_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(direct3d11_effects_have_their_own_limits),
        cmocka_unit_test(formats_depend_on_the_effect_and_the_api),
        cmocka_unit_test(flags_and_alpha_modes_are_refused_only_where_that_is_confirmed),
        cmocka_unit_test(only_flip_chains_compete_for_a_window),
        cmocka_unit_test(a_direct3d11_view_or_binding_holds_a_buffer),
        cmocka_unit_test(direct3d11_manages_its_buffers),
        cmocka_unit_test(direct3d11_presentation_follows_the_shared_rules),
        cmocka_unit_test(a_composition_chain_has_no_window),
        cmocka_unit_test(an_occluded_creation_leaves_a_windowed_chain_unless_it_was_injected),
        cmocka_unit_test(a_resize_records_the_flags_that_windows_accepts),
        cmocka_unit_test(a_refusal_by_the_runtime_is_explained_only_by_a_matching_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
