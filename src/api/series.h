// A run's frames for the HTML report. Both functions do nothing unless html_report.prepare has been called.
#pragma once

#include "api/api.h"

// Call before the first frame of each run that is a row of a report. One log records at a time.
void start_series(FrameLog *log);

// Sets `timeline` in the summary on top of the stack, and frees the frames. Call it after the summary's `hitches` is
// set: the frames around each hitch's `time` are kept in full.
void finish_series(lua_State *L, const FrameLog *log);
