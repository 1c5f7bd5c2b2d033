local lab = require "swaplab"
local steps = require "steps"

local host_it, target_it = steps.for_host(it), steps.for_target(it)

describe("fullscreen:", function()
  host_it("the buffers are resized on going exclusive, though the size is the same (R31)", function()
    lab.window:fullscreen("borderless")
    local resizes, recreations = steps.counter("resizes"), steps.counter("recreations")
    lab.window:fullscreen("exclusive")
    assert.is_true(resizes() + recreations() >= 1)
    assert(lab.check.picture())
  end)

  host_it("Alt+Enter, many times and quickly, makes one change a press (R37)", function()
    local before, states = steps.placement(), {}
    lab.on("key", function() states[#states + 1] = lab.window:state() end)
    for press = 1, 6 do lab.window:press("alt+enter", { wait = press == 6 }) end
    assert.same({ "normal", "borderless", "normal", "borderless", "normal", "borderless" }, states)
    assert.equal("normal", lab.window:state())
    assert.same(before, steps.placement())
    assert(lab.check.picture())
  end)

  host_it("another window comes in front of a borderless one", function()
    lab.window:fullscreen("borderless")
    local monitor = steps.monitor()
    local area = monitor.work_area
    local right, bottom = area.x + area.width - monitor.x, area.y + area.height - monitor.y
    lab.window:focus(false) -- activates a small white window in the work area's corner
    assert.is_false(lab.window:focused())
    assert.same({ 255, 255, 255 }, { assert(lab.screen.capture()):pixel(right - 8, bottom - 8) })
    assert.equal("borderless", lab.window:state())
  end)

  host_it("frames go on after an exclusive window has lost the foreground", function()
    lab.window:fullscreen("exclusive")
    lab.window:focus(false)
    assert(lab.check.picture())
    lab.window:focus(true)
    assert(lab.check.picture())
  end)

  host_it("the host notices when DXGI leaves fullscreen by itself", function()
    local before = steps.placement()
    lab.window:fullscreen("exclusive")
    lab.swapchain.raw.SetFullscreenState(false) -- what Windows does when the foreground is lost
    assert.equal("normal", assert(lab.wait.event("state", { timeout = 5 })).state)
    assert(lab.check.picture())
    assert.same(before, steps.placement())
  end)

  host_it("exclusive, asked for before the swap chain has shown a frame, ends up fullscreen", function()
    lab.swapchain:recreate { wait = false }
    lab.window:fullscreen("exclusive")
    assert.equal("exclusive", lab.window:state())
    assert(lab.check.picture())
  end)

  host_it("a refusal leaves the window as it was, and says why (R32)", function()
    local before = steps.placement()
    lab.fault.inject { call = "SetFullscreenState", result = "DXGI_ERROR_NOT_CURRENTLY_AVAILABLE" }
    assert.error_matches(function() lab.window:fullscreen("exclusive") end, "DXGI_ERROR_NOT_CURRENTLY_AVAILABLE")
    assert.equal("normal", lab.window:state())
    assert.same(before, steps.placement())
    assert(lab.check.picture())
  end)

  target_it("the program can be closed while it is fullscreen (R35)", function()
    lab.window:fullscreen("borderless")
    lab.window:close()
  end)

  ---@type table<string, fun()[]>
  local routes = {
    borderless = { function() lab.window:fullscreen("borderless") end, function() lab.window:fullscreen("off") end },
    exclusive = { function() lab.window:fullscreen("exclusive") end, function() lab.window:restore() end },
    ["Alt+Enter"] = { function() lab.window:press("alt+enter") end, function() lab.window:press("alt+enter") end },
  }
  for _, from in ipairs { "normal", "maximized" } do
    for _, route in ipairs(steps.IS_HOST and { "borderless", "exclusive", "Alt+Enter" } or { "borderless" }) do
      it(("a %s window is back exactly as it was after %s"):format(from, route), function()
        local home = steps.placement()
        steps.enter(from)
        local before = steps.placement()
        routes[route][1]()
        assert(steps.covers_monitor())
        routes[route][2]()
        assert.equal(from, lab.window:state())
        assert.same(before, steps.placement())
        assert(lab.check.picture())
        lab.window:restore()
        assert.same(home, steps.placement())
      end)
    end
  end
end)
