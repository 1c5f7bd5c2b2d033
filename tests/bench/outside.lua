-- Measures swaplab and the textbook triangle from outside, through the screen, in alternating rounds.
-- Arguments: the build directory, this directory, the number of rounds, a seed, and d3d12 or d3d11.
local figures = require "figures"
local lines = require "swaplab.runtime.lines"
local native = require "swaplab.native"
local random = require "swaplab.runtime.random"
local tasks = require "swaplab.runtime.tasks"

local build, here, rounds, seed, api = ...
local IS_D3D11 = api == "d3d11"
local drive, now, sleep = native.window_control, native.system.now, tasks.sleep
local draw = random.stream(tonumber(seed))
local REPORT = "report.txt"
local STEPS, RATE = 120, 120

local function stamp(window)
  local pixels <close> = native.host:capture_screen(window, true, 64, 16)
  if pixels then return pixels:stamp() end
end

local function await_frame(window, width, height)
  local deadline = now() + 20
  while true do
    local drawn_width, drawn_height = stamp(window)
    if drawn_width == width and drawn_height == height then return now() end
    assert(now() < deadline, "no right frame came")
    sleep(0.0005)
  end
end

local function start(ours, case)
  local size = ("--size %dx%d"):format(case.width, case.height)
  local textbook = IS_D3D11 and ('"%s/textbook11.exe"'):format(build) or ('"%s/textbook.exe" --gpu-ms %d'):format(build, case.load)
  local swaplab = ('"%s/swaplab.exe" "%s/subject.lua" --stamp --api %s'):format(build, here, api)
  local command = ours and ('%s %s %s -- %d "%s"'):format(swaplab, size, case.options or "", case.load, REPORT)
    or ('%s %s --interval %d --report "%s" %s'):format(textbook, size, case.interval or 1, REPORT, case.theirs or "")
  local began, program = now(), { process = assert(native.process.start(command)) }
  while not program.window do
    for _, found in ipairs(drive.windows()) do
      if program.process:includes(found.process) then program.window, program.id = found.handle, found.process end
    end
    sleep(0.002)
  end
  program.start_ms = (await_frame(program.window, case.width, case.height) - began) * 1000
  drive.move(program.window, 60, 60)
  sleep(case.load > 0 and 0.5 or 0.2)
  return program
end

-- Returns the program's own count of resizes, and its seconds in them.
local function stop(program)
  drive.command(program.window, "close")
  program.process:exit_code(10)
  program.process:close()
  sleep(0.05)
  local file <close> = assert(io.open(REPORT))
  return file:read("n", "n")
end

local function drag(program, case)
  local arguments = ('"%s/sampler.lua" -- %d %f %s'):format(here, program.id, 0.95 * STEPS / RATE, IS_D3D11 and "stretched" or "")
  local sampler <close> = assert(native.process.start_self(arguments, ""))
  local next_line = lines(function() return sampler:read() end)
  assert(next_line(now() + 20) == "ready")
  local grip <close> = drive.drag(program.window, "bottom-right", { case.width + 3 * STEPS, case.height + 2 * STEPS })
  sleep(0.05)
  grip:grab()
  sleep(0.05)
  local began, step = now(), 0
  while step < STEPS do
    -- Like a mouse, it does not wait for a program that is behind.
    step = math.min(math.max(step + 1, math.floor((now() - began) * RATE)), STEPS)
    grip:to(case.width + 3 * step, case.height + 2 * step)
    tasks.wait(nil, began + (step + 1) / RATE)
  end
  grip:finish()
  local unreadable, lag = assert(next_line(now() + 20)):match("(%S+)\t(%S+)")
  sleep(0.1)
  return tonumber(unreadable), tonumber(lag)
end

local function queue_resizes(program, case, sizes)
  for _, size in ipairs(sizes) do drive.resize(program.window, size[1], size[2]) end
  drive.resize(program.window, case.width, case.height)
end

local function time_one_resize(program, sizes)
  local times = {}
  for i = 1, 15 do
    local began, size = now(), sizes[i]
    drive.resize(program.window, size[1], size[2])
    times[i] = (await_frame(program.window, size[1], size[2]) - began) * 1000
    sleep(0.02 + i % 7 * 0.003)
  end
  return figures.median(times)
end

local function time_queued_resizes(program, case, sizes)
  local began = now()
  queue_resizes(program, case, sizes)
  return (await_frame(program.window, case.width, case.height) - began) * 1000
end

-- The floor: what the desktop alone takes, for a window that draws nothing.
local function resting_resizes(case, sizes)
  local program = start(false, { width = case.width, height = case.height, load = 0, theirs = "--rest" })
  local began = now()
  queue_resizes(program, case, sizes)
  local milliseconds = (now() - began) * 1000
  stop(program)
  return milliseconds
end

local function frame_rate(program)
  local began, first = now(), select(3, stamp(program.window))
  sleep(1)
  return (select(3, stamp(program.window)) - first) % 65536 / (now() - began)
end

-- `measure` returns one figure for each row.
local function contest(case, rows, measure)
  local results = { [true] = {}, [false] = {} }
  for round = 1, tonumber(rounds) do
    local sizes = {}
    for i = 1, 199 do sizes[i] = { case.width + draw(1, 150), case.height + draw(1, 100) } end
    for _, ours in ipairs { round % 2 == 0, round % 2 == 1 } do
      for i, figure in ipairs { measure(start(ours, case), case, sizes, ours) } do
        results[ours][i] = results[ours][i] or {}
        results[ours][i][round] = figure
      end
    end
  end
  for i, row in ipairs(rows) do figures.versus(row[1], row[2], results[true][i], results[false][i]) end
end

local RESIZING = {
  { "one resize to the right frame, p50", "ms" }, { "200 queued resizes to the right frame", "ms" },
  { "  their floor: a window that draws nothing", "ms" },
  { "drag: samples with no readable frame", "%" }, { "drag: lag of the picture, p95", "px" },
}

local function measure_resizing(program, case, sizes, ours)
  local one, queued = time_one_resize(program, sizes), time_queued_resizes(program, case, sizes)
  sleep(0.1)
  local unreadable, lag = drag(program, case)
  stop(program)
  return one, queued, ours and resting_resizes(case, sizes) or queued, unreadable, lag
end

local function measure_running(program)
  local rate, memory = frame_rate(program), program.process:memory() / 2 ^ 20
  stop(program)
  return rate, program.start_ms, memory
end

local RUNNING = { { "frame rate, unthrottled", "/s" }, { "start to first frame", "ms" }, { "memory", "MB" } }

local function create_unthrottled_case(width, height)
  return { width = width, height = height, load = 0, interval = 0, options = ('--present-policy "%s/unthrottled.lua"'):format(here) }
end

local function compare_d3d12(width, height)
  contest({ width = width, height = height, load = 0 }, RESIZING, measure_resizing)
  local unthrottled = create_unthrottled_case(width, height)
  contest(unthrottled, RUNNING, measure_running)
  unthrottled.theirs = "--timestamps"
  contest(unthrottled, { { "frame rate, with the textbook timing its GPU too", "/s" } }, measure_running)
  print(("%dx%d, 8 ms of GPU load"):format(width, height))
  contest({ width = width, height = height, load = 8 }, RESIZING, measure_resizing)
  contest({ width = width, height = height, load = 8, options = "--resize-policy grow" },
    { { "drag with grow: time stalled in rebuilds", "ms" }, { "drag with grow: ResizeBuffers calls", "" },
      { "drag with grow: lag, p95 (the floor: no rebuilds)", "px" } }, function(program, case)
      local _, lag = drag(program, case)
      local count, seconds = stop(program)
      return seconds * 1000, count, lag
    end)
end

local function compare_d3d11(width, height)
  contest(create_unthrottled_case(width, height), RUNNING, measure_running)
  contest({ width = width, height = height, load = 0 }, { RESIZING[1], { "drag: blank samples", "%" } }, function(program, case, sizes)
    local resize_ms = time_one_resize(program, sizes)
    drive.resize(program.window, width, height)
    await_frame(program.window, width, height)
    local blank_percentage = drag(program, case)
    stop(program)
    return resize_ms, blank_percentage
  end)
end

local compare = IS_D3D11 and compare_d3d11 or compare_d3d12
for _, base in ipairs(IS_D3D11 and { { 780, 580 } } or { { 400, 300 }, { 1300, 700 } }) do
  local width, height = base[1] + draw(0, 60), base[2] + draw(0, 40)
  print(("%-54s %8s %8s       ratio (range)"):format(("%dx%d, idle GPU"):format(width, height), "swaplab", "textbook"))
  compare(width, height)
end

os.remove(REPORT)
os.exit(0)
