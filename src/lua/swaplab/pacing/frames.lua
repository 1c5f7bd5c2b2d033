-- One frame after another: asks the policies, runs the frame handlers, and calls the host's steps.
local expect = require "swaplab.runtime.expect"
local native = require "swaplab.native"
local pacer = require "swaplab.pacing.pacer"
local policies = require "swaplab.pacing.policies"
local session = require "swaplab.runtime.session"
local settings = require "swaplab.gpu.settings"
local tasks = require "swaplab.runtime.tasks"

local now, call_inside, tointeger = native.system.now, tasks.call_inside, math.tointeger
local MAX_SIDE = expect.MAX_SIDE
-- A raw call makes the host abandon the frame that it has started, so one in every frame would stop all frames.
local MAX_ABANDONED_FRAMES = 16

---One window's frames. A handler or a policy may destroy the window, so its viewport is looked up for each call.
---@class FrameLoop
---@field window Window
---@field presented_count integer
---@field postponed boolean whether the last frame was drawn without a change that had been requested
---@field hold_count integer while above 0 no frame starts, so that the screen can be read
---@field policy table<PolicyKind, any> those in force
---@field failed_policy table<PolicyKind, any> the policy that has raised since one was last set, or the name of one that did not load
---@field load table<string, number|function> milliseconds, or a function of the frame's number that returns them
---@field on_stretch fun()? called when a policy first has buffers stretched to the window
---@field resize_state table the policies get the same two tables every time
---@field timing table
---@field phase "waiting"|"starting"|"preparing"|"presenting"
---@field interval integer of the frame that is being presented
---@field tearing boolean
---@field start_at number
---@field started_at number
---@field begun_count integer
---@field finished_index integer the latest of the begun frames to be presented
---@field window_width integer
---@field window_height integer
---@field width integer of the buffers
---@field height integer
---@field fit "crop"|"stretch"|nil
---@field suspended_for integer[]? the window's size when swapchain:resize was called
---@field is_in_frame boolean
---@field has_raw_call boolean
---@field abandoned_frame_count integer
local FrameLoop = {}
FrameLoop.__index = FrameLoop

---@param window Window
---@return FrameLoop
function FrameLoop.create(window)
  return setmetatable({
    window = window, presented_count = 0, postponed = false, hold_count = 0, policy = { present = {} }, failed_policy = {},
    load = { cpu_ms = 0, gpu_ms = 0 }, resize_state = {}, timing = {}, phase = "waiting", start_at = 0.0, started_at = 0.0,
    begun_count = 0, finished_index = 0, window_width = 0, window_height = 0, width = 0, height = 0,
    interval = 1, tearing = false, is_in_frame = false, has_raw_call = false, abandoned_frame_count = 0,
  }, FrameLoop)
end

---@param fit "crop"|"stretch"|nil
function FrameLoop:set_fit(fit)
  if (fit == "stretch") ~= (self.fit == "stretch") then self.window.settings:replace("resize", { scaling = fit == "stretch" and fit or nil }) end
  self.fit = fit
end

function FrameLoop:call_resize_policy()
  local policy = self.policy.resize
  local w, h, fit = policy(self.resize_state)
  if w == nil and h == nil then return end
  local width, height = type(w) == "number" and tointeger(w), type(h) == "number" and tointeger(h)
  if not (width and height and width >= 1 and height >= 1 and width <= MAX_SIDE and height <= MAX_SIDE) then
    pacer.raise_policy_error(policy, "the resize policy returned %s, %s; it must return two whole numbers from 1 to %d, or nothing",
      expect.show(w), expect.show(h), MAX_SIDE)
  end
  if fit ~= self.fit then
    if fit ~= nil and fit ~= "crop" and fit ~= "stretch" then
      pacer.raise_policy_error(policy, "the resize policy's third result is %s; it must be \"crop\", \"stretch\" or nil", expect.show(fit))
    end
    self:set_fit(fit)
  end
  self.width, self.height = width --[[@as integer]], height --[[@as integer]]
end

---@param kind PolicyKind
function FrameLoop:drop_failed_policy(kind)
  self.failed_policy[kind] = self:set_policy(kind, kind == "present" and {} or function(s) return s.width, s.height end)
end

---@param is_retry boolean the window may have changed while the GPU drained
---@return boolean # false if the window has lost its size
function FrameLoop:choose_size(is_retry)
  local width, height, started_at = self.window.viewport:begin_frame(self.resize_state, is_retry)
  self.window_width, self.window_height, self.started_at = width, height, started_at
  if width == 0 or height == 0 then return false end
  local suspended_for = self.suspended_for
  if suspended_for and (suspended_for[1] ~= width or suspended_for[2] ~= height) then self.suspended_for = nil end
  if not self.suspended_for and not call_inside("a policy", self.call_resize_policy, self) then self:drop_failed_policy("resize") end
  if self.width == 0 then self.width, self.height = width, height end
  if self.fit and self.window.settings.requested.scaling == "stretch" then
    if self.fit == "crop" then
      self.width, self.height = width, height -- larger buffers would be squeezed, not cropped
    elseif self.on_stretch and (self.width ~= width or self.height ~= height) then
      self.on_stretch()
    end
  end
  return true
end

---@param load function
---@param key string
---@param frame_index integer
---@return number seconds
local function call_load(load, key, frame_index)
  local cost = load(frame_index)
  if type(cost) ~= "number" or not (cost >= 0 and cost <= 1000) then
    pacer.raise_policy_error(load, "%s returned %s; it must return milliseconds, from 0 to 1000", key, expect.show(cost))
  end
  return cost / 1000
end

---@param key string
---@return number seconds
function FrameLoop:get_load(key)
  local load = self.load[key]
  if type(load) == "number" then return load / 1000 end
  local ok, seconds = call_inside("a load function", call_load, load, key, self.presented_count + 1)
  if not ok then self.load[key] = 0 end
  return ok and seconds or 0
end

function FrameLoop:draw_and_present()
  local window = self.window
  if window.events:needs_frame_events() then
    window.events:emit {
      name = "frame", window = window.handle, time = self.started_at, index = self.presented_count + 1,
      width = self.window_width, height = self.window_height,
    }
  end
  local cpu_seconds, gpu_seconds = self:get_load("cpu_ms"), self:get_load("gpu_ms")
  if not window.viewport:submit(cpu_seconds, gpu_seconds) then return end
  local interval, tearing, present = 1, false, self.policy.present.present
  if present then
    window.viewport:fill_timing(self.timing, true)
    local ok
    ok, interval, tearing = call_inside("a policy", pacer.present, present, self.timing, window)
    if not ok then
      interval, tearing = 1, false
      self:drop_failed_policy("present")
    end
  end
  self.interval, self.tearing = interval, tearing
  self:present()
end

---On a full queue the frame waits in the loop and not inside Present, so that tasks and other windows go on.
function FrameLoop:present()
  local presented, postponed, awaits_queue = self.window.viewport:present(self.interval, self.tearing)
  self.phase = awaits_queue and "presenting" or "waiting"
  if not presented then return end
  self.abandoned_frame_count = 0
  self.presented_count, self.postponed, session.running = self.presented_count + 1, postponed, true
  if not postponed then self.finished_index = self.begun_count end
end

---@return number
function FrameLoop:choose_start()
  local start = self.policy.present.start
  if not start then return 0 end
  self.window.viewport:fill_timing(self.timing)
  local ok, time = call_inside("a policy", pacer.start, start, self.timing)
  if not ok then self:drop_failed_policy("present") end
  return ok and time or 0
end

---@param is_retry boolean the frame was started in an earlier turn of the loop
---@return number # when to come back
function FrameLoop:run_frame(is_retry)
  local has_size = self:choose_size(is_retry)
  if has_size and not self.window.viewport:apply_desc(self.width, self.height, self.fit == "crop") then
    return self:get_failure() and 0 or math.huge
  end
  self.phase = "waiting"
  if has_size then self:draw_and_present() end
  return 0
end

---Takes the frame as far as it can go. Call it when the viewport's poll says that a frame can start.
---@return number # when to come back: 0 for at once
function FrameLoop:advance()
  if self.hold_count > 0 then return math.huge end
  if self.phase == "presenting" then
    self:present()
    return 0
  end
  if self.phase == "waiting" then
    self.start_at = self:choose_start()
    self.phase = "starting"
  end
  local is_retry, presented_count = self.phase == "preparing", self.presented_count
  if not is_retry then
    if self.start_at > 0 and now() < self.start_at then return self.start_at end
    self.begun_count, self.phase = self.begun_count + 1, "preparing"
  end
  self.is_in_frame, self.has_raw_call = true, false
  local wake_at = self:run_frame(is_retry)
  self.is_in_frame = false
  if self.has_raw_call and self.presented_count == presented_count then self.abandoned_frame_count = self.abandoned_frame_count + 1 end
  return wake_at
end

---Call it before a raw call. Raises if such calls keep every frame from being presented.
---@param name string
function FrameLoop:check_raw_call(name)
  if name == "ReleaseSwapChain" and tasks.inside == "a policy" then
    expect.raise("raw.ReleaseSwapChain cannot be called inside a policy: the frame needs the swap chain")
  end
  if not self.is_in_frame then return end
  if self.abandoned_frame_count >= MAX_ABANDONED_FRAMES then
    expect.raise("raw.%s: raw calls from a policy, load function or frame handler have made the host abandon %d frames in a row; "
      .. "make the call from a task", name, self.abandoned_frame_count)
  end
  self.has_raw_call = true
end

---@return integer # the index of the next frame to start
function FrameLoop:get_next_index()
  return self.begun_count + 1
end

---@param index integer from get_next_index
---@return boolean # whether that frame or a later one has been presented with every requested change
function FrameLoop:is_finished(index)
  return self.finished_index >= index
end

---@param kind PolicyKind
---@param policy any
---@return any # the one that it replaces
function FrameLoop:set_policy(kind, policy)
  local old = self.policy[kind]
  self.window.driver:apply_policy(kind, policy)
  if kind == "present" then
    self.window.settings:replace("present", expect.options(policy.swapchain, settings.schema))
    self.window.viewport:set_policy_name(policies.label(policy))
    if self.phase == "starting" then self.phase = "waiting" end
  else
    self.suspended_for = nil
    self:set_fit(nil)
  end
  self.policy[kind], self.failed_policy[kind] = policy, nil
  return old
end

---Loads the command line's policies, or the default ones, afresh: a policy has state, so windows cannot share one.
function FrameLoop:load_default_policies()
  for kind, default in pairs(policies.DEFAULT) do
    local choice = session.defaults.policies[kind] or self.window.driver.default_policies[kind] or default
    self:set_policy(kind, policies.load(kind, choice, nil, ".", self.failed_policy))
  end
end

---Sets the buffers' size, and suspends the policy until the window's size next changes.
---@param width integer
---@param height integer
---@return fun() undo does nothing if the size has been set again
function FrameLoop:force_size(width, height)
  local state, old_suspended_for, old_width, old_height = self.window.viewport:get_state(), self.suspended_for, self.width, self.height
  local window_size = { state.width, state.height }
  self.suspended_for, self.width, self.height = window_size, width, height
  if self.fit == "crop" then self.fit = nil end
  return function()
    if self.suspended_for == window_size then self.suspended_for, self.width, self.height = old_suspended_for, old_width, old_height end
  end
end

---Returns the buffers to the window's size, which a policy that returns nothing would not do.
function FrameLoop:clear_forced_size()
  if self.suspended_for then self.suspended_for, self.width, self.height = nil, 0, 0 end
end

---@return boolean # whether the window is one that gets frames
function FrameLoop:can_draw()
  local state = self.window.viewport:get_state()
  return not state.minimized and state.width > 0 and state.height > 0
end

---@return string? # why the window has given up drawing
function FrameLoop:get_failure()
  return self.window.viewport:get_failure()
end

---@return string # for a message about a frame that has not come
function FrameLoop:describe_wait()
  return "the host is waiting for " .. (self.window.viewport:get_status().blocking_reason or "the policy's start time")
end

---Waits for a frame that starts after this call, or for the window to be one that gets none.
---@param deadline number?
---@return true?
---@return string? error_message
function FrameLoop:wait_for_frame(deadline)
  session.start()
  local index = self:get_next_index()
  self.window.viewport:skip_pacing()
  local result = tasks.wait(function()
    return self.finished_index >= index or self:get_failure() or not self:can_draw()
  end, deadline or now() + session.TIMEOUT)
  if result == true then return true end
  return nil, result or ("no frame was presented: " .. self:describe_wait())
end

---Makes sure of a swap chain without waiting for a frame.
function FrameLoop:ensure_chain()
  session.start()
  local viewport = self.window.viewport
  if not viewport:has_chain() and self.begun_count == 0 then
    local width, height = viewport:begin_frame(self.resize_state)
    viewport:apply_desc(math.max(width, 1), math.max(height, 1), false)
  end
end

---Stops this window's frames until the result is closed.
---@return table
function FrameLoop:hold()
  self.hold_count = self.hold_count + 1
  return tasks.create_guard(function() self.hold_count = self.hold_count - 1 end)
end

return FrameLoop
