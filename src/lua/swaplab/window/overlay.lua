-- The overlay's text, and when it shows.
local policies = require "swaplab.pacing.policies"
local tasks = require "swaplab.runtime.tasks"

local REFRESH_INTERVAL = 0.1

---@class Overlay
---@field window Window
---@field shown boolean
---@field suspension_count integer
---@field painter Task?
local Overlay = {}
Overlay.__index = Overlay

---@param window Window
---@return Overlay
function Overlay.create(window)
  return setmetatable({ window = window, shown = false, suspension_count = 0 }, Overlay)
end

---@param frames FrameLoop
---@param kind PolicyKind
---@return string
local function describe_policy(frames, kind)
  local failed = frames.failed_policy[kind]
  if failed then return ("%s policy raised an error: %s"):format(kind, type(failed) == "string" and failed or policies.label(failed)) end
  return ("%s policy: %s"):format(kind, policies.label(frames.policy[kind]))
end

---@return string
function Overlay:get_text()
  local window, viewport = self.window, self.window.viewport
  local state, desc, timing = viewport:get_state(), viewport:get_desc(), {}
  viewport:fill_timing(timing)
  local frame_rate, latency = viewport:get_recent_figures()
  return table.concat({
    ("window %dx%d, %s, %d dpi"):format(state.width, state.height, window.driver:get_state_name(), state.dpi),
    ("buffers %dx%d, %d of %s"):format(desc.width, desc.height, desc.buffers, desc.format),
    describe_policy(window.frames, "resize"),
    describe_policy(window.frames, "present"),
    ("cpu %.1f ms, gpu %.1f ms"):format(timing.cpu * 1e3, timing.gpu * 1e3),
    ("%.1f fps, latency %.1f ms%s"):format(frame_rate, latency * 1e3, viewport:get_summary().modelled and " (modelled)" or ""),
  }, "\n")
end

function Overlay:paint()
  self.window.viewport:set_overlay(self.shown and self.suspension_count == 0 and self:get_text() or nil)
end

---@param shown boolean
function Overlay:show(shown)
  self.shown = shown
  if self.painter then tasks.cancel(self.painter) end
  self.painter = shown and self.window:spawn(function()
    while true do
      if self.window.frames:can_draw() then self:paint() end
      tasks.sleep(REFRESH_INTERVAL)
    end
  end) or nil
  if not shown then self:paint() end
end

---Hides the overlay until the result is closed.
---@return table
function Overlay:suspend()
  self.suspension_count = self.suspension_count + 1
  self:paint()
  return tasks.create_guard(function() self.suspension_count = self.suspension_count - 1 end)
end

return Overlay
