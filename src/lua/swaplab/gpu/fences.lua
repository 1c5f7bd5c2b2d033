-- Fences, and lab.queue
local expect = require "swaplab.runtime.expect"
local native = require "swaplab.native"
local outcome = require "swaplab.runtime.outcome"
local session = require "swaplab.runtime.session"
local tasks = require "swaplab.runtime.tasks"

local now = native.system.now

local fences = {}

local STALE = "the fence is stale: its device was lost or replaced"
local TIMEOUT = { timeout = expect.seconds }
local check_value = expect.integer(0, math.maxinteger)

---@class Fence
---@field handle userdata|table
local Fence = {}
Fence.__index = Fence
Fence.__name = "swaplab.fence"
fences.methods = Fence

---@param fence any
---@return userdata|table|nil handle nil when stale
local function get_handle(fence)
  if getmetatable(fence) ~= Fence then expect.raise("expected a fence, not %s (is a colon missing?)", expect.show(fence)) end
  return not fence.handle:is_stale() and fence.handle or nil
end

---@return Fence?, string?
function fences.create()
  session.get_first_window().driver:ensure_device()
  local reason = session.get_first_window().driver:supports("viewport") and not native.host:get_device_info().has_fences
    and "Direct3D 11 has no fences or queue for a script"
  if reason then return outcome.report_unsupported(reason) end
  if session.device_owner:get_status().lost then return outcome.report_failure("the device is lost; wait for device_restored") end
  local handle, error_message = session.device_owner:create_fence()
  if not handle and not error_message then
    collectgarbage()
    handle, error_message = session.device_owner:create_fence()
  end
  if not handle and not error_message then expect.raise("%d fences are in use, which is the limit", native.fence.limit) end
  if not handle then return outcome.report_failure(error_message) end
  return (setmetatable({ handle = handle }, Fence))
end

---@param fence Fence
---@param method string
---@param value any
---@return true?, string?
local function call(fence, method, value)
  local handle = get_handle(fence)
  value = check_value(value, "the value")
  if not handle then return nil, STALE end
  return handle:use(method, value)
end

---@return integer?, string?
function Fence:value()
  local handle = get_handle(self)
  if not handle then return nil, STALE end
  return handle:get_value()
end

---@param value integer
---@return true?, string?
function Fence:signal(value)
  return call(self, "signal", value)
end

---@param value integer
---@param options table?
---@return true?, string?
function Fence:wait(value, options)
  local timeout = expect.options(options, TIMEOUT).timeout or session.TIMEOUT
  local ok, error_message = call(self, "wake_at", value)
  if not ok then return nil, error_message end
  -- A removed device's fences read as -1 (R45).
  tasks.wait(function() return self.handle:is_stale() or not math.ult(self.handle:get_value(), value) end, now() + timeout)
  local reached = self:value()
  if not reached or reached < 0 then return nil, STALE end
  if reached < value then return nil, ("timed out waiting for the fence to reach %d; it is at %d"):format(value, reached) end
  return true
end

---@return table
function fences.create_queue_api()
  local queue = {}

  ---@param fence Fence
  ---@param value integer
  ---@return true?, string?
  function queue:signal(fence, value)
    expect.colon(self, queue, "lab.queue:signal(fence, value)")
    return call(fence, "signal_from_queue", value)
  end

  ---@param fence Fence
  ---@param value integer
  ---@return true?, string?
  function queue:wait(fence, value)
    expect.colon(self, queue, "lab.queue:wait(fence, value)")
    return call(fence, "stall_queue", value)
  end

  ---@param options table?
  ---@return true?, string?
  function queue:flush(options)
    expect.colon(self, queue, "lab.queue:flush()")
    expect.options(options, TIMEOUT)
    tasks.require_waitable()
    local fence, error_message = fences.create()
    if not fence then return nil, error_message end
    local _ <close> = tasks.create_guard(function() fence.handle:abandon() end)
    local ok
    ok, error_message = call(fence, "signal_from_queue", 1)
    if ok then ok, error_message = fence:wait(1, options) end
    if ok or error_message == STALE then return true end -- a lost device has no work left
    return outcome.report_failure(session.device_owner:get_status().stalled and "timed out flushing the queue, which lab.queue:wait has stalled"
      or "timed out waiting for the GPU to finish its work")
  end

  return queue
end

return fences
