#include "core/hitches.h"

#include <math.h>

const char *const hitch_cause_names[] = {"cpu", "gpu", "display", NULL};

// Below 2, so that one repeated refresh counts; above the 1.6 that quantisation alone gives 48 fps at 60 Hz.
static const double stutter_ratio = 1.75;
// Just under one refresh at 240 Hz.
static const double min_stutter_excess = 0.004;
static const double average_weight = 1.0 / 8;
static const double clock_tolerance = 0.00025;

static double get_stutter_threshold(double average) {
    return MAX(average * stutter_ratio, average + min_stutter_excess);
}

static HitchCause find_cause(const HitchDetector *detector, const FrameInterval *interval) {
    const FrameInterval *average = &detector->average;
    double excess = interval->duration - average->duration;
    double cpu_excess = interval->cpu - average->cpu, gpu_excess = interval->gpu - average->gpu;
    if (fmax(cpu_excess, gpu_excess) >= excess / 2) return gpu_excess >= cpu_excess ? HITCH_GPU : HITCH_CPU;

    // The blank that it missed is found from the shortest interval: earlier stutters lengthen the average.
    double wait_until_due = interval->display_wait - (interval->duration - detector->shortest_duration);
    bool was_ready_in_time = wait_until_due >= detector->shortest_display_wait - clock_tolerance;
    // A frame that just misses a blank waits for up to one more interval, which is not the display's fault.
    double unexplained_wait = interval->display_wait - average->display_wait - average->duration;
    bool was_held = unexplained_wait > MAX(excess - average->duration, min_stutter_excess) / 2;
    if (was_ready_in_time || was_held || interval->in_present - average->in_present >= excess / 2) return HITCH_DISPLAY;

    // A saturated GPU delays the Present calls too, through the fences.
    if (interval->gpu >= 0.9 * average->duration) return HITCH_GPU;
    return interval->gpu_delay > interval->present_gap - average->present_gap ? HITCH_GPU : HITCH_CPU;
}

static void insert_hitch(Hitches *hitches, Hitch hitch) {
    int position = (int)MIN(hitches->count, MAX_HITCHES);
    // The margin keeps hitches of one length in order of time, whatever their rounding errors.
    for (; position > 0 && hitch.interval.duration > hitches->worst[position - 1].interval.duration + 1e-6;
         position--) {
        if (position < MAX_HITCHES) hitches->worst[position] = hitches->worst[position - 1];
    }
    if (position < MAX_HITCHES) hitches->worst[position] = hitch;
    hitches->count++;
    hitches->counts_by_cause[hitch.cause]++;
}

static void blend_value(double *average, double value, double weight) {
    if (!isnan(value)) *average += (value - *average) * weight;
}

// It rises slowly, to follow a change of rate or present mode.
static void update_minimum(double *minimum, double value) {
    blend_value(minimum, value, value < *minimum ? 1 : 1.0 / 256);
}

// Values are limited to a stutter's threshold, so that one long hitch does not hide those after it.
static void blend_interval(FrameInterval *average, const FrameInterval *interval, double weight, double max_increase) {
#define BLEND(member) \
    blend_value(&average->member, \
                interval->member > average->member + max_increase ? average->member + max_increase : interval->member, \
                weight)
    BLEND(duration);
    BLEND(cpu);
    BLEND(gpu);
    BLEND(in_present);
    BLEND(present_gap);
    BLEND(display_wait);
#undef BLEND
}

static void classify_interval(HitchDetector *detector, const FrameInterval *interval) {
    double expected = detector->average.duration, threshold = get_stutter_threshold(expected);
    if (interval->duration > threshold)
        insert_hitch(&detector->hitches, (Hitch){*interval, expected, find_cause(detector, interval)});
    blend_interval(&detector->average, interval, average_weight, threshold - expected);
    update_minimum(&detector->shortest_duration, interval->duration);
    update_minimum(&detector->shortest_display_wait, interval->display_wait);
}

// Seeds the average from all but the longest of the first intervals, so that a hitch among them is found too.
static void classify_first_intervals(HitchDetector *detector) {
    const FrameInterval *intervals = detector->first_intervals;
    int count = (int)detector->interval_count, longest = 0, seed_count = 0;
    if (count < 2) return;
    for (int i = 1; i < count; i++) {
        if (intervals[i].duration > intervals[longest].duration) longest = i;
    }
    double shortest_wait = NAN;
    for (int i = 0; i < count; i++) {
        if (i == longest) continue;
        blend_interval(&detector->average, &intervals[i], 1.0 / ++seed_count, INFINITY);
        shortest_wait = fmin(shortest_wait, intervals[i].display_wait);
    }
    detector->shortest_duration = detector->average.duration;
    detector->shortest_display_wait = isnan(shortest_wait) ? 0 : shortest_wait;
    for (int i = 0; i < count; i++)
        classify_interval(detector, &intervals[i]);
}

static void add_interval(HitchDetector *detector, const FrameInterval *interval) {
    if (detector->interval_count++ >= HITCH_SEED_INTERVALS) {
        classify_interval(detector, interval);
        return;
    }
    detector->first_intervals[detector->interval_count - 1] = *interval;
    if (detector->interval_count == HITCH_SEED_INTERVALS) classify_first_intervals(detector);
}

static double get_interval_duration(const FrameRecord *previous, const FrameRecord *frame) {
    double duration = frame->flip.shown - previous->flip.shown;
    if (isnan(duration)) duration = frame->gpu_done - previous->gpu_done;
    return isnan(duration) ? frame->present - previous->present : duration;
}

void hitch_detector_add(HitchDetector *detector, const FrameRecord *frame) {
    FrameInterval *interval = &detector->current;
    const FrameRecord *previous = &detector->previous;
    interval->index = ++detector->frame_count;
    interval->cpu = fmax(interval->cpu, frame->present - frame->start);
    interval->gpu = fmax(interval->gpu, frame->gpu);
    if (frame->dropped) return;
    if (previous->index) {
        interval->start = frame->start;
        interval->duration = get_interval_duration(previous, frame);
        interval->in_present = previous->in_present;
        interval->present_gap = frame->present - previous->present;
        interval->gpu_delay = frame->gpu_done - previous->gpu_done - interval->present_gap;
        interval->display_wait = frame->flip.shown - frame->gpu_done;
        if (interval->duration >= 0) add_interval(detector, interval);
    }
    detector->previous = *frame;
    detector->previous.index = detector->frame_count;
    *interval = (FrameInterval){.gpu = NAN};
}

Hitches hitch_detector_get_result(const HitchDetector *detector) {
    if (detector->interval_count >= HITCH_SEED_INTERVALS) return detector->hitches;
    HitchDetector copy = *detector;
    classify_first_intervals(&copy);
    return copy.hitches;
}
