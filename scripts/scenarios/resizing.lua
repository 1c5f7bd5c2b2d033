local lab = require "swaplab"
local steps = require "steps"

local host_it, target_it = steps.for_host(it), steps.for_target(it)

describe("resize:", function()
  it("the picture is right at each size, larger and smaller", function()
    for _, preferred_size in ipairs { { 400, 300 }, { 1200, 800 }, { 333, 777 }, { 901, 211 }, { 800, 600 } } do
      local size = steps.fit_size(preferred_size[1], preferred_size[2])
      lab.window:resize(size[1], size[2])
      assert.same(size, { lab.window:size() })
      assert(lab.check.picture())
    end
  end)

  it("the last of many sizes wins", function()
    for width = 500, 700, 5 do lab.window:resize(width, 400, { wait = false }) end
    lab.window:resize(720, 450)
    assert(lab.check.picture())
    assert.same({ 720, 450 }, { lab.window:size() })
  end)

  host_it("a chain made for tearing keeps its flag (R15)", function()
    lab.swapchain:configure { tearing = true }
    local recreations = steps.counter("recreations")
    lab.window:resize(640, 480)
    assert.same({ true, 640, 0 }, { lab.swapchain:desc().tearing, lab.swapchain:desc().width, recreations() })
    assert(lab.check.picture())
  end)

  it("memory is level over many resizes", function()
    local MB = 1024 * 1024
    local WIDTH, HEIGHT = table.unpack(steps.fit_size(1280, 900))
    local function measure_after_resizes(count)
      for index = 1, count do
        -- Waiting for another program's window to be stable would take most of the timeout; one frame is enough.
        lab.window:resize(WIDTH - index % 2 * 40, HEIGHT, { wait = false })
        if lab.supports("stamp") or lab.supports("layer") then lab.wait.frames(1) else lab.wait.seconds(0.05) end
      end
      lab.window:resize(WIDTH, HEIGHT)
      local memory = lab.stats().memory
      assert(memory > 0, "the process's memory cannot be read")
      return memory
    end
    -- A leak first fills what the allocator holds free, so resize until lost buffers would outweigh the whole process.
    local memory = measure_after_resizes(math.min(lab.stats().memory // (WIDTH * HEIGHT * 4), 100))
    -- An allocator's own growth levels off, and a leak's does not: a round can lose 12 buffers, of 2.7 MB
    -- each even on a 1366x768 screen.
    local growths = {}
    for round = 1, 5 do
      local previous_memory = memory
      memory = measure_after_resizes(12)
      if math.abs(memory - previous_memory) < 8 * MB then return end
      growths[round] = ("%+.0f"):format((memory - previous_memory) / MB)
    end
    error(("memory does not level off: %s MB in successive rounds of 12 resizes"):format(table.concat(growths, ", ")))
  end)

  host_it("no Direct3D object is left behind", function()
    lab.window:resize(700, 500)
    lab.wait.frames(4)
    local references = steps.counter("references")
    for i = 1, 8 do lab.window:resize(700 - i, 500) end
    assert.equal(0, references())
  end)

  -- Another program makes objects for reasons of its own, so only one for every resize, round after round, is a leak.
  target_it("no Direct3D object is left behind by each resize", function()
    local growths = {}
    for round = 1, 3 do
      local references = steps.counter("references")
      for i = 1, 4 do lab.window:resize(700 - i, 500) end
      growths[round] = references()
      if growths[round] < 4 then return end
    end
    error(("the device gained %s references in successive rounds of 4 resizes"):format(table.concat(growths, ", ")))
  end)
end)

describe("zero size:", function()
  it("minimising and restoring gives a right frame", function()
    lab.window:minimize()
    lab.window:restore()
    assert(lab.check.picture())
  end)

  host_it("nothing is rebuilt or presented while minimised", function()
    local resizes = steps.counter("resizes")
    lab.window:minimize()
    local frames = steps.counter("frames")
    lab.wait.seconds(0.1)
    assert.same({ 0, 0 }, { resizes(), frames() })
  end)

  target_it("the buffers are not resized for a minimised window (R11)", function()
    local before = lab.swapchain:desc()
    lab.window:minimize()
    local after = lab.swapchain:desc()
    assert(after.width == before.width and after.height == before.height,
      ("expected the buffers to stay %dx%d, got %dx%d"):format(before.width, before.height, after.width, after.height))
  end)

  target_it("a right frame follows a client height of 0", function()
    lab.window:drag { edge = "bottom", to = { 800, 0 }, steps = 4 }
    lab.window:resize(800, 300)
    assert(lab.check.picture())
  end)

  host_it("dragging the client height to 0 rebuilds nothing there, and a right frame follows", function()
    lab.policy.resize("exact")
    local min_buffer_height = math.huge
    lab.on("rebuild", function(event) min_buffer_height = math.min(min_buffer_height, event.height) end)
    lab.window:drag { edge = "bottom", to = { 800, 0 }, steps = 4 }
    lab.window:resize(800, 0, { wait = false })
    lab.wait.seconds(0.1)
    local resizes, frames = steps.counter("resizes"), steps.counter("frames")
    lab.wait.seconds(0.1)
    local _, height = lab.window:size()
    local counts = { resizes(), frames() }
    lab.window:resize(800, 300)
    assert(lab.check.picture())
    if height > 0 then pending(("the desktop keeps the client height at %d"):format(height)) end
    assert.same({ 0, 0 }, counts)
    assert(min_buffer_height > 1, "the buffers were rebuilt for the empty client area")
  end)
end)
