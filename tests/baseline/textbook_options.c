#include "textbook_options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Options options = {.size = {800, 600}, .interval = 1, .clear_color = {0.1F, 0.15F, 0.3F, 1}};

static const char *const bug_names[BUG_COUNT] = {
    // Symptoms, for testing the checks that work from outside.
    [BUG_STALE] = "stale",   // never resizes its buffers
    [BUG_CRASH] = "crash",   // crashes at a width of 1000 or more
    [BUG_HANG] = "hang",     // hangs there
    [BUG_DIALOG] = "dialog", // shows a message box there
    [BUG_DEPTH] = "depth",   // makes the depth buffer one pixel too narrow
    [BUG_BAND] = "band",     // paints only 1272x773, and the rest black
    // The classic mistakes.
    [BUG_NO_DRAIN] = "no-drain",                                 // resizes without waiting for the GPU (R14)
    [BUG_KEPT_BUFFER] = "kept-buffer",                           // holds buffer 0 across ResizeBuffers (R12)
    [BUG_STALE_VIEWPORT] = "stale-viewport",                     // keeps the initial viewport
    [BUG_SMALL_DEPTH] = "small-depth",                           // keeps the initial depth buffer
    [BUG_STALE_INDEX] = "stale-index",                           // keeps its own index across a resize (R16, R24)
    [BUG_OUTER_SIZE] = "outer-size",                             // sizes the buffers by GetWindowRect
    [BUG_DROPPED_FLAGS] = "dropped-flags",                       // passes flags of 0 to ResizeBuffers (R15)
    [BUG_NO_FULLSCREEN_RESIZE] = "no-fullscreen-resize",         // presents after a transition with no resize (R31)
    [BUG_ZERO_SIZE] = "zero-size",                               // resizes to 0x0 when minimised (R11)
    [BUG_REBUILD_ON_STILL_DRAWING] = "rebuild-on-still-drawing", // resizes after WAS_STILL_DRAWING (R25)
    [BUG_LOST_PLACEMENT] = "lost-placement",                     // restores only the size after borderless fullscreen
    [BUG_LEAK] = "leak",                                         // leaks the depth buffer in each resize
    [BUG_TEARING_IN_FULLSCREEN] = "tearing-in-fullscreen",       // presents with ALLOW_TEARING in fullscreen (R22)
    [BUG_RELEASE_IN_FULLSCREEN] = "release-in-fullscreen",       // releases a fullscreen swap chain (R35)
    // After a device loss.
    [BUG_IGNORED_LOSS] = "ignored-loss",   // continues with the lost device (R28)
    [BUG_CRASH_ON_LOSS] = "crash-on-loss", // crashes
    [BUG_HANG_ON_LOSS] = "hang-on-loss",   // waits for a fence event that is never set
    [BUG_DEVICE_LEAK] = "device-leak",     // keeps a reference to the lost device (R47)
};

static const struct {
    const char *name;
    bool *value;
} flags[] = {
    {"--drag-end", &options.drag_end},             // resizes when a drag ends, not during it
    {"--no-stamp", &options.no_stamp},             // draws no frame stamp
    {"--no-stretch", &options.no_stretch},         // uses DXGI_SCALING_NONE
    {"--splash", &options.splash},                 // shows another window for a second first
    {"--rest", &options.rest},                     // draws nothing after its first frames, to measure a floor
    {"--timestamps", &options.timestamps},         // times the GPU's work, to measure a floor
    {"--exclusive", &options.exclusive},           // Alt+Enter calls SetFullscreenState
    {"--dxgi-alt-enter", &options.dxgi_alt_enter}, // leaves Alt+Enter to DXGI
    {"--mode-switch", &options.mode_switch},       // lets exclusive fullscreen change the display mode
    {"--tearing", &options.tearing},               // allows tearing at interval 0, if DXGI supports it
    {"--waitable", &options.waitable},             // waits on the frame latency object
    {"--do-not-wait", &options.do_not_wait},       // presents with DXGI_PRESENT_DO_NOT_WAIT
    {"--exit-on-loss", &options.exit_on_loss},     // exits with status 0 after a device loss
};

static bool parse_flag(const char *name) {
    for (size_t i = 0; i < ARRAYSIZE(flags); i++) {
        if (strcmp(name, flags[i].name) != 0) continue;
        *flags[i].value = true;
        return true;
    }
    return false;
}

static bool parse_bug(const char *name) {
    for (int bug = 0; bug < BUG_COUNT; bug++) {
        if (strcmp(name, bug_names[bug]) != 0) continue;
        options.bugs[bug] = true;
        return true;
    }
    return false;
}

static bool parse_integer(const char *text, int *value) {
    char *end;
    *value = (int)strtol(text, &end, 10);
    return end != text && !*end;
}

static bool parse_number(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end;
}

static bool parse_size(const char *text, SIZE *size) {
    char *end;
    size->cx = strtol(text, &end, 10);
    if (*end != 'x') return false;
    size->cy = strtol(end + 1, &end, 10);
    return !*end && size->cx > 0 && size->cy > 0;
}

static bool parse_solid_color(const char *text) {
    char *end;
    unsigned long color = strtoul(text, &end, 16);
    for (int channel = 0; channel < 3; channel++)
        options.clear_color[channel] = (float)(color >> (16 - 8 * channel) & 0xFF) / 255;
    options.solid = true;
    return end == text + 6 && !*end;
}

static bool parse_option(const char *name, const char *value) {
    if (strcmp(name, "--size") == 0) return parse_size(value, &options.size);
    if (strcmp(name, "--min-size") == 0) return parse_size(value, &options.min_size);
    if (strcmp(name, "--interval") == 0) return parse_integer(value, &options.interval);
    if (strcmp(name, "--frames") == 0) return parse_integer(value, &options.frames);
    if (strcmp(name, "--ignore-key") == 0) return parse_integer(value, &options.ignored_key_number);
    if (strcmp(name, "--gpu-ms") == 0) return parse_number(value, &options.gpu_ms);
    if (strcmp(name, "--cpu-ms") == 0) return parse_number(value, &options.cpu_ms);
    if (strcmp(name, "--solid") == 0) return parse_solid_color(value);
    if (strcmp(name, "--bug") == 0) return parse_bug(value);
    if (strcmp(name, "--report") != 0) return false;
    options.report = value;
    return *value;
}

static void apply_implied_options(void) {
    const bool *bugs = options.bugs;
    if (bugs[BUG_DROPPED_FLAGS] || bugs[BUG_TEARING_IN_FULLSCREEN]) options.tearing = true;
    if (bugs[BUG_TEARING_IN_FULLSCREEN]) options.interval = 0;
    if (bugs[BUG_NO_FULLSCREEN_RESIZE] || bugs[BUG_TEARING_IN_FULLSCREEN] || bugs[BUG_RELEASE_IN_FULLSCREEN])
        options.exclusive = true;
    if (bugs[BUG_REBUILD_ON_STILL_DRAWING]) options.do_not_wait = true;
    if (options.solid) options.no_stamp = true;
}

void parse_options(int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        const char *name = arguments[i];
        if (parse_flag(name)) continue;
        const char *value = ++i < count ? arguments[i] : "";
        if (parse_option(name, value)) continue;
        fprintf(stderr, "textbook: unknown option or invalid value: %s %s\n", name, value);
        exit(2);
    }
    apply_implied_options();
}
