#include "unit.h"

#include "core/drain.h"

// Only their addresses matter.
static const char queue, other_queue, third_queue, fence, other_fence;

static DrainTracker create_presented_tracker(void) {
    DrainTracker tracker = {0};
    drain_record_present(&tracker, &queue);
    return tracker;
}

TEST(a_chain_without_a_present_needs_no_drain) {
    DrainTracker tracker = {0};
    drain_record_signal(&tracker, &queue, &fence, 1);
    assert_int_equal(drain_record_poll(&tracker, &fence, 1), 1);
    assert_false(tracker.is_undrained);
}

TEST(a_wait_for_a_signal_after_the_present_drains_until_the_next_present) {
    DrainTracker tracker = create_presented_tracker();
    drain_record_signal(&tracker, &queue, &fence, 5);
    drain_record_signal(&tracker, &queue, &fence, 6);
    assert_true(tracker.is_undrained);
    drain_record_cpu_wait(&tracker, &fence, 5);
    assert_false(tracker.is_undrained);
    drain_record_present(&tracker, &queue);
    drain_record_cpu_wait(&tracker, &fence, 6);
    assert_true(tracker.is_undrained);
}

TEST(a_wait_for_an_earlier_value_or_another_fence_does_not_drain) {
    DrainTracker tracker = create_presented_tracker();
    drain_record_signal(&tracker, &queue, &fence, 5);
    drain_record_cpu_wait(&tracker, &fence, 4);
    drain_record_cpu_wait(&tracker, &other_fence, 5);
    assert_int_equal(drain_record_poll(&tracker, &other_fence, 9), 9);
    assert_true(tracker.is_undrained);
}

TEST(a_temporary_fence_drains) {
    DrainTracker tracker = create_presented_tracker();
    drain_record_signal(&tracker, &queue, &fence, 500);
    drain_record_signal(&tracker, &queue, &other_fence, 1);
    drain_record_cpu_wait(&tracker, &other_fence, 1);
    assert_false(tracker.is_undrained);
}

TEST(a_temporary_fence_at_the_address_of_a_released_one_drains) {
    DrainTracker tracker = create_presented_tracker();
    drain_record_signal(&tracker, &queue, &fence, 500);
    drain_record_signal(&tracker, &queue, &fence, 1);
    drain_record_cpu_wait(&tracker, &fence, 1);
    assert_false(tracker.is_undrained);
}

TEST(a_wait_that_is_set_before_its_signal_drains) {
    DrainTracker tracker = create_presented_tracker();
    drain_record_cpu_wait(&tracker, &fence, 7);
    drain_record_signal(&tracker, &other_queue, &fence, 7);
    assert_true(tracker.is_undrained);
    drain_record_signal(&tracker, &queue, &fence, 7);
    assert_false(tracker.is_undrained);
}

TEST(a_wait_that_is_set_before_the_present_drains_at_a_signal_after_it) {
    DrainTracker tracker = create_presented_tracker();
    drain_record_cpu_wait(&tracker, &fence, 7);
    drain_record_present(&tracker, &queue);
    drain_record_signal(&tracker, &queue, &fence, 7);
    assert_false(tracker.is_undrained);
    assert_int_equal(drain_record_poll(&tracker, &fence, 7), 7);
}

TEST(a_completed_wait_does_not_drain_a_later_signal_of_the_same_value) {
    DrainTracker tracker = create_presented_tracker();
    drain_record_cpu_wait(&tracker, &fence, 1);
    drain_record_signal(&tracker, &queue, &fence, 1);
    drain_record_signal(&tracker, &queue, &other_fence, 1);
    drain_record_cpu_wait(&tracker, &other_fence, 1);
    drain_record_present(&tracker, &queue);
    drain_record_signal(&tracker, &queue, &fence, 1);
    drain_record_signal(&tracker, &queue, &other_fence, 1);
    assert_true(tracker.is_undrained);
}

TEST(waits_on_several_fences_may_all_be_set_before_their_signals) {
    DrainTracker tracker = create_presented_tracker();
    drain_record_cpu_wait(&tracker, &fence, 7);
    drain_record_cpu_wait(&tracker, &other_fence, 3);
    drain_record_signal(&tracker, &other_queue, &other_fence, 3);
    assert_true(tracker.is_undrained);
    drain_record_signal(&tracker, &queue, &fence, 7);
    assert_false(tracker.is_undrained);
}

TEST(a_wait_for_the_previous_frame_before_the_signal_does_not_drain) {
    DrainTracker tracker = create_presented_tracker();
    drain_record_cpu_wait(&tracker, &fence, 6);
    drain_record_signal(&tracker, &queue, &fence, 7);
    assert_true(tracker.is_undrained);
}

TEST(spin_polling_drains_and_a_single_poll_does_not) {
    DrainTracker tracker = create_presented_tracker();
    drain_record_signal(&tracker, &queue, &fence, 5);
    assert_int_equal(drain_record_poll(&tracker, &fence, 5), 4);
    assert_true(tracker.is_undrained);
    assert_int_equal(drain_record_poll(&tracker, &fence, 5), 5);
    assert_false(tracker.is_undrained);

    tracker = create_presented_tracker();
    drain_record_signal(&tracker, &queue, &fence, 6);
    for (int i = 0; i < 3; i++)
        assert_int_equal(drain_record_poll(&tracker, &fence, 5), 5);
    assert_true(tracker.is_undrained);
    assert_int_equal(drain_record_poll(&tracker, &fence, 6), 6);
    assert_false(tracker.is_undrained);
}

TEST(a_removed_device_is_reported_by_the_first_poll) {
    DrainTracker tracker = create_presented_tracker();
    drain_record_signal(&tracker, &queue, &fence, 5);
    assert_int_equal(drain_record_poll(&tracker, &fence, UINT64_MAX), UINT64_MAX);
    assert_false(tracker.is_undrained);
}

TEST(a_second_queue_drains_only_after_it_has_waited_for_the_first) {
    DrainTracker tracker = create_presented_tracker();
    drain_record_signal(&tracker, &queue, &fence, 5);
    drain_record_queue_wait(&tracker, &other_queue, &fence, 4);
    drain_record_signal(&tracker, &other_queue, &other_fence, 1);
    drain_record_cpu_wait(&tracker, &other_fence, 1);
    assert_true(tracker.is_undrained);
    drain_record_queue_wait(&tracker, &other_queue, &fence, 5);
    drain_record_signal(&tracker, &other_queue, &other_fence, 2);
    drain_record_queue_wait(&tracker, &third_queue, &other_fence, 2);
    drain_record_signal(&tracker, &third_queue, &third_queue, 1);
    drain_record_cpu_wait(&tracker, &third_queue, 1);
    assert_false(tracker.is_undrained);
}

TEST(a_drain_is_seen_after_more_signals_and_waits_than_the_capacity) {
    static const char fences[3 * DRAIN_CAPACITY];
    DrainTracker tracker = create_presented_tracker();
    for (int i = 0; i < COUNT_OF(fences); i++) {
        drain_record_cpu_wait(&tracker, &fences[i], 1);
        drain_record_signal(&tracker, &queue, &fences[i], 2);
    }
    assert_true(tracker.is_undrained);
    drain_record_cpu_wait(&tracker, &fences[COUNT_OF(fences) - 1], 2);
    assert_false(tracker.is_undrained);
}

int drain_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_without_a_present_needs_no_drain),
        cmocka_unit_test(a_wait_for_a_signal_after_the_present_drains_until_the_next_present),
        cmocka_unit_test(a_wait_for_an_earlier_value_or_another_fence_does_not_drain),
        cmocka_unit_test(a_temporary_fence_drains),
        cmocka_unit_test(a_temporary_fence_at_the_address_of_a_released_one_drains),
        cmocka_unit_test(a_wait_that_is_set_before_its_signal_drains),
        cmocka_unit_test(a_wait_that_is_set_before_the_present_drains_at_a_signal_after_it),
        cmocka_unit_test(a_completed_wait_does_not_drain_a_later_signal_of_the_same_value),
        cmocka_unit_test(waits_on_several_fences_may_all_be_set_before_their_signals),
        cmocka_unit_test(a_wait_for_the_previous_frame_before_the_signal_does_not_drain),
        cmocka_unit_test(spin_polling_drains_and_a_single_poll_does_not),
        cmocka_unit_test(a_removed_device_is_reported_by_the_first_poll),
        cmocka_unit_test(a_second_queue_drains_only_after_it_has_waited_for_the_first),
        cmocka_unit_test(a_drain_is_seen_after_more_signals_and_waits_than_the_capacity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
