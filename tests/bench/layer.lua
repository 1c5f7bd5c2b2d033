-- What the layer costs a program: in each frame, in frame rate and at its start.
-- Arguments: the directory of the programs, the number of rounds, and a pattern for the cases to run.
local figures = require "figures"
local lab = require "swaplab"
local LayerConnection = require "swaplab.layer.connection"
local native = require "swaplab.native"
local policies = require "swaplab.pacing.policies"
local policy_bundle = require "swaplab.layer.policy_bundle"

local program_directory, round_count, case_pattern = ...
local POLL, TIMEOUT = 0.05, 60
local connection = LayerConnection.create(require("swaplab.runtime.session").get_first_window().viewport)

local function load_layer(process)
  assert(connection:load(process, { stamp = false }))
end

local function wait_for_exit(process)
  assert(process:exit_code(TIMEOUT) == 0, ("the program failed, or did not end within %d s"):format(TIMEOUT))
  connection:close()
  assert(not connection.policy_error, connection.policy_error)
end

local function measure_frames(case)
  os.remove("ready")
  os.remove("loaded")
  local process <close> = assert(native.process.start(('"%s/layer_%s.exe" %s %g'):format(program_directory, case.api, case.size, round_count * 0.5)))
  while not os.remove("ready") do
    assert(not process:exit_code(0), "the program ended before its first frame")
    native.host:sleep(lab.now() + POLL)
  end
  load_layer(process)
  assert(io.open("loaded", "w")):close()
  local deadline = lab.now() + TIMEOUT
  while not process:exit_code(0) and lab.now() < deadline do -- as often as a run with --target polls
    connection:poll()
    native.host:sleep(lab.now() + POLL)
  end
  wait_for_exit(process)
  local costs, ratios, periods, timer_seconds = {}, {}, {}, nil
  for line in io.lines("report") do
    local name, hooked, bare = line:match("(%a+) (%S+) (%S+)")
    if name == "cost" then costs[#costs + 1] = (hooked - bare) * 1e6 end
    if name == "period" then ratios[#ratios + 1], periods[#periods + 1] = bare / hooked, bare * 1e6 end
    if name == "timer" then timer_seconds = hooked end
  end
  local function format_quartiles(format, values)
    return format:format(figures.median(values), figures.quantile(values, 0.25), figures.quantile(values, 0.75))
  end
  figures.row(case.name, "%-24s %-24s %8.0f %8.1f", format_quartiles("%.1f (%.1f to %.1f)", costs),
    format_quartiles("%.3f (%.2f to %.2f)", ratios), figures.median(periods), timer_seconds * 1e6)
end

-- From the process's creation to its exit after one frame.
local function measure_start(program, has_layer)
  local start_time = lab.now()
  local process <close> = assert(native.process.start(('"%s/%s.exe" --frames 1'):format(program_directory, program)))
  if has_layer then load_layer(process) end
  wait_for_exit(process)
  return lab.now() - start_time
end

local CASES = {
  { name = "Direct3D 12, 64x64", api = "d3d12", size = "64 64" },
  { name = "Direct3D 12, 800x600", api = "d3d12", size = "800 600" },
  { name = "Direct3D 11, 64x64", api = "d3d11", size = "64 64" },
  { name = "Direct3D 11, 800x600", api = "d3d11", size = "800 600" },
}

assert(io.open("policy.lua", "w")):write("return { start = function(frame) return frame.now end, present = function() return 0 end }"):close()
connection:set_policy(policy_bundle.create(policies.load("present", "policy.lua", nil, ".")))
figures.row("Medians (quartiles)", "%-24s %-24s %8s %8s", "added us a frame", "frame rate ratio", "frame us", "timer us")
for _, case in ipairs(CASES) do
  if case.name:find(case_pattern) then measure_frames(case) end
end
for _, program in ipairs { "textbook", "editor" } do
  local name, best = program .. ": one frame's run, with and without; best", { [true] = math.huge, [false] = math.huge }
  if name:find(case_pattern) then
    for turn = 1, 2 * round_count do
      local has_layer = turn % 4 < 2
      best[has_layer] = math.min(best[has_layer], measure_start(program, has_layer))
    end
    figures.row(name, "%.3f and %.3f s: %+.3f s", best[true], best[false], best[true] - best[false])
  end
end
os.exit(0)
