-- What the drivers of swaplab's own windows share: the host draws them, and delivers their events.
local Driver = require "swaplab.window.driver"
local events = require "swaplab.runtime.events"
local native = require "swaplab.native"
local outcome = require "swaplab.runtime.outcome"
local picture = require "swaplab.window.picture"
local screen = require "swaplab.window.screen"
local session = require "swaplab.runtime.session"
local statistics = require "swaplab.gpu.statistics"
local tasks = require "swaplab.runtime.tasks"

local now = native.system.now

local EVENT_TIMEOUT = 5

---@class HostedDriver: Driver
local HostedDriver = Driver:extend { quiet_period = 0 }

---@return lightuserdata
function HostedDriver:get_handle()
  session.start()
  return self.window.viewport:get_handle()
end

---@return table
function HostedDriver:get_state()
  session.start()
  return self.window.viewport:get_state()
end

---@return string?, boolean?
function HostedDriver:get_fullscreen()
  return self.window.viewport:get_placement()
end

---Brings the window inside its limits, and follows what else has changed around it.
---@return string?, boolean?
function HostedDriver:reconcile()
  local state = self:get_state()
  return self:resize(state.width, state.height)
end

---@param name string
---@param send fun() causes the event
---@return string? error_message
function HostedDriver:send_input(name, send)
  self:wait_until_stable()
  local serial = events.serial
  send()
  if not tasks.wait(function() return self.window.events:find(name, serial, math.huge) end, now() + EVENT_TIMEOUT) then
    return ("the window did not get the %s event"):format(name)
  end
end

---@return true?, string?
function HostedDriver:wait_for_response()
  return self.window.frames:wait_for_frame()
end

---@param count integer
---@return true?, string?
function HostedDriver:wait_for_frames(count)
  local frames = self.window.frames
  local first = frames.presented_count
  local result = tasks.wait(function() return frames.presented_count - first >= count and not frames.postponed or frames:get_failure() end, math.huge)
  if result == true then return true end
  return outcome.report_failure(result)
end

---@param deadline number
---@param as_asked boolean?
---@return true?, string?, userdata?
function HostedDriver:check_picture(deadline, as_asked)
  return picture.check(self.window, deadline, as_asked)
end

---@return userdata?, string?
function HostedDriver:capture_picture()
  return screen.capture(self.window)
end

---@return userdata?
function HostedDriver:capture_evidence()
  return self.window.is_open and self:supports("screen") and native.host:capture_screen(self:get_handle()) or nil
end

---@param count integer
---@param after integer
---@return string[]
function HostedDriver:describe_history(count, after)
  return self.window.events:describe_recent(count, after)
end

---@param actual string
---@param expected string
---@return string, boolean
function HostedDriver.describe_size_mismatch(_, actual, expected)
  return ("the desktop made the window %s, not %s"):format(actual, expected), true
end

---@return table
function HostedDriver:get_stats()
  return statistics.get_stats(self.window)
end

HostedDriver.ensure_device = session.start

function HostedDriver:ensure_chain()
  self.window.frames:ensure_chain()
end

---@return table
function HostedDriver:get_desc()
  self:ensure_chain()
  return self.window.viewport:get_desc()
end

---@param options table
---@return true?, string?
function HostedDriver:remove_device(options)
  self:ensure_chain()
  local is_removed
  local ok, error_message = self.window.actions:perform(options, function()
    is_removed = native.host:remove_device()
    -- A minimised window has no frame to wait for.
    if options.wait ~= false then tasks.wait(function() return not native.host:get_status().lost end, now() + session.TIMEOUT) end
  end)
  return ok, error_message or (is_removed and "removed" or "injected")
end

---@return boolean
function HostedDriver.has_stamp(_)
  return session.stamps
end

return HostedDriver
