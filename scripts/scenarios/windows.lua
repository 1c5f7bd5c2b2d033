-- Several windows on one device: whatever happens to one, the others draw on.
local lab = require "swaplab"
local steps = require "steps"

---Opens a child of the first window, and two top-level windows beside it.
---@return table child
---@return table upper
---@return table lower
local function create_windows()
  local child = assert(lab.create_window { parent = lab.window, x = 500, y = 380, width = 260, height = 180 })
  local upper = assert(lab.create_window { x = 1050, y = 80, width = 240, height = 160 })
  local lower = assert(lab.create_window { x = 1050, y = 400, width = 200, height = 150, buffers = 3 })
  child.scene.set { clear = { 0.5, 0, 0 } }
  upper.scene.set { clear = { 0, 0.5, 0 } }
  lower.scene.set { clear = { 0, 0, 0.5 } }
  return child, upper, lower
end

local function assert_pictures()
  for _, window in ipairs(lab.get_windows()) do
    if window:state() ~= "minimized" then assert(window.check.picture()) end
  end
end

---@param window table
---@return integer
local function count_rebuilds(window)
  local stats = window:get_stats()
  return stats.resizes + stats.recreations
end

steps.for_host(describe)("windows:", function()
  it("resizing one rebuilds no other", function()
    local child, upper, lower = create_windows()
    local rebuild_count = count_rebuilds(lab.window) + count_rebuilds(lower)
    for step = 1, 5 do
      child:resize(260 - 20 * step, 180 + step, { wait = false })
      upper:resize(240 + step, 160 + 20 * step)
    end
    assert_pictures()
    assert.same({ { 160, 185 }, { 245, 260 } }, { { child:size() }, { upper:size() } })
    assert.equal(rebuild_count, count_rebuilds(lab.window) + count_rebuilds(lower))
  end)

  it("a minimised one stops with its child, and the others draw on", function()
    local child, upper = create_windows()
    lab.window:minimize()
    local frame_count = child:get_stats().frames
    upper.wait.frames(3)
    assert.same({ "minimized", frame_count }, { child:state(), child:get_stats().frames })
    assert_pictures()
    lab.window:restore()
    assert_pictures()
  end)

  for _, kind in ipairs { "borderless", "exclusive" } do
    it("the others draw on behind one that is " .. kind, function()
      local child, upper, lower = create_windows()
      upper:fullscreen(kind)
      for _, window in ipairs { lab.window, child, lower } do window.wait.frames(2) end
      assert(upper.check.picture())
      upper:fullscreen("off")
      assert.same({ { 1050, 80 }, { 240, 160 } }, { { upper:position() }, { upper:size() } })
      assert_pictures()
    end)
  end

  it("one that is activated or maximised comes in front, with its child", function()
    local child, upper = create_windows()
    upper:move(450, 500) -- over the first window and an edge of its child
    for _, activate in ipairs { function() lab.window:focus(true) end, function() lab.window:maximize() end } do
      upper:focus(true)
      assert(lab.check.picture())
      activate()
      assert(lab.check.picture())
      assert(child.check.picture())
      assert.is_nil((upper.check.picture { timeout = 0 }))
    end
  end)

  it("one that lies over a window which grows and shrinks stays out of that window's check", function()
    lab.window:set { style = "fixed" }
    assert(lab.create_window { x = 1050, y = 400, width = 200, height = 150 })
    for _ = 1, 2 do
      lab.window:maximize()
      assert(lab.check.picture())
      lab.window:resize(400, 200)
    end
  end)

  it("the others keep their positions while a fullscreen one has a smaller display mode", function()
    if not lab.supports("mode_change") then pending("the display has only one mode") end
    local mode = { width = 1024, height = 768 }
    local window = assert(lab.create_window { x = 1100, y = 80, width = 200, height = 150 })
    lab.window:fullscreen("exclusive", { mode = mode })
    window:set {}
    lab.window:fullscreen("off")
    window:set {}
    assert.same({ 1100, 80 }, { window:position() })
    assert_pictures()
  end)

  it("a failed Present replaces only that window's swap chain", function()
    local _, upper, lower = create_windows()
    local recreation_count, other_count = upper:get_stats().recreations, count_rebuilds(lab.window) + count_rebuilds(lower)
    lab.fault.inject { window = upper, call = "Present", result = "E_FAIL" }
    upper.wait.frames(2)
    assert_pictures()
    assert.same({ recreation_count + 1, other_count }, { upper:get_stats().recreations, count_rebuilds(lab.window) + count_rebuilds(lower) })
  end)

  it("destroying one with frames in flight leaves the others intact", function()
    local child, upper, lower = create_windows()
    upper.scene.set { gpu_ms = 5 }
    upper.wait.frames(3)
    upper:destroy()
    child:destroy()
    assert.same({ 2, true }, { #lab.get_windows(), lab.get_windows()[2] == lower })
    assert.matches("stale", select(2, upper:size()))
    assert_pictures()
  end)

  it("a device lost in one window's Present comes back for all (R47)", function()
    local _, upper, lower = create_windows()
    local count_resets, desc = steps.counter("device_resets"), lower.swapchain:desc()
    lab.fault.inject { window = upper, call = "Present", result = "DXGI_ERROR_DEVICE_REMOVED" }
    assert(lower.wait.event("device_restored", { timeout = 10 }))
    assert_pictures()
    assert.same({ 1, desc }, { count_resets(), lower.swapchain:desc() })
  end)
end)
