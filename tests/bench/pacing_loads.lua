-- A workload for `compare`, and for the benchmark: pacing_loads.lua:pattern=changing,cpu=8,gpu=12,seed=1
local options = ...
local cpu, gpu, pattern = options.cpu, options.gpu, options.pattern
local random = math.random
math.randomseed(options.seed or 1)

local vary = 0.05 + 0.2 * random()
local cpu_scale, gpu_scale, cpu_step, gpu_step, frames_left = 1, 1, 0, 0, 0

local function add_jitter(cost)
  return cost * (1 + vary * (2 * random() - 1))
end

local PATTERNS = {}

function PATTERNS.steady()
  return add_jitter(cpu), add_jitter(gpu)
end

-- One frame in 50 costs two to five times as much, on the CPU, the GPU or both.
function PATTERNS.spiky()
  local factor, stage = random() < 1 / 50 and 2 + 3 * random() or 1, random(3)
  return add_jitter(cpu) * (stage ~= 1 and factor or 1), add_jitter(gpu) * (stage ~= 2 and factor or 1)
end

-- Scenes of 100 to 500 frames, each at 40% to 120% of the costs, reached by a cut or by a ramp.
function PATTERNS.changing()
  if frames_left == 0 then
    frames_left = random(100, 500)
    local next_cpu, next_gpu = 0.4 + 0.8 * random(), 0.4 + 0.8 * random()
    if random(2) == 1 then cpu_scale, gpu_scale = next_cpu, next_gpu end
    cpu_step, gpu_step = (next_cpu - cpu_scale) / frames_left, (next_gpu - gpu_scale) / frames_left
  end
  cpu_scale, gpu_scale, frames_left = cpu_scale + cpu_step, gpu_scale + gpu_step, frames_left - 1
  return add_jitter(cpu * cpu_scale), add_jitter(gpu * gpu_scale)
end

return PATTERNS[pattern]
