// A FrameLog's figures as a Lua table.
#pragma once

#include "api/api.h"

// With `in_detail`, adds what only the reports of compare and analyze show.
int push_summary(lua_State *L, const FrameLog *log, bool in_detail);

// Takes a capture of one swap chain, and returns its summary in detail.
int summarize_capture(lua_State *L);
