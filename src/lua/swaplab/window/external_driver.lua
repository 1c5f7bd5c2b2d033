-- Another program under test: started or attached to, and checked only by what can be seen from outside.
local displays = require "swaplab.window.displays"
local Driver = require "swaplab.window.driver"
local expect = require "swaplab.runtime.expect"
local keys = require "swaplab.window.keys"
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local outcome = require "swaplab.runtime.outcome"
local screen = require "swaplab.window.screen"
local session = require "swaplab.runtime.session"
local target_hints = require "swaplab.window.target_hints"
local target_picture = require "swaplab.window.target_picture"
local tasks = require "swaplab.runtime.tasks"
local visibility = require "swaplab.window.visibility"

local now, control = native.system.now, native.window_control

local START_TIMEOUT, ANSWER_TIMEOUT, FULLSCREEN_TIMEOUT = 30, 5, 3
local STEADY, STEADY_WITHOUT_CAPTION = 0.25, 5 -- a splash screen has no caption, or does not last
local PAINT_TIMEOUT, POLL = 5, 0.005
local ANIMATION_DURATION = 0.4 -- DWM animates another program's changes of state, and no call says when it has finished
local REMEMBERED_STEPS = 12

---@class ExternalDriver: Driver, TargetSurface
---@field command string?
---@field pattern string?
---@field key table
---@field key_name string
---@field launched userdata|table|nil the process that swaplab started
---@field owner userdata|table|nil the process that owns the window
---@field handle lightuserdata?
---@field seen table the last state
---@field sizes SizeHistory
---@field steps string[]
---@field stamps boolean
---@field kind string? the kind of fullscreen that was asked for
---@field hung boolean?
---@field windowed_state table? from before fullscreen
---@field has_entered_fullscreen boolean?
-- Another program also acts on the late answers that our own window turns down, so it takes longer to become stable.
local ExternalDriver = Driver:extend {
  quiet_period = 0.15,
  unsupported = {
    fullscreen_options = "another program chooses its own monitor and mode",
    limits = "another program's window has its own title, style and limits",
  },
}
for _, capability in ipairs {
  "viewport", "swapchain", "raw", "scene", "resize_policy", "device", "events", "create_window", "interactive", "monitor_simulation", "placement",
} do
  ExternalDriver.unsupported[capability] = "%s is unavailable with --target"
end
ExternalDriver.LAYER_CAPABILITIES = { desc = true, present_policy = true, faults = true, render_events = true }
for capability in pairs(ExternalDriver.LAYER_CAPABILITIES) do ExternalDriver.unsupported[capability] = "%s is unavailable with --target; add --layer" end

local LAYER_STATISTICS = { frames = true, resizes = true, recreations = true, skipped = true, rebuild_seconds = true, refresh = true,
  device_resets = true, violations = true, references = true, fps = true, latency_p50 = true, latency_p99 = true, missed = true,
  dropped = true, torn = true, pacing_error = true, modelled = true }

---@param options table the command line's
---@return ExternalDriver
function ExternalDriver.create(options)
  if options.headless then log.fatal(log.USAGE, "--target drives a window, so it cannot be --headless") end
  target_picture.expected_color = options.target_color
  local key_name = options.target_key or "alt+enter"
  local valid, key = pcall(keys.parse, key_name)
  if not valid then log.fatal(log.USAGE, "--target-key: %s", key) end
  local driver = { command = options.target, pattern = options.target_title, key = key, key_name = key_name, steps = {} }
  return setmetatable(driver, ExternalDriver) --[[@as ExternalDriver]]
end

---@return table? # the most likely window now
function ExternalDriver:find_candidate()
  local best
  for _, found in ipairs(control.windows()) do
    local geometry = (not self.launched or self.launched:includes(found.process)) and found.process ~= native.process.own_id
      and not found.is_terminal and (not self.pattern or found.title:find(self.pattern)) and control.geometry(found.handle)
    if geometry and (geometry.width > 1 or geometry.minimized) then
      found.captioned, found.area = geometry.captioned, geometry.width * geometry.height
      if not best or found.captioned and not best.captioned or found.captioned == best.captioned and found.area > best.area then best = found end
    end
  end
  return best
end

---@return table
function ExternalDriver:find_window()
  local deadline, found, since, ended_at = now() + (self.launched and START_TIMEOUT or 2), nil, 0, nil
  while true do
    local candidate = self:find_candidate()
    if not (found and candidate and found.handle == candidate.handle) then since = now() end
    found = candidate
    if found and now() - since >= ((found.captioned or self.pattern) and STEADY or STEADY_WITHOUT_CAPTION) then return found end
    -- A launcher may end before its child has a window.
    local code = not found and self.launched and self.launched:exit_code(0)
    ended_at = code and (ended_at or now())
    if code and (code ~= 0 or now() > ended_at + 3) then
      self:poll()
      log.fatal(log.USAGE, "%s exited with code %d before it showed a window%s", self.command, code, target_hints.explain_early_exit(self:supports("faults")))
    end
    if now() > deadline then
      local title = self.pattern and (" with a title like %q"):format(self.pattern) or ""
      log.fatal(log.USAGE, "found no window%s%s", self.command and " of " .. self.command or "", title)
    end
    native.host:sleep(now() + 0.02)
  end
end

---@param _process userdata|table suspended
function ExternalDriver.prepare_process(_, _process) end

---Takes in what the program has reported.
---@return table?
function ExternalDriver.poll(_) end

function ExternalDriver:start_if_needed()
  if not self.handle then self:start() end
end

---Windows undoes a program's change of display mode when the program ends. Wine does not, so swaplab does.
function ExternalDriver:remember_display_modes()
  if self.command and native.system.quirks.display_mode_outlives_process then native.monitors.remember(true) end
end

function ExternalDriver:launch()
  self:remember_display_modes()
  local error_message
  self.launched, error_message = native.process.start(self.command, true)
  if not self.launched then log.fatal(log.USAGE, "--target %s: %s", self.command, error_message) end
  self:prepare_process(self.launched)
  self.launched:resume()
end

function ExternalDriver:start()
  if self.command and not self.launched then self:launch() end
  local found = self:find_window()
  self.handle, self.owner = found.handle, assert(native.process.attach(found.process))
  self.seen, self.sizes, self.hung, self.stamps = {}, target_picture.create_history(), false, false
  control.ping(self.handle, START_TIMEOUT * 1000)
  control.command(self.handle, "focus")
  self:wait_for_first_picture()
end

function ExternalDriver:wait_for_first_picture()
  local deadline = now() + PAINT_TIMEOUT
  repeat
    native.host:sleep(now() + 0.02)
    local pixels <close> = native.host:capture_screen(self.handle, true)
    self.stamps = pixels ~= nil and pixels:stamp() ~= nil
    -- What the desktop showed before is no sign of a frame, so only a stamp ends this wait early.
  until self.stamps or now() > deadline or now() > deadline - PAINT_TIMEOUT + 1 and pixels and (target_picture.expected_color or not pixels:is_blank())
end

---Ends the program if swaplab started it.
function ExternalDriver:stop()
  if self.launched then self.launched:close() end
  self.launched, self.owner, self.handle = nil, nil, nil
end

---@return table? # the modal dialog that keeps its window from taking input
function ExternalDriver:find_dialog()
  local geometry = control.geometry(self.handle)
  for _, found in ipairs(geometry and geometry.disabled and control.windows() or {}) do
    if found.handle ~= self.handle and self.owner:includes(found.process) then return found end
  end
end

---@return string? # why the program can no longer be driven
function ExternalDriver:get_error()
  if not self.handle then return nil end
  local dialog = self:find_dialog()
  if dialog then return ("the program is waiting in a dialog, %q"):format(dialog.title) end
  if control.geometry(self.handle) then return self.hung and ("the program has not answered a message for %d s"):format(ANSWER_TIMEOUT) or nil end
  local code = self.owner:exit_code(self:find_candidate() and 0 or 1)
  if code then return self:handle_exit(code) end
  self:start() -- it lives on, in another window
end

---@param code integer
---@return string? # nil if the exit is by design
function ExternalDriver.handle_exit(_, code)
  return ("the program exited with code %d (0x%X)"):format(code, code)
end

---A program that has ended or hung is the cause, not the desktop.
---@param name string
---@param key string
---@return string?
function ExternalDriver:send_command(name, key)
  local error_message = Driver.send_command(self, name, key)
  return error_message and (self:find_error() or error_message)
end

---@return lightuserdata
function ExternalDriver:get_handle()
  self:start_if_needed()
  local target_error = self:get_error()
  if target_error then expect.raise("%s", target_error) end
  self:start_if_needed() -- it may have just exited by design
  return self.handle
end

---Never raises, since tasks wait on it: a window that has gone keeps its last state.
---@return table
function ExternalDriver:get_state()
  self:start_if_needed()
  local window_state, seen = control.geometry(self.handle), self.seen
  if not window_state then return seen end
  if window_state.minimized and seen.width then
    window_state.x, window_state.y, window_state.width, window_state.height = seen.x, seen.y, seen.width, seen.height
  end
  local resized = window_state.width ~= seen.width or window_state.height ~= seen.height
  if resized and seen.width then target_picture.record_size(self.sizes, seen.width, seen.height) end
  local changed = resized or window_state.x ~= seen.x or window_state.y ~= seen.y
    or window_state.minimized ~= seen.minimized or window_state.maximized ~= seen.maximized
  window_state.changed_at = changed and now() or seen.changed_at
  self.seen = window_state
  return window_state
end

---Waits for the program to take a message.
---@return boolean # false once it has hung
function ExternalDriver:is_responsive()
  self:start_if_needed()
  if not self.hung and not control.ping(self.handle, ANSWER_TIMEOUT * 1000) then self.hung = control.geometry(self.handle) ~= nil end
  return not self.hung
end

---@return true?, string?
function ExternalDriver:wait_for_response()
  self:is_responsive()
  local target_error = self:get_error()
  return not target_error or nil, target_error
end

---@return "borderless"|"exclusive"|nil # the two cannot be told apart from outside
function ExternalDriver:get_fullscreen()
  local window_state = self:get_state()
  local monitor = not window_state.captioned and displays.get(control.monitor(self.handle))
  if monitor and window_state.width == monitor.width and window_state.height == monitor.height then return self.kind or "borderless" end
end

---@param kind string?
---@return string?, boolean?
function ExternalDriver:set_fullscreen(kind)
  local function arrived() return (self:get_fullscreen() ~= nil) == (kind ~= nil) end
  local before
  if not arrived() then
    self:set_focus(true)
    self:wait_until_stable()
    before = self:get_state()
    if kind then self.windowed_state = before end
    keys.press(self:get_handle(), self.key)
    self.kind = kind or self.kind
    tasks.wait(arrived, now() + FULLSCREEN_TIMEOUT, POLL)
    self:mark_pending()
    self:wait_until_stable()
  end
  if arrived() then
    self.kind, self.has_entered_fullscreen = kind, self.has_entered_fullscreen or kind ~= nil
    local reason = before and not kind and target_hints.explain_restored_rectangle(self:supports("faults"), self.windowed_state, before, self:get_state())
    return reason or nil, reason and true or nil
  end
  if kind then self.kind = nil end
  local dialog = kind and self:find_dialog()
  if dialog then -- the key means something else to this program
    control.command(dialog.handle, "close")
    tasks.wait(function() return not self:find_dialog() end, now() + ANSWER_TIMEOUT, POLL)
  end
  local alive, target_error = self:wait_for_response()
  if not alive then return target_error end
  -- Once the key has worked, ignoring it is a failure rather than a missing feature.
  local is_unsupported = kind ~= nil and not self.has_entered_fullscreen
  return ("the program does not %s fullscreen on %s"):format(kind and "enter" or "leave", self.key_name), is_unsupported
end

---@return true?, string?
function ExternalDriver:close()
  control.command(self:get_handle(), "close")
  if not tasks.wait(function() return not control.geometry(self.handle) end, now() + ANSWER_TIMEOUT, POLL) then
    return outcome.report_failure("the program did not close its window")
  end
  local code = self.owner:exit_code(ANSWER_TIMEOUT)
  local error_message = code and code ~= 0 and self:handle_exit(code)
  self:stop()
  if error_message then return outcome.report_failure(error_message) end
  return true
end

---@return TargetSurface[]
function ExternalDriver:list_surfaces()
  return { self }
end

---@param deadline number
---@param as_asked boolean?
---@return true?, string?, userdata?
function ExternalDriver:check_picture(deadline, as_asked)
  local alive, error_message = self:wait_for_response()
  if not alive then return nil, error_message end
  self:get_state()
  for _, surface in ipairs(self:list_surfaces()) do
    local ok, reason, pixels = self:check_surface(surface, deadline, as_asked)
    if not ok then return nil, (surface.name and surface.name .. ": " or "") .. reason, pixels end
  end
  return true
end

---@param surface TargetSurface
---@param deadline number
---@param as_asked boolean?
---@return true?, string?, userdata?
function ExternalDriver:check_surface(surface, deadline, as_asked)
  local first = {}
  deadline = math.max(deadline, now() + 0.25) -- time for a second frame
  local is_first_capture = true
  while true do
    local alive, error_message = self:wait_for_response()
    if not alive then return nil, error_message end
    self:get_state()
    -- A capture can be slow, and shows the screen as it was at its start.
    local is_final = not is_first_capture and now() >= deadline
    is_first_capture = false
    local pixels
    pixels, error_message = native.host:capture_screen(surface.handle, true)
    if pixels then error_message = target_picture.get_error(surface, pixels, as_asked, first) end
    if error_message and is_final then return nil, visibility.append_covering_window(self.window, error_message), pixels end
    if pixels then pixels:free() end
    if not error_message then return true end
    tasks.sleep(POLL)
  end
end

---@param count integer
---@return true?, string?
function ExternalDriver:wait_for_frames(count)
  self:get_handle()
  if not self.stamps then return outcome.report_unsupported("the program draws no frame stamp, so its frames cannot be counted; add --layer") end
  local counted, last, deadline = 0, nil, now() + ANSWER_TIMEOUT
  while counted < count do
    local started_at = now()
    local pixels <close> = screen.capture_stamp(self:get_handle())
    local frame = pixels and select(3, pixels:stamp())
    if frame and frame ~= last then counted, last, deadline = counted + (frame - (last or frame)) % 65536, frame, now() + ANSWER_TIMEOUT end
    if started_at > deadline then
      return outcome.report_failure((frame and "the program has drawn no frame for %d s" or "no frame stamp was readable for %d s"):format(ANSWER_TIMEOUT))
    end
    tasks.sleep(POLL)
  end
  return true
end

---@return table
function ExternalDriver:get_stats()
  self:get_handle()
  return setmetatable({ memory = self.owner:memory() }, { __index = function(_, key) return self:refuse_statistic(key) end })
end

---@param key any
function ExternalDriver:refuse_statistic(key)
  if type(key) ~= "string" then return end
  local needs_layer = LAYER_STATISTICS[key] and not self:supports("desc")
  outcome.report_unsupported(("lab.stats().%s is unavailable with --target%s"):format(key, needs_layer and "; add --layer" or ""))
end

---Another program keeps its own restore rectangle, so it gets only the commands that a person has.
---@param request table
---@return string?, boolean?
function ExternalDriver:request(request)
  local kind, state = request.type, self:get_state()
  if kind == "minimize" then return not state.minimized and self:send_command("minimize", "minimized") or nil end
  local error_message = state.minimized and self:send_command("restore", "minimized") or nil
  if error_message or state.minimized and kind == "restore" then return error_message end
  if kind == "fullscreen" then return self:set_fullscreen(request.fullscreen ~= "off" and request.fullscreen or nil) end
  local was_fullscreen = self:get_fullscreen()
  local is_unsupported
  error_message, is_unsupported = self:set_fullscreen(nil)
  if error_message or was_fullscreen and kind == "restore" then return error_message, is_unsupported end
  if self:get_state().maximized ~= (kind == "maximize") then
    error_message = self:send_command(kind == "maximize" and "maximize" or "restore", "maximized")
  end
  if error_message or kind ~= "resize" and kind ~= "move" then return error_message end
  if kind == "move" then self:wait_until_stable() end
  control[kind](self:get_handle(), request.width or request.x, request.height or request.y)
  self:mark_pending()
end

---@param focused boolean
---@return string?, boolean?
function ExternalDriver:set_focus(focused)
  if not focused then return "only swaplab's own window can be made to lose the focus", true end
  local error_message = self:get_state().minimized and self:request { type = "restore" }
  if error_message then return error_message end
  self:wait_until_stable()
  control.command(self:get_handle(), "focus")
  return self:wait_for_focus(true)
end

---@param _name string
---@param send fun()
function ExternalDriver:send_input(_name, send)
  self:wait_until_stable()
  send()
  self:mark_pending()
end

---@return string?
function ExternalDriver:get_resize_refusal()
  return not self:get_state().sizable and self:get_state_name() == "normal" and "the program's window cannot be resized" or nil
end

---@return string?
function ExternalDriver:find_error()
  return self.handle and select(2, self:wait_for_response())
end

---@param actual string
---@param expected string
---@return string, boolean?
function ExternalDriver:describe_size_mismatch(actual, expected)
  local error_message = self:find_error()
  return error_message or ("the program made the window %s, not %s"):format(actual, expected), not error_message
end

---@return string
function ExternalDriver.explain_missing_stamp()
  return session.stamps and "--layer draws one" or "--layer draws one with --stamp"
end

---@return boolean
function ExternalDriver:has_stamp()
  self:get_state() -- starts the program
  return self.stamps
end

---@return userdata?, string?
function ExternalDriver:capture_picture()
  tasks.wait(nil, (self:get_state().changed_at or 0) + ANIMATION_DURATION)
  return screen.capture(self.window)
end

---@return userdata?
function ExternalDriver:capture_evidence()
  return self.handle and native.host:capture_screen(self.handle) or nil
end

---@return string[]
function ExternalDriver:describe_history()
  return self.steps
end

function ExternalDriver:prepare_test()
  if self.command and not self:wait_for_response() then self:stop() end
  self.steps = {}
end

---@param width integer
---@param height integer
---@return string?
function ExternalDriver:restore_defaults(width, height)
  local error_message, is_unsupported = self:request { type = "normal" }
  if is_unsupported then error_message = self:request { type = "normal" } end
  native.monitors.restore()
  self:wait_until_stable()
  local state = self:get_state()
  if state.sizable and (state.width ~= width or state.height ~= height) then error_message = error_message or self:resize(width, height) end
  return error_message or self:move_home()
end

---Each action is noted for a failure's report, and first makes sure that the program will not hang the caller.
---@param name string
---@param action function
---@return function
function ExternalDriver:wrap_action(name, action)
  return function(handle, ...)
    self:remember_display_modes() -- each restore forgets them
    local shown = {}
    for i, value in ipairs { ... } do shown[i] = type(value) == "table" and "{...}" or expect.show(value) end
    if #self.steps == REMEMBERED_STEPS then table.remove(self.steps, 1) end
    table.insert(self.steps, ("%.3f lab.window:%s(%s)"):format(now(), name, table.concat(shown, ", ")))
    local alive, error_message = self:wait_for_response()
    if not alive then return outcome.report_failure(error_message --[[@as string]]) end
    return action(handle, ...)
  end
end

return ExternalDriver
