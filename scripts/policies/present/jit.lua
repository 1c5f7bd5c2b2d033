-- Starts each frame as late as recent costs allow: the highest of the last frames, plus `margin` milliseconds.
local options = ...
local margin = (options.margin or 0.75) / 1000

-- The maximum over a sliding window, kept as two halves so that it needs no list.
local HALF_WINDOW = 64
local newer, older, seen, last_index = 0, 0, 0, 0
-- The recent share of frames that cost more than a refresh. Above the limit, frames overlap.
local OVERRUN_LIMIT = 0.08
local overrun_share = 0

---@type swaplab.PresentPolicy
return {
  swapchain = { buffers = 3, waitable = true, latency = 2 },
  start = function(frame)
    for index = math.max(last_index + 1, frame.index - 8), frame.finished do
      if seen == HALF_WINDOW then newer, older, seen = 0, newer, 0 end
      local past = frame.history[index % 8]
      local cost = past.present - past.start + past.gpu
      overrun_share = overrun_share + ((cost > frame.refresh and 1 or 0) - overrun_share) / HALF_WINDOW
      -- A miss shows that the costs were not the whole story.
      if frame.missed and index == frame.finished then cost = cost + margin end
      if cost > newer then newer = cost end
      seen = seen + 1
    end
    last_index = frame.finished
    local lead = (newer > older and newer or older) + margin
    if overrun_share < OVERRUN_LIMIT then return frame.next_vblank - math.min(lead, frame.refresh) end
    -- A stage that takes more than a refresh sets the rate, and must not be left idle.
    if frame.cpu > frame.refresh or frame.gpu > frame.refresh then return nil end
    return frame.next_vblank - lead
  end,
}
