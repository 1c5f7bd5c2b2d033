-- A window's requested swap chain, in layers: the defaults, the command line's keys, the script's, then the policies'.
local expect = require "swaplab.runtime.expect"
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local session = require "swaplab.runtime.session"
local tables = require "swaplab.runtime.tables"

local settings = {
  ---The keys that scripts may set.
  ---@type table<string, Check>
  schema = {},
}

local DEFAULTS = {}
for name, setting in pairs(native.viewport.settings) do
  DEFAULTS[name] = name ~= "scaling" and setting.initial or nil
  if not setting.belongs_to_scene then
    settings.schema[name] = setting.options and expect.one_of(setting.options)
      or setting.max and expect.integer(setting.min, setting.max) or expect.boolean
  end
end

---@alias Layer "run"|"script"|"present"|"resize"
local ORDER = { "run", "script", "present", "resize" }

---@class Settings
---@field window Window
---@field layers table<Layer, table>
---@field requested table all the layers as one
local Settings = {}
Settings.__index = Settings

---@param window Window
---@return Settings
function settings.create(window)
  local created = setmetatable({ window = window }, Settings)
  created:reset()
  return created
end

---The first window's values hold for all.
local DEVICE_KEYS = { api = true, device_latency = true }

---@param keys table? in place of the script's own
---@param device_keys table? in place of the first window's
---@return table # all the layers as one
function Settings:resolve(keys, device_keys)
  local requested, viewport = tables.merge(DEFAULTS, {}), self.window.viewport
  for _, name in ipairs(ORDER) do
    tables.merge(self.layers[name], requested)
    if name == "script" then tables.merge(keys or {}, requested) end
  end
  local first = session.windows[1]
  if first and first ~= self.window then
    tables.merge(device_keys or tables.pick(first.settings.requested, DEVICE_KEYS), requested)
    if requested.create == "with_device" and (keys or {}).create == nil and not self.layers.script.create then requested.create = "legacy" end
  end
  if self.layers.present.buffers then requested.queues = math.min(requested.queues, requested.buffers) end
  if requested.tearing and self.window.is_open and not native.host:get_device_info().tearing then -- R10
    log.once("this stack does not support tearing, so the swap chain is made without it")
    requested.tearing = false
  end
  if not requested.scaling then
    requested.scaling = "none"
    if not viewport:configure(requested, true) then requested.scaling = "stretch" end
  end
  return requested
end

---@return Window[] # those that follow this one's device keys
function Settings:get_followers()
  return self.window == session.windows[1] and table.move(session.windows, 2, #session.windows, 1, {}) or {}
end

---@param keys table
---@return string? # what the API or the runtime lacks for them
function Settings:get_refusal(keys)
  local requested = self:resolve(keys)
  for key in pairs(DEVICE_KEYS) do
    if keys[key] and keys[key] ~= requested[key] then return key .. " belongs to the device, so only the first window can set it" end
  end
  local _, reason, is_refusal = self.window.viewport:configure(requested, true)
  if is_refusal then return reason end
  for _, window in ipairs(self:get_followers()) do
    _, reason = window.viewport:configure(window.settings:resolve(nil, tables.pick(requested, DEVICE_KEYS)), true)
    if reason then return ("window %d: %s"):format(window.id, reason) end
  end
end

---@return true?, string?
function Settings:apply()
  local requested, old = self:resolve(), self.requested
  local ok, error_message = self.window.viewport:configure(requested)
  if not ok then return nil, error_message end
  self.requested = requested
  if old and (old.api ~= requested.api or old.device_latency ~= requested.device_latency) then
    for _, window in ipairs(self:get_followers()) do window.settings:apply() end
  end
  return true
end

---Replaces a layer, or raises and leaves it if the result is no legal swap chain.
---@param name Layer
---@param layer table
---@return table # the layer that it replaces
function Settings:replace(name, layer)
  local old = self.layers[name]
  self.layers[name] = layer
  local ok, error_message = self:apply()
  if not ok then
    self.layers[name] = old
    expect.raise("%s", error_message)
  end
  return old
end

---Adds keys to the script's layer, and returns a function that reverts those that have not been changed again.
---@param keys table
---@return fun() undo
function Settings:change(keys)
  local layers = self.layers
  local previous = self:replace("script", tables.merge(keys, tables.merge(layers.script, {})))
  return function()
    local current = layers.script
    layers.script = tables.merge(current, {})
    for key, value in pairs(keys) do
      if current[key] == value then layers.script[key] = previous[key] end
    end
    -- A later change may depend on one of `keys`.
    if not self:apply() then layers.script = current end
  end
end

---Back to what the command line asked for.
function Settings:reset()
  self.layers = { run = {}, script = {}, present = {}, resize = {} }
  self:replace("run", session.defaults.settings)
end

return settings
