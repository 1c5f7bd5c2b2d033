#include "core/capture_timing.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_SAMPLES = 2048, MIN_GAP_COUNT = 8, MAX_PERIOD_DIVISOR = 4, CAP_WINDOW = 8, MIN_CAP_WINDOWS = 8 };
static const double gap_tolerance = 3e-4, phase_tolerance = 5e-4;
static const double longest_period = 1 / 47.0; // a longer one is a fraction of the refresh rate

// At most MAX_SAMPLES values, spread evenly over a stream.
typedef struct {
    double values[MAX_SAMPLES];
    int count, stride, offered_count;
} Samples;

static void add_sample(Samples *samples, double value) {
    if (isnan(value) || samples->offered_count++ % (samples->stride + 1)) return;
    if (samples->count < MAX_SAMPLES) samples->values[samples->count++] = value;
}

static int compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

// Sorts the samples. Returns NaN if there are none.
static double find_median(Samples *samples) {
    qsort(samples->values, (size_t)samples->count, sizeof(double), compare_doubles);
    return samples->count ? samples->values[samples->count / 2] : NAN;
}

// NaN unless the frame was shown at a vblank.
static double get_vblank_time(const CapturedFrame *frame) {
    return frame->tearing && !frame->composed ? NAN : frame->present + frame->shown;
}

static void collect_gaps(Samples *gaps, const CapturedChain *chain, const CapturedFrame *frames) {
    *gaps = (Samples){.stride = chain->frames / MAX_SAMPLES};
    double previous = NAN;
    for (int i = 0; i < chain->frames; i++) {
        double time = get_vblank_time(&frames[i]);
        if (time - previous > 0.001) add_sample(gaps, (time - previous) / MAX(frames[i].interval, 1));
        if (!isnan(time)) previous = time;
    }
    find_median(gaps);
}

static bool fits_gaps(const Samples *gaps, double period) {
    int hit_count = 0;
    for (int i = 0; i < gaps->count; i++)
        hit_count += fabs(remainder(gaps->values[i], period)) < MIN(gap_tolerance, period / 10);
    return hit_count >= 0.85 * gaps->count;
}

// The shortest common gap between display times is one refresh, or a few if the other gaps say so.
static double guess_period(const Samples *gaps) {
    if (gaps->count == 0) return 0;
    int low = gaps->count / 10, high = low;
    while (high + 1 < gaps->count && gaps->values[high + 1] < gaps->values[low] * 1.05)
        high++;
    double gap = gaps->values[(low + high) / 2];
    for (int divisor = 1; divisor <= MAX_PERIOD_DIVISOR && gap / divisor > 0.001; divisor++) {
        if (fits_gaps(gaps, gap / divisor)) return gap / divisor;
    }
    return gap;
}

// Least squares through the display times, each numbered by the vblank that it fell on.
static void fit_monitor(CapturedChain *chain, const CapturedFrame *frames, double period) {
    Samples gaps;
    collect_gaps(&gaps, chain, frames);
    if (period == 0) period = guess_period(&gaps);
    double blank = 0, mean_blank = 0, mean_time = 0, spread = 0, covariance = 0, previous = 0;
    int count = 0;
    for (int i = 0; i < chain->frames && period > 0; i++) {
        double time = get_vblank_time(&frames[i]);
        if (isnan(time)) continue;
        if (count++) blank += round((time - previous) / period);
        previous = time;
        double offset = blank - mean_blank;
        mean_blank += offset / count;
        mean_time += (time - mean_time) / count;
        spread += offset * (blank - mean_blank);
        covariance += offset * (time - mean_time);
        if (count > MIN_GAP_COUNT && spread > 0 && covariance / spread > 0.001) period = covariance / spread;
    }
    chain->display = (Display){.period = count ? period : 0, .phase = mean_time - mean_blank * period};
    chain->shows_refresh = gaps.count >= MIN_GAP_COUNT && period < longest_period && fits_gaps(&gaps, period);
}

// The compositor has a chain for each monitor. Without it, a chain's own display times give the vblanks.
static void find_monitor(const Capture *capture, CapturedChain *chain, double period) {
    const CapturedFrame *frames = capture->frames + chain->first;
    Samples times = {.stride = chain->frames / MAX_SAMPLES};
    for (int i = 0; i < chain->frames; i++)
        add_sample(&times, get_vblank_time(&frames[i]));
    const CapturedChain *best = NULL;
    int best_hit_count = -1;
    bool rates_differ = false;
    for (const CapturedChain *other = capture->chains; other < capture->chains + capture->chain_count; other++) {
        const Display *monitor = &other->display;
        if (monitor->period == 0 || !capture_is_compositor(other)) continue;
        int hit_count = 0;
        for (int i = 0; i < times.count; i++)
            hit_count += fabs(remainder(times.values[i] - monitor->phase, monitor->period)) < phase_tolerance;
        rates_differ |= best && fabs(best->display.period / monitor->period - 1) > 0.01;
        if (hit_count > best_hit_count) best = other;
        best_hit_count = MAX(best_hit_count, hit_count);
    }
    fit_monitor(chain, frames, period);
    bool matches = best_hit_count * 2 >= times.count;
    if (!best || (!matches && chain->display.period > 0)) return;
    bool has_same_rate = chain->shows_refresh && fabs(chain->display.period / best->display.period - 1) < 0.01;
    chain->shows_refresh = matches && (best->shows_refresh || has_same_rate) && (times.count > 0 || !rates_differ);
    chain->display = best->display;
}

void capture_find_monitors(Capture *capture, double period) {
    CapturedChain *end = capture->chains + capture->chain_count;
    for (CapturedChain *chain = capture->chains; chain < end; chain++) {
        if (capture_is_compositor(chain)) fit_monitor(chain, capture->frames + chain->first, period);
    }
    for (CapturedChain *chain = capture->chains; chain < end; chain++) {
        if (capture_is_compositor(chain)) continue;
        find_monitor(capture, chain, period);
        int composed_count = 0;
        for (int i = 0; i < chain->frames; i++)
            composed_count += capture->frames[chain->first + i].composed;
        chain->display.composed = composed_count * 2 > chain->frames;
    }
}

// Mean intervals between the application's own Presents. Each is over CAP_WINDOW, which evens out a limiter's jitter.
static double collect_intervals(Samples *intervals, const CapturedChain *chain, const CapturedFrame *frames) {
    *intervals = (Samples){.stride = chain->frames / CAP_WINDOW / MAX_SAMPLES};
    double previous = NAN;
    for (int i = 0, own_count = 0; i < chain->frames; i++) {
        if (frames[i].generated || own_count++ % CAP_WINDOW) continue;
        add_sample(intervals, (frames[i].present - previous) / CAP_WINDOW);
        previous = frames[i].present;
    }
    return find_median(intervals);
}

void capture_detect_vsync(CapturedChain *chain, const CapturedFrame *frames) {
    int vsync_count = 0, interval_sum = 0;
    for (int i = 0; i < chain->frames; i++) {
        vsync_count += frames[i].interval > 0;
        interval_sum += frames[i].interval;
    }
    if (vsync_count == 0 || vsync_count * 2 <= chain->frames) return;
    chain->limiter = LIMITER_VSYNC;
    Samples intervals;
    double expected = round((double)interval_sum / vsync_count) * chain->display.period;
    if (chain->shows_refresh && fabs(collect_intervals(&intervals, chain, frames) - expected) < 0.02 * expected)
        chain->limited_interval = expected;
}

void capture_detect_cap_and_waits(CapturedChain *chain, const CapturedFrame *frames) {
    if (chain->has_frame_work) return;
    Samples intervals, cpu = {.stride = chain->frames / MAX_SAMPLES}, gpu = {.stride = cpu.stride};
    for (int i = 0; i < chain->frames; i++) {
        if (frames[i].generated) continue;
        add_sample(&cpu, frames[i].cpu);
        add_sample(&gpu, frames[i].gpu);
    }
    double interval = collect_intervals(&intervals, chain, frames);
    int steady_count = 0;
    for (int i = 0; i < intervals.count; i++)
        steady_count += fabs(intervals.values[i] - interval) < 0.005 * interval;
    bool is_steady = intervals.count >= MIN_CAP_WINDOWS && steady_count >= 0.7 * intervals.count;
    if (chain->limited_interval == 0 && is_steady && !(find_median(&gpu) > 0.95 * interval) &&
        (chain->limiter == LIMITER_NONE || chain->shows_refresh)) {
        chain->limiter = LIMITER_CAP;
        chain->limited_interval = interval;
    }
    chain->cpu_includes_waits = chain->limited_interval > 0 && find_median(&cpu) > 0.9 * chain->limited_interval;
}
