#include "core/capture_clock.h"

#include <math.h>

enum { COARSE_DIGIT_COUNT = 6 }; // what PresentMon's GUI prints
static const double usual_tick = 1e-7, restart_threshold = 0.5;

// Seconds for each unit of the column, from the same stretches by the interval columns; 0 if unknown.
static double measure_unit(CaptureClock *clock, const Capture *capture, int first, Column column) {
    double units = 0, seconds = 0;
    int usual_tick_votes = 0;
    for (int i = 0; i < capture->chain_count; i++)
        clock->chains[i].last_clock = NAN;
    for (const CapturedFrame *frame = capture->frames + first; frame < capture->frames + capture->count; frame++) {
        ChainClock *chain = &clock->chains[frame->chain];
        double difference = frame->present - chain->last_clock;
        chain->last_clock = frame->present;
        if (!(difference >= 0 && frame->clock_step > 0)) continue;
        units += difference;
        seconds += frame->clock_step;
        usual_tick_votes += fabs(difference * usual_tick - frame->clock_step) < 1e-5 ? 1 : -1;
    }
    double ratio = units > 0 ? seconds / units : 0;
    if (column == PRESENT_TICKS || column == START_TICKS) return usual_tick_votes > 0 ? usual_tick : ratio;
    // The name decides unless the intervals show the other unit. Gaps between rows only lower the ratio.
    if (column == PRESENT_SECONDS || column == START_SECONDS) return ratio > 5e-4 && ratio < 2e-3 ? 1e-3 : 1;
    return ratio > 0.03 ? 1 : 1e-3;
}

bool capture_convert_clock(CaptureClock *clock, Capture *capture, int first, Column column, Error *error) {
    if (first == capture->count) return true;
    double unit = measure_unit(clock, capture, first, column);
    if (unit == 0) return fail(error, "the rate of the capture's QPC clock cannot be told from its frames");
    if (first == 0) clock->origin = column == NO_CLOCK ? 0 : capture->frames[0].present * unit;
    capture->part_count++;
    for (CapturedFrame *frame = capture->frames + first; frame < capture->frames + capture->count; frame++) {
        ChainClock *chain = &clock->chains[frame->chain];
        double time = frame->present * unit - clock->origin + chain->offset;
        double expected = chain->last_time + (frame->clock_step > 0 ? frame->clock_step : 0);
        if (column == NO_CLOCK) {
            time = chain->part ? expected : 0;
        } else if (chain->part && (chain->part != capture->part_count || time < chain->last_time - restart_threshold)) {
            // The time between two recordings is no frame's.
            chain->offset += expected - time;
            time = expected;
        } else if (chain->part && clock->digit_count <= COARSE_DIGIT_COUNT && frame->present > 0) {
            double resolution = unit * pow(10, floor(log10(frame->present)) + 1 - COARSE_DIGIT_COUNT);
            if (frame->clock_step >= 0 && fabs(expected - time) <= 1.1 * resolution) time = expected;
        }
        chain->part = capture->part_count;
        chain->last_time = time;
        bool is_from_start = column >= START_MS && column < NO_CLOCK && !isnan(frame->start);
        frame->present = is_from_start ? time - frame->start : time;
    }
    clock->digit_count = 0;
    return true;
}
