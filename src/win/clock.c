// The clock and sleeping, apart from the rest so that tests can link their own.
#include "win/system.h"

#include <stdlib.h>
#include <string.h>

#ifndef CREATE_WAITABLE_TIMER_HIGH_RESOLUTION
#define CREATE_WAITABLE_TIMER_HIGH_RESOLUTION 0x2
#endif

static const double timer_slack = 0.0011, longest_sleep = 3600;

static int64_t first_tick;
static double tick_seconds, clock_speed = 1;

// SWAPLAB_CLOCK_SPEED lets the tests of long timeouts finish quickly.
static double get_clock_speed(void) {
    char text[32] = "";
    GetEnvironmentVariableA("SWAPLAB_CLOCK_SPEED", text, sizeof text);
    double speed = strtod(text, NULL);
    return speed >= 1 && speed <= 1000 ? speed : 1;
}

double clock_from_ticks(int64_t ticks) {
    return (double)(ticks - first_tick) * tick_seconds;
}

int64_t clock_to_ticks(double time) {
    return first_tick + (int64_t)(time / tick_seconds);
}

void clock_set_origin(int64_t ticks) {
    clock_now();
    first_tick = ticks;
}

double clock_now(void) {
    LARGE_INTEGER ticks;
    QueryPerformanceCounter(&ticks);
    if (tick_seconds == 0) {
        first_tick = ticks.QuadPart;
        LARGE_INTEGER frequency;
        QueryPerformanceFrequency(&frequency);
        clock_speed = get_clock_speed();
        tick_seconds = clock_speed / (double)frequency.QuadPart;
    }
    return clock_from_ticks(ticks.QuadPart);
}

// Manual reset, because Wine leaves the other kind signalled when it is set again.
HANDLE timer_create_manual(void) {
    DWORD kind = CREATE_WAITABLE_TIMER_HIGH_RESOLUTION | CREATE_WAITABLE_TIMER_MANUAL_RESET;
    return CreateWaitableTimerExW(NULL, NULL, kind, TIMER_ALL_ACCESS);
}

static void set_timer_after(HANDLE timer, double seconds) {
    LARGE_INTEGER due = {.QuadPart = -(LONGLONG)(CLAMP(seconds, 0, longest_sleep) / clock_speed * 1e7) - 1};
    SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE);
}

void timer_set(HANDLE timer, double deadline) {
    set_timer_after(timer, deadline - clock_now());
}

int sleep_until(double deadline, const HANDLE *handles, int count, bool precise) {
    static THREAD_LOCAL HANDLE timer;
    if (!timer) timer = timer_create_manual();

    double seconds = deadline - clock_now() - (precise ? timer_slack : 0);
    if (seconds > 0) {
        HANDLE all[MAXIMUM_WAIT_OBJECTS];
        if (count) memcpy(all, handles, sizeof(HANDLE) * (size_t)count);
        all[count] = timer;
        set_timer_after(timer, seconds);
        DWORD woken = WaitForMultipleObjects((DWORD)count + 1, all, FALSE, INFINITE);
        if (woken < (DWORD)count) return (int)woken;
    }
    while (precise && seconds < longest_sleep && clock_now() < deadline)
        YieldProcessor();
    return -1;
}
