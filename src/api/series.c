#include "api/series.h"

#include "api/modules.h"

#include <limits.h>

// Bytes. With the scripts, a report stays under 5 MB.
enum { ALL_ROWS_SIZE = 4500000, ROW_FIGURES_SIZE = 8000 };

static FrameSeries series;
static int row_count; // 0 without a report

void start_series(FrameLog *log) {
    series_free(&series);
    log->series = row_count ? &series : NULL;
}

static int get_hitch_times(lua_State *L, double *times) {
    int count = 0, top = lua_gettop(L);
    if (lua_getfield(L, top, "hitches") == LUA_TTABLE) {
        while (count < MAX_SERIES_HITCHES && lua_rawgeti(L, top + 1, count + 1) == LUA_TTABLE) {
            times[count++] = get_number(L, -1, "time");
            lua_pop(L, 1);
        }
    }
    lua_settop(L, top);
    return count;
}

void finish_series(lua_State *L, const FrameLog *log) {
    if (!log->series) return;
    if (series.is_out_of_memory) luaL_error(L, "--html: out of memory after %I frames", (lua_Integer)series.count);
    double hitch_times[MAX_SERIES_HITCHES] = {0};
    int hitch_count = get_hitch_times(L, hitch_times);
    size_t capacity = (size_t)MAX(ALL_ROWS_SIZE / row_count - ROW_FIGURES_SIZE, MIN_SERIES_TEXT_CAPACITY);
    luaL_Buffer buffer;
    char *text = luaL_buffinitsize(L, &buffer, capacity);
    luaL_pushresultsize(&buffer, series_encode(&series, hitch_times, hitch_count, text, capacity));
    lua_setfield(L, -2, "timeline");
    series_free(&series);
}

// Takes the number of rows that will share the report.
static int enable_series(lua_State *L) {
    row_count = check_int(L, 1, 1, INT_MAX);
    return 0;
}

int open_series(lua_State *L) {
    static const luaL_Reg functions[] = {{"enable", enable_series}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
