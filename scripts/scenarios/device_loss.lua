local lab = require "swaplab"
local steps = require "steps"

local host_it, target_it = steps.for_host(it), steps.for_target(it)

describe("device:", function()
  host_it("it comes back from a loss with handles and a capture outstanding (R47)", function()
    lab.swapchain:configure { buffers = 3, format = "bgra8" }
    local desc, fence, image = lab.swapchain:desc(), assert(lab.device:fence()), nil
    lab.task(function() image = assert(lab.swapchain:capture()) end)
    lab.device:remove()
    assert(lab.check.picture())
    assert.same(desc, lab.swapchain:desc())
    assert.same({ 800, 600 }, { assert(image):size() })
    assert.matches("stale", select(2, fence:value()))
  end)

  host_it("it comes back from a loss during a resize", function()
    local resets = steps.counter("device_resets")
    lab.fault.inject { call = "GetBuffer", result = "DXGI_ERROR_DEVICE_RESET" }
    lab.window:resize(640, 480)
    lab.swapchain:resize(640, 480)
    assert(lab.check.picture())
    assert.equal(1, resets())
  end)

  for _, state in ipairs { "borderless", "exclusive", "minimized" } do
    host_it("it comes back from a loss while " .. state, function()
      local before = steps.placement()
      lab.swapchain:desc()
      steps.enter(state)
      local resets = steps.counter("device_resets")
      lab.device:remove()
      assert.equal(state, lab.window:state())
      if state ~= "minimized" then assert(lab.check.picture()) end
      lab.window:restore()
      assert.same(before, steps.placement())
      assert(lab.check.picture())
      assert.equal(1, resets())
    end)
  end

  host_it("it comes back from a loss during recovery", function()
    lab.fault.inject { call = "D3D12CreateDevice", result = "E_FAIL" }
    lab.fault.inject { call = "GetBuffer", result = "DXGI_ERROR_DEVICE_HUNG" }
    lab.device:remove()
    assert.equal(0, lab.fault.clear())
    assert(lab.check.picture())
  end)

  -- An action fails if the program crashes, hangs or goes on presenting. After an exit by design it starts afresh.
  for _, state in ipairs { "normal", "borderless", "minimized" } do
    target_it(("the program survives a loss while %s (R28, R47)"):format(state), function()
      steps.enter(state)
      lab.device:remove()
      if state ~= "minimized" then assert(lab.check.picture()) end
      lab.window:restore()
      assert(lab.check.picture())
    end)
  end

  target_it("the program survives a loss that ResizeBuffers reports (R28)", function()
    lab.swapchain:desc()
    lab.fault.inject { call = "ResizeBuffers", result = "DXGI_ERROR_DEVICE_RESET" }
    lab.fault.inject { call = "ResizeBuffers1", result = "DXGI_ERROR_DEVICE_RESET" }
    lab.window:resize(640, 480)
    if lab.fault.clear() == 2 then pending("the program does not resize its buffers with the window") end
    assert(lab.check.picture())
  end)

  target_it("the program survives a second loss at its first frame after one", function()
    lab.swapchain:desc()
    lab.fault.inject { call = "Present", result = "DXGI_ERROR_DEVICE_HUNG", times = 2 }
    lab.wait.condition(function() return lab.stats().device_resets > 0 end, { timeout = 0.2 })
    assert(lab.check.picture())
  end)

  it("frames go on after Present has reported OCCLUDED (R26)", function()
    lab.fault.simulate { occluded = true }
    lab.wait.seconds(0.1)
    lab.fault.simulate { occluded = false }
    assert(lab.check.picture())
  end)

  it("WAS_STILL_DRAWING skips a frame and rebuilds nothing (R25)", function()
    if not steps.IS_HOST and not lab.swapchain:desc().do_not_wait then pending("the program does not present with DO_NOT_WAIT") end
    local skipped, resizes, recreations = steps.counter("skipped"), steps.counter("resizes"), steps.counter("recreations")
    lab.fault.inject { call = "Present", result = "DXGI_ERROR_WAS_STILL_DRAWING", times = 3 }
    lab.wait.frames(steps.IS_HOST and 2 or 4)
    assert.same({ skipped = 3, resizes = 0, recreations = 0 },
      { skipped = steps.IS_HOST and skipped() or math.min(skipped(), 3), resizes = resizes(), recreations = recreations() })
    assert(lab.check.picture())
  end)
end)
