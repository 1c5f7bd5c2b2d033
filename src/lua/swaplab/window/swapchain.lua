-- A window's `swapchain`, apart from `raw`.
local expect = require "swaplab.runtime.expect"
local image = require "swaplab.gpu.image"
local outcome = require "swaplab.runtime.outcome"
local screen = require "swaplab.window.screen"
local session = require "swaplab.runtime.session"
local settings = require "swaplab.gpu.settings"
local supports = require "swaplab.window.supports"
local tables = require "swaplab.runtime.tables"
local tasks = require "swaplab.runtime.tasks"

local swapchain = {}

---@param window Window
---@param undo fun() called if the host has refused to build the requested swap chain
---@return string? refusal
function swapchain.undo_if_refused(window, undo)
  local refusal = window.viewport:get_status().refusal
  if refusal then undo() end
  return refusal
end

---@param window Window
---@param options table
---@param change fun(): fun() makes the change and returns the function that reverts it
---@return true?, string?
local function perform_reversibly(window, options, change)
  local undo
  return window.actions:perform(options, function() undo = change() end, function() return swapchain.undo_if_refused(window, undo) end)
end

---@param window Window
---@param keys table checked
---@return string? # what the stack lacks for them
function swapchain.get_unsupported_reason(window, keys)
  local space, refusal = keys.color_space, window.settings:get_refusal(keys)
  if refusal then return refusal end
  if space == "scrgb" or space == "hdr10" then
    local legal, error_message = window.viewport:configure(window.settings:resolve(keys), true)
    if not legal then expect.raise("%s", error_message) end
    if not supports.query(space) then return "this stack has no colour space " .. space end
  end
  if keys.tearing and session.started and not supports.query("tearing") then return "this stack does not support tearing (R10)" end
end

---@param window Window
---@param name string for error messages
---@return table
function swapchain.create_api(window, name)
  local api = {}

  function api.desc()
    return window.driver:get_desc()
  end

  function api:configure(keys)
    expect.colon(self, api, name .. ":configure { ... }")
    keys = expect.options(expect.table(keys, "the settings"), settings.schema, expect.WAIT)
    local chain = tables.pick(keys, settings.schema)
    local reason = swapchain.get_unsupported_reason(window, chain)
    if reason then return outcome.report_unsupported(reason) end
    return perform_reversibly(window, { wait = keys.wait }, function() return window.settings:change(chain) end)
  end

  function api:resize(width, height, options)
    expect.colon(self, api, name .. ":resize(width, height)")
    width, height = expect.positive_side(width, "the width"), expect.positive_side(height, "the height")
    options = expect.options(options, expect.WAIT)
    session.start()
    return perform_reversibly(window, options, function() return window.frames:force_size(width, height) end)
  end

  function api:recreate(options)
    expect.colon(self, api, name .. ":recreate()")
    options = expect.options(options, expect.WAIT)
    window.frames:ensure_chain()
    return window.actions:perform(options, function() window.viewport:recreate() end)
  end

  function api.capture()
    tasks.require_waitable()
    return image.wrap(screen.read_back_buffer(window))
  end

  return api
end

return swapchain
