-- Creates windows, and configures the first: lab.create_window and lab.configure.
local ChildDriver = require "swaplab.window.child_driver"
local displays = require "swaplab.window.displays"
local expect = require "swaplab.runtime.expect"
local ExternalDriver = require "swaplab.window.external_driver"
local HeadlessDriver = require "swaplab.window.headless_driver"
local LayeredDriver = require "swaplab.window.layered_driver"
local outcome = require "swaplab.runtime.outcome"
local OwnedDriver = require "swaplab.window.owned_driver"
local session = require "swaplab.runtime.session"
local settings = require "swaplab.gpu.settings"
local swapchain = require "swaplab.window.swapchain"
local tables = require "swaplab.runtime.tables"
local tasks = require "swaplab.runtime.tasks"
local Window = require "swaplab.window.window"
local window_api = require "swaplab.window.window_api"
local window_handles = require "swaplab.runtime.window_handles"

local windows = {}

local SIZE = { width = expect.positive_side, height = expect.positive_side }
local POSITION = { x = expect.coordinate, y = expect.coordinate, parent = window_handles.check }

local has_desktop = true
local configured_size = {} -- by the last lab.configure

---Chooses the run's driver. The window opens at session.start.
---@param options table the command line's
---@return Window
function windows.create_first(options)
  assert(not session.windows[1])
  has_desktop = not options.headless
  local driver = options.layer and LayeredDriver.create(options) or (options.target or options.target_title) and ExternalDriver.create(options)
    or setmetatable({}, has_desktop and OwnedDriver or HeadlessDriver)
  local window = Window.create(driver)
  window_api.attach(window)
  return window
end

---@param window Window
---@param keys table checked
---@return true?, string?
local function open_window(window, keys)
  local options, chain, driver = window.open_options, tables.pick(keys, settings.schema), window.driver
  window.frames:load_default_policies()
  local reason = swapchain.get_unsupported_reason(window, chain)
  if reason then return outcome.report_unsupported(reason) end
  window.settings:change(chain)
  tables.merge(tables.pick(keys, SIZE), options)
  if keys.x or keys.y then options.x, options.y = keys.x or 0, keys.y or 0 end
  window:set_properties(tables.pick(keys, Window.PROPERTIES))
  window:begin_open()
  local ok, error_message = window:finish_open()
  if not ok then return outcome.report_failure(error_message --[[@as string]]) end
  return window.actions:run({ wait = keys.wait }, function()
    if not driver:supports("placement") then return end
    local reconcile_error = driver:reconcile() -- also records the monitors' layout, against which a later change is seen
    -- The size was given for the simulated scale, which the window has only now been told.
    return reconcile_error or displays.simulates_scale and driver:resize(options.width, options.height) or nil
  end, function() return window.viewport:get_status().refusal end)
end

---@param keys table?
---@return table?, string?
function windows.create(keys)
  keys = expect.options(keys, SIZE, POSITION, Window.PROPERTIES, settings.schema, expect.WAIT)
  local parent = keys.parent
  if parent and (keys.title or keys.style) then
    expect.raise("%s cannot be given with parent: a child window has no frame", keys.title and "title" or "style")
  end
  if parent and parent.stale_error then return nil, parent.stale_error.message end
  if keys.wait ~= false then tasks.require_waitable() end
  session.start()
  local window = Window.create(setmetatable({}, not has_desktop and HeadlessDriver or parent and ChildDriver or OwnedDriver), parent)
  local ok, error_message
  -- A window that its caller never gets must not stay.
  local _ <close> = tasks.create_guard(function()
    if not ok and not window.stale_error then window:destroy() end
  end)
  window_api.attach(window)
  ok, error_message = tasks.call_in_scope(window, open_window, window, keys)
  if ok then return window.handle end
  return nil, error_message
end

---@return table[]
function windows.get_handles()
  local handles = {}
  for index, window in ipairs(session.windows) do handles[index] = window.handle end
  return handles
end

---Destroys all but the first.
function windows.destroy_extra()
  while session.windows[2] do session.windows[#session.windows]:destroy() end
end

---@param keys table
---@return true?, string?
function windows.configure_first(keys)
  keys = expect.options(expect.table(keys, "the settings"), SIZE, Window.PROPERTIES, settings.schema, expect.WAIT)
  local window = session.get_first_window()
  local chain, size = tables.pick(keys, settings.schema), session.is_overridden("size") and {} or tables.pick(keys, SIZE)
  if session.is_overridden("api") then chain.api = nil end
  local reason = swapchain.get_unsupported_reason(window, chain)
  if reason then return outcome.report_unsupported(reason) end
  local undo = window.settings:change(chain)
  if not window.is_open then tables.merge(size, window.open_options) end
  local work = window:set_properties(tables.pick(keys, Window.PROPERTIES))
  -- A reload must not undo what the user has since done to the window, unless the script now asks for another size.
  local unchanged = size.width == configured_size.width and size.height == configured_size.height
  configured_size = size
  if session.reloading and unchanged then size = {} end
  if not window.is_open then return true end
  local waits = keys.wait ~= false and session.running and not session.reloading and not tasks.get_blocking_reason()
  return window.actions:run({ wait = waits }, function()
    local state = window.driver:get_state()
    return work() or next(size) and window.driver:resize(size.width or state.width, size.height or state.height) or nil
  end, next(chain) and function() return swapchain.undo_if_refused(window, undo) end)
end

return windows
