#include "layer/layer.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>

Layer layer;
THREAD_LOCAL int hook_depth;

static const double repeated_violation_interval = 0.1;
static SRWLOCK record_lock;

#define SIZE_UP_TO(member) (offsetof(LayerRecord, member) + sizeof(((LayerRecord *)NULL)->member))

static void send_record(const LayerRecord *record, size_t size) {
    AcquireSRWLockExclusive(&record_lock);
    layer_write_record(layer.connection.channel, record, size);
    ReleaseSRWLockExclusive(&record_lock);
}

static void send_with_text(LayerRecord *record, const char *text) {
    snprintf(record->text, sizeof record->text, "%s", text);
    send_record(record, SIZE_UP_TO(text));
}

void layer_send_text(RecordType type, const char *text) {
    send_with_text(&(LayerRecord){.type = type}, text);
}

void layer_send_event(Event event, const char *text) {
    event.time = clock_now();
    send_with_text(&(LayerRecord){.type = RECORD_EVENT, .event = event}, text);
}

void layer_send_frame(const FrameRecord *frame) {
    LayerRecord record;
    record.type = RECORD_FRAME;
    record.frame = *frame;
    send_record(&record, SIZE_UP_TO(frame));
}

// The innermost caller that is neither the layer nor a system library, such as d3d11.dll.
static void describe_caller(char *text, size_t capacity) {
    void *addresses[32];
    wchar_t system_directory[MAX_PATH], path[PATH_CAPACITY];
    UINT system_length = GetSystemDirectoryW(system_directory, MAX_PATH);
    int count = RtlCaptureStackBackTrace(1, COUNT_OF(addresses), addresses, NULL);
    for (int i = 0; i < count; i++) {
        HMODULE module;
        if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                                addresses[i], &module) ||
            module == layer.module || !GetModuleFileNameW(module, path, COUNT_OF(path)) ||
            _wcsnicmp(path, system_directory, system_length) == 0)
            continue;
        char name[MAX_PATH] = "";
        const wchar_t *separator = wcsrchr(path, L'\\');
        WideCharToMultiByte(CP_UTF8, 0, separator ? separator + 1 : path, -1, name, sizeof name - 1, NULL, NULL);
        snprintf(text, capacity, "%s+0x%llX", name, (unsigned long long)((char *)addresses[i] - (char *)module));
        return;
    }
    snprintf(text, capacity, "an unknown module");
}

// A mistake in every frame is counted each time, but would fill the ring with its text.
static bool is_repeated(const DxgiCall *call, int rule) {
    static int last_rule;
    static CallType last_type;
    static double last_time;
    double now = clock_now();
    AcquireSRWLockExclusive(&record_lock);
    bool repeats = rule == last_rule && call->type == last_type && now < last_time + repeated_violation_interval;
    if (!repeats) last_time = now;
    last_rule = rule;
    last_type = call->type;
    ReleaseSRWLockExclusive(&record_lock);
    return repeats;
}

void layer_report_violation(const DxgiCall *call, const char *subject, ValidationResult validation) {
    if (!is_repeated(call, validation.rule)) {
        char arguments[256], named_call[320], caller[MAX_PATH + 32],
            located_call[sizeof named_call + sizeof caller + 8];
        Error message;
        call_format_arguments(call, arguments, sizeof arguments);
        snprintf(named_call, sizeof named_call, "%s(%s)",
                 call->type == CALL_RELEASE_CHAIN ? "IDXGISwapChain::Release" : call_names[call->type], arguments);
        describe_caller(caller, sizeof caller);
        snprintf(located_call, sizeof located_call, "%s from %s", subject ? subject : named_call, caller);
        describe_violation(&message, located_call, validation);
        layer_send_text(RECORD_VIOLATION, message.text);
    }
    InterlockedIncrement64((volatile LONG64 *)&layer.status->counters.violations); // after its text
}

static void report_violation(const DxgiCall *call, ValidationResult validation) {
    layer_report_violation(call, NULL, validation);
}

static void record_call(const DxgiCall *call) {
    InterlockedIncrement64((volatile LONG64 *)&layer.status->counters.call_counts[call->type]);
    if (!layer.options.traces_calls || is_uneventful_poll(call)) return;
    send_record(&(LayerRecord){.type = RECORD_CALL, .call = *call, .end_time = clock_now()}, SIZE_UP_TO(end_time));
}

const InterceptorObserver layer_observer = {report_violation, record_call};
