-- A window's `wait`.
local events = require "swaplab.runtime.events"
local expect = require "swaplab.runtime.expect"
local native = require "swaplab.native"
local outcome = require "swaplab.runtime.outcome"
local tasks = require "swaplab.runtime.tasks"

local now = native.system.now

local wait = {}

local TIMEOUT = { timeout = expect.seconds }
local CONDITION_POLL = 0.01
local check_count = expect.integer(0, math.maxinteger)

---@param seconds number
---@return true
local function wait_for_seconds(seconds)
  tasks.sleep(expect.seconds(seconds, "the seconds"))
  return true
end

---@param window Window
---@param name string
---@param options table?
---@return table?, string?
local function wait_for_event(window, name, options)
  events.check_name(name, "event")
  local timeout = expect.options(options, TIMEOUT).timeout or math.huge
  tasks.require_waitable()
  local reason = window.driver:get_unsupported_event_reason(name, "lab.wait.event")
  if reason then return outcome.report_unsupported(reason) end
  window.driver:start_if_needed()
  local hub, seen_key = window.events, window.id .. name
  local action, since = assert(tasks.current).action, events.serial
  local event, serial
  if action and name ~= "frame" then event, serial = hub:find(name, action.seen[seen_key] or action.first, action.last) end
  if not event then
    local step = name == "frame" and 1 or 0
    hub.frame_waiter_count = hub.frame_waiter_count + step
    local _ <close> = tasks.create_guard(function() hub.frame_waiter_count = hub.frame_waiter_count - step end)
    tasks.wait(function()
      if events.serial > since then event, serial = hub:find(name, since, math.huge) end
      return event or name == "frame" and window.frames:get_failure()
    end, now() + timeout)
  end
  local failure = not event and name == "frame" and window.frames:get_failure()
  if failure then return nil, failure end
  if not event then return nil, ("timed out after %g s waiting for the event %q"):format(timeout, name) end
  if action then action.seen[seen_key] = serial end
  return event
end

---@param condition function
---@param options table?
---@return any, string?
local function wait_for_condition(condition, options)
  expect.func(condition, "the condition")
  local timeout = expect.options(options, TIMEOUT).timeout or math.huge
  local ok, result
  tasks.wait(function()
    local inside = tasks.inside
    tasks.inside = "a condition"
    ok, result = xpcall(condition, tasks.capture)
    tasks.inside = inside
    return not ok or result
  end, now() + timeout, CONDITION_POLL)
  if not ok then error(type(result.error_value) == "string" and result.message or result.error_value, 0) end
  if result then return result end
  return nil, ("timed out after %g s waiting for the condition"):format(timeout)
end

---@param window Window
---@return table
function wait.create_api(window)
  return {
    frames = function(count) return window.driver:wait_for_frames(check_count(count or 1, "the number of frames")) end,
    event = function(name, options) return wait_for_event(window, name, options) end,
    seconds = wait_for_seconds,
    condition = wait_for_condition,
  }
end

return wait
