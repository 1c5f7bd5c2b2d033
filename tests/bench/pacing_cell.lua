-- Runs policies on one load and one display, in virtual time.
local figures = require "figures"
local native = require "swaplab.native"
local policies = require "swaplab.pacing.policies"
local source = require "swaplab.runtime.source"

local cell = {}

local WARM_UP = 30 -- as in `compare`
local FIXED_SETTINGS = { "vsync", "triple", "waitable", "waitable:latency=2" }
cell.METHODS = { "kwin", "mutter", "latencyflex", "swappy" }

-- Each file is compiled once, as reading it would take longer than a run.
local chunks = {}
local function create_policy(choice)
  local name, options = policies.parse(choice)
  chunks[name] = chunks[name] or assert(source.compile(policies.get_origin(policies.load("present", name, nil, ".")).path))
  return chunks[name](options)
end

-- `load` has arrays of seconds, cpu and gpu, and a display. `display.buffers` overrides the policy's count, as the layer does.
function cell.simulate(load, policy)
  if type(policy) == "string" then policy = create_policy(policy) end
  local chain, frame, start, present = policy.swapchain or {}, {}, policy.start, policy.present
  local run = native.host:simulate(load.display, {
    buffers = load.display.buffers or chain.buffers or 2, latency = chain.latency or 0, warm_up = WARM_UP,
  })
  for index = 1, #load.cpu do
    run:wait(start and frame)
    run:draw(start and start(frame) or 0, load.cpu[index], load.gpu[index], present and frame)
    run:present(present and present(frame) or 1)
  end
  local summary = run:finish()
  return { fps = summary.fps, latency = summary.latency_p50, waiting = summary.latency_p50 - load.work, missed = summary.missed / summary.frames }
end

function cell.create_load(get_costs, frame_count, display)
  local load, totals = { display = display, cpu = {}, gpu = {} }, {}
  for index = 1, WARM_UP + frame_count do
    local cpu, gpu = get_costs(index)
    load.cpu[index], load.gpu[index] = cpu / 1000, gpu / 1000
    if index > WARM_UP then totals[index - WARM_UP] = (cpu + gpu) / 1000 end
  end
  load.work = figures.median(totals)
  return load
end

-- Knows every cost. It finds each frame's earliest blank with a full queue, then the latest starts that keep them all.
local function create_clairvoyant(load)
  local refresh, grace = 1 / load.display.hz, load.display.composed and 0.0003 or 0
  local buffers = load.display.buffers or 3
  local flips, dones, starts, present, done = {}, {}, {}, 0, 0
  for index = 1, #load.cpu do
    local submitted = math.max(present, dones[index - buffers] or 0) + load.cpu[index]
    present = math.max(submitted, flips[index - 3] or 0)
    done = math.max(submitted, done, flips[index + 1 - buffers] or 0) + load.gpu[index]
    local blank = load.display.min_hz and done or math.ceil((done - grace) / refresh) * refresh
    flips[index], dones[index] = math.max(blank, (flips[index - 1] or 0) + refresh), done
  end
  local gpu_start = math.huge
  for index = #load.cpu, 1, -1 do
    gpu_start = math.min(flips[index] + grace - 1e-6, gpu_start, starts[index + buffers] or math.huge) - load.gpu[index]
    starts[index] = math.min(gpu_start, starts[index + 1] or math.huge) - load.cpu[index]
  end
  return { swapchain = { buffers = 3, latency = 5 }, start = function(frame) return starts[frame.index] end }
end

-- Everything that a policy is judged against. Rates within 1% of the highest count as equal, which only lowers the
-- latency to beat.
function cell.measure_references(load, examples_directory)
  local references, fixed = { top_fps = 0, floor = cell.simulate(load, create_clairvoyant(load)) }, {}
  for index, name in ipairs(FIXED_SETTINGS) do
    fixed[index] = cell.simulate(load, name)
    fixed[index].name, references.top_fps = name, math.max(references.top_fps, fixed[index].fps)
  end
  for _, result in ipairs(fixed) do
    if result.fps >= 0.99 * references.top_fps and result.latency < (references.best or { latency = math.huge }).latency then
      references.best = result
    end
  end
  for _, name in ipairs(cell.METHODS) do references[name] = cell.simulate(load, ("%s/%s.lua"):format(examples_directory, name)) end
  return references
end

return cell
