// The events of --trace, in the Chrome trace format. Process 1 has a track of calls for each window, and track 0 for
// the device. Each window's frames are a process of their own, with CPU, GPU, queue and display tracks.
#pragma once

#include "core/call.h"
#include "core/timeline.h"
#include "win/output.h"

// All zeroes is a window that has had no frame.
typedef struct {
    bool is_named;
    double cpu_end, gpu_end;
    FrameRecord shown_frame; // which is on the display until the next
} FrameTracks;

void trace_start(Output *trace);
void trace_write_call(Output *trace, const DxgiCall *call, double end);
void trace_write_rebuild(Output *trace, int window_id, const char *cause, double start, double end);
void trace_write_frame(Output *trace, FrameTracks *tracks, int window_id, const FrameRecord *frame);
