-- The counters that scripts see. Each test has its own; the host's totals cover the whole run.
local expect = require "swaplab.runtime.expect"
local native = require "swaplab.native"
local session = require "swaplab.runtime.session"
local tables = require "swaplab.runtime.tables"

local statistics = {}

-- Not `frames`, which must agree with the frame stamp and with a frame event's index.
local HOST_KEYS = { "device_resets", "violations", "leaks", "debug_errors" }
local WINDOW_KEYS = { "resizes", "recreations", "skipped", "rebuild_seconds", "drain_seconds" }

local host_baseline, call_baseline = {}, {}

function statistics.reset_frame_figures()
  for _, window in ipairs(session.windows) do window.viewport:reset_summary() end
end

---Starts the counters and the frame figures at zero.
function statistics.reset()
  host_baseline, call_baseline = session.device_owner:get_counters(), session.device_owner:get_call_counts()
  for _, window in ipairs(session.windows) do window.counter_baseline = window.driver:get_frame_counters() end
  statistics.reset_frame_figures()
end

---@param counters table
---@param baseline table
---@param keys string[]
---@return table counters
local function subtract_baseline(counters, baseline, keys)
  for _, key in ipairs(keys) do counters[key] = counters[key] and counters[key] - (baseline[key] or 0) end
  return counters
end

-- Counting the handles is slow, so it is done on demand.
local LAZY_FIELDS = { __index = function(_, key) return key == "handles" and native.system.handle_count() or nil end }

---@param window Window
---@return table # its counters and frame figures, and the device's counters
function statistics.get_stats(window)
  local device_counters = session.device_owner:get_counters() -- first, since it takes in another program's frames
  local stats = window.viewport:get_summary()
  tables.merge(subtract_baseline(device_counters, host_baseline, HOST_KEYS), stats)
  tables.merge(subtract_baseline(window.driver:get_frame_counters(), window.counter_baseline, WINDOW_KEYS), stats)
  return setmetatable(stats, LAZY_FIELDS)
end

---@return table<string, integer>
function statistics.get_call_counts()
  return subtract_baseline(session.device_owner:get_call_counts(), call_baseline, expect.keys(call_baseline))
end

return statistics
