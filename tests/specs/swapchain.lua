local lab = require "swaplab"

local function step_for(change)
  assert(change())
  local event = assert(lab.wait.event("rebuild", { timeout = 0 }))
  assert(lab.check.picture())
  return event.step .. " " .. event.cause
end

describe("swap chain:", function()
  for _, case in ipairs {
    { "buffers", 16, "resize" }, { "format", "bgra8", "resize" }, { "format", "rgb10a2", "resize" }, { "format", "rgba16f", "resize" },
    { "queues", 2, "resize" }, { "effect", "flip_sequential", "recreate" }, { "scaling", "stretch", "recreate" },
    { "tearing", true, "recreate" }, { "waitable", true, "recreate" }, { "latency", 3, "nothing" },
    { "create", "legacy", "recreate" }, { "color_space", "srgb", "targets" },
  } do
    it(("%s = %s takes the step %s"):format(table.unpack(case)), function()
      assert.equal(case[3] .. " " .. case[1], step_for(function() return lab.swapchain:configure { [case[1]] = case[2] } end))
      assert.equal(case[2], lab.swapchain:desc()[case[1]])
    end)
  end

  it("the back buffer holds the same picture in every format", function()
    local reference = lab.swapchain:capture()
    for _, format in ipairs { "bgra8", "rgb10a2", "rgba16f" } do
      lab.swapchain:configure { format = format }
      local image = lab.swapchain:capture()
      for _, point in ipairs { { 400, 100 }, { 400, 300 }, { 600, 490 }, { 799, 599 } } do
        local expected, got = { reference:pixel(table.unpack(point)) }, { image:pixel(table.unpack(point)) }
        for channel = 1, 3 do assert.near(expected[channel], got[channel], 1) end
      end
    end
  end)

  it("fewer buffers take a resize from any index", function()
    for frames = 0, 3 do
      lab.swapchain:configure { buffers = 4 }
      lab.wait.frames(frames)
      assert.equal("resize buffers", step_for(function() return lab.swapchain:configure { buffers = 2 } end))
    end
  end)

  it("rebuild = recreate resizes by making a new chain", function()
    lab.swapchain:configure { rebuild = "recreate" }
    assert.equal("recreate size", step_for(function() return lab.window:resize(500, 400) end))
    lab.window:fullscreen("exclusive")
    assert(lab.check.picture())
  end)

  it("several queues take their turns through resizes, a stall and the way back to one", function()
    lab.swapchain:configure { buffers = 4, queues = 3 }
    local calls = lab.fault.calls().ResizeBuffers1
    lab.window:resize(500, 400)
    assert.is_true(lab.fault.calls().ResizeBuffers1 > calls)
    assert(lab.check.picture())
    for _ = 1, 5 do assert(lab.check.picture { timeout = 0 }) end
    lab.swapchain:configure { queues = 1 }
    assert(lab.check.picture())
  end)

  it("multisampling softens the edges, and is rebuilt with the buffers", function()
    local function shades()
      local image, seen, count = lab.swapchain:capture(), {}, 0
      for x = 0, 250 do
        for y = 200, 210 do
          local r = image:pixel(x, y)
          count, seen[r] = count + (seen[r] and 0 or 1), true
        end
      end
      return count
    end
    lab.scene.set { vertices = { { -1, -1, 1, 1, 1 }, { 1, -1, 1, 1, 1 }, { 0, 0.9, 1, 1, 1 } } }
    lab.window:resize(500, 400)
    assert.equal(2, shades())
    assert.equal("targets msaa", step_for(function() return lab.scene.set { msaa = 4 } and lab.swapchain:configure {} end))
    lab.window:resize(480, 400)
    assert.is_true(shades() > 2)
    assert(lab.check.picture())
  end)

  it("an sRGB view gives the same picture under multisampling", function()
    lab.scene.set { msaa = 4 }
    lab.swapchain:configure { srgb_view = true }
    assert.is_true(lab.swapchain:desc().srgb_view)
    assert(lab.check.picture())
  end)

  it("an illegal set-up raises and changes nothing", function()
    local before = lab.swapchain:desc()
    for pattern, keys in pairs {
      ["from 1 to 16"] = { buffers = 17 }, ["as many buffers"] = { queues = 3 }, ["R42"] = { color_space = "hdr10" },
      ["R9"] = { create = "legacy", scaling = "none" }, ["srgb_view needs"] = { srgb_view = true, format = "rgba16f" },
    } do
      assert.error_matches(function() lab.swapchain:configure(keys) end, pattern)
    end
    lab.wait.frames(2)
    assert.same(before, lab.swapchain:desc())
  end)

  it("HDR10 is right where the stack has it", function()
    lab.swapchain:configure { format = "rgb10a2", color_space = "hdr10" }
    assert.equal("hdr10", lab.swapchain:desc().color_space)
    assert(lab.check.picture())
  end)

  it("the device can be moved to another adapter", function()
    if not lab.supports("second_adapter") then pending("there is only one adapter") end
    local fence, other = lab.device:fence(), lab.device:info().index == 1 and 2 or 1
    assert.equal("device adapter", step_for(function() return lab.device:use(other) end))
    assert.equal(other, lab.device:info().index)
    assert.is_nil(fence:value())
    assert(lab.check.picture())
  end)

  it("a lost device comes back after a move to another adapter", function()
    if not lab.supports("second_adapter") then pending("there is only one adapter") end
    lab.device:use(lab.device:info().index == 1 and 2 or 1)
    lab.device:remove()
    assert(lab.check.picture())
  end)
end)

describe("raw:", function()
  local raw = lab.swapchain.raw

  after_each(function() assert(lab.check.picture()) end)

  it("the interceptor answers as Windows does where Wine would not", function()
    lab.expect_violation(4)
    assert.equal("E_INVALIDARG", raw.ResizeBuffers(0, 0, 0, "unknown", "tearing")) -- R15
    assert.equal("DXGI_ERROR_INVALID_CALL", raw.Present(0, "tearing")) -- R22
    assert.equal("E_ACCESSDENIED", raw.CreateSwapChainForHwnd {}) -- R7
    assert.equal("S_OK", raw.SetFullscreenState(true))
    assert.equal("DXGI_ERROR_INVALID_CALL", raw.Present(1)) -- R31
    assert.same({ "S_OK", "S_OK" }, { raw.ResizeBuffers(), (raw:Present(1)) })
    assert.equal("exclusive", lab.wait.event("state", { timeout = 5 }).state)
  end)

  it("a held buffer fails a resize until it is released (R12)", function()
    lab.expect_violation()
    local result, buffer = raw.GetBuffer(1)
    assert.same({ "S_OK", "DXGI_ERROR_INVALID_CALL" }, { result, raw.ResizeBuffers(0, 100, 100) })
    assert(buffer:Release())
    assert.equal("S_OK", raw.ResizeBuffers(0, 100, 100))
  end)

  it("the host takes over from no chain at all", function()
    raw.ReleaseSwapChain()
    assert.error_matches(function() raw.Present(0) end, "no swap chain")
  end)

  it("the host takes over from a chain of the script's own", function()
    local expected = lab.swapchain:desc()
    raw.ReleaseSwapChain()
    assert.equal("S_OK", raw.CreateSwapChain {
      width = 64, height = 48, buffers = 5, format = "rgb10a2", usage = { "render_target_output", "shader_input" },
      refresh = { 60000, 1001 }, scanline_order = "progressive", flags = { "waitable" },
    })
    assert.same({ 5, "rgb10a2", 0x30 }, { raw.GetDesc1().buffers, raw.GetDesc1().format, raw.GetDesc1().usage })
    assert.equal("S_OK", raw.ResizeBuffers1(3, 50, 50, 0, "waitable", { 1, 1, 1 }, { 1, 2, 3 }))
    for _ = 1, 4 do assert.equal("S_OK", raw.Present(0)) end
    lab.wait.frames(1)
    assert.same(expected, lab.swapchain:desc())
  end)
end)
