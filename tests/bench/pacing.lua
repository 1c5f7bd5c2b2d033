-- `auto` against the fixed settings, a clairvoyant pacer and four other methods.
-- Arguments: the project's root, a seed, and captures.
local captures = require "swaplab.pacing.captures"
local cell = require "pacing_cell"
local figures = require "figures"
local lab = require "swaplab"
local workloads = require "swaplab.pacing.workloads"

local root, seed = lab.args[1], math.tointeger(lab.args[2])
local FRAME_COUNT, RATE_GOAL, WAITING_GOAL = 3000, 0.97, 0.5
local LEVELS = { 0.05, 0.15, 0.3, 0.45, 0.6, 0.8, 1, 1.25, 1.5 } -- the costlier stage, as a share of a refresh
local SHAPES = { { "CPU-heavy", 1, 0.4 }, { "GPU-heavy", 0.4, 1 }, { "even", 1, 1 } }
local create_workload = assert(loadfile(root .. "/tests/bench/pacing_loads.lua"))

local groups, load_count = {}, 0

local function measure_cell(group_name, name, load)
  local references, auto = cell.measure_references(load, root .. "/scripts/examples/pacing"), cell.simulate(load, "auto")
  local best, winners = references.best, {}
  local best_waiting = math.max(best.waiting, 1e-6)
  local result = { rate = auto.fps / references.top_fps, waiting = auto.waiting / best_waiting, floor = references.floor.waiting / best_waiting }
  for _, method in ipairs(cell.METHODS) do
    local other = references[method]
    if other.fps >= auto.fps and other.latency < auto.latency then
      winners[#winners + 1] = ("%s by %.2f ms"):format(method, (auto.latency - other.latency) * 1000)
    end
  end
  result.is_beaten = #winners > 0
  if not groups[group_name] then
    groups[group_name] = { name = group_name }
    groups[#groups + 1] = groups[group_name]
  end
  table.insert(groups[group_name], result)
  print(("  %-24s %-34s %-18s %6.1f fps %6.2f ms  rate %.3f%s  waiting %5.2f%s  floor %5.2f  %s"):format(group_name, name, best.name,
    best.fps, best.waiting * 1000, result.rate, result.rate < RATE_GOAL and "*" or " ", result.waiting,
    result.waiting > WAITING_GOAL and "*" or " ", result.floor, table.concat(winners, ", ")))
end

local function measure_loads(group_name, pattern, display)
  for _, level in ipairs(LEVELS) do
    for _, shape in ipairs(SHAPES) do
      load_count = load_count + 1
      local cost = level * 1000 / display.hz
      local get_costs = create_workload { pattern = pattern, cpu = cost * shape[2], gpu = cost * shape[3], seed = seed * 1000 + load_count }
      measure_cell(group_name, ("%s %s %.0f%% %d Hz"):format(pattern, shape[1], level * 100, display.hz), cell.create_load(get_costs, FRAME_COUNT, display))
    end
  end
end

local function print_group(group)
  local rates, waitings, rate_count, waiting_count, floor_count, beaten_count = {}, {}, 0, 0, 0, 0
  for index, result in ipairs(group) do
    rates[index], waitings[index] = result.rate, result.waiting
    if result.rate < RATE_GOAL then rate_count = rate_count + 1 end
    if result.waiting > WAITING_GOAL then waiting_count = waiting_count + 1 end
    if result.waiting > WAITING_GOAL and result.floor > WAITING_GOAL then floor_count = floor_count + 1 end
    if result.is_beaten then beaten_count = beaten_count + 1 end
  end
  print(("  %-24s %5d %11.3f %11d %14.2f %14d %17d %7d"):format(group.name, #group, figures.quantile(rates, 0), rate_count,
    figures.median(waitings), waiting_count, floor_count, beaten_count))
end

print("  Each cell: the best fixed setting, its rate and its waiting; then ratios to those (* misses the goal), and what beats auto")
for _, pattern in ipairs { "steady", "spiky", "changing" } do
  for _, hz in ipairs { 60, 120, 240 } do
    measure_loads(pattern, pattern, { hz = hz })
    measure_loads(pattern .. ", composed", pattern, { hz = hz, composed = true })
  end
  measure_loads("variable refresh", pattern, { hz = 144, min_hz = 48 })
  measure_loads("two buffers", pattern, { hz = 60, buffers = 2 })
end
for index = 3, #lab.args do
  local path = lab.args[index]
  -- The longest stream that is not the compositor's.
  local longest
  for _, chain in ipairs(captures.read(path, "costs"):chains()) do
    if not chain.compositor and chain.frames > (longest and longest.frames or 0) then longest = chain end
  end
  local workload = workloads.choose { workload = path, process = longest and longest.process }
  for _, hz in ipairs { 60, 120, 240 } do
    for _, composed in ipairs { false, true } do
      local load = cell.create_load(workload.open(), math.max(workload.frames, FRAME_COUNT), { hz = hz, composed = composed })
      measure_cell(composed and "captures, composed" or "captures", ("%.26s %d Hz"):format(path:match("[^/\\]*$"), hz), load)
    end
  end
end
print(("\n  %-24s cells lowest rate rate misses median waiting waiting misses the floor's too  beaten"):format(""))
for _, group in ipairs(groups) do print_group(group) end
lab.quit()
