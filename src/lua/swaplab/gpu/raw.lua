-- lab.swapchain.raw: DXGI's calls with the script's own arguments.
local events = require "swaplab.runtime.events"
local expect = require "swaplab.runtime.expect"
local native = require "swaplab.native"
local outcome = require "swaplab.runtime.outcome"
local tables = require "swaplab.runtime.tables"

local word = expect.integer(0, 0xFFFFFFFF)

-- DXGI's values by name. A number may stand for any of them.
local constants = native.raw

---@param values table<string, integer>
---@return Check
local function create_name_check(values)
  return function(value, name)
    if value == nil then return 0 end
    if type(value) == "number" then return word(value, name) end
    return values[expect.one_of(expect.keys(values))(value, name)]
  end
end

---A number, a name, or a list of names.
---@param values table<string, integer>
---@return Check
local function create_flags_check(values)
  local one = create_name_check(values)
  return function(value, name)
    local bits = 0
    for _, item in ipairs(type(value) == "table" and value or { value }) do bits = bits | one(item, name) end
    return bits
  end
end

---@param values table<string, integer>
---@param value any
---@return string|integer
local function find_name(values, value)
  return tables.find_key(values, value) or value
end

local count = expect.integer(0, 32)
local DESCRIPTION = {
  width = expect.side, height = expect.side, buffers = count,
  format = create_name_check(constants.formats), flags = create_flags_check(constants.chain_flags),
  effect = create_name_check(constants.effects), scaling = create_name_check(constants.scalings),
  samples = word, quality = word, usage = create_flags_check(constants.usages),
  alpha_mode = create_name_check(constants.alpha_modes), stereo = expect.boolean, fullscreen = expect.boolean, refresh = expect.pair(word),
  scanline_order = create_name_check(constants.scanline_orders), mode_scaling = create_name_check(constants.mode_scalings),
}

---@param window Window
---@param description table?
---@return table
local function describe(window, description)
  local request = {
    buffers = 2, format = constants.formats.rgba8, effect = constants.effects.flip_discard, samples = 1, usage = constants.usages.render_target_output,
  }
  local window_state = window.viewport:get_state()
  request.width, request.height = window_state.width, window_state.height
  for key, value in pairs(expect.options(description, DESCRIPTION)) do request[key] = value end
  request.refresh_numerator, request.refresh_denominator = table.unpack(request.refresh or {})
  return request
end

---@param list any
---@param name string
---@param check Check
---@return integer[]?
local function check_list(list, name, check)
  if list == nil then return nil end
  local checked = {}
  for i, value in ipairs(expect.table(list, name)) do checked[i] = check(value, ("%s[%d]"):format(name, i)) end
  return checked
end

---@return table
local function describe_resize(_, buffers, width, height, format, flags)
  return {
    buffers = count(buffers or 0, "the buffer count"), width = expect.side(width or 0, "the width"),
    height = expect.side(height or 0, "the height"), format = DESCRIPTION.format(format, "format"), flags = DESCRIPTION.flags(flags, "flag"),
  }
end

---A script's reference to a back buffer, or to a view of one.
---@class HeldReference
---@field window Window
---@field kind "buffer"|"view"
---@field index integer
---@field serial integer

local HeldBuffer, HeldView = {}, {}
HeldBuffer.__index, HeldView.__index = HeldBuffer, HeldView

local NO_VIEWS = "only Direct3D 11 has an immediate context, and views that hold a buffer; use --api d3d11"

---@param reference HeldReference
---@return string? # nil while the reference is held
local function get_stale_reason(reference)
  if reference.window.stale_error then return reference.window.stale_error.message end
  if reference.window.viewport:is_held(reference.index, reference.serial) then return nil end
  return ("the %s is stale: it was released, by the script or by the host's rebuild"):format(reference.kind)
end

for kind, class in pairs { buffer = HeldBuffer, view = HeldView } do
  ---@return true?, string?
  function class.Release(reference)
    if getmetatable(reference) ~= class then expect.raise("call it with a colon: %s:Release()", kind) end
    local reason = get_stale_reason(reference)
    if reason then return nil, reason end
    reference.window.viewport:release_buffer(reference.index, reference.serial)
    return true
  end
end

---@return string?, (HeldReference|string)?
function HeldBuffer:CreateRenderTargetView()
  if getmetatable(self) ~= HeldBuffer then expect.raise("call it with a colon: buffer:CreateRenderTargetView()") end
  local reason = get_stale_reason(self)
  if reason then return outcome.report_failure(reason) end
  if not self.window.viewport:supports_views() then return outcome.report_unsupported(NO_VIEWS) end
  local result, index, serial = self.window.viewport:hold_view(self.index, self.serial)
  return result, index and setmetatable({ window = self.window, kind = "view", index = index, serial = serial }, HeldView)
end

---@param window Window
---@param view any
---@return table
local function describe_targets(window, view)
  if view == nil then return {} end
  if getmetatable(view) ~= HeldView then expect.raise("the view must be nil, or come from buffer:CreateRenderTargetView()") end
  if view.window ~= window then expect.raise("the view belongs to another window's swap chain") end
  local reason = get_stale_reason(view)
  if reason then expect.raise("%s", reason) end
  return { value = view.index + 1 }
end

local function no_arguments() return {} end
local function get_value(answer) return answer.value end

---For each intercepted call: the request that a window and its arguments make, and for a getter its second result.
---@type table<string, { request: (fun(...: any): table), answer: (fun(answer: table): any)?, is_context_call: boolean? }>
local CALLS = {
  CreateSwapChainForHwnd = { request = describe },
  CreateSwapChain = { request = describe },
  ReleaseSwapChain = { request = no_arguments },
  Present = { request = function(_, interval, flags)
    return { value = word(interval or 0, "the sync interval"), flags = create_flags_check(constants.present_flags)(flags, "flag") }
  end },
  ResizeBuffers = { request = describe_resize },
  ResizeBuffers1 = { request = function(window, buffers, width, height, format, flags, masks, queues)
    local request = describe_resize(window, buffers, width, height, format, flags)
    request.masks, request.queues = check_list(masks, "masks", word), check_list(queues, "queues", expect.integer(1, 16))
    return request
  end },
  ResizeTarget = { request = function(window, mode)
    local request = describe(window, expect.table(mode, "the mode"))
    request.format, request.fullscreen = mode.format and request.format or 0, nil
    return request
  end },
  SetFullscreenState = { request = function(_, fullscreen, monitor)
    return { fullscreen = expect.boolean(fullscreen, "fullscreen"), monitor = monitor and expect.integer(1, 16)(monitor, "the monitor") }
  end },
  GetFullscreenState = { request = no_arguments, answer = function(answer) return answer.fullscreen end },
  SetMaximumFrameLatency = { request = function(_, latency) return { value = expect.integer(0, 64)(latency, "the latency") } end },
  GetMaximumFrameLatency = { request = no_arguments, answer = get_value },
  SetSourceSize = { request = function(window, width, height) return describe_resize(window, 0, width, height) end },
  SetColorSpace1 = { request = function(_, space) return { value = create_name_check(constants.color_spaces)(space, "colour space") } end },
  CheckColorSpaceSupport = {
    request = function(_, space) return { value = create_name_check(constants.color_spaces)(space, "colour space") } end,
    answer = function(answer) return answer.flags & constants.color_space_support.present ~= 0 end,
  },
  GetFrameStatistics = { request = no_arguments, answer = get_value },
  GetLastPresentCount = { request = no_arguments, answer = get_value },
  MakeWindowAssociation = { request = function(_, flags) return { flags = create_flags_check(constants.association_flags)(flags, "flag") } end },
  OMSetRenderTargets = { request = describe_targets, is_context_call = true },
  ClearState = { request = no_arguments, is_context_call = true },
  Flush = { request = no_arguments, is_context_call = true },
}

---The calls that only look, or hold a buffer, and so need no drain.
---@type table<string, fun(window: Window, unchecked: boolean, ...: any): ...>
local GETTERS = {
  GetBuffer = function(window, unchecked, buffer_index)
    local result, index, serial = window.viewport:hold_buffer(expect.integer(0, 64)(buffer_index, "the buffer's index"), unchecked)
    return result, index and setmetatable({ window = window, kind = "buffer", index = index, serial = serial }, HeldBuffer)
  end,
  GetCurrentBackBufferIndex = function(window) return window.viewport:get_buffer_index() end,
  GetDesc1 = function(window, unchecked)
    local desc = window.viewport:get_raw_desc(unchecked)
    desc.format, desc.effect = find_name(constants.formats, desc.format), find_name(constants.effects, desc.effect)
    desc.scaling, desc.alpha_mode = find_name(constants.scalings, desc.scaling), find_name(constants.alpha_modes, desc.alpha_mode)
    return desc
  end,
  WaitForFrameLatency = function(window, _, milliseconds)
    local taken = window.viewport:wait_for_latency_object(expect.integer(0, 1000)(milliseconds or 0, "the milliseconds"))
    return taken and "WAIT_OBJECT_0" or taken == false and "WAIT_TIMEOUT" or "WAIT_FAILED"
  end,
}

---@param window Window
---@param unchecked boolean
---@return table
local function create_calls(window, unchecked)
  local calls = {}
  local function add_call(name, needs_chain, call)
    calls[name] = function(first, ...)
      window.frames:ensure_chain()
      if needs_chain and not window.viewport:has_chain() then
        expect.raise("there is no swap chain: create one, or wait a frame for the host to")
      end
      if first == calls then return call(window, ...) end
      return call(window, first, ...)
    end
  end
  for name, getter in pairs(GETTERS) do
    add_call(name, true, function(_, ...) return getter(window, unchecked, ...) end)
  end
  for name, call in pairs(CALLS) do
    add_call(name, not call.is_context_call and not name:find("^Create"), function(...)
      if call.is_context_call and not window.viewport:supports_views() then return outcome.report_unsupported(NO_VIEWS) end
      local request = call.request(...)
      if native.host:get_status().lost then return outcome.report_failure("the device is lost; wait for device_restored") end
      window.frames:check_raw_call(name)
      events.begin_action()
      local result, answer = window.viewport:call_raw(name, request, unchecked)
      if not result then return outcome.report_failure(answer) end
      if call.is_context_call then return true end
      if call.answer and result == "S_OK" then return result, call.answer(answer) end
      return result
    end)
  end
  return calls
end

local raw = {}

---@param window Window
---@return table
function raw.create_api(window)
  local calls = create_calls(window, false)
  calls.unchecked = create_calls(window, true)
  return calls
end

return raw
