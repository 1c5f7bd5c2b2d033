// One window with its swap chain. The caller's loop takes each viewport through the steps of a frame:
//
//     viewport_poll -> (start policy) -> viewport_begin_frame -> (resize policy) -> viewport_apply_desc
//         -> viewport_submit -> viewport_present
//
// A step returns RESULT_OK, RESULT_PENDING, or a failure for host_handle_error. No step blocks on the GPU.
#pragma once

#include "core/frame_log.h"
#include "core/plan.h"
#include "gpu/fences.h"
#include "win/screen.h"
#include "win/window_thread.h"

// From the range that HRESULTs leave to applications.
enum {
    RESULT_PENDING = 0x20000001, // the step has arranged for host_sleep to return when it is worth asking again
    RESULT_GPU_TIMEOUT,
};

// How long the GPU has been waited for without progress.
typedef struct {
    double start_time; // 0 before the first wait on this device
    uint64_t completed_value;
    bool is_stalled;
    Error timeout_message;
} GpuWait;

// What the viewports share. The host owns it.
typedef struct {
    Backend *backend;
    Interceptor interceptor;
    Fences fences;
    EventQueue events;
    WindowThread window_thread;
    CsvWriter csv;
    bool headless, draws_stamp;
    bool device_lost;
    bool needs_new_device;   // for a chain that is created with it
    bool is_device_reserved; // for that chain, which must be its first
    bool frame_finished;     // since the last failure
    int viewport_count;
    GpuWait gpu_wait;
    double wake_time;
} ViewportContext;

typedef struct {
    int consecutive_failure_count; // since a frame last finished
    double retry_time;
} RecoveryState;

typedef struct {
    uint64_t frames, resizes, creations, skipped;
    double rebuild_seconds, drain_seconds;
} ViewportCounters;

typedef struct {
    uint64_t drain_value; // 0 unless the queue is being drained
    double start_time, last_time;
    bool policy_consulted; // again, after the drain
    bool postponed;        // this frame is drawn without the rebuild that it needs
    Desc refused_desc;     // one that the machine would not build, and why
    Error refusal;
} RebuildState;

typedef struct {
    bool requested;
    bool current; // DXGI's state, when last seen
    int monitor;
    Result refusal;
    bool is_refusal_injected;
} ExclusiveState;

typedef struct {
    Scene scene;
    uint64_t version;
    Shaders shaders;
    double spin, spin_origin;
    bool crops;
    Image stamp;
    Canvas overlay;
    uint64_t overlay_version;
    bool shows_overlay;
} Content;

typedef struct {
    bool requested;
    uint64_t fence_value; // 0 until the copy has been submitted
    FrameParameters parameters;
} Readback;

typedef struct {
    bool skip_pacing; // for the next frame
    bool occluded;
    bool waits_for_latency_object;
    HMONITOR monitor;
    double nominal_period;
    double ready_time, present_return_time, occlusion_test_time;
    double skipping_since; // of Present's WAS_STILL_DRAWING
    bool skipping_reported;
} PacingState;

typedef struct {
    FrameRecord record;
    WindowState window_state; // what the frame was started for
    FrameParameters parameters;
    bool is_urgent;      // it replaces the queued frames
    bool awaits_present; // submitted, and neither presented nor abandoned
} CurrentFrame;

typedef struct {
    ViewportContext *context;
    int id; // from 1, never reused
    bool is_open;
    Window window;
    WindowOptions window_options;
    WindowState window_state; // as of this iteration of the loop
    SwapChain chain;
    RenderContext *render_context;

    Desc requested_desc, current_desc, last_valid_desc;
    ColorSpace color_space; // that of `current_desc`, with SPACE_AUTO resolved
    Plan pending_rebuild;
    RebuildState rebuild;
    bool raw_access_active;
    ExclusiveState exclusive;
    RecoveryState recovery;
    Error failure; // once set, the viewport draws no more

    Content content;
    Readback readback;
    Timeline timeline;
    FrameLog frame_log;
    FrameTracks frame_tracks;
    PacingState pacing;
    uint64_t frame_fence_values[MAX_IN_FLIGHT];
    CurrentFrame frame;
    FrameParameters presented;
    Size presented_window_size;

    const char *blocking_reason;
    double blocked_since;
    ViewportCounters counters;
} Viewport;

// NULL without memory.
Viewport *viewport_create(ViewportContext *context, int id);

// In two halves, so that the device can be made meanwhile.
void viewport_begin_open(Viewport *viewport, const WindowOptions *options, const char *title);
bool viewport_finish_open(Viewport *viewport, Error *error);

// For these three, the GPU must be done with the viewport's work.
void viewport_release_targets(Viewport *viewport);
void viewport_release_device_objects(Viewport *viewport);
void viewport_destroy(Viewport *viewport);

void viewport_release_chain(Viewport *viewport);
void viewport_release_chain_without_flush(Viewport *viewport); // for a script, which may then break R126
void viewport_require_rebuild(Viewport *viewport, Step step, const char *cause);
void viewport_push_event(Viewport *viewport, Event event);

// Whether every presented frame has left the GPU.
bool viewport_is_idle(const Viewport *viewport);
void viewport_retire_completed_frames(Viewport *viewport);

// Forgets what frame statistics have said of the display.
void viewport_reset_display(Viewport *viewport);

// Records what the viewport waits for, and until when at most. Both return RESULT_PENDING, unless the GPU has made no
// progress within its timeout.
Result viewport_wait(Viewport *viewport, const char *reason, double deadline);
Result viewport_wait_for_gpu(Viewport *viewport, const char *reason);

bool viewport_is_readback_ready(Viewport *viewport);
bool viewport_take_readback(Viewport *viewport, Image *image, Error *error);
