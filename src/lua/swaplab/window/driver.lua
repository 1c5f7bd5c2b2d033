-- What every driver has. A driver does what depends on the kind of window, and says which capabilities it lacks.
local native = require "swaplab.native"
local tasks = require "swaplab.runtime.tasks"

local now, control = native.system.now, native.window_control

local STABILITY_TIMEOUT = 5

---@alias Capability
---| "viewport" # swaplab draws it
---| "interactive" # a person ends the run by closing it
---| "placement" # it follows src/core/placement.h
---| "swapchain" # changing it
---| "desc" # reading it, and the frame figures
---| "raw"
---| "scene"
---| "resize_policy"
---| "present_policy"
---| "device" # the adapters
---| "faults" # also device removal, fences and lab.queue
---| "events" # of the window
---| "render_events" # frame, rebuild, device_lost and device_restored
---| "create_window"
---| "screen"
---| "monitors"
---| "monitor_simulation"
---| "move"
---| "drag"
---| "states" # minimising, maximising and fullscreen
---| "fullscreen_options" # a monitor and a mode
---| "input" # keys and the focus
---| "close"
---| "limits"
---| "title" # and the style

---@class Driver
---@field window Window
---@field unsupported table<Capability, string> the reason for each missing capability; %s stands for the call's name
---@field quiet_period number seconds without a change after which the window is stable; 0 where every change is synchronous
---@field pending_since number?
---@field get_handle fun(self: Driver): lightuserdata
---@field get_state fun(self: Driver): table width, height, x, y, dpi, minimized, maximized, dragging, focused and changed_at
---@field get_fullscreen fun(self: Driver): string?, boolean? its kind, and whether the window is maximised by size alone
---@field request fun(self: Driver, request: table): string?, boolean? changes the placement; it runs as an action's work
---@field set_focus fun(self: Driver, focused: boolean): string?, boolean?
---@field restore_defaults fun(self: Driver, width: integer, height: integer): string? the window as a test expects it
---@field wait_for_response fun(self: Driver): true?, string? until the window has answered the actions so far
---@field wait_for_frames fun(self: Driver, count: integer): true?, string?
---@field check_picture fun(self: Driver, deadline: number, as_asked: boolean?): true?, string?, userdata?
---@field capture_picture fun(self: Driver): userdata?, string? what check.reference compares
---@field capture_evidence fun(self: Driver): userdata? a screenshot for a failure's report; it starts nothing
---@field describe_history fun(self: Driver, count: integer, after: integer): string[] for a failure's report
---@field describe_size_mismatch fun(self: Driver, actual: string, expected: string): string, boolean?
---@field get_stats fun(self: Driver): table
---@field has_stamp fun(self: Driver): boolean
---@field close fun(self: Driver, options: table): true?, string?
---@field ensure_device fun(self: Driver): any
---@field get_desc fun(self: Driver): table
---@field remove_device fun(self: Driver, options: table): true?, string?
local Driver = { HOME_X = 120, HOME_Y = 80, default_policies = {} }
Driver.__index = Driver

---@param fields table
---@return any # a class that inherits from this one
function Driver:extend(fields)
  fields.__index = fields
  return setmetatable(fields, self)
end

---@param window Window
function Driver:attach_window(window)
  self.window = window
end

---@param capability Capability
---@return boolean
function Driver:supports(capability)
  return not self.unsupported[capability]
end

---@param capability Capability
---@param name string the call that needs it
---@return string?
function Driver:get_unsupported_reason(capability, name)
  local reason = self.unsupported[capability]
  return reason and reason:format(name)
end

local RENDER_EVENTS = { frame = true, rebuild = true, device_lost = true, device_restored = true }

---@param event_name string
---@param name string the call that needs it
---@return string?
function Driver:get_unsupported_event_reason(event_name, name)
  return self:get_unsupported_reason(RENDER_EVENTS[event_name] and "render_events" or "events", ("%s(%q)"):format(name, event_name))
end

---@return "normal"|"minimized"|"maximized"|"borderless"|"exclusive"|string
function Driver:get_state_name()
  local state = self:get_state()
  if state.minimized then return "minimized" end
  local fullscreen, fills_work_area = self:get_fullscreen()
  return fullscreen or (state.maximized or fills_work_area) and "maximized" or "normal"
end

---The desktop's own answer, so that a host that misreads its size does not pass for a desktop that refuses one.
---@return integer, integer
function Driver:get_actual_size()
  local state = self:supports("screen") and control.geometry(self:get_handle()) or self:get_state()
  return state.width, state.height
end

---@param width integer
---@param height integer
---@return string?, boolean?
function Driver:resize(width, height)
  width, height = self.window.viewport:apply_limits(width, height)
  return self:request { type = "resize", width = width, height = height }
end

---Notes a request whose answer may come late.
function Driver:mark_pending()
  self.pending_since = now()
end

---Waits until the window has stopped changing, if a request is pending. A window manager answers some time later, perhaps
---more than once, and nothing says when it has finished.
function Driver:wait_until_stable()
  local deadline = now() + STABILITY_TIMEOUT
  while self.pending_since and self.quiet_period > 0 and now() < deadline and self:is_responsive() do
    local stable_at = math.max(self.pending_since, self:get_state().changed_at) + self.quiet_period
    if now() >= stable_at then break end
    tasks.wait(nil, self:supports("events") and stable_at or math.min(stable_at, now() + 0.01))
  end
  self.pending_since = nil
end

function Driver:wait_for_answers()
  self:mark_pending()
  self:wait_until_stable()
end

---@param predicate fun(state: table): boolean
---@return boolean # false after the timeout
function Driver:wait_until(predicate)
  self:get_state()
  return tasks.wait(function() return predicate(self:get_state()) end, now() + STABILITY_TIMEOUT, 0.005)
end

---@param name "minimize"|"maximize"|"restore"
---@param key "minimized"|"maximized"
---@return string? error_message
function Driver:send_command(name, key)
  local function has_arrived(state) return state[key] == (name ~= "restore") end
  self:wait_until_stable()
  control.command(self:get_handle(), name)
  local arrived = self:wait_until(has_arrived)
  self:wait_for_answers()
  if not arrived or not has_arrived(self:get_state()) then return "the desktop did not " .. name .. " the window" end
end

---@param focused boolean
---@return string? error_message
function Driver:wait_for_focus(focused)
  local arrived = self:wait_until(function(state) return state.focused == focused end)
  self:wait_for_answers()
  if not arrived then return ("the desktop did not let the window %s the focus"):format(focused and "take" or "lose") end
end

---Moves the window to where tests start, and gives it the focus.
---@return string? error_message
function Driver:move_home()
  local state = self:get_state()
  -- Higher on a small screen, where the taskbar would hide the bottom of the window. A multiple of 20 is whole at 125% too.
  local area, geometry = native.monitors.list()[1].work_area, control.geometry(self:get_handle())
  local highest_y = area.y + area.height - (geometry and geometry.outer_height or 0)
  local y = highest_y >= area.y and math.min(self.HOME_Y, highest_y // 20 * 20) or self.HOME_Y
  local error_message = (state.x ~= self.HOME_X or state.y ~= y) and self:request { type = "move", x = self.HOME_X, y = y }
  -- Some desktops never give the focus away, and most tests can do without it.
  if not self:get_state().focused then self:set_focus(true) end
  return error_message or nil
end

-- The rest suit a window whose thread is swaplab's own.

---@return boolean
function Driver.is_responsive(_) return true end

---@return string? # why the window can no longer be driven
function Driver.find_error(_) return nil end

---@return string? # why resizing is unsupported in the window's present state
function Driver.get_resize_refusal(_) return nil end

---Starts a program that swaplab starts only once something needs it.
function Driver.start_if_needed(_) end

---Called before a policy comes into force. It may raise.
---@param _kind PolicyKind
---@param _policy any
function Driver.apply_policy(_, _kind, _policy) end

---@return string? # why a policy that runs elsewhere has been dropped
function Driver.get_policy_error(_) return nil end

---@return table # the device's counters, against which a test's are judged
function Driver.get_test_baseline(_) return native.host:get_counters() end

---@return table
function Driver:get_frame_counters()
  local counters = self.window.viewport:get_counters()
  counters.refresh = self.window.viewport:get_status().refresh
  return counters
end

---Runs between tests, before the window's actions.
function Driver.prepare_test(_) end

---@param _name string
---@param action function a method of lab.window
---@return function
function Driver.wrap_action(_, _name, action) return action end

return Driver
