// The one routine that changes a swap chain.
#pragma once

#include "host/viewport.h"

// Brings the swap chain to `requested_desc` and to its fullscreen state, ready for viewport_submit.
Result viewport_apply_desc(Viewport *viewport);

// Plans and executes whatever `requested_desc` needs.
Result viewport_rebuild(Viewport *viewport);

// Fetches the buffers of a chain that matches `desc`, and makes the targets.
Result viewport_create_targets(Viewport *viewport, const Desc *desc);

// Queues the event, and traces and counts a rebuild that began at `rebuild.start_time`.
void viewport_report_rebuild(Viewport *viewport, Plan plan, const Desc *desc, Result result, double drain_end_time);

// After a change of API, on which the last description that worked may not. Its size stays.
void viewport_forget_valid_desc(Viewport *viewport);
