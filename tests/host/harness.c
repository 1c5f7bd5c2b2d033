#include "harness.h"

#include "compat/conditions.h"
#include "host/frame.h"
#include "host/rebuild.h"
#include "host/recovery.h"

#include <stdio.h>
#include <string.h>

Host host;
FakeBackend fake;
Viewport *first, *second;
double start_margin;
static int failed_check_count, test_count, passed_count;
static double start_time; // of the first viewport's next frame, or 0 before it is chosen
static double wake_time;

void check(bool condition, const char *text, const char *file, int line) {
    if (!condition) printf("  %s:%d: expected %s\n", file, line, text);
    failed_check_count += !condition;
}

Viewport *open_viewport(void) {
    Error error;
    Viewport *viewport = host_create_viewport(&host);
    viewport->requested_desc.size = (Size){320, 240};
    viewport_begin_open(viewport, &(WindowOptions){.bounds.size = {320, 240}}, "");
    CHECK(viewport_finish_open(viewport, &error));
    return viewport;
}

static void run_frame(Viewport *viewport) {
    if (!host_handle_error(&host, viewport, viewport_poll(viewport, true))) return;
    if (viewport->frame.awaits_present) {
        wake_time = 0;
        host_handle_error(&host, viewport, viewport_present(viewport, 1, false));
        return;
    }
    if (start_margin > 0 && viewport == first) {
        if (start_time == 0) start_time = timeline_next_vblank(&viewport->timeline, fake_time) - start_margin;
        wake_time = MIN(wake_time, start_time);
        if (fake_time < start_time) return;
        start_time = 0;
    }
    viewport_begin_frame(viewport);
    if (host_handle_error(&host, viewport, viewport_apply_desc(viewport)) &&
        host_handle_error(&host, viewport, viewport_submit(viewport, 0, 0))) {
        host_handle_error(&host, viewport, viewport_present(viewport, 1, false));
    }
}

void run_for(double seconds) {
    for (double end = fake_time + seconds; fake_time < end && !host.failure.text[0]; fake_time += 1e-5) {
        wake_time = fake_time + 0.001;
        host_poll(&host);
        for (int i = 0; i < host.context.viewport_count; i++)
            run_frame(host.viewports[i]);
        host_sleep(&host, wake_time, false);
    }
}

void inject(CallType call, Result result, int times, const Viewport *viewport) {
    interceptor_add_fault(&host.context.interceptor, (Fault){call, result, 0, times, viewport ? viewport->id : 0});
}

int take_events(EventType type, Event *last) {
    int count = 0;
    for (Event event; events_pop(&host.context.events, &event);) {
        if (event.type == type && last) *last = event;
        count += event.type == type;
    }
    return count;
}

uint64_t count_frames(const Viewport *viewport, double seconds) {
    uint64_t before = viewport->counters.frames;
    run_for(seconds);
    return viewport->counters.frames - before;
}

void run_test(void (*test)(void), const char *name) {
    Error error;
    failed_check_count = 0;
    start_margin = 0;
    virtual_display_options = (VirtualDisplayOptions){0};
    simulated_conditions = (SimulatedConditions){0};
    memset(&host, 0, sizeof host);
    fake_backend_init(&fake);
    host_init(&host, (Backend *[API_COUNT]){&fake.backend, &fake.backend});
    host.context.headless = true;
    CHECK(host_start(&host, &error));
    first = open_viewport();
    second = open_viewport();
    run_for(0.2);
    take_events(EVENT_REBUILD, NULL);
    test();
    host_stop(&host);
    CHECK(host.leak_count == 0 && fake.context_count == 0 && host.context.interceptor.counters.violation_count == 0);
    printf("%s %s\n", failed_check_count ? "FAIL " : "ok   ", name);
    test_count++;
    passed_count += failed_check_count == 0;
}

int main(void) {
    run_host_tests();
    run_display_tests();
    printf("%d passed, %d failed, 0 skipped\n", passed_count, test_count - passed_count);
    return passed_count != test_count;
}
