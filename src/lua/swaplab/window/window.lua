-- A window and all its state. What depends on its kind is in its driver; what scripts see is in window_api.lua.
local ActionQueue = require "swaplab.window.actions"
local behaviour = require "swaplab.window.behaviour"
local displays = require "swaplab.window.displays"
local events = require "swaplab.runtime.events"
local expect = require "swaplab.runtime.expect"
local FrameLoop = require "swaplab.pacing.frames"
local native = require "swaplab.native"
local Overlay = require "swaplab.window.overlay"
local scene = require "swaplab.gpu.scene"
local session = require "swaplab.runtime.session"
local settings = require "swaplab.gpu.settings"
local tables = require "swaplab.runtime.tables"
local tasks = require "swaplab.runtime.tasks"

---@class Window: Scope
---@field id integer
---@field handle table what scripts hold
---@field driver Driver|any
---@field viewport userdata|table once the window is destroyed, any use of it raises the stale error
---@field parent Window?
---@field events EventHub
---@field settings Settings
---@field frames FrameLoop
---@field actions ActionQueue
---@field overlay Overlay
---@field open_options table the title, size, style and position that it opens with
---@field limits table
---@field counter_baseline table
---@field is_open boolean
---@field can_start_frame boolean as of this turn of the loop
---@field announced_state string
---@field is_reconcile_pending boolean?
---@field is_enforcing_limits boolean?
---@field is_readback_active boolean?
---@field grip userdata|table|nil of a drag in progress
local Window = {}
Window.__index = Window

---@type table<string, Check>
Window.PROPERTIES = {
  title = expect.string,
  style = expect.one_of(native.window.styles),
  min_size = expect.or_false(expect.pair(expect.side)),
  max_size = expect.or_false(expect.pair(expect.positive_side)),
  aspect = expect.or_false(expect.pair(expect.positive_side)),
  step = expect.or_false(expect.pair(expect.positive_side)),
}

local LIMIT_KEYS = { min_size = true, max_size = true, aspect = true, step = true }

---Makes a window that is not open yet, and adds it to session.windows.
---@param driver Driver
---@param parent Window?
---@return Window
function Window.create(driver, parent)
  local viewport, id = native.host:create_viewport()
  if not viewport then expect.raise("there are already %d windows, which is the limit; destroy one first", native.viewport.limit) end
  local window = setmetatable({
    id = id, driver = driver, viewport = viewport, parent = parent, limits = {}, counter_baseline = {}, is_open = false,
    can_start_frame = false, announced_state = "normal",
    open_options = { title = "swaplab", width = 800, height = 600, style = "resizable", parent = parent and parent.viewport },
  }, Window)
  driver:attach_window(window)
  window.events, window.frames, window.actions = events.create_hub(window), FrameLoop.create(window), ActionQueue.create(window)
  window.settings, window.overlay = settings.create(window), Overlay.create(window)
  scene.reset(window)
  behaviour.install(window)
  table.insert(session.windows, window)
  return window
end

function Window:begin_open()
  self.viewport:begin_open(self.open_options)
end

---@return true?, string?
function Window:finish_open()
  local ok, error_message = self.viewport:finish_open()
  if not ok then return nil, error_message end
  self.is_open = true
  table.insert(session.open_windows, self)
  self.settings:apply() -- now against the device's features
  self.driver:mark_pending()
  if self.driver:supports("placement") then self.viewport:observe_placement(true) end -- the layout that a change is seen against
  return true
end

---@return boolean
function Window:is_first()
  return self == session.windows[1]
end

---Destroys the window and its children. It never waits.
function Window:destroy()
  assert(not self:is_first() and not self.stale_error)
  local viewport = self.viewport
  tasks.end_scope(self, ("window %d is stale: it has been destroyed"):format(self.id))
  self.viewport = setmetatable({}, { __index = function() error(self.stale_error) end })
  self.can_start_frame = false
  for _, other in ipairs(session.windows) do
    if other.parent == self and not other.stale_error then other:destroy() end
  end
  session.windows, session.open_windows = tables.copy_without(session.windows, self), tables.copy_without(session.open_windows, self)
  if self.grip then self.grip:finish() end
  viewport:destroy()
  displays.release_modes(self)
  self.events:cancel_handlers()
end

---Runs `body` as a task of the runtime's own, which ends with the window.
---@param body function
---@return Task
function Window:spawn(body)
  return tasks.spawn(body, true, self)
end

---@param event table from the host
function Window:handle_event(event)
  event.window = self.handle
  if not behaviour.intercept(self, event) then self.events:emit(event) end
end

---@return boolean
function Window:has_limits()
  local limits = self.limits
  return (limits.min_size or limits.max_size or limits.aspect or limits.step) and true or false
end

---Sets the limits and the title now, and returns the work that the rest takes.
---@param properties table
---@return Work
function Window:set_properties(properties)
  local limits, options, driver = tables.merge(properties, tables.merge(self.limits, {})), self.open_options, self.driver
  local low, high = limits.min_size, limits.max_size
  if low and high and (low[1] > high[1] or low[2] > high[2]) then
    expect.raise("min_size %dx%d is larger than max_size %dx%d", low[1], low[2], high[1], high[2])
  end
  self.limits = limits
  local has_placement = self.is_open and driver:supports("placement")
  if has_placement then self.viewport:observe_placement(false) end
  -- Setting limits makes a size that they impose the logical one, which other properties must not do.
  if next(tables.pick(properties, LIMIT_KEYS)) then self.viewport:set_limits(limits) end
  if not self.is_open then
    options.title, options.style = properties.title or options.title, properties.style or options.style
    options.width, options.height = self.viewport:apply_limits(options.width, options.height)
  elseif properties.title and has_placement then
    self.viewport:set_title(properties.title)
  end
  return function()
    return properties.style and has_placement and driver:request { type = "style", style = properties.style } or driver:reconcile()
  end
end

---Drops all that a script has set up, apart from the window's placement and the policies.
function Window:reset_script_state()
  self.events:cancel_handlers()
  self.viewport:release_buffers()
  self.frames:clear_forced_size()
  self.settings:reset()
  scene.reset(self)
  self:set_properties { min_size = false, max_size = false, aspect = false, step = false }
end

return Window
