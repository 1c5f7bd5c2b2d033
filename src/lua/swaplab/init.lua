-- The module that scripts require. scripts/starter/types/swaplab.lua documents it.
local device = require "swaplab.gpu.device"
local expect = require "swaplab.runtime.expect"
local faults = require "swaplab.gpu.faults"
local fences = require "swaplab.gpu.fences"
local loop = require "swaplab.runtime.loop"
local monitors = require "swaplab.window.monitors"
local native = require "swaplab.native"
local outcome = require "swaplab.runtime.outcome"
local session = require "swaplab.runtime.session"
local statistics = require "swaplab.gpu.statistics"
local supports = require "swaplab.window.supports"
local tables = require "swaplab.runtime.tables"
local tasks = require "swaplab.runtime.tasks"
local window_api = require "swaplab.window.window_api"
local windows = require "swaplab.window.windows"

local first = session.get_first_window()
local handle, seal, guard = first.handle, window_api.seal, window_api.guard

local lab = {
  args = session.args,
  now = native.system.now,
  supports = supports.query,
  window = handle,
  swapchain = handle.swapchain,
  scene = handle.scene,
  policy = handle.policy,
  screen = handle.screen,
  check = handle.check,
  wait = handle.wait,
  stats = handle.get_stats,
  monitors = seal(first, tables.merge(monitors.api, {}), "lab.monitors"),
  device = seal(first, device.create_api(), "lab.device", "device", { remove = "faults", fence = "faults" }),
  queue = seal(first, fences.create_queue_api(), "lab.queue", "faults"),
  fault = seal(first, tables.merge(faults.api, {}), "lab.fault", "faults"),
  configure = guard(first, windows.configure_first, "lab.configure", "viewport"),
  create_window = guard(first, windows.create, "lab.create_window", "create_window"),
  get_windows = windows.get_handles,
  reset_stats = guard(first, statistics.reset_frame_figures, "lab.reset_stats", "desc"),
}

local add_handler = handle.on

---@param name string
---@param fn function
---@return { cancel: fun() }
function lab.on(name, fn)
  return add_handler(handle, name, fn)
end

---@param fn function
---@return { cancel: fun() }
function lab.task(fn)
  local task = tasks.spawn(expect.func(fn, "the task"))
  return { cancel = function() tasks.cancel(task) end }
end

---@param status integer?
function lab.quit(status)
  status = expect.integer(0, 255)(status or 0, "the exit status")
  if outcome.in_test then expect.raise("a test cannot quit: the other tests have yet to run") end
  loop.quit(status)
  if not tasks.get_blocking_reason() then tasks.wait(nil, math.huge) end
end

---@param count integer?
function lab.expect_violation(count)
  outcome.expected_violations = outcome.expected_violations + expect.integer(1, 1000000)(count or 1, "the count")
end

return expect.strict(lab, "lab")
