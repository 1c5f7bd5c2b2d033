-- The lowest latency that keeps the frame rate, for any load. docs/auto.md describes the method.
local options = ...
local margin, rate = options.margin or 0.5, options.rate or 0.978
assert(type(margin) == "number" and margin >= 0, "margin must be a number of milliseconds, 0 or more")
assert(type(rate) == "number" and rate > 0 and rate <= 1, "rate must be a share of the full frame rate, above 0 and at most 1")
local abs, max, min = math.abs, math.max, math.min

---@return fun(cost: number): number, number # adds a sample, and returns the typical cost and its mean deviation
local function create_estimator()
  local mean, deviation, outlier = 0, 0, 0
  return function(cost)
    local difference, limit = cost - mean, 4 * deviation + 0.1 * mean
    if abs(difference) <= limit then
      mean, outlier = mean + 0.1 * difference, 0
    elseif outlier * difference > 0 then -- one outlier is a spike, and two on the same side are a new load
      mean, outlier = cost, 0
    else
      outlier = difference
    end
    deviation = deviation + 0.05 * (min(abs(difference), limit) - deviation)
    return mean, deviation
  end
end

---@param frame swaplab.Frame
---@param previous_flip number
---@param gpu_done number
---@return number # when the display takes the frame after that of `previous_flip`
local function get_flip(frame, previous_flip, gpu_done)
  local refresh = frame.refresh
  if frame.variable_refresh then return max(previous_flip + refresh, gpu_done) end
  return previous_flip + max(math.ceil((gpu_done - previous_flip) / refresh), 1) * refresh
end

-- The reference: the same frames with a full queue, which gives the full rate. 1 is its latest frame, 2 the one before.
local present, done, flip1, flip2, flip3 = 0, 0, 0, 0, 0

---@param frame swaplab.Frame
---@param cpu number
---@param gpu number
---@return number # how long the reference takes for one more frame
local function advance_reference(frame, cpu, gpu)
  done = max(present + cpu, done, frame.buffers > 2 and flip2 or flip1) + gpu
  present = max(present + cpu, flip3)
  flip1, flip2, flip3 = get_flip(frame, flip1, done), flip1, flip2
  return flip1 - flip2
end

local estimate_cpu, estimate_gpu = create_estimator(), create_estimator()
local cpu, gpu, cpu_deviation, gpu_deviation = 0, 0, 0, 0
local last_index, last_done, last_flip = 0, 0, 0
local deficit = 0 -- refreshes lost against the reference, beyond what `rate` allows

---@type swaplab.PresentPolicy
return {
  swapchain = { buffers = 3, waitable = true, latency = 3 },
  start = function(frame)
    local refresh, history, has_spare_buffer = frame.refresh, frame.history, frame.buffers > 2
    for index = max(last_index + 1, frame.index - 8), frame.finished do
      local past = history[index % 8]
      cpu, cpu_deviation = estimate_cpu(past.present - past.start)
      gpu, gpu_deviation = estimate_gpu(past.gpu)
      local lost = (past.flip - last_flip - advance_reference(frame, past.present - past.start, past.gpu) / rate) / refresh
      -- A longer gap is a pause, which no slack would have prevented.
      if abs(lost) < 8 then deficit = max(-4, min(deficit + lost, 30)) end
      last_done, last_flip = past.gpu_done, past.flip
    end
    last_index = frame.finished

    -- Predicts the unfinished frames. A doubtful one counts as on time, since a wrongly skipped blank is a lost frame.
    local doubt = gpu_deviation + margin / 1000
    local gpu_free, flip, previous_flip = last_done, last_flip, 0
    for index = max(last_index + 1, frame.index - 8), frame.index - 1 do
      gpu_free = max(max(history[index % 8].present, gpu_free, has_spare_buffer and previous_flip or flip) + gpu, frame.now)
      flip, previous_flip = get_flip(frame, flip, gpu_free - doubt), flip
    end
    gpu_free = max(gpu_free, has_spare_buffer and previous_flip or flip)
    local blank = get_flip(frame, flip, has_spare_buffer and flip or flip + gpu - doubt)
    if not frame.variable_refresh then blank = max(blank, frame.next_vblank) end

    -- A stage that takes more than a refresh sets the rate, and must not wait for a blank.
    local overload = max(0, min(20 * (max(cpu, has_spare_buffer and gpu or 0) - refresh), refresh))
    local slack = ((margin / 1000) ^ 2 + 7.5 * (cpu_deviation ^ 2 + gpu_deviation ^ 2)) ^ 0.5
    slack = slack * (1 - 0.5 * overload / refresh) -- being late then costs only the lateness, not a whole refresh
    if deficit > 0 then slack = slack + 0.003 * deficit * (deficit + 10) * refresh end
    return max(blank - gpu - overload, gpu_free) - cpu - slack
  end,
}
