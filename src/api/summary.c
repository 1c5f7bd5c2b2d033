#include "api/summary.h"

#include "api/modules.h"
#include "api/series.h"
#include "core/analysis.h"

#include <math.h>

static void set_known_number(lua_State *L, const char *key, double value) {
    if (!isnan(value)) set_number(L, key, value);
}

static void set_rate(lua_State *L, const char *key, double frame_time) {
    set_number(L, key, frame_time > 0 ? 1 / frame_time : 0);
}

static void set_hitches(lua_State *L, const Hitches *hitches, double origin) {
    lua_newtable(L);
    for (int cause = 0; hitch_cause_names[cause]; cause++)
        set_integer(L, hitch_cause_names[cause], (lua_Integer)hitches->counts_by_cause[cause]);
    lua_setfield(L, -2, "stutter_causes");
    lua_newtable(L);
    for (int i = 0; i < (int)MIN(hitches->count, MAX_HITCHES); i++) {
        const Hitch *hitch = &hitches->worst[i];
        lua_newtable(L);
        set_number(L, "time", hitch->interval.start - origin);
        set_integer(L, "index", (lua_Integer)hitch->interval.index);
        set_number(L, "duration", hitch->interval.duration);
        set_number(L, "expected", hitch->expected_duration);
        set_string(L, "cause", hitch_cause_names[hitch->cause]);
        set_known_number(L, "cpu", hitch->interval.cpu);
        set_known_number(L, "gpu", hitch->interval.gpu);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "hitches");
}

static void set_details(lua_State *L, const Summary *summary) {
    set_number(L, "duration", summary->last_start - summary->first_start);
    set_number(L, "displayed_fps", summary_get_displayed_rate(summary));
    set_rate(L, "fps_percentile_1", histogram_quantile(&summary->frame_time, 0.99));
    set_rate(L, "fps_percentile_01", histogram_quantile(&summary->frame_time, 0.999));
    set_number(L, "animation_error", summary_pacing_error(summary));
    set_number(L, "animation_error_p99", histogram_quantile(&summary->animation_error, 0.99));
    set_known_number(L, "cpu", summary->cpu / (double)summary->frames);
    set_known_number(L, "gpu", summary->gpu / (double)summary->gpu_count);
    lua_createtable(L, 101, 0);
    for (int percent = 0; percent <= 100; percent++) {
        lua_pushnumber(L, histogram_quantile(&summary->latency, percent / 100.0));
        lua_rawseti(L, -2, percent + 1);
    }
    lua_setfield(L, -2, "latency_percentiles");
}

int push_summary(lua_State *L, const FrameLog *log, bool in_detail) {
    const Summary *summary = &log->summary;
    Hitches hitches = hitch_detector_get_result(&summary->hitch_detector);
    lua_newtable(L);
    set_integer(L, "frames", (lua_Integer)summary->frames);
    set_integer(L, "missed", (lua_Integer)summary->missed);
    set_integer(L, "dropped", (lua_Integer)summary->dropped);
    set_integer(L, "torn", (lua_Integer)summary->torn);
    set_integer(L, "stutters", (lua_Integer)hitches.count);
    set_boolean(L, "modelled", summary->measured == 0 || summary->measured + summary->dropped < summary->frames);
    set_number(L, "fps", summary_rate(summary));
    set_rate(L, "fps_low_1", histogram_get_tail_mean(&summary->frame_time, 0.01));
    set_rate(L, "fps_low_01", histogram_get_tail_mean(&summary->frame_time, 0.001));
    set_number(L, "latency_p50", histogram_quantile(&summary->latency, 0.5));
    set_number(L, "latency_p99", histogram_quantile(&summary->latency, 0.99));
    set_number(L, "pacing_error", summary_pacing_error(summary));
    set_number(L, "lua", summary->frames ? summary->lua / (double)summary->frames : 0);
    if (!in_detail) return 1;
    set_details(L, summary);
    set_hitches(L, &hitches, summary->first_start);
    finish_series(L, log);
    return 1;
}

int summarize_capture(lua_State *L) {
    const Capture *capture = check_capture(L, 1);
    FrameLog *log = lua_newuserdatauv(L, sizeof *log, 0);
    *log = (FrameLog){0};
    start_series(log);
    CaptureCounts counts = analysis_add_frames(log, capture);
    push_summary(L, log, true);
    set_integer(L, "shown", (lua_Integer)log->summary.latency.total);
    set_integer(L, "generated", (lua_Integer)counts.generated_count);
    lua_newtable(L);
    for (int mode = 0, count = 0; mode < PRESENT_MODE_COUNT; mode++) {
        bool is_column_absent = mode == PRESENT_MODE_UNKNOWN && counts.mode_counts[mode] == log->summary.frames;
        if (!counts.mode_counts[mode] || is_column_absent) continue;
        lua_newtable(L);
        set_string(L, "name", present_mode_names[mode]);
        set_integer(L, "frames", (lua_Integer)counts.mode_counts[mode]);
        lua_rawseti(L, -2, ++count);
    }
    lua_setfield(L, -2, "present_modes");
    return 1;
}
