#include "core/capture_stream.h"

#include "core/capture_timing.h"

#include <math.h>
#include <stdlib.h>

enum { MIN_MISSING_RUN = 5, MIN_BURST_COUNT = 10, MAX_BUFFER_AGE = 3 };
static const double longest_drop_run = 0.1, same_vblank_tolerance = 5e-5, longest_burst_gap = 0.0015;

static bool group_by_chain(Capture *capture, Error *error) {
    if (capture->chain_count == 1) return true;
    CapturedFrame *grouped = malloc(sizeof *grouped * (size_t)capture->count);
    if (!grouped) return fail(error, "no memory for the capture");
    for (int i = 0, end = 0; i < capture->chain_count; i++)
        capture->chains[i].first = end += capture->chains[i].frames;
    for (int i = capture->count - 1; i >= 0; i--)
        grouped[--capture->chains[capture->frames[i].chain].first] = capture->frames[i];
    free(capture->frames);
    capture->frames = grouped;
    capture->capacity = capture->count;
    return true;
}

// A frame is dropped for a newer one within a refresh, so drops neither fill a present mode nor last long.
static void mark_missing_runs(CapturedChain *chain, CapturedFrame *frames) {
    for (int first = 0, end; first < chain->frames; first = MAX(end, first + 1)) {
        uint8_t mode = frames[first].mode;
        for (end = first; end < chain->frames && isnan(frames[end].shown) && frames[end].mode == mode;)
            end++;
        bool fills_mode =
            (first == 0 || frames[first - 1].mode != mode) && (end == chain->frames || frames[end].mode != mode);
        bool is_missing = end - first == chain->frames ||
                          (end - first >= MIN_MISSING_RUN &&
                           (fills_mode || frames[end - 1].present - frames[first].present > longest_drop_run));
        for (int i = first; i < end; i++) {
            frames[i].has_display_time &= !is_missing;
            chain->missing_count += !frames[i].has_display_time;
        }
    }
}

// PresentMon 1.x reports every frame that the compositor took at one vblank as shown. Only the last was.
static void drop_replaced_frames(CapturedChain *chain, CapturedFrame *frames) {
    for (CapturedFrame *frame = frames; frame + 1 < frames + chain->frames; frame++) {
        double gap = frame[1].present + frame[1].shown - frame->present - frame->shown;
        if (!(frame->composed && frame[1].composed && fabs(gap) < same_vblank_tolerance)) continue;
        frame->shown = NAN;
        chain->replaced_count++;
    }
}

// The length of the burst that starts at `first`: tearing Presents back to back, after a much longer pause.
static int measure_burst(const CapturedFrame *frames, int first, int count) {
    double limit =
        first ? MIN((frames[first].present - frames[first - 1].present) / 4, longest_burst_gap) : longest_burst_gap;
    int end = first + 1;
    while (end < count && frames[end].tearing && frames[end].present - frames[end - 1].present < limit)
        end++;
    return end - first;
}

// Without FrameType, the last Present of each burst, or of each `multiplier`, stands for the application's frame.
static void infer_generated_frames(CapturedChain *chain, CapturedFrame *frames) {
    int group_count = 0, burst_count = 0;
    for (int i = 0, length; i < chain->frames; i += length, group_count++) {
        length = measure_burst(frames, i, chain->frames);
        burst_count += length > 1;
    }
    bool has_bursts = !chain->has_frame_work && burst_count >= MIN_BURST_COUNT && burst_count >= 0.75 * group_count;
    for (int i = 0; i < chain->frames; i++) {
        int length = has_bursts ? measure_burst(frames, i, chain->frames) : frames[i].multiplier;
        for (; length > 1 && i + 1 < chain->frames; length--) {
            frames[i++].generated = true;
            chain->generated_count++;
            chain->is_generation_inferred = true;
        }
    }
}

double capture_get_latch(const CapturedFrame *frame, double period) {
    return frame && !isnan(frame->shown) ? frame->present + frame->shown - (frame->composed ? period : 0) : -INFINITY;
}

double capture_estimate_gpu(const CapturedFrame *frame, const CapturedFrame *previous,
                            const CapturedFrame *frees_buffer, double period) {
    double start = frame->present, end = frame->present + frame->ready,
           buffer_time = capture_get_latch(frees_buffer, period);
    if (previous) start = fmax(start, previous->present + previous->ready);
    if (buffer_time < end) start = MAX(start, buffer_time);
    return end < start ? 0 : end - start;
}

// The least number of frames back whose latch nearly every frame finishes after; 0 if there is none.
static int find_buffer_age(const CapturedChain *chain, const CapturedFrame *frames) {
    for (int age = 1; age <= MAX_BUFFER_AGE; age++) {
        int earlier_count = 0;
        for (int i = age; i < chain->frames; i++)
            earlier_count +=
                frames[i].present + frames[i].ready < capture_get_latch(&frames[i - age], chain->display.period);
        if (earlier_count <= chain->frames / 20) return age;
    }
    return 0;
}

static void estimate_gpu_costs(CapturedChain *chain, CapturedFrame *frames) {
    bool is_held_by_vsync = chain->limiter == LIMITER_VSYNC && chain->limited_interval > 0;
    int age = is_held_by_vsync ? find_buffer_age(chain, frames) : 0;
    for (int i = 0; i < chain->frames; i++) {
        if (isnan(frames[i].ready)) continue;
        chain->is_gpu_estimated = true;
        frames[i].gpu = (float)capture_estimate_gpu(&frames[i], i ? &frames[i - 1] : NULL,
                                                    age && i >= age ? &frames[i - age] : NULL, chain->display.period);
    }
}

// Times that were measured from Present to Present split the application's frame among the generated frames before it.
static void merge_generated_costs(const CapturedChain *chain, CapturedFrame *frames) {
    for (CapturedFrame *frame = frames; frame + 1 < frames + chain->frames; frame++) {
        if (!frame->generated) continue;
        if ((chain->is_generation_inferred || !chain->has_cpu_column) && !isnan(frame->cpu)) {
            frame[1].cpu += frame->cpu;
            frame[1].start = (float)MIN(frame->present + frame->start - frame[1].present, 0);
            frame->cpu = 0;
        }
        if ((chain->is_generation_inferred || !chain->has_gpu_column) && !isnan(frame->gpu)) {
            frame[1].gpu += frame->gpu;
            frame->gpu = 0;
        }
    }
}

// A frame on time that waited outside Present was released by a vblank, so its work is what followed that vblank.
static void remove_vsync_waits(CapturedChain *chain, CapturedFrame *frames) {
    double period = chain->display.period;
    for (CapturedFrame *frame = frames; frame < frames + chain->frames; frame++) {
        if (isnan(frame->shown) || frame->interval == 0 || frame->cpu > chain->limited_interval + period / 2) continue;
        double since_vblank = ceil(frame->shown / period) * period - frame->shown;
        if (since_vblank < frame->cpu) frame->cpu = (float)since_vblank;
    }
    chain->are_waits_removed = true;
}

bool capture_derive_streams(Capture *capture, CaptureNeed need, Error *error) {
    if (!group_by_chain(capture, error)) return false;
    for (CapturedChain *chain = capture->chains; chain < capture->chains + capture->chain_count; chain++) {
        CapturedFrame *frames = capture->frames + chain->first;
        mark_missing_runs(chain, frames);
        drop_replaced_frames(chain, frames);
        for (int i = 0; i < chain->frames; i++)
            chain->generated_count += frames[i].generated;
        if (chain->generated_count == 0) infer_generated_frames(chain, frames);
    }
    capture_find_monitors(capture, 0);
    for (CapturedChain *chain = capture->chains; chain < capture->chains + capture->chain_count; chain++) {
        CapturedFrame *frames = capture->frames + chain->first;
        capture_detect_vsync(chain, frames);
        if (!chain->has_gpu_column) estimate_gpu_costs(chain, frames);
        merge_generated_costs(chain, frames);
        capture_detect_cap_and_waits(chain, frames);
        if (need == NEED_COSTS && chain->limiter == LIMITER_VSYNC && chain->cpu_includes_waits)
            remove_vsync_waits(chain, frames);
        for (int i = 0; i < chain->frames; i++)
            chain->cost_count += capture_has_costs(&frames[i]);
    }
    return true;
}
