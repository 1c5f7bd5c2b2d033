#include "dxgi/trace.h"

#include <stdarg.h>
#include <stdio.h>

enum { CALLS_PROCESS = 1, ARGUMENTS_CAPACITY = 1280 };
typedef enum { TRACK_CPU = 1, TRACK_GPU, TRACK_DISPLAY } FrameTrack;

static void write_event(Output *trace, const char *format, ...) PRINTF_LIKE(2);

static void write_event(Output *trace, const char *format, ...) {
    char event[ARGUMENTS_CAPACITY + 256] = ",\n";
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(event + 2, sizeof event - 2, format, arguments);
    va_end(arguments);
    output_write(trace, event, (size_t)length + 2);
}

// `arguments` are the members of a JSON object.
static void write_slice(Output *trace, int process, int track, const char *name, double start, double end,
                        const char *arguments) {
    write_event(trace, "{\"name\":\"%s\",\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"ts\":%.1f,\"dur\":%.1f,\"args\":{%s}}",
                name, process, track, start * 1e6, (end - start) * 1e6, arguments);
}

void trace_start(Output *trace) {
    output_set_header(trace, TRACE_HEADER);
    output_set_trailer(trace, "\n]\n");
}

void trace_write_call(Output *trace, const DxgiCall *call, double end) {
    if (is_uneventful_poll(call)) return;
    char described[1024], violation[32] = "", arguments[ARGUMENTS_CAPACITY];
    call_describe(call, described, sizeof described);
    if (call->broken_rule) snprintf(violation, sizeof violation, ",\"violation\":\"R%d\"", call->broken_rule);
    snprintf(arguments, sizeof arguments, "\"window\":%d,%s,\"result\":\"%s\"%s%s", call->window_id, described,
             result_name(call->result), call->injected ? ",\"injected\":true" : "", violation);
    write_slice(trace, CALLS_PROCESS, call->window_id, call_names[call->type], call->start_time, end, arguments);
    if (call->type == CALL_PRESENT || call->result != RESULT_OK) output_flush(trace);
}

void trace_write_rebuild(Output *trace, int window_id, const char *cause, double start, double end) {
    char arguments[ARGUMENTS_CAPACITY];
    snprintf(arguments, sizeof arguments, "\"window\":%d,\"cause\":\"%s\"", window_id, cause);
    write_slice(trace, CALLS_PROCESS, window_id, "rebuild", start, end, arguments);
}

// Its tracks have the next numbers. Perfetto needs each to differ from those of all other processes.
static int get_process_id(int window_id) {
    return 1000000 + 10 * window_id;
}

static void name_tracks(Output *trace, int window_id) {
    const char *const names[] = {[TRACK_CPU] = "CPU", [TRACK_GPU] = "GPU", [TRACK_DISPLAY] = "Display"};
    int process = get_process_id(window_id);
    write_event(trace, "{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":%d,\"args\":{\"name\":\"window %d frames\"}}",
                process, window_id);
    for (int track = TRACK_CPU; track <= TRACK_DISPLAY; track++) {
        write_event(trace, "{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":%d,\"tid\":%d,\"args\":{\"name\":\"%s\"}}",
                    process, process + track, names[track]);
    }
}

// Slices of one track must not overlap, even by rounding. Returns the slice's end.
static double write_frame_slice(Output *trace, int window_id, FrameTrack track, const FrameRecord *frame, double start,
                                double end) {
    const double resolution = 2e-7;
    char name[48], arguments[128];
    snprintf(name, sizeof name, "frame %llu%s", (unsigned long long)frame->index,
             track == TRACK_DISPLAY && !frame->measured ? " (modelled)" : "");
    snprintf(arguments, sizeof arguments, "\"window\":%d,\"missed\":%s,\"dropped\":%s", window_id,
             frame->missed ? "true" : "false", frame->dropped ? "true" : "false");
    write_slice(trace, get_process_id(window_id), get_process_id(window_id) + (int)track, name, start,
                MAX(end - resolution, start), arguments);
    return MAX(end, start + resolution);
}

// Several frames wait at once, so these are asynchronous slices.
static void write_queue_slice(Output *trace, int window_id, const FrameRecord *frame) {
    const double times[] = {frame->gpu_done, frame->flip.shown};
    for (int i = 0; i < COUNT_OF(times); i++) {
        write_event(
            trace,
            "{\"name\":\"Queue\",\"cat\":\"frame\",\"ph\":\"%c\",\"id2\":{\"local\":%llu},\"pid\":%d,\"tid\":%d,"
            "\"ts\":%.1f,\"args\":{\"frame\":%llu}}",
            i == 0 ? 'b' : 'e', (unsigned long long)frame->index, get_process_id(window_id),
            get_process_id(window_id) + TRACK_CPU, times[i] * 1e6, (unsigned long long)frame->index);
    }
}

void trace_write_frame(Output *trace, FrameTracks *tracks, int window_id, const FrameRecord *frame) {
    if (!tracks->is_named) name_tracks(trace, window_id);
    tracks->is_named = true;
    tracks->cpu_end =
        write_frame_slice(trace, window_id, TRACK_CPU, frame, MAX(frame->start, tracks->cpu_end), frame->present);
    tracks->gpu_end =
        write_frame_slice(trace, window_id, TRACK_GPU, frame, MAX(frame->gpu_start, tracks->gpu_end), frame->gpu_done);
    if (frame->dropped) return;
    if (frame->flip.shown > frame->gpu_done) write_queue_slice(trace, window_id, frame);
    const FrameRecord *previous = &tracks->shown_frame;
    if (previous->index && frame->flip.shown <= previous->flip.shown) return;
    if (previous->index)
        write_frame_slice(trace, window_id, TRACK_DISPLAY, previous, previous->flip.shown, frame->flip.shown);
    tracks->shown_frame = *frame;
}
