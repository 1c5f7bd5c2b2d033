-- What this stack can do, found out by asking it.
local displays = require "swaplab.window.displays"
local expect = require "swaplab.runtime.expect"
local native = require "swaplab.native"
local screen = require "swaplab.window.screen"
local session = require "swaplab.runtime.session"
local tables = require "swaplab.runtime.tables"

local supports = {}

---Only the screen can tell: this shows one frame at half size.
---@return boolean
local function stretches()
  local window = session.get_first_window()
  if screen.stretches ~= nil or screen.get_blocking_reason(window) then return screen.stretches or false end
  screen.probe_stretching(window)
  window.frames:wait_for_frame()
  return screen.stretches or false
end

---@param call string
---@param request table
---@return boolean
local function implements(call, request)
  local window = session.get_first_window()
  window.frames:ensure_chain()
  local result = window.viewport:call_raw(call, request, true)
  return result ~= nil and result ~= "E_NOTIMPL"
end

---Only an attempt can tell: this enters exclusive fullscreen and leaves it again.
---@return boolean
local function can_enter_exclusive()
  local window = session.get_first_window()
  local driver, is_refused = window.driver, false
  window.actions:run({}, function()
    local state = driver:get_state_name()
    if state == "exclusive" then return end
    if state == "minimized" then driver:request { type = "restore" } end
    local restored_state = driver:get_state_name()
    is_refused = select(2, driver:request { type = "fullscreen", fullscreen = "exclusive" }) == true
    if restored_state ~= "exclusive" then driver:request { type = "fullscreen", fullscreen = restored_state == "borderless" and restored_state or "off" } end
    return state == "minimized" and driver:request { type = "minimize" } or nil
  end)
  return not is_refused
end

---@param keys table
---@return boolean # whether the API and the runtime have what they ask for
local function accepts(keys)
  local window = session.get_first_window()
  return not select(3, window.viewport:configure(window.settings:resolve(keys), true))
end

---@param capability Capability
---@return boolean
local function has_capability(capability)
  return session.get_first_window().driver:supports(capability)
end

---@return boolean
local function on_desktop()
  return has_capability("screen")
end

---Features of the desktop, which a run with --target has too.
---@type table<string, fun(): boolean>
local DESKTOP = {
  window = on_desktop,
  host = function() return has_capability("viewport") end,
  layer = function() return has_capability("faults") and not has_capability("viewport") end,
  size_loop = function() return on_desktop() and native.window_control.can_use_size_loop() end,
  second_monitor = function() return on_desktop() and #displays.list() > 1 end,
  mode_change = function()
    local monitor = on_desktop() and displays.get(1)
    for _, mode in ipairs(monitor and displays.get_modes(1) or {}) do
      if monitor and (mode.width ~= monitor.width or mode.height ~= monitor.height) then return true end
    end
    return false
  end,
  stamp = function() return session.get_first_window().driver:has_stamp() end,
}

---@type table<string, fun(): boolean>
local HOST = {
  tearing = function() return native.host:get_device_info().tearing end,
  fences = function() return native.host:get_device_info().has_fences end,
  queues = function() return accepts { queues = 2, buffers = 2 } end,
  blit = function() return accepts { effect = "discard", queues = 1 } end,
  scaling_none = function() return accepts { scaling = "none", effect = "flip_discard", create = "desc1", buffers = 2, samples = 1, format = "rgba8" } end,
  scrgb = function() return native.host:supports_color_space("scrgb") end,
  hdr10 = function() return native.host:supports_color_space("hdr10") end,
  msaa = function() return session.get_first_window().viewport:supports_msaa(4) end,
  debug_layer = function() return native.host:supports("debug_layer") end,
  remove_device = function() return native.host:supports("remove_device") end,
  second_adapter = function() return #native.host:list_adapters() > 1 end,
  multiple_nodes = function() return native.host:get_device_info().nodes > 1 end,
  frame_statistics = function()
    local window = session.get_first_window()
    window.frames:ensure_chain()
    return not window.viewport:get_status().has_virtual_display
  end,
  exclusive = function() return on_desktop() and can_enter_exclusive() end,
  source_size = function() return on_desktop() and implements("SetSourceSize", { width = 1, height = 1 }) end,
  stretch = function() return on_desktop() and stretches() end,
}

supports.names = expect.keys(tables.merge(DESKTOP, tables.merge(HOST, {})))

---@param feature string
---@return boolean
function supports.query(feature)
  expect.one_of(supports.names)(feature, "feature")
  if DESKTOP[feature] then return DESKTOP[feature]() end
  if not has_capability("viewport") then return false end
  session.start()
  return HOST[feature]()
end

return supports
