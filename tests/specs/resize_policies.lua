local lab = require "swaplab"

local function resizes_during(action)
  local before = lab.stats().resizes
  action()
  return lab.stats().resizes - before
end

local function buffers()
  local desc = lab.swapchain:desc()
  return { desc.width, desc.height }
end

local function drag()
  lab.window:drag { to = { 1100, 800 }, steps = 10, each = function() end }
end

describe("resize policy:", function()
  it("exact follows each step of a drag", function()
    assert.is_true(resizes_during(drag) >= 10)
  end)

  it("drag_end waits for its end", function()
    lab.policy.resize("drag_end")
    lab.window:drag { to = { 1100, 800 }, steps = 5, each = function() assert.same({ 800, 600 }, buffers()) end }
    assert(lab.check.picture())
  end)

  it("debounce waits for the size to stand still", function()
    lab.policy.resize("debounce", { seconds = 3600 })
    lab.window:resize(500, 400)
    assert.same({ 800, 600 }, buffers())
    lab.policy.resize("debounce:seconds=0.05")
    assert(lab.check.picture())
  end)

  it("grow is right at each step with one rebuild, and shrinks when idle", function()
    lab.policy.resize("grow:idle=3600")
    assert.equal(1, resizes_during(function()
      lab.window:drag { to = { 1100, 800 }, steps = 10, each = function() assert(lab.check.picture()) end }
      lab.window:resize(300, 200)
    end))
    assert(lab.check.picture())
    lab.policy.resize("grow:idle=0")
    lab.wait.frames(2)
    assert.same({ 512, 256 }, buffers())
    assert(lab.check.picture())
  end)

  it("large fixed buffers fill a window that grows after a change of format", function()
    lab.policy.resize("fixed")
    lab.window:resize(400, 300)
    lab.swapchain:configure { format = "bgra8" }
    lab.window:resize(800, 600)
    assert(lab.check.picture())
  end)

  it("a stretching policy fills the window as it changes", function()
    if not lab.supports("stretch") then pending("this stack does not stretch") end
    lab.policy.resize("fixed:width=400,height=300,stretch=true")
    for _, width in ipairs { 1000, 300 } do
      lab.window:resize(width, 500)
      assert(lab.check.picture { as_asked = true })
      assert.near(77, select(3, lab.screen.capture():pixel(width - 1, 499)), 2)
    end
  end)

  it("is asked once a frame, with the window and the buffers", function()
    local asked, last = 0, nil
    local old = lab.policy.resize(function(s)
      asked, last = asked + 1, { s.width, s.height, s.buffer_width, s.buffer_height, s.dragging, s.idle >= 0, s.cpu > 0, s.gpu > 0 }
    end)
    lab.window:resize(500, 400)
    asked = 0
    lab.wait.frames(5)
    assert.equal(5, asked)
    assert.same({ 500, 400, 800, 600, false, true, true, true }, last)
    lab.policy.resize(old)
    assert(lab.check.picture())
  end)

  it("is suspended by lab.swapchain:resize until the window changes", function()
    lab.swapchain:resize(300, 200)
    lab.wait.frames(3)
    assert.same({ 300, 200 }, buffers())
    lab.window:resize(640, 480)
    assert.same({ 640, 480 }, buffers())
  end)
end)
