-- The method of KWin's render loop (Plasma 6): an average render time plus twice a slowly decaying peak overshoot.
-- It goes to triple buffering at once, and back after ten frames with time to spare. `margin` is in milliseconds.
local options = ...
local margin = (options.margin or 1) / 1000 -- KWin's allowance for timers; its allowance for the DRM commit is left out

local average, overshoot, last_flip = 0, 0, -10
local seen, target, frames_until_double_buffering = 0, 0, 0

---@param past swaplab.PastFrame
local function add_sample(past)
  local elapsed, render_time = past.flip - last_flip, past.gpu_done - past.start
  local excess = math.max(render_time - average, 0)
  overshoot = math.max(excess, overshoot + (excess - overshoot) * math.min(math.max(elapsed / 6, 0.001), 0.1))
  average = average + (render_time - average) * math.min(math.max(elapsed / 0.5, 0.01), 1)
  last_flip = past.flip
end

---@type swaplab.PresentPolicy
return {
  swapchain = { buffers = 3, waitable = true, latency = 2 }, -- at most two frames are pending
  start = function(frame)
    for index = math.max(seen + 1, frame.index - 8), frame.finished do add_sample(frame.history[index % 8]) end
    seen = frame.finished
    local refresh = frame.refresh
    local lead = math.min(average + 2 * overshoot + margin, 2 * refresh)
    if frame.variable_refresh then return frame.next_vblank - lead end

    local is_triple_buffering = lead >= refresh or frames_until_double_buffering > 0
    if is_triple_buffering then
      frames_until_double_buffering = lead >= 0.95 * refresh and 10 or frames_until_double_buffering - 1
      lead = math.max(lead, refresh)
    end
    -- One or two blanks after the latest, and never the previous frame's target.
    local latest_blank = frame.next_vblank + math.floor((frame.now - frame.next_vblank) / refresh + 1e-6) * refresh
    local refresh_count = math.floor((target - latest_blank) / refresh + 0.5) + 1
    target = latest_blank + math.max(refresh_count, is_triple_buffering and 2 or 1) * refresh
    return target - lead
  end,
}
