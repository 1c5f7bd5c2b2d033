-- The method of Android's Swappy, with automatic interval and pipelining: frames start on a blank, a whole number of
-- refreshes apart. Above 10% misses it pipelines CPU and GPU, then raises the interval. It lowers that only with no misses.
-- It decides on consecutive windows of 2 s, where Swappy's window slides.
local WINDOW, MARGIN, MAX_INTERVAL = 2, 0.001, 4

local interval, is_pipelined = 1, true
local seen, window_start, frame_count, miss_count, cpu_sum, gpu_sum = 0, nil, 0, 0, 0, 0
local last_start = 0

---@param refresh number
local function choose_mode(refresh)
  local cpu, gpu, budget = cpu_sum / frame_count, gpu_sum / frame_count, interval * refresh
  local stage_time = math.max(cpu, gpu) + MARGIN
  local required_interval = math.max(math.ceil(stage_time / refresh), 1)
  if miss_count > 0.1 * frame_count then
    if is_pipelined or stage_time > budget then interval = math.min(math.max(required_interval, interval + 1), MAX_INTERVAL) end
    is_pipelined = true
  elseif miss_count < 0.005 * frame_count and stage_time < budget - refresh - MARGIN then
    interval, is_pipelined = required_interval, true
  elseif 1.5 * (cpu + gpu + MARGIN) < budget then
    is_pipelined = false
  end
end

---@type swaplab.PresentPolicy
return {
  swapchain = { buffers = 3, waitable = true, latency = 2 },
  start = function(frame)
    local refresh, now = frame.refresh, frame.now
    for index = math.max(seen + 1, frame.index - 8), frame.finished do
      local past = frame.history[index % 8]
      local cpu = past.present - past.start
      local is_missed = (is_pipelined and math.max(cpu, past.gpu) or cpu + past.gpu) > interval * refresh
      frame_count, miss_count, cpu_sum, gpu_sum = frame_count + 1, miss_count + (is_missed and 1 or 0), cpu_sum + cpu, gpu_sum + past.gpu
    end
    seen, window_start = frame.finished, window_start or now
    if now > window_start + WINDOW and frame_count > 0 then
      choose_mode(refresh)
      window_start, frame_count, miss_count, cpu_sum, gpu_sum = now, 0, 0, 0, 0
    end
    -- Pipelined, the CPU has one interval and the GPU the next. Otherwise they share one.
    local queue_limit = frame.next_vblank - refresh - (is_pipelined and interval * refresh or 0)
    local earliest = math.max(last_start + (interval - 0.5) * refresh, queue_limit, now)
    last_start = frame.next_vblank + math.ceil((earliest - frame.next_vblank) / refresh - 0.05) * refresh
    return last_start
  end,
  present = function() return interval end,
}
