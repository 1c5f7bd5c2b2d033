-- The monkey's operations: how each is drawn, what it does to a model of the window, and its line of Lua.
local tables = require "swaplab.runtime.tables"
local window_operations = require "swaplab.testing.window_operations"

local operations = {}

---@alias Draw fun(low: integer, high: integer): integer

---What the operations so far should have led to.
---@class Model
---@field state string
---@field under string? the state that a minimised window goes back to
---@field before_fullscreen string?
---@field width integer of the normal window
---@field height integer
---@field scale integer in percent, of every monitor
---@field chosen { width: integer, height: integer, scale: integer } the size when it was last chosen
---@field style string
---@field limits { [1]: integer, [2]: integer, [3]: integer, [4]: integer } the minimum and the maximum size
---@field uses_monitors boolean?
---@field uses_scale boolean?
---@field uses_work_area boolean?
---@field chain table<string, any> the settings that were asked for
---@field follows boolean whether the resize policy ends up at the window's size
---@field overlaid boolean whether the presentation policy has keys of its own
---@field last_key string? the setting that was last changed
---@field forced boolean? whether lab.swapchain:resize may still be in force
---@field has_pending_action boolean? whether an action of the first window may be unfinished
---@field is_headless boolean?
---@field api string?
---@field has_size_limits boolean? whether the window is another program's, and has refused a size
---@field uses_refusals boolean?
---@field extra_windows ExtraWindowModel[] those that exist, in order of creation
---@field extra_windows_follow boolean whether their resize policy ends up at their size
---@field created_count integer of extra windows

---@class Operation
---@field group string
---@field weight integer
---@field draw (fun(draw: Draw, for_target: boolean): any[])?
---@field needs_host boolean?
---@field waits false? false if it is no action of the first window
---@field apply fun(model: Model, ...: any): string? the call, with OPTIONS where they go; nil if it makes no sense now

---@generic T
---@param draw Draw
---@param list T[]
---@return T
local function pick(draw, list)
  return list[draw(1, #list)]
end

---@param draw Draw
---@return integer[]
local function draw_size(draw)
  local odd = draw(1, 12)
  if odd == 1 then return pick(draw, { { 1, 1 }, { 1, 300 }, { 300, 1 }, { 63, 15 }, { 64, 16 } }) end
  if odd == 2 then return pick(draw, { { 2100, 400 }, { 400, 1200 }, { 2000, 1150 } }) end
  return { draw(100, 1100), draw(60, 800) }
end

---@param model Model
local function unminimize(model)
  if model.state == "minimized" then model.state = model.under end
end

---@param model Model
---@return boolean
local function is_fullscreen(model)
  return model.state == "borderless" or model.state == "exclusive"
end

---@param model Model
---@param kind string
local function set_fullscreen(model, kind)
  unminimize(model)
  if kind == "off" then
    if is_fullscreen(model) then model.state = model.before_fullscreen end
    return
  end
  if not is_fullscreen(model) then model.before_fullscreen = model.state end
  model.state = kind
end

local NO_LIMITS = { 0, 0, 16384, 16384 }

---@param side integer
---@param from_scale integer
---@param to_scale integer
---@return integer
local function scale_side(side, from_scale, to_scale)
  return (2 * side * to_scale + from_scale) // (2 * from_scale)
end

---Gives the normal window its chosen size, at the current scale and within the limits.
---@param model Model
local function update_size(model)
  local function fit(side, low, high)
    return math.max(low, math.min(high, scale_side(side, model.chosen.scale, model.scale)))
  end
  model.width = fit(model.chosen.width, model.limits[1], model.limits[3])
  model.height = fit(model.chosen.height, model.limits[2], model.limits[4])
end

---@param model Model
---@param width integer
---@param height integer
local function choose_size(model, width, height)
  model.chosen = { width = width, height = height, scale = model.scale }
  update_size(model)
  model.chosen.width, model.chosen.height = model.width, model.height
end

---Makes the current size the chosen one, unless scaling alone has led to it.
---@param model Model
local function keep_size(model)
  local unlimited = tables.merge({ limits = NO_LIMITS }, tables.merge(model, {}))
  update_size(unlimited)
  if unlimited.width ~= model.width or unlimited.height ~= model.height then choose_size(model, model.width, model.height) end
end

---The steps are the same on every machine, so what needs a second monitor tests for one.
---@param model Model
---@param code string
---@return string
local function with_second_monitor(model, code)
  model.uses_monitors = true
  return ("if has_second_monitor then %s end"):format(code)
end

---@param model Model
---@return string
local function connect_second_monitor(model)
  model.uses_scale = true
  return ("lab.monitors.connect(2, true); lab.monitors.set_scale(2, %d)"):format(model.scale)
end

local CHAIN_VALUES = {
  { "buffers", { 2, 3, 4, 16 } }, { "format", { "rgba8", "bgra8", "rgb10a2", "rgba16f" } },
  { "effect", { "flip_discard", "flip_sequential" } }, { "waitable", { true, false } }, { "latency", { 1, 2, 3 } },
  { "queues", { 1, 2 } }, { "create", { "desc1", "legacy" } }, { "rebuild", { "resize", "recreate" } },
}

local FAULTS = {
  { "Present", "DXGI_ERROR_DEVICE_REMOVED" }, { "Present", "DXGI_ERROR_WAS_STILL_DRAWING" }, { "Present", "DXGI_STATUS_OCCLUDED" },
  { "ResizeBuffers", "DXGI_ERROR_DEVICE_RESET" }, { "ResizeBuffers", "E_FAIL" }, { "GetBuffer", "DXGI_ERROR_DEVICE_HUNG" },
  { "CreateSwapChainForHwnd", "E_ACCESSDENIED" }, { "GetCompletedValue", "DXGI_ERROR_DEVICE_REMOVED" }, { "D3D12CreateDevice", "E_FAIL" },
}

-- Another program need not survive any other error.
local TARGET_FAULTS = {
  { "Present", "DXGI_ERROR_DEVICE_REMOVED" }, { "Present", "DXGI_ERROR_DEVICE_RESET" }, { "ResizeBuffers", "DXGI_ERROR_DEVICE_REMOVED" },
}

---The start of the reason with which a resize skips the test, if another program takes a different size.
operations.SIZE_REFUSAL = "the program made the window"

-- The order is part of what a seed means.
---@type Operation[]
local ALL = {
  { group = "resize", weight = 10, draw = draw_size, apply = function(model, width, height)
    model.state = "normal"
    choose_size(model, width, height)
    model.uses_refusals = model.has_size_limits
    -- Only a caller that waits can catch the refusal. Other errors are raised on this line, which identifies the step.
    if model.has_size_limits then
      return ("do local ok, reason = pcall(function() lab.window:resize(%d, %d) end); "):format(width, height)
        .. "if not (ok or is_refusal(reason)) then error(reason, 0) end end"
    end
    return ("lab.window:resize(%d, %d, OPTIONS)"):format(width, height)
  end },
  { group = "window", weight = 2, draw = function(draw) return { draw(0, 700), draw(40, 400) } end, apply = function(model, x, y)
    model.state, model.uses_work_area = "normal", true
    -- Further out on a small screen, too little of a large window would be visible to check.
    return ("lab.window:move(math.min(%d, work_area.width * 3 // 8), math.min(%d, work_area.height * 3 // 8), OPTIONS)"):format(x, y)
  end },
  { group = "window", weight = 2, draw = function(draw)
    return { pick(draw, { "right", "bottom", "bottom-right" }), draw(200, 1000), draw(150, 600), draw(1, 8) }
  end, apply = function(model, edge, width, height, steps)
    if model.state ~= "normal" or model.style ~= "resizable" then return nil end
    if edge == "bottom" then width = model.width end
    if edge == "right" then height = model.height end
    local before = tables.merge(model, {})
    choose_size(model, width, height)
    if model.width == before.width and model.height == before.height then model.chosen = before.chosen end
    return ("lab.window:drag { edge = %q, to = { %d, %d }, steps = %d }"):format(edge, width, height, steps)
  end },
  { group = "window", weight = 1, apply = function(model)
    if model.state ~= "minimized" then model.state, model.under = "minimized", model.state end
    return "lab.window:minimize(OPTIONS)"
  end },
  { group = "window", weight = 1, apply = function(model)
    model.state = "maximized"
    return "lab.window:maximize(OPTIONS)"
  end },
  { group = "window", weight = 2, apply = function(model)
    if model.state == "minimized" then
      unminimize(model)
    else
      model.state = is_fullscreen(model) and model.before_fullscreen or "normal"
    end
    return "lab.window:restore(OPTIONS)"
  end },
  { group = "window", weight = 2, draw = function(draw) return { pick(draw, { "borderless", "exclusive", "off" }) } end, apply = function(model, kind)
    set_fullscreen(model, kind)
    return ("lab.window:fullscreen(%q, OPTIONS)"):format(kind)
  end },
  { group = "window", weight = 1, needs_host = true, apply = function(model)
    if model.state == "minimized" then return nil end
    set_fullscreen(model, is_fullscreen(model) and "off" or "borderless")
    return 'lab.window:press("alt+enter", OPTIONS)'
  end },
  { group = "swapchain", weight = 6, draw = function(draw)
    local choice = pick(draw, CHAIN_VALUES)
    return { choice[1], pick(draw, choice[2]) }
  end, apply = function(model, key, value)
    if key == "queues" and model.api == "d3d11" then key = "device_latency" end -- each API has only one of the two
    model.chain[key] = value
    return ("lab.swapchain:configure { %s = %q, KEYS }"):format(key, value)
  end },
  { group = "swapchain", weight = 1, apply = function() return "lab.swapchain:recreate(OPTIONS)" end },
  { group = "swapchain", weight = 1, draw = draw_size, apply = function(model, width, height)
    model.forced = true
    return ("lab.swapchain:resize(%d, %d, OPTIONS)"):format(width, height)
  end },
  { group = "swapchain", weight = 1, waits = false, draw = function(draw) return { pick(draw, { 1, 1, 4 }) } end, apply = function(_, samples)
    return ("lab.scene.set { msaa = %d }"):format(samples)
  end },
  { group = "policy", weight = 2, waits = false, needs_host = true, draw = function(draw)
    return { pick(draw, { "exact", "exact", "drag_end", "debounce:seconds=0.02", "grow", "fixed" }) }
  end, apply = function(model, name)
    model.follows, model.forced = name ~= "fixed", false
    return ("lab.policy.resize(%q)"):format(name)
  end },
  { group = "policy", weight = 2, waits = false, draw = function(draw)
    return { pick(draw, { "vsync", "triple", "immediate", "tearing", "adaptive", "waitable", "cap:fps=200", "vrr", "jit" }) }
  end, apply = function(model, name)
    model.overlaid = name ~= "vsync"
    return ("lab.policy.present(%q)"):format(name)
  end },
  { group = "fault", weight = 2, waits = false, draw = function(draw, for_target)
    return pick(draw, for_target and TARGET_FAULTS or FAULTS)
  end, apply = function(_, call, result)
    return ("lab.fault.clear(); lab.fault.inject { call = %q, result = %q }"):format(call, result)
  end },
  { group = "fault", weight = 1, apply = function() return "lab.device:remove(OPTIONS)" end },
  { group = "scale", weight = 3, draw = function(draw) return { pick(draw, { 100, 100, 125, 150, 175 }) } end, apply = function(model, scale)
    model.scale, model.uses_scale = scale, true
    update_size(model)
    return window_operations.render_waits(model)
      .. ("for _, monitor in ipairs(lab.monitors.list()) do lab.monitors.set_scale(monitor.index, %d) end"):format(scale)
  end },
  { group = "monitor", weight = 1, waits = false, apply = function(model) return with_second_monitor(model, "lab.monitors.connect(2, false)") end },
  { group = "monitor", weight = 1, draw = function(draw) return { draw(0, 300), draw(40, 200) } end, apply = function(model, x, y)
    model.state = "normal"
    return with_second_monitor(model, connect_second_monitor(model))
      .. ("; lab.window:move(0, 40); lab.window:move(table.remove(lab.monitors.list()).x + %d, %d, OPTIONS)"):format(x, y)
  end },
  { group = "monitor", weight = 1, draw = function(draw) return { pick(draw, { "borderless", "exclusive" }) } end, apply = function(model, kind)
    set_fullscreen(model, kind)
    return with_second_monitor(model, connect_second_monitor(model)) .. ("; lab.window:fullscreen(%q, { monitor = #lab.monitors.list() })"):format(kind)
  end },
  { group = "monitor", weight = 1, apply = function(model)
    set_fullscreen(model, "exclusive")
    return 'lab.window:fullscreen("exclusive", { monitor = 1, mode = lab.supports("mode_change") and { width = 1024, height = 768 } or nil })'
  end },
  { group = "focus", weight = 3, draw = function(draw) return { draw(0, 1) == 1 } end, apply = function(model, focused)
    if model.state == "minimized" and not focused then return nil end
    unminimize(model)
    return ("lab.window:focus(%s, OPTIONS)"):format(focused)
  end },
  { group = "style", weight = 2, draw = function(draw) return { pick(draw, { "resizable", "resizable", "fixed", "frameless" }) } end,
    apply = function(model, style)
      if style ~= model.style and not is_fullscreen(model) then model.state = "normal" end
      model.style = style
      return ("lab.window:set { style = %q, KEYS }"):format(style)
    end },
  { group = "limit", weight = 2, draw = function(draw)
    return draw(1, 3) == 1 and NO_LIMITS or { draw(1, 500), draw(1, 400), draw(500, 1200), draw(400, 800) }
  end, apply = function(model, ...)
    keep_size(model)
    model.limits = { ... }
    update_size(model)
    keep_size(model)
    -- Limits apply at once, so earlier actions must have ended.
    if ... == 0 then return "lab.window:set {}; lab.window:set { min_size = false, max_size = false, KEYS }" end
    return ("lab.window:set {}; lab.window:set { min_size = { %d, %d }, max_size = { %d, %d }, KEYS }"):format(...)
  end },
}
table.move(window_operations.ALL, 1, #window_operations.ALL, #ALL + 1, ALL)

operations.GROUPS = { "resize", "window", "swapchain", "policy", "fault", "scale", "monitor", "focus", "style", "limit", "windows" }

---@class Step
---@field operation Operation
---@field arguments any[]
---@field skips_wait boolean it does not wait, and nothing is checked after it

---@param draw Draw
---@param groups table<string, true>
---@param for_target boolean
---@return fun(): Step
function operations.generator(draw, groups, for_target)
  local weighted_operations, burst = {}, 0
  for _, operation in ipairs(ALL) do
    for _ = 1, groups[operation.group] and not (for_target and operation.needs_host) and operation.weight or 0 do
      weighted_operations[#weighted_operations + 1] = operation
    end
  end
  return function()
    local operation = pick(draw, weighted_operations)
    burst = burst > 0 and burst - 1 or draw(1, 12) == 1 and draw(1, 5) or 0
    return { operation = operation, arguments = operation.draw and operation.draw(draw, for_target) or {}, skips_wait = burst > 0 }
  end
end

---@param model Model
---@param for_target boolean
---@return string[]
local function checks(model, for_target)
  local lines = { ("assert.equal(%q, lab.window:state())"):format(model.state) }
  if model.state == "minimized" then return lines end
  if for_target and model.state == "normal" and (model.width < 64 or model.height < 16) then return lines end -- too small to judge
  if model.state == "normal" and not for_target then
    lines[1] = ('assert.same({ "normal", %d, %d }, { lab.window:state(), lab.window:size() })'):format(model.width, model.height)
  end
  lines[2] = model.follows and not model.forced and "assert(lab.check.picture())" or "assert(lab.check.picture { as_asked = true })"
  local key = model.last_key
  -- A presentation policy's keys lie over the script's.
  if key and not (model.overlaid and (key == "buffers" or key == "waitable" or key == "latency")) then
    lines[3] = ("assert.equal(%q, lab.swapchain:desc().%s)"):format(model.chain[key], key)
  end
  if model.scale ~= 100 then lines[#lines + 1] = ("assert.equal(%d, lab.window:dpi())"):format(96 * model.scale // 100) end
  return lines
end

---@class StartState
---@field width integer
---@field height integer
---@field for_target boolean
---@field follows boolean
---@field overlaid boolean
---@field is_headless boolean?
---@field api string?
---@field has_size_limits boolean?
---@field only_last boolean? check only after the last step

---The body of a test that takes the steps and checks them against the model.
---@param steps Step[]
---@param start StartState
---@return string[] lines
---@return integer[] # the step that each line belongs to
function operations.render(steps, start)
  local model, lines, owners = tables.merge(start, { state = "normal", chain = {}, scale = 100, style = "resizable", limits = NO_LIMITS }), {}, {}
  choose_size(model, start.width, start.height)
  model.extra_windows, model.extra_windows_follow, model.created_count = {}, start.follows, 0
  for index, step in ipairs(steps) do
    local skips_wait, added = step.skips_wait and index < #steps, {}
    local call = step.operation.apply(model, table.unpack(step.arguments))
    if call then
      model.last_key = call:match("configure { ([%w_]+)") or model.last_key
      added[1] = call:gsub(", KEYS", skips_wait and ", wait = false" or ""):gsub("(,? ?)OPTIONS", skips_wait and "%1{ wait = false }" or "")
      model.has_pending_action = skips_wait or model.has_pending_action and step.operation.waits == false
    end
    if not skips_wait and not (start.only_last and index < #steps) and (call or index == #steps) then
      -- An empty change is an action that waits for those before it.
      if model.has_pending_action then added[#added + 1] = start.for_target and "lab.wait.seconds(1)" or "lab.window:set {}" end
      model.has_pending_action = false
      for _, line in ipairs(checks(model, start.for_target)) do added[#added + 1] = line end
      for _, line in ipairs(window_operations.render_checks(model, scale_side)) do added[#added + 1] = line end
    end
    for _, line in ipairs(added) do lines[#lines + 1], owners[#lines + 1] = line, index end
  end
  local function prepend_line(line)
    table.insert(lines, 1, line)
    table.insert(owners, 1, 1)
  end
  -- The model starts at 100%, whatever the desktop's own scale.
  if model.uses_scale then
    prepend_line(("for _, monitor in ipairs(lab.monitors.list()) do lab.monitors.set_scale(monitor.index, 100) end; lab.window:resize(%d, %d)")
      :format(start.width, start.height))
  end
  if model.uses_refusals then
    prepend_line(("local function is_refusal(reason) return tostring(reason):find(%q) end"):format(operations.SIZE_REFUSAL))
  end
  if model.uses_work_area then prepend_line("local work_area = lab.monitors.list()[1].work_area") end
  if model.created_count > 0 then prepend_line("local windows = {}") end
  if model.uses_monitors then prepend_line('local has_second_monitor = lab.supports("second_monitor")') end
  return lines, owners
end

return operations
