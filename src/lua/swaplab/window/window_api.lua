-- The table that a script holds for a window: lab.window, or a result of lab.create_window.
local check = require "swaplab.window.check"
local drag = require "swaplab.window.drag"
local events = require "swaplab.runtime.events"
local expect = require "swaplab.runtime.expect"
local keys = require "swaplab.window.keys"
local monitors = require "swaplab.window.monitors"
local native = require "swaplab.native"
local outcome = require "swaplab.runtime.outcome"
local policies = require "swaplab.pacing.policies"
local raw = require "swaplab.gpu.raw"
local scene = require "swaplab.gpu.scene"
local screen = require "swaplab.window.screen"
local session = require "swaplab.runtime.session"
local source = require "swaplab.runtime.source"
local swapchain = require "swaplab.window.swapchain"
local tables = require "swaplab.runtime.tables"
local tasks = require "swaplab.runtime.tasks"
local wait = require "swaplab.window.wait"
local Window = require "swaplab.window.window"
local window_handles = require "swaplab.runtime.window_handles"

local window_api = {}

local check_kind = expect.one_of { "borderless", "exclusive", "off" }
local ACTION_NAMES = { "resize", "move", "drag", "minimize", "maximize", "restore", "fullscreen", "press", "focus" }

---Completes a table of functions and of such tables: each function is unsupported if the driver lacks the capability,
---and stale once the window is destroyed, and a mistyped name is an error.
---@param window Window
---@param part table
---@param name string
---@param capability Capability?
---@param exceptions table<string, Capability>? the members that need another
---@return table part
function window_api.seal(window, part, name, capability, exceptions)
  for key, member in pairs(part) do
    if type(member) == "table" then
      window_api.seal(window, member, name .. "." .. key, capability)
    else
      part[key] = window_api.guard(window, member, name .. "." .. key, exceptions and exceptions[key] or capability)
    end
  end
  return expect.strict(part, name)
end

---@param window Window
---@param fn function
---@param name string
---@param capability Capability?
---@return function
function window_api.guard(window, fn, name, capability)
  local reason = capability and window.driver:get_unsupported_reason(capability, name)
  if reason then fn = function() return outcome.report_unsupported(reason) end end
  if window:is_first() then return fn end
  return function(...) return tasks.call_in_scope(window, fn, ...) end
end

---@param window Window
---@param api table
---@param name string
local function add_actions(window, api, name)
  local driver = window.driver

  ---Does `work` as an action, if the driver has the capability.
  local function run_action(method, capability, options, work)
    options = expect.options(options, expect.WAIT)
    local reason = driver:get_unsupported_reason(capability, name .. ":" .. method)
    if reason then return outcome.report_unsupported(reason) end
    return window.actions:run(options, work)
  end

  function api:resize(width, height, options)
    expect.colon(self, api, name .. ":resize(width, height)")
    width, height = expect.side(width, "the width"), expect.side(height, "the height")
    options = expect.options(options, expect.WAIT)
    local refusal = driver:get_resize_refusal()
    if refusal then return outcome.report_unsupported(refusal) end
    local expected_width, expected_height = window.viewport:apply_limits(width, height)
    return window.actions:run(options, function()
      if options.wait ~= false then driver:wait_until_stable() end
      local error_message = driver:resize(width, height)
      -- A burst waits for no answer, so without a wait only what Win32 refuses at once is seen.
      if options.wait ~= false then driver:wait_until_stable() end
      local actual_width, actual_height = driver:get_actual_size()
      if error_message or actual_width == expected_width and actual_height == expected_height then return error_message end
      return driver:describe_size_mismatch(actual_width .. "x" .. actual_height, expected_width .. "x" .. expected_height)
    end)
  end

  function api:move(x, y, options)
    expect.colon(self, api, name .. ":move(x, y)")
    x, y = expect.coordinate(x, "x"), expect.coordinate(y, "y")
    return run_action("move", "move", options, function() return driver:request { type = "move", x = x, y = y } end)
  end

  function api:drag(options)
    expect.colon(self, api, name .. ":drag { ... }")
    local reason = driver:get_unsupported_reason("drag", name .. ":drag") or driver:get_resize_refusal()
    if reason then return outcome.report_unsupported(reason) end
    return drag.run(window, options)
  end

  for _, method in ipairs { "minimize", "maximize", "restore" } do
    api[method] = function(self, options)
      expect.colon(self, api, ("%s:%s()"):format(name, method))
      return run_action(method, "states", options, function() return driver:request { type = method } end)
    end
  end

  function api:fullscreen(kind, options)
    expect.colon(self, api, name .. ":fullscreen(kind)")
    check_kind(kind, "fullscreen kind")
    options = expect.options(options, expect.WAIT, { monitor = monitors.check_index, mode = monitors.check_mode })
    local reason = options.monitor and monitors.get_unsupported_reason(options.monitor)
      or (options.monitor or options.mode) and driver:get_unsupported_reason("fullscreen_options", name .. ":fullscreen")
    if reason then return outcome.report_unsupported(reason) end
    local request = tables.merge(options.mode or {}, { type = "fullscreen", fullscreen = kind, monitor = options.monitor })
    return run_action("fullscreen", "states", { wait = options.wait }, function() return driver:request(request) end)
  end

  function api:press(text, options)
    expect.colon(self, api, name .. ":press(keys)")
    local chord = keys.parse(text)
    return run_action("press", "input", options, function()
      return driver:send_input("key", function() keys.press(driver:get_handle(), chord) end)
    end)
  end

  function api:focus(focused, options)
    expect.colon(self, api, name .. ":focus(focused)")
    expect.boolean(focused, "focused")
    return run_action("focus", "input", options, function() return driver:set_focus(focused) end)
  end

  function api:set(properties)
    expect.colon(self, api, name .. ":set { ... }")
    properties = expect.options(expect.table(properties, "the properties"), Window.PROPERTIES, expect.WAIT)
    local reason = driver:get_unsupported_reason("limits", name .. ":set")
      or (properties.title or properties.style) and driver:get_unsupported_reason("title", properties.title and "title" or "style")
    if reason then return outcome.report_unsupported(reason) end
    local work = window:set_properties(properties)
    if not window.is_open then return true end
    -- A title takes no frame, so a frame handler can set one at no cost.
    if properties.title and next(properties, next(properties)) == nil then return true end
    return window.actions:run({ wait = properties.wait }, work)
  end

  for _, method in ipairs(ACTION_NAMES) do api[method] = driver:wrap_action(method, api[method]) end
end

---@param window Window
---@param api table
---@param name string
local function add_lifetime(window, api, name)
  function api:close(options)
    expect.colon(self, api, name .. ":close()")
    options = expect.options(options, expect.WAIT)
    local reason = window.driver:get_unsupported_reason("close", name .. ":close")
    if reason then return outcome.report_unsupported(reason) end
    local ok, error_message = tasks.call_in_scope(window, window.driver.close, window.driver, options)
    if ok or window.stale_error then return true end
    return nil, error_message
  end

  function api:destroy()
    expect.colon(self, api, name .. ":destroy()")
    if window:is_first() then expect.raise("the first window cannot be destroyed; lab.quit ends the run") end
    window:destroy()
    return true
  end

  function api:on(event_name, handler)
    expect.colon(self, api, name .. ":on(event, handler)")
    events.check_name(event_name, "event")
    local reason = window.driver:get_unsupported_event_reason(event_name, window:is_first() and "lab.on" or name .. ":on")
    if reason then return outcome.report_unsupported(reason) end
    return { cancel = window.events:on(event_name, expect.func(handler, "the handler")) }
  end
end

---These need no self.
---@param driver Driver
---@param api table
local function add_getters(driver, api)
  function api.size()
    local state = driver:get_state()
    return state.width, state.height
  end

  function api.position()
    local state = driver:get_state()
    return state.x, state.y
  end

  function api.monitor()
    local reason = driver:get_unsupported_reason("move", "monitor")
    if reason then return nil, reason end
    return native.window_control.monitor(driver:get_handle())
  end

  function api.dpi() return driver:get_state().dpi end
  function api.state() return driver:get_state_name() end
  function api.focused() return driver:get_state().focused end
  function api.get_stats() return driver:get_stats() end
end

---@param window Window
---@return table
local function create_policy_api(window)
  local api, frames = {}, window.frames
  for kind in pairs(policies.DEFAULT) do
    api[kind] = function(choice, options)
      local policy = policies.load(kind, choice, options, source.directory, frames.failed_policy)
      if window:is_first() and session.is_overridden(kind) then return frames.policy[kind] end
      events.begin_action()
      return frames:set_policy(kind, policy)
    end
  end
  return api
end

---Sets window.handle.
---@param window Window
function window_api.attach(window)
  local api, seal = {}, window_api.seal
  local name, prefix = window:is_first() and "lab.window" or "window", window:is_first() and "lab." or "window."
  add_actions(window, api, name)
  add_lifetime(window, api, name)
  add_getters(window.driver, api)
  seal(window, api, name)
  api.swapchain = seal(window, swapchain.create_api(window, prefix .. "swapchain"), prefix .. "swapchain", "swapchain", { desc = "desc" })
  api.swapchain.raw = seal(window, raw.create_api(window), prefix .. "swapchain.raw", "raw")
  api.scene = seal(window, scene.create_api(window), prefix .. "scene", "scene")
  api.policy = seal(window, create_policy_api(window), prefix .. "policy", "present_policy", { resize = "resize_policy" })
  api.screen = seal(window, screen.create_api(window), prefix .. "screen")
  api.check = seal(window, check.create_api(window), prefix .. "check")
  api.wait = seal(window, wait.create_api(window), prefix .. "wait")
  window.handle = expect.strict(api, name, "window " .. window.id)
  window_handles.register(api, window)
end

return window_api
