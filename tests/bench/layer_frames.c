// Draws frames with the layer's hooks and without them in one process, by exchanging the contents of the vtables.
// Arguments: the width, the height and the seconds for each of the two measurements.
//
// It creates the file `ready` once it has the runtime's own methods, and then waits for the file `loaded`. Each line of
// `report` is a name and two values, with the hooks and without: `cost` and `period` are a round's seconds a frame,
// and `timer` has the GPU timer thread's CPU seconds a frame.
#include "layer_frames.h"

#include <dxgi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tlhelp32.h>

enum { MAX_METHODS = 96, ROUND_FRAMES = 16, WARM_UP_FRAMES = 3 };
enum { HOOKED, BARE };

static struct {
    void *address, *methods[2][MAX_METHODS];
    size_t size;
} vtables[MAX_HOOKED_OBJECTS];
static int vtable_count, current_variant, hooked_frame_count;
static IDXGISwapChainVtbl runtime_methods;
double runtime_seconds;

double get_time(void) {
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

// Lies between the layer and the runtime. Both variants use one interval, since a change makes Wine rebuild the chain.
static HRESULT STDMETHODCALLTYPE time_present(IDXGISwapChain *chain, UINT interval, UINT flags) {
    static UINT hooked_interval;
    if (current_variant == HOOKED) hooked_interval = interval;
    double start_time = get_time();
    HRESULT result = runtime_methods.Present(chain, hooked_interval, flags);
    runtime_seconds += get_time() - start_time;
    return result;
}

void write_protected(void *destination, const void *source, size_t size) {
    DWORD protection;
    VirtualProtect(destination, size, PAGE_EXECUTE_READWRITE, &protection);
    memcpy(destination, source, size);
    VirtualProtect(destination, size, protection, &protection);
}

static void create_variant(int variant, SIZE size) {
    HookedObject objects[MAX_HOOKED_OBJECTS];
    HWND window = CreateWindowExW(0, L"layer_frames", L"Layer benchmark", WS_POPUP | WS_VISIBLE, 120, 80, size.cx,
                                  size.cy, NULL, NULL, NULL, NULL);
    vtable_count = subject_create(window, size, objects);
    if (variant == BARE) {
        IDXGISwapChainVtbl *vtable = *(IDXGISwapChainVtbl **)objects[0].object, timed_methods = *vtable;
        runtime_methods = *vtable;
        timed_methods.Present = time_present;
        write_protected(vtable, &timed_methods, sizeof timed_methods);
        subject_time_submissions();
    }
    for (int i = 0; i < vtable_count; i++) {
        vtables[i].address = *(void **)objects[i].object;
        vtables[i].size = objects[i].vtable_size;
        memcpy(vtables[i].methods[variant], vtables[i].address, vtables[i].size);
    }
    if (variant == HOOKED) return;
    subject_release();
    DestroyWindow(window);
}

static void start_round(int variant) {
    for (MSG message; PeekMessageW(&message, NULL, 0, 0, PM_REMOVE);)
        DispatchMessageW(&message);
    current_variant = variant;
    for (int i = 0; i < vtable_count; i++)
        write_protected(vtables[i].address, vtables[i].methods[variant], vtables[i].size);
    for (int i = 0; i < WARM_UP_FRAMES; i++)
        subject_draw_frame();
    hooked_frame_count += variant == HOOKED ? WARM_UP_FRAMES + ROUND_FRAMES : 0;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The median time of a frame's calls, without waits for the GPU and without the runtime's submissions, in which a
// software rasteriser's threads preempt this one.
static double measure_cost(void) {
    double costs[ROUND_FRAMES];
    for (int i = 0; i < ROUND_FRAMES; i++) {
        subject_wait_for_gpu();
        runtime_seconds = 0;
        double start_time = get_time();
        subject_draw_frame();
        costs[i] = get_time() - start_time - runtime_seconds;
    }
    qsort(costs, ROUND_FRAMES, sizeof *costs, compare_doubles);
    return costs[ROUND_FRAMES / 2];
}

static double measure_period(void) {
    double start_time = get_time();
    for (int i = 0; i < ROUND_FRAMES; i++)
        subject_draw_frame();
    return (get_time() - start_time) / ROUND_FRAMES;
}

static void run_rounds(FILE *report, const char *name, double (*measure)(void), double seconds) {
    double end_time = get_time() + seconds, values[2];
    for (int round = 0; get_time() < end_time; round++) {
        for (int i = round; i < round + 2; i++) {
            start_round(i % 2);
            values[i % 2] = measure();
        }
        fprintf(report, "%s %.9f %.9f\n", name, values[HOOKED], values[BARE]);
    }
}

// The GPU timer is the only time-critical thread.
static double get_timer_cpu_seconds(void) {
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 entry = {.dwSize = sizeof entry};
    double seconds = 0;
    for (bool has_entry = Thread32First(snapshot, &entry); has_entry; has_entry = Thread32Next(snapshot, &entry)) {
        if (entry.th32OwnerProcessID != GetCurrentProcessId()) continue;
        HANDLE thread = OpenThread(THREAD_QUERY_INFORMATION, FALSE, entry.th32ThreadID);
        FILETIME unused, kernel, user;
        if (GetThreadPriority(thread) == THREAD_PRIORITY_TIME_CRITICAL &&
            GetThreadTimes(thread, &unused, &unused, &kernel, &user))
            seconds += (kernel.dwLowDateTime + user.dwLowDateTime) / 1e7;
        CloseHandle(thread);
    }
    CloseHandle(snapshot);
    return seconds;
}

int main(int count, char **arguments) {
    if (count != 4) return 2;
    SIZE size = {strtol(arguments[1], NULL, 10), strtol(arguments[2], NULL, 10)};
    RegisterClassW(&(WNDCLASSW){.lpfnWndProc = DefWindowProcW, .lpszClassName = L"layer_frames"});
    // Wine 8 would unload it with the first device.
    LoadLibraryW(L"winevulkan.dll");
    create_variant(BARE, size);
    CloseHandle(CreateFileW(L"ready", GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL));
    while (GetFileAttributesW(L"loaded") == INVALID_FILE_ATTRIBUTES)
        Sleep(10);
    create_variant(HOOKED, size);
    if (memcmp(vtables[0].methods[HOOKED], vtables[0].methods[BARE], vtables[0].size) == 0) {
        fprintf(stderr, "layer_frames: the swap chain is not hooked\n");
        return 1;
    }
    FILE *report = fopen("report", "w");
    if (!report) return 1;
    run_rounds(report, "cost", measure_cost, strtod(arguments[3], NULL));
    run_rounds(report, "period", measure_period, strtod(arguments[3], NULL));
    fprintf(report, "timer %.9f 0\n", get_timer_cpu_seconds() / hooked_frame_count);
    start_round(HOOKED);
    subject_release();
    return fclose(report) != 0;
}
