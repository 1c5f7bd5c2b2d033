local lab = require "swaplab"
local steps = require "steps"

---@return table # a mode of the primary monitor other than its present one
local function other_mode()
  if not lab.supports("mode_change") then pending("the display has only one mode") end
  local monitor = lab.monitors.list()[1]
  for _, mode in ipairs(monitor.modes) do
    if mode.width <= 1280 and mode.width >= 1024 and mode.width ~= monitor.width then return mode end
  end
  return pending("the display has no smaller mode")
end

steps.for_host(describe)("dpi:", function()
  it("the size comes back unchanged after crossing between 125% and 150% ten times", function()
    lab.monitors.set_scale(1, 125)
    lab.window:resize(701, 433)
    for _ = 1, 5 do
      lab.monitors.set_scale(1, 150)
      assert.same({ 144, 841, 520 }, { lab.window:dpi(), lab.window:size() })
      lab.monitors.set_scale(1, 125)
    end
    assert.same({ 120, 701, 433 }, { lab.window:dpi(), lab.window:size() })
    assert(lab.check.picture())
  end)

  it("a borderless window still covers the monitor after a change of scale", function()
    lab.window:fullscreen("borderless")
    lab.monitors.set_scale(1, 150)
    assert(steps.covers_monitor())
    assert(lab.check.picture())
  end)
end)

steps.for_host(describe)("monitors:", function()
  it("a borderless window still covers the monitor after a change of mode", function()
    local mode = other_mode()
    lab.swapchain:desc()
    lab.window:fullscreen("borderless")
    lab.monitors.set_mode(1, mode)
    assert.same({ mode.width, mode.height }, { lab.window:size() })
    assert(lab.check.picture())
  end)

  it("exclusive fullscreen takes a mode, and gives the desktop's back", function()
    local mode, desktop, before = other_mode(), lab.monitors.list()[1], steps.placement()
    lab.window:fullscreen("exclusive", { mode = mode })
    assert.same({ mode.width, mode.height }, { lab.window:size() })
    assert(lab.check.picture())
    lab.window:fullscreen("off")
    assert.same(desktop, lab.monitors.list()[1])
    assert.same(before, steps.placement())
  end)

  for _, kind in ipairs { "borderless", "exclusive" } do
    it(kind .. " goes to the chosen monitor, and comes to the primary one when that is unplugged", function()
      lab.window:fullscreen(kind, { monitor = 2 })
      assert.equal(2, lab.window:monitor())
      assert(steps.covers_monitor())
      assert(lab.check.picture())
      lab.monitors.connect(2, false)
      assert.same({ 1, kind }, { lab.window:monitor(), lab.window:state() })
      assert(steps.covers_monitor())
      assert(lab.check.picture())
    end)
  end

  it("pacing follows the window to a monitor with another refresh rate", function()
    if not lab.supports("second_monitor") then pending("there is only one monitor") end
    if lab.monitors.list()[1].hz == lab.monitors.list()[2].hz then pending("both monitors have the same refresh rate") end
    for _, monitor in ipairs { lab.monitors.list()[2], lab.monitors.list()[1] } do
      lab.window:move(monitor.x + 50, monitor.y + 50)
      assert.near(monitor.hz, 1 / lab.stats().refresh, 1) -- 59.94 Hz is listed as 59
      assert(lab.check.picture())
    end
  end)
end)
