local lab = require "swaplab"

-- Applies the keys, checks the screen and the description, and returns the rebuild's step.
local function configure(keys)
  assert(lab.swapchain:configure(keys))
  local event = assert(lab.wait.event("rebuild", { timeout = 0 }))
  assert(lab.check.picture())
  local desc = lab.swapchain:desc()
  for key, value in pairs(keys) do assert.equal(value, desc[key], key) end
  return event.step
end

local function assert_same_picture(reference, image)
  for _, point in ipairs { { 400, 100 }, { 400, 300 }, { 600, 490 }, { 799, 599 } } do
    local expected, actual = { reference:pixel(table.unpack(point)) }, { image:pixel(table.unpack(point)) }
    for channel = 1, 3 do assert.near(expected[channel], actual[channel], 1) end
  end
end

describe("api:", function()
  it("a change is a new device for every window, with the same picture and no leak", function()
    local reference = lab.swapchain:capture()
    local second = assert(lab.create_window { x = 850, y = 40, width = 200, height = 150 })
    for _, api in ipairs { "d3d11", "d3d12" } do
      assert.equal("device", configure { api = api })
      assert.same({ api, api }, { lab.device:info().api, second.swapchain:desc().api })
      assert(second.check.picture())
      assert_same_picture(reference, lab.swapchain:capture())
      local is_version_12 = api == "d3d12"
      assert.same({ is_version_12, is_version_12, not is_version_12 }, { lab.supports("fences"), lab.supports("queues"), lab.supports("blit") })
    end
    assert.equal(0, lab.stats().leaks)
  end)

  for _, case in ipairs {
    { { effect = "discard" }, "only the two flip effects" }, { { create = "with_device" }, "with its device" },
    { { device_latency = 1 }, "no frame latency" }, { { api = "d3d11", queues = 2 }, "no present queues" },
  } do
    it("what an API lacks is refused, and changes nothing: " .. case[2], function()
      local before = lab.swapchain:desc()
      local _, reason = pcall(lab.swapchain.configure, lab.swapchain, case[1])
      assert.matches("^skipped: .*" .. case[2], tostring(reason))
      lab.wait.frames(2)
      assert.same(before, lab.swapchain:desc())
    end)
  end

  for _, case in ipairs {
    { { buffers = 1 }, "1 needs a blit effect" }, { { samples = 4 }, "samples must be 1" }, { { format = "rgba8_srgb" }, "needs a blit effect" },
    { { effect = "sequential", samples = 4 }, "need the effect discard" }, { { effect = "discard", waitable = true }, "waitable needs a flip effect" },
  } do
    it("an illegal chain raises: " .. case[2], function()
      case[1].api = "d3d11"
      assert.error_matches(function() lab.swapchain:configure(case[1]) end, case[2])
    end)
  end
end)

describe("Direct3D 11:", function()
  for _, create in ipairs { "desc1", "legacy", "with_device" } do
    it("every effect resizes and survives a device loss, with create = " .. create, function()
      for index, effect in ipairs { "flip_discard", "flip_sequential", "discard", "sequential" } do
        configure { api = "d3d11", create = create, effect = effect }
        lab.window:resize(500 + 20 * index, 400)
        assert(lab.check.picture())
      end
      assert(lab.device:remove())
      assert(lab.check.picture())
      assert.equal(0, lab.stats().leaks)
    end)
  end

  it("one buffer, multisampled and sRGB buffers hold the flip chain's picture", function()
    local reference = lab.swapchain:capture()
    for _, keys in ipairs {
      { api = "d3d11", effect = "discard", buffers = 1 }, { samples = 4 }, { format = "rgba8_srgb" }, { samples = 1, format = "bgra8_srgb" },
    } do
      configure(keys)
      assert_same_picture(reference, lab.swapchain:capture())
      assert.equal(lab.swapchain:desc().samples, lab.swapchain.raw.GetDesc1().samples)
    end
  end)

  it("a new buffer count is the runtime's too", function()
    configure { api = "d3d11" }
    configure { buffers = 4 }
    assert.equal(4, lab.swapchain.raw.GetDesc1().buffers)
  end)

  it("device_latency is a setter", function()
    configure { api = "d3d11" }
    assert.equal("nothing", configure { device_latency = 1 })
  end)
end)
