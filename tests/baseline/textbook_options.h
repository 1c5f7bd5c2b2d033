// The textbook programs' command line.
#pragma once
#include <windows.h>

#include <stdbool.h>

// textbook_options.c has the name and the description of each.
typedef enum {
    BUG_STALE,
    BUG_CRASH,
    BUG_HANG,
    BUG_DIALOG,
    BUG_DEPTH,
    BUG_BAND,
    BUG_NO_DRAIN,
    BUG_KEPT_BUFFER,
    BUG_STALE_VIEWPORT,
    BUG_SMALL_DEPTH,
    BUG_STALE_INDEX,
    BUG_OUTER_SIZE,
    BUG_DROPPED_FLAGS,
    BUG_NO_FULLSCREEN_RESIZE,
    BUG_ZERO_SIZE,
    BUG_REBUILD_ON_STILL_DRAWING,
    BUG_LOST_PLACEMENT,
    BUG_LEAK,
    BUG_TEARING_IN_FULLSCREEN,
    BUG_RELEASE_IN_FULLSCREEN,
    BUG_IGNORED_LOSS,
    BUG_CRASH_ON_LOSS,
    BUG_HANG_ON_LOSS,
    BUG_DEVICE_LEAK,
    BUG_COUNT
} Bug;

typedef struct {
    SIZE size, min_size;
    int interval, frames, ignored_key_number;
    double gpu_ms, cpu_ms;
    bool drag_end, no_stamp, no_stretch, splash, rest, timestamps;
    bool exclusive, dxgi_alt_enter, tearing, waitable, do_not_wait, exit_on_loss, mode_switch, solid;
    float clear_color[4];
    const char *report;
    bool bugs[BUG_COUNT];
} Options;
extern Options options;

// Exits with status 2 on an argument that is not valid.
void parse_options(int count, char **arguments);
