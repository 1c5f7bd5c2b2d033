#include "core/summary.h"

#include <math.h>

void histogram_add(Histogram *histogram, double seconds) {
    double position = seconds > 1e-6 ? logf((float)(seconds * 1e6)) * 200 : 0;
    int bin = (int)MIN(position, HISTOGRAM_BINS - 1);
    histogram->counts[bin]++;
    histogram->sums[bin] += seconds;
    histogram->total++;
}

double histogram_quantile(const Histogram *histogram, double fraction) {
    uint64_t seen = 0;
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++) {
        seen += histogram->counts[bin];
        if (histogram->counts[bin] && (double)seen >= fraction * (double)histogram->total) {
            return histogram->sums[bin] / (double)histogram->counts[bin];
        }
    }
    return 0;
}

double histogram_get_tail_mean(const Histogram *histogram, double fraction) {
    // The margin keeps 1% of 700 from rounding up to 8.
    double count = ceil(fraction * (double)histogram->total - 1e-9), remaining = count, sum = 0;
    for (int bin = HISTOGRAM_BINS - 1; bin >= 0 && remaining > 0; bin--) {
        if (!histogram->counts[bin]) continue;
        double taken = MIN(remaining, (double)histogram->counts[bin]);
        sum += histogram->sums[bin] * taken / (double)histogram->counts[bin];
        remaining -= taken;
    }
    return count > 0 ? sum / count : 0;
}

void summary_add(Summary *summary, const FrameRecord *frame) {
    if (summary->frames++ == 0) {
        summary->first_start = frame->start;
        summary->shown_at = NAN;
    } else {
        histogram_add(&summary->frame_time, frame->present - summary->last_present);
    }
    summary->last_start = frame->start;
    summary->last_present = frame->present;
    summary->lua += frame->lua;
    summary->cpu += frame->present - frame->start;
    summary->gpu += isnan(frame->gpu) ? 0 : frame->gpu;
    summary->gpu_count += !isnan(frame->gpu);
    summary->missed += frame->missed;
    summary->dropped += frame->dropped;
    summary->measured += frame->measured;
    hitch_detector_add(&summary->hitch_detector, frame);
    if (frame->dropped) return;
    summary->torn += frame->flip.torn;
    double display_step = frame->flip.shown - summary->shown_at;
    if (!isnan(display_step)) {
        summary->display_time += display_step;
        histogram_add(&summary->animation_error, fabs(frame->start - summary->shown_start - display_step));
    }
    summary->shown_start = frame->start;
    summary->shown_at = frame->flip.shown;
    if (!isnan(frame->flip.shown)) histogram_add(&summary->latency, frame->flip.shown - frame->start);
}

double summary_rate(const Summary *summary) {
    double span = summary->last_start - summary->first_start;
    return span > 0 ? (double)(summary->frames - 1) / span : 0;
}

double summary_get_displayed_rate(const Summary *summary) {
    return summary->display_time > 0 ? (double)summary->animation_error.total / summary->display_time : 0;
}

double summary_pacing_error(const Summary *summary) {
    return histogram_get_tail_mean(&summary->animation_error, 1);
}
