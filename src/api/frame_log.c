// Frame figures: the live run's, and those of runs in virtual time.
#include "api/modules.h"
#include "api/series.h"
#include "api/summary.h"

#include <limits.h>
#include <math.h>

static const char simulation_class[] = "swaplab.simulation";

typedef struct {
    Timeline timeline;
    FrameLog log;
    FrameRecord frame;
    double now, ready_at, gpu;
} Simulation;

static void write_csv(void *output, const char *row, size_t length) {
    output_write(output, row, length);
}

// One file for the whole run, in which each log's swap chains are its own.
static int start_csv(lua_State *L) {
    CsvWriter *csv = &check_host(L)->context.csv;
    csv->file = check_output(L, 2);
    csv->write = write_csv;
    output_set_header(csv->file, CSV_HEADER);
    return 0;
}

// Takes whether to add the series and the percentiles.
static int get_summary(lua_State *L) {
    return push_summary(L, &check_viewport(L)->frame_log, lua_toboolean(L, 2));
}

static int reset_summary(lua_State *L) {
    check_viewport(L)->frame_log.summary = (Summary){0};
    return 0;
}

// Starts a new series of frames, leaving out those on their way and this many more. Optionally takes its id.
static int restart_summary(lua_State *L) {
    Viewport *viewport = check_viewport(L);
    FrameLog *log = &viewport->frame_log;
    log->skip = (uint64_t)check_int(L, 2, 0, INT_MAX) + viewport->timeline.presented - viewport->timeline.retired;
    log->summary = (Summary){0};
    start_series(log);
    log->has_rows = log->csv->has_origin = false;
    log->chain_id = (unsigned)luaL_optinteger(L, 3, log->chain_id);
    return 0;
}

// Names the policy of the frames that are presented from now on, for the CSV file.
static int set_policy_name(lua_State *L) {
    Viewport *viewport = check_viewport(L);
    frame_log_set_policy(&viewport->frame_log, luaL_checkstring(L, 2),
                         viewport->timeline.presented - viewport->timeline.retired);
    return 0;
}

// The keys of a policy's swap chain that the model depends on. `latency` is 0 unless it is waitable.
static Desc check_modelled_desc(lua_State *L, int index) {
    Desc desc = desc_get_defaults();
    desc.effect = (Effect)get_option(L, index, "effect", effect_names);
    desc.buffers = (int)get_integer(L, index, "buffers", 1, MAX_BUFFERS);
    if (lua_getfield(L, index, "device_latency") != LUA_TNIL)
        desc.device_latency = (int)get_integer(L, index, "device_latency", 1, MAX_BUFFERS);
    lua_pop(L, 1);
    desc.latency = (int)get_integer(L, index, "latency", 0, MAX_BUFFERS);
    desc.waitable = desc.latency > 0;
    desc.tearing = get_boolean(L, index, "tearing");
    desc.scaling = SCALING_STRETCH; // every effect allows it
    return desc;
}

// Takes the display, the swap chain and log options, and the policy's name. Returns nil and the reason if Windows has
// no such swap chain.
static int simulate(lua_State *L) {
    CsvWriter *csv = &check_host(L)->context.csv;
    Display display = check_display(L, 2);
    luaL_checktype(L, 3, LUA_TTABLE);
    const char *policy_name = luaL_optstring(L, 4, "");
    Desc desc = check_modelled_desc(L, 3);
    Error error;
    if (!desc_validate(&desc, &error)) {
        lua_pushnil(L);
        lua_pushstring(L, error.text);
        return 2;
    }
    Simulation *simulation = push_object(L, simulation_class, sizeof(Simulation));
    frame_log_set_policy(&simulation->log, policy_name, 0);
    simulation->timeline.display = display;
    timeline_set_swap_chain(&simulation->timeline, (uint32_t)desc.buffers, desc_is_blit(&desc));
    simulation->timeline.latency = desc.latency;
    simulation->timeline.queue_limit = desc.device_latency;
    simulation->log.skip = (uint64_t)get_integer(L, 3, "warm_up", 0, INT_MAX);
    simulation->log.chain_id = (unsigned)get_integer(L, 3, "id", 0, INT_MAX);
    simulation->log.window_id = 1;
    simulation->log.csv = csv;
    start_series(&simulation->log);
    csv->has_origin = false;
    return 1;
}

static Simulation *check_simulation(lua_State *L) {
    return luaL_checkudata(L, 1, simulation_class);
}

static double check_duration(lua_State *L, int index) {
    double seconds = luaL_checknumber(L, index);
    luaL_argcheck(L, seconds >= 0 && seconds <= 3600, index, "out of range");
    return seconds;
}

// Waits for the swap chain. Fills the policy's `frame` if given, and returns the time.
static int simulation_wait(lua_State *L) {
    Simulation *simulation = check_simulation(L);
    double opens =
        MAX(timeline_get_resource_time(&simulation->timeline), timeline_get_latency_time(&simulation->timeline));
    simulation->frame = (FrameRecord){.chain_wait = MAX(opens - simulation->now, 0)};
    simulation->ready_at = simulation->now = MAX(simulation->now, opens);
    if (lua_istable(L, -1)) set_frame_timing(L, &simulation->timeline, simulation->now, NAN);
    lua_pushnumber(L, simulation->now);
    return 1;
}

// Takes the start time and the CPU and GPU costs. Fills the policy's `frame` if given.
static int simulation_draw(lua_State *L) {
    Simulation *simulation = check_simulation(L);
    FrameRecord *frame = &simulation->frame;
    double start = luaL_checknumber(L, 2);
    frame->start = start > simulation->now ? MIN(start, simulation->now + 3600) : simulation->now;
    frame->policy_wait = frame->start - simulation->ready_at;
    frame->target = timeline_next_vblank(&simulation->timeline, frame->start);
    frame->present = simulation->now = frame->start + check_duration(L, 3);
    simulation->gpu = check_duration(L, 4);
    if (lua_istable(L, -1)) set_frame_timing(L, &simulation->timeline, simulation->now, frame->target);
    return 0;
}

static int simulation_present(lua_State *L) {
    Simulation *simulation = check_simulation(L);
    simulation->frame.interval = check_int(L, 2, 0, 4);
    simulation->frame.tearing = lua_toboolean(L, 3);
    simulation->frame.in_present = MAX(timeline_get_present_return_time(&simulation->timeline) - simulation->now, 0);
    simulation->now += simulation->frame.in_present;
    timeline_present(&simulation->timeline, &simulation->frame);
    timeline_schedule(&simulation->timeline, simulation->gpu, INFINITY);
    frame_log_collect(&simulation->log, &simulation->timeline, simulation->now);
    return 0;
}

static int simulation_finish(lua_State *L) {
    Simulation *simulation = check_simulation(L);
    frame_log_collect(&simulation->log, &simulation->timeline, INFINITY);
    return push_summary(L, &simulation->log, true);
}

int open_frame_log(lua_State *L) {
    static const luaL_Reg methods[] = {{"wait", simulation_wait},
                                       {"draw", simulation_draw},
                                       {"present", simulation_present},
                                       {"finish", simulation_finish},
                                       {NULL, NULL}};
    static const luaL_Reg host_methods[] = {{"start_csv", start_csv}, {"simulate", simulate}, {NULL, NULL}};
    static const luaL_Reg viewport_methods[] = {{"get_summary", get_summary},
                                                {"reset_summary", reset_summary},
                                                {"restart_summary", restart_summary},
                                                {"set_policy_name", set_policy_name},
                                                {NULL, NULL}};
    static const luaL_Reg functions[] = {{"summarize_capture", summarize_capture}, {NULL, NULL}};
    define_class(L, simulation_class, methods);
    define_class(L, host_class, host_methods);
    define_class(L, viewport_class, viewport_methods);
    luaL_newlib(L, functions);
    return 1;
}
