-- What `compare` runs: the CPU and GPU cost of each frame.
local captures = require "swaplab.pacing.captures"
local expect = require "swaplab.runtime.expect"
local files = require "swaplab.runtime.files"
local pacer = require "swaplab.pacing.pacer"
local policies = require "swaplab.pacing.policies"
local random = require "swaplab.runtime.random"
local source = require "swaplab.runtime.source"
local tables = require "swaplab.runtime.tables"

local workloads = {}

---@class Workload
---@field name string
---@field frames integer? how many it has of its own
---@field stream CaptureStream? of a capture, as are the next two
---@field notes string[]?
---@field display CaptureDisplay?
---@field open fun(): fun(index: integer): number, number milliseconds; the same again after each opening

-- Costs are shares of one refresh. One frame in `every`, on average, costs `spike` times as much.
local PRESETS = {
  steady = { cpu = 0.15, gpu = 0.15, vary = 0 },
  jittery = { cpu = 0.15, gpu = 0.15, vary = 0.25 },
  spiky = { cpu = 0.15, gpu = 0.15, vary = 0.25, spike = 5, every = 50 },
  overloaded = { cpu = 0.5, gpu = 1.25, vary = 0.1 },
}
local PRESET_KEYS = {
  cpu = expect.number(0, 1000), gpu = expect.number(0, 1000), vary = expect.number(0, 1), spike = expect.number(0, 100),
  every = expect.number(1, 1e9),
}

---@param name string
---@param given table
---@param refresh_ms number
---@param seed integer
---@return Workload
local function from_preset(name, given, refresh_ms, seed)
  local preset = tables.merge(PRESETS[name], { spike = 1, every = 50 })
  preset.cpu, preset.gpu = preset.cpu * refresh_ms, preset.gpu * refresh_ms
  tables.merge(expect.options(given, PRESET_KEYS), preset)
  local cpu, gpu, vary, spike, chance, at = preset.cpu, preset.gpu, preset.vary, preset.spike, 1 / preset.every, random.at
  local function costs(index)
    local factor = spike ~= 1 and at(seed, 3 * index) < chance and spike or 1
    return cpu * factor * (1 + vary * (2 * at(seed, 3 * index + 1) - 1)), gpu * factor * (1 + vary * (2 * at(seed, 3 * index + 2) - 1))
  end
  local spikes = spike ~= 1 and (", %g times that once in %g frames"):format(spike, preset.every) or ""
  return { name = ("%s (CPU %.2f ms, GPU %.2f ms, varying by %g%%%s)"):format(name, cpu, gpu, vary * 100, spikes), open = function() return costs end }
end

---@param path string
---@param given table
---@param seed integer
---@return Workload
local function from_script(path, given, seed)
  local chunk, error_message = source.compile(path)
  if not chunk then error(error_message, 0) end
  local function open()
    math.randomseed(seed)
    local costs = expect.func(chunk(given), ("what %s returns, a workload,"):format(path))
    return function(index)
      local cpu, gpu = costs(index)
      if type(cpu) == "number" and type(gpu) == "number" and cpu >= 0 and gpu >= 0 and cpu <= 1000 and gpu <= 1000 then return cpu, gpu end
      pacer.raise_policy_error(costs, "the workload returned %s, %s; it must return CPU and GPU milliseconds, from 0 to 1000",
        expect.show(cpu), expect.show(gpu))
    end
  end
  return { name = path, open = open }
end

workloads.read_stream = captures.read_stream

---@param path string
---@param process string?
---@return Workload
local function from_capture(path, process)
  local stream = captures.read_stream(path, process, "costs")
  local get_costs = stream.capture:open_costs()
  return {
    name = stream.name, frames = stream.frames, stream = stream, notes = stream.notes, display = stream.display,
    open = function() return get_costs end,
  }
end

---@param name string
---@return boolean
function workloads.is_preset(name)
  return PRESETS[name] ~= nil
end

---@param options table
---@return boolean
function workloads.is_capture(options)
  local name = policies.parse(options.workload or "jittery")
  return not PRESETS[name] and not files.has_extension(name, ".lua")
end

---@param options table
---@param refresh_ms number? only a preset needs it
---@return Workload
function workloads.choose(options, refresh_ms)
  local name, given = policies.parse(options.workload or "jittery")
  local is_capture = workloads.is_capture(options)
  if options.process and not is_capture then expect.raise("--process chooses from a capture, so it needs --workload FILE.csv") end
  if PRESETS[name] then return from_preset(name, given, assert(refresh_ms), options.seed or 1) end
  if not is_capture then return from_script(name, given, options.seed or 1) end
  if not files.get_kind(name) and not name:find("[./\\]") then
    expect.raise("%s, or a Lua or PresentMon file", expect.unknown("workload", name, expect.keys(PRESETS)))
  end
  return from_capture(name, options.process)
end

return workloads
