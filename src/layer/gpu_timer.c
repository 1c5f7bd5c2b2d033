#include "layer/gpu_timer.h"

static DWORD WINAPI watch_markers(void *argument) {
    GpuTimer *timer = argument;
    hook_depth = 1;
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
    for (uint64_t number = 1;; number++) {
        const HANDLE handles[] = {timer->stop_event, timer->events[number % MAX_MARKERS]};
        timer->graphics->await_marker(timer->context, number, handles[1]);
        if (WaitForMultipleObjects(COUNT_OF(handles), handles, FALSE, INFINITE) != WAIT_OBJECT_0 + 1) return 0;
        // A removed device reaches every value at once (R45), which would keep this thread spinning.
        if (number > timer->inserted_count) return 0;
        AcquireSRWLockExclusive(&timer->lock);
        timer->completion_times[number % MAX_MARKERS] = clock_now();
        timer->completed_count = number;
        ReleaseSRWLockExclusive(&timer->lock);
        WakeAllConditionVariable(&timer->completion);
    }
}

uint64_t gpu_timer_insert_marker(GpuTimer *timer, IUnknown *present_object) {
    if (!timer->context || timer->is_unsupported) return 0;
    if (!timer->stop_event) {
        timer->stop_event = CreateEventW(NULL, TRUE, FALSE, NULL);
        for (int i = 0; i < MAX_MARKERS; i++)
            timer->events[i] = CreateEventW(NULL, FALSE, FALSE, NULL);
    }
    uint64_t number = timer->inserted_count + 1;
    if (number - timer->completed_count >= MAX_MARKERS) return 0;
    timer->inserted_count = number;
    timer->is_unsupported =
        !timer->graphics->insert_marker(timer->context, present_object, number, timer->events[number % MAX_MARKERS]);
    if (timer->is_unsupported) return 0;
    if (!timer->thread) timer->thread = CreateThread(NULL, 0, watch_markers, timer, 0, NULL);
    return number;
}

double gpu_timer_get_completion_time(GpuTimer *timer, uint64_t number, double timeout) {
    AcquireSRWLockExclusive(&timer->lock);
    while (timer->completed_count < number && timeout > 0 &&
           SleepConditionVariableSRW(&timer->completion, &timer->lock, (DWORD)(timeout * 1000), 0)) {
    }
    double time = timer->completed_count >= number ? timer->completion_times[number % MAX_MARKERS] : 0;
    ReleaseSRWLockExclusive(&timer->lock);
    return time;
}

void gpu_timer_stop(GpuTimer *timer) {
    if (!timer->thread) return;
    SetEvent(timer->stop_event);
    WaitForSingleObject(timer->thread, INFINITE);
    CloseHandle(timer->thread);
    timer->thread = NULL;
}

void gpu_timer_close(GpuTimer *timer) {
    if (!timer->stop_event) return;
    CloseHandle(timer->stop_event);
    for (int i = 0; i < MAX_MARKERS; i++)
        CloseHandle(timer->events[i]);
}
