// A capture's frames and swap chains, as its readers leave them.
#pragma once

#include "core/display.h"

enum { MAX_CAPTURE_ROWS = 20000000, MAX_CAPTURE_CHAINS = 1024 };

typedef enum {
    PRESENT_MODE_UNKNOWN,
    PRESENT_MODE_LEGACY_FLIP,
    PRESENT_MODE_LEGACY_COPY,
    PRESENT_MODE_INDEPENDENT_FLIP,
    PRESENT_MODE_COMPOSED_FLIP,
    PRESENT_MODE_OVERLAY_FLIP,
    PRESENT_MODE_GPU_COPY,
    PRESENT_MODE_CPU_COPY,
    PRESENT_MODE_ATLAS,
    PRESENT_MODE_COUNT
} PresentMode;

// PresentMon's names, by PresentMode. The list ends with NULL.
extern const char *const present_mode_names[];

// Seconds; NaN where the capture has no value. `start`, `ready` and `shown` count from the Present call.
typedef struct {
    double present;
    float start; // at most 0: the return of the previous Present, or the start that MsFrameWork gives
    float cpu, gpu, ready, shown, in_present;
    float clock_step; // for the reader: since the chain's previous row, by the interval columns
    uint16_t chain;
    uint8_t multiplier; // of frame generation, or 0
    int8_t interval;
    uint8_t mode; // a PresentMode
    bool tearing, composed;
    bool generated;        // by frame generation, not rendered by the application
    bool has_display_time; // if so, a `shown` of NaN is a dropped frame; if not, it is missing data
} CapturedFrame;

typedef enum { LIMITER_NONE, LIMITER_VSYNC, LIMITER_CAP } Limiter;

typedef struct {
    char application[96], address[24], process[16];
    int first, frames; // its range of Capture.frames
    int cost_count;    // frames that a workload can replay
    int generated_count, missing_count, replaced_count;
    bool has_modes, has_cpu_column, has_gpu_column;
    bool has_frame_work; // its CPU times are MsFrameWork, which excludes waits
    bool is_modelled;    // a row's DisplaySource says so
    bool is_generation_inferred, is_gpu_estimated;
    Display display;    // its monitor; a period of 0 if none could be found
    bool shows_refresh; // its display times confirm that period
    Limiter limiter;
    double limited_interval;
    bool cpu_includes_waits, are_waits_removed;
} CapturedChain;

typedef struct {
    CapturedFrame *frames; // grouped by chain
    int count, capacity;
    CapturedChain chains[MAX_CAPTURE_CHAINS];
    int chain_count;
    int part_count;      // more than 1 for joined captures
    long truncated_line; // the last half-written line, which was skipped; or 0
} Capture;

// A workload needs costs, the check of the display model each joined part's own clock, and an analysis Present times.
typedef enum { NEED_COSTS, NEED_TIMES, NEED_PRESENTS } CaptureNeed;

void capture_free(Capture *capture);

bool capture_is_compositor(const CapturedChain *chain);

// Whether the frame is the application's own and has both costs.
bool capture_has_costs(const CapturedFrame *frame);
