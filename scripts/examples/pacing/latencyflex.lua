-- The method of LatencyFleX: start each frame at its projected finish less the average latency, at 98.5% of the measured
-- throughput so that the queue drains. Every other frame starts early, to probe for more throughput.
-- It knows nothing of blanks. `cap=false` turns off its frame limiter, here set to the refresh rate as advised for vsync.
local options = ...
local is_capped = options.cap ~= false
local PROBE_FACTOR, DRAIN_FACTOR = 1.1, 0.985

---@return fun(sample: number): number # adds a sample to a moving average with no bias towards zero, and returns that
local function create_average()
  local sum, weight = 0, 0
  return function(sample)
    sum, weight = sum + 0.3 * (sample - sum), weight + 0.3 * (1 - weight)
    return sum / weight
  end
end

local add_latency, add_frame_time = create_average(), create_average()
local latency, frame_time, correction, last_error = 0, 0, 0, 0
local seen, last_end = 0, nil
local projections, corrections = {}, {} -- by index % 16

---@type swaplab.PresentPolicy
return {
  swapchain = { buffers = 3 },
  start = function(frame)
    for index = math.max(seen + 1, frame.index - 8), frame.finished do
      local past = frame.history[index % 8]
      local end_time = math.max(past.gpu_done, last_end and is_capped and last_end + frame.refresh or 0)
      if index % 2 == 1 then
        latency = add_latency(end_time - past.start)
      elseif last_end then
        frame_time = add_frame_time(math.min(math.max(end_time - last_end, 0.001), 0.05))
      end
      last_end = end_time
    end
    seen = frame.finished
    if not last_end then return nil end

    -- Only a growing delay is corrected, less what the correction of that frame has already explained.
    if projections[seen % 16] then
      local projection_error = last_end - projections[seen % 16]
      local growth = math.max(projection_error, 0) - math.max(last_error - corrections[seen % 16], 0)
      correction, last_error = (correction + growth) / 2, projection_error
    end
    local previous, step = (projections[(frame.index - 1) % 16] or last_end) + correction, frame_time / DRAIN_FACTOR
    local start = previous + (frame.index % 2 == 0 and step / PROBE_FACTOR or step) - latency
    local lateness = math.max(frame.now - start, 0)
    projections[frame.index % 16], corrections[frame.index % 16] = previous + step + lateness, correction + lateness
    last_error = last_error + lateness
    return start
  end,
}
