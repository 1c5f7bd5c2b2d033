-- Reads a capture, chooses one of its streams, and says what the user should know about it.
local files = require "swaplab.runtime.files"
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local outputs = require "swaplab.runtime.outputs"

local captures = {}

---@alias CaptureNeed "costs"|"times"|"presents"
---@alias CaptureDisplay { hz: number?, composed: boolean? }

---@class CaptureStream one swap chain of a capture
---@field capture userdata|table holds only this chain's frames
---@field chain table
---@field name string
---@field frames integer for "costs", those that a workload replays
---@field notes string[] for the user
---@field display CaptureDisplay? a field is nil if the capture does not show it

---@param path string
---@param need CaptureNeed
---@return userdata|table
function captures.read(path, need)
  if files.get_kind(path) == "directory" then log.fatal(log.USAGE, "%s is a directory, not a capture", path) end
  outputs.protect_input(path)
  local capture, error_message = native.capture.read(path, need, files.has_extension(path, ".json"))
  if not capture then log.fatal(log.USAGE, "%s: %s", path, error_message) end
  return assert(capture)
end

---@param capture userdata|table
---@return string[]
function captures.get_file_notes(capture)
  local description, notes = capture:describe(), {}
  if description.truncated_line then notes[#notes + 1] = ("line %d is half written and was skipped"):format(description.truncated_line) end
  if description.part_count > 1 then notes[#notes + 1] = ("the file joins %d recordings"):format(description.part_count) end
  return notes
end

---@param chain table
---@return string?
local function describe_limiter(chain)
  if not chain.limiter then return nil end
  local limiter = chain.limiter == "vsync" and "captured under vsync"
    or ("captured at a constant %.1f fps, probably under a frame cap"):format(chain.limited_fps)
  if chain.are_waits_removed then return limiter .. ": CPU times included the wait, so they are estimated from the vblank before each Present" end
  if chain.cpu_includes_waits then return limiter .. ": CPU times include the wait and overstate the work; capture with vsync and caps off" end
  return limiter
end

---@param capture userdata|table
---@param chain table
---@param need CaptureNeed
---@return string[]
local function get_stream_notes(capture, chain, need)
  local notes = captures.get_file_notes(capture)
  local function add_note(condition, format, ...)
    if condition then notes[#notes + 1] = format:format(...) end
  end
  add_note(chain.is_gpu_estimated, "the capture has no GPU-busy times, so GPU time is estimated from completion times")
  add_note(chain.generated_count > 0, "frame generation: %d of %d frames are %s%s", chain.generated_count, chain.frames,
    chain.is_generation_inferred and "inferred to be generated" or "generated", need == "costs" and ", and are not replayed" or "")
  notes[#notes + 1] = describe_limiter(chain)
  add_note(chain.missing_count > 0, "%d of %d frames have no display time: that is missing data, not drops", chain.missing_count, chain.frames)
  add_note(chain.replaced_count > 0, "%d frames share a vblank with the next frame, and count as dropped", chain.replaced_count)
  local costless_count = chain.frames - chain.generated_count - chain.cost_count
  add_note(need == "costs" and costless_count > 0, "%d frames have no CPU or GPU time, and are not replayed", costless_count)
  return notes
end

---@param chain table
---@return string
local function format_label(chain)
  if chain.address == "" then return ("%s (%d frames)"):format(chain.application, chain.frames) end
  return ("%s (process %s, swap chain %s, %d frames)"):format(chain.application, chain.process, chain.address, chain.frames)
end

---@param chain table
---@param filter string
---@return boolean
local function matches_filter(chain, filter)
  local name, address = chain.application:lower(), tonumber(chain.address)
  return name == filter or name == filter .. ".exe" or name .. ".exe" == filter or chain.process == filter
    or address ~= nil and address == tonumber(filter:match("^0x.*"))
end

---@param path string
---@param chains table[]
---@param process string?
---@return table chain
local function choose_chain(path, chains, process)
  local labels, matching = {}, {}
  for _, chain in ipairs(chains) do
    if not chain.compositor then labels[#labels + 1] = format_label(chain) end
    if process and matches_filter(chain, process:lower()) or not process and not chain.compositor then matching[#matching + 1] = chain end
  end
  table.sort(matching, function(a, b) return a.frames > b.frames or a.frames == b.frames and a.index < b.index end)
  local chosen, ambiguous = matching[1], false
  for _, chain in ipairs(matching) do ambiguous = ambiguous or chain.process ~= chosen.process end
  if not chosen and not labels[1] then log.fatal(log.USAGE, "%s has no application's frames, only the compositor's", path) end
  if not chosen or ambiguous then
    log.fatal(log.USAGE, "%s has %s; choose one with --process NAME or --process NUMBER:\n  %s", path,
      ambiguous and "several such processes" or "no process " .. process, table.concat(labels, "\n  "))
  end
  return chosen
end

---@param path string
---@param process string?
---@param need CaptureNeed
---@return CaptureStream
function captures.read_stream(path, process, need)
  local capture = captures.read(path, need)
  local chain = choose_chain(path, capture:chains(), process)
  local name = format_label(chain)
  if need == "costs" and chain.cost_count == 0 then log.fatal(log.USAGE, "%s: no frame of %s has both a CPU and a GPU time", path, name) end
  capture:keep(chain.index)
  local hz = chain.hz and math.floor(chain.hz * 100 + 0.5) / 100
  return {
    capture = capture, chain = chain, name = name, frames = need == "costs" and chain.cost_count or chain.frames,
    notes = get_stream_notes(capture, chain, need), display = (hz or chain.composed ~= nil) and { hz = hz, composed = chain.composed } or nil,
  }
end

return captures
