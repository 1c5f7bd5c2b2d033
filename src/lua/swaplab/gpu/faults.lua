-- lab.fault: results in place of calls' own, and conditions that Windows has only at times.
local events = require "swaplab.runtime.events"
local expect = require "swaplab.runtime.expect"
local native = require "swaplab.native"
local outcome = require "swaplab.runtime.outcome"
local session = require "swaplab.runtime.session"
local statistics = require "swaplab.gpu.statistics"
local tables = require "swaplab.runtime.tables"
local window_handles = require "swaplab.runtime.window_handles"

local faults = { api = {}, conditions = {} }
local host = native.host

local FAULT = {
  call = expect.one_of(expect.keys(host:get_call_counts())),
  result = function(value, name)
    if type(value) == "number" then return expect.integer(1, 0xFFFFFFFF)(value, name) end
    return expect.one_of(table.move(native.faults.results, 2, #native.faults.results, 1, {}))(value, name) -- all but S_OK
  end,
  after = expect.integer(0, 1000000000),
  times = function(value, name) return value == math.huge and -1 or expect.integer(1, 1000000000)(value, name) end,
  window = window_handles.check,
}

---@param fault table?
---@return true?, string?
function faults.api.inject(fault)
  fault = expect.options(fault, FAULT)
  local window = fault.window
  if window and window.stale_error then return nil, window.stale_error.message end
  local call, owner = fault.call or "Present", session.device_owner
  local refusal = owner:get_fault_refusal(call)
  if refusal then return outcome.report_unsupported(refusal) end
  if not owner:inject_fault(call, fault.result or "DXGI_ERROR_DEVICE_REMOVED", fault.after or 0, fault.times or 1, window and window.id) then
    expect.raise("%d faults are waiting, which is the limit", native.faults.limit)
  end
  events.begin_action()
  return true
end

local CONDITIONS = {
  zero_statistics = expect.boolean, refuse_fullscreen = expect.boolean, occluded = expect.boolean, unreported_color_spaces = expect.boolean,
  revoke_fullscreen = expect.boolean, sdr_white_nits = expect.number(80, 10000),
}
local OCCURRENCES = {
  late_vblank_ms = expect.number(0, 1000), debug_error = expect.string, debug_warning = expect.string,
}

---@param keys table
---@return true?, string?
function faults.api.simulate(keys)
  keys = expect.options(expect.table(keys, "the conditions"), CONDITIONS, OCCURRENCES)
  local host_key = next(tables.pick(keys, OCCURRENCES)) or keys.sdr_white_nits and "sdr_white_nits"
  local reason = host_key and session.get_first_window().driver:get_unsupported_reason("device", host_key)
  if reason then return outcome.report_unsupported(reason) end
  if keys.late_vblank_ms then
    local window = session.get_first_window()
    window.frames:ensure_chain()
    if not window.viewport:get_status().has_virtual_display then
      return outcome.report_unsupported("late_vblank_ms needs the virtual display, and this display is real; use --headless")
    end
    host:delay_vblank(keys.late_vblank_ms / 1000)
  end
  session.device_owner:set_conditions(tables.merge(tables.pick(keys, CONDITIONS), faults.conditions))
  if keys.debug_error then host:report_debug_message("error", 0, keys.debug_error) end
  if keys.debug_warning then host:report_debug_message("warning", 0, keys.debug_warning) end
  events.begin_action()
  return true
end

---@return integer
function faults.api.clear()
  faults.conditions = {}
  session.device_owner:set_conditions(faults.conditions)
  return session.device_owner:clear_faults()
end

---@return table<string, integer>
function faults.api.calls()
  return statistics.get_call_counts()
end

return faults
