-- The method of mutter's frame clock (GNOME 48): the greater of a short-term and a long-term maximum update time, with
-- dynamic triple buffering. `margin` is in milliseconds.
local options = ...
local margin = (options.margin or 1) / 1000

local short_term, long_term, promotion_time, seen = 0, 0, 0, 0

---@param past swaplab.PastFrame
---@param refresh number
local function add_sample(past, refresh)
  short_term = math.min(math.max(short_term, past.gpu_done - past.start), 2 * refresh)
  if past.flip < promotion_time + 1 then return end
  -- Once a second the long-term maximum rises fully, or falls by half the gap.
  long_term = math.max(short_term, (long_term + short_term) / 2)
  short_term, promotion_time = 0, past.flip
end

---@type swaplab.PresentPolicy
return {
  swapchain = { buffers = 3, waitable = true, latency = 2 }, -- at most two frames are dispatched
  start = function(frame)
    local refresh = frame.refresh
    for index = math.max(seen + 1, frame.index - 8), frame.finished do add_sample(frame.history[index % 8], refresh) end
    seen = frame.finished
    local lead = math.min(math.max(short_term, long_term) + margin, 2 * refresh)
    local target = frame.next_vblank
    if frame.variable_refresh then return target - lead end
    -- After a blank with no new frame it starts at once. Otherwise it skips a blank that is too near.
    if frame.queued == 0 and seen > 0 and target > frame.history[seen % 8].flip + 1.5 * refresh then return nil end
    if target - math.min(lead, refresh / 2) < frame.now then target = target + refresh end
    return target - lead
  end,
}
