local lab = require "swaplab"
local steps = require "steps"

local host_it, target_it = steps.for_host(it), steps.for_target(it)

steps.for_host(describe)("references:", function()
  it("a resize with a capture pending holds no buffer (R12)", function()
    local fence, image = assert(lab.device:fence()), nil
    lab.queue:wait(fence, 1) -- keeps the capture on the GPU until the window has its new size
    lab.task(function() image = assert(lab.swapchain:capture()) end)
    lab.wait.frames(1)
    lab.window:resize(640, 480, { wait = false })
    assert(lab.wait.condition(function() return lab.window:size() == 640 end, { timeout = 5 }))
    assert.is_nil(image)
    fence:signal(1)
    assert(lab.wait.condition(function() return image end, { timeout = 5 }))
    assert(lab.check.picture())
  end)

  it("each recreation of the chain frees the old one first, and requests in one frame make one (R7)", function()
    local recreations = steps.counter("recreations")
    for expected_count = 1, 2 do
      lab.swapchain:recreate { wait = false }
      lab.swapchain:recreate()
      assert.equal(expected_count, recreations())
    end
    assert(lab.check.picture())
  end)

  it("frames go to the buffer that a new chain names, however many came before it (R24)", function()
    -- With one count, an index of the program's own is often right by chance.
    for buffers = 2, 16 do
      lab.swapchain:configure { buffers = buffers }
      lab.swapchain:recreate()
    end
    assert(lab.check.picture())
  end)

  it("creation is tried again while something else keeps the old chain alive", function()
    lab.fault.inject { call = "CreateSwapChainForHwnd", result = "E_ACCESSDENIED", times = 2 }
    lab.fault.inject { call = "CreateSwapChain", result = "E_ACCESSDENIED", times = 2 }
    lab.swapchain:recreate()
    assert.equal(1, lab.fault.clear()) -- the one for the call that is not in use
    assert(lab.check.picture())
  end)

  it("a buffer that a script holds does not stop a resize, and says that it is stale", function()
    local _, buffer = lab.swapchain.raw.GetBuffer(0)
    lab.window:resize(640, 480)
    lab.swapchain:resize(600, 400)
    assert(lab.check.picture { as_asked = true })
    assert.matches("stale", select(2, assert(buffer):Release()))
  end)
end)

steps.for_target(describe)("references:", function()
  it("the program frees its swap chain in order when it is closed (R14)", function()
    lab.window:close()
  end)
end)

describe("fences:", function()
  host_it("a creation flag changes only after the queued work has drained (R13, R14)", function()
    local release, recreations = steps.stall(), steps.counter("recreations")
    lab.swapchain:configure { effect = "flip_sequential", waitable = true, wait = false }
    lab.wait.seconds(0.1)
    assert.equal(0, recreations())
    release()
    assert(lab.check.picture())
    assert.equal(1, recreations())
  end)

  target_it("a resize behind a stalled queue waits for it, and ends with the right size (R13, R14)", function()
    local fence = assert(lab.device:fence())
    lab.queue:wait(fence, 1)
    local resizes = steps.counter("resizes")
    lab.task(function()
      lab.wait.seconds(0.3)
      fence:signal(1)
    end)
    lab.window:resize(500, 400)
    assert(lab.check.picture())
    assert(resizes() > 0 or lab.stats().recreations > 0, "the program did not resize its buffers")
  end)

  host_it("two resizes behind a stalled queue end with the last size", function()
    local release = steps.stall()
    lab.window:resize(500, 400, { wait = false })
    lab.wait.seconds(0.05)
    lab.window:resize(900, 500, { wait = false })
    lab.wait.seconds(0.05)
    release()
    assert(lab.check.picture())
    assert.same({ 900, 500 }, { lab.window:size() })
  end)
end)
