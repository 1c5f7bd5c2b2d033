#include "core/analysis.h"

#include <math.h>

static FrameRecord convert_frame(const CapturedFrame *frame, uint64_t index) {
    double gpu_done = frame->present + frame->ready, shown = frame->present + frame->shown;
    return (FrameRecord){
        .index = index,
        .interval = frame->interval,
        .tearing = frame->tearing,
        .start = frame->present + (isnan(frame->start) ? 0 : frame->start),
        .target = NAN,
        .present = frame->present,
        .gpu_start = gpu_done - frame->gpu,
        .gpu_done = gpu_done,
        .in_present = frame->in_present,
        .gpu = frame->gpu,
        .flip = {.latch = shown, .shown = shown, .interval = frame->interval, .composed = frame->composed},
        .dropped = frame->has_display_time && isnan(frame->shown),
        .observed = frame->has_display_time,
        .measured = true,
    };
}

CaptureCounts analysis_add_frames(FrameLog *log, const Capture *capture) {
    CaptureCounts counts = {0};
    uint64_t index = 0;
    for (const CapturedFrame *frame = capture->frames; frame < capture->frames + capture->count; frame++) {
        counts.generated_count += frame->generated;
        if (frame->generated || isnan(frame->present)) continue;
        counts.mode_counts[frame->mode]++;
        FrameRecord record = convert_frame(frame, ++index);
        frame_log_add(log, &record);
    }
    return counts;
}
