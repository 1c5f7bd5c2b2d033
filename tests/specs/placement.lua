local lab = require "swaplab"

local function get_size() return { lab.window:size() } end

local function get_mode()
  local monitor = lab.monitors.list()[1]
  return { monitor.width, monitor.height }
end

local function require_second_monitor()
  if not lab.supports("second_monitor") then pending("there is only one monitor") end
end

it("leaving fullscreen never goes back to the monitor's size on the way", function()
  local widths = {}
  for round = 1, 3 do
    lab.window:fullscreen(round == 1 and "borderless" or "exclusive")
    lab.wait.seconds(0.55) -- until no earlier answer of a window manager is due
    local handle = lab.on("resize", function(event) widths[#widths + 1] = event.width end)
    lab.window:resize(400 + round, 300)
    handle:cancel()
    while widths[1] and widths[1] > 1000 do table.remove(widths, 1) end -- the frame comes before the size
    for _, width in ipairs(widths) do assert.equal(400 + round, width) end
    assert.equal(400 + round, widths[#widths])
    widths = {}
  end
end)

describe("placement:", function()
  for _, command in ipairs { "maximize", "minimize" } do
    it(("the logical size is kept through a change of scale after %s"):format(command), function()
      lab.window:resize(600, 400)
      lab.window[command](lab.window)
      lab.monitors.set_scale(1, 150)
      lab.window:restore()
      assert.same({ 900, 600 }, get_size())
      assert(lab.check.picture())
      lab.monitors.set_scale(1, 100)
      assert.same({ 600, 400 }, get_size())
    end)

    it(("after %s on a monitor that is then unplugged, the window comes to the primary one"):format(command), function()
      require_second_monitor()
      lab.window:move(2100, 100)
      lab.window[command](lab.window)
      lab.monitors.connect(2, false)
      lab.window:restore()
      assert.same({ "normal", 1, 64 }, { lab.window:state(), lab.window:monitor(), (lab.window:position()) })
      assert(lab.check.picture())
    end)
  end

  it("a size that a limit imposed is the logical size once the limit has gone", function()
    lab.monitors.set_scale(1, 150)
    lab.window:resize(600, 400)
    lab.window:set { min_size = { 600, 400 } }
    lab.monitors.set_scale(1, 100)
    assert.same({ 600, 400 }, get_size())
    lab.window:set { min_size = false }
    lab.window:resize(600, 400)
    lab.monitors.set_scale(1, 150)
    assert.same({ 900, 600 }, get_size())
  end)

  for name, actions in pairs {
    minimised = { function() lab.window:minimize() end, function() lab.window:restore() end },
    unfocused = { function() lab.window:focus(false) end, function() lab.window:focus(true) end },
  } do
    it("the desktop has its own mode while an exclusive window is " .. name, function()
      require_second_monitor()
      local desktop = get_mode()
      lab.window:fullscreen("exclusive", { mode = { width = 1024, height = 768 } })
      actions[1]()
      assert.same({ desktop, "S_OK", false }, { get_mode(), lab.swapchain.raw.GetFullscreenState() })
      actions[2]()
      assert.same({ "exclusive", { 1024, 768 }, { 1024, 768 } }, { lab.window:state(), get_mode(), get_size() })
      assert.same({ "S_OK", true }, { lab.swapchain.raw.GetFullscreenState() })
      assert(lab.check.picture())
    end)
  end

  it("an unfocused borderless window stays unfocused when it follows a change of mode", function()
    require_second_monitor()
    local desktop = get_mode()
    lab.window:fullscreen("borderless", { mode = { width = 1024, height = 768 } })
    lab.window:focus(false)
    assert.same({ desktop, desktop, false }, { get_mode(), get_size(), lab.window:focused() })
  end)

  for name, properties in pairs {
    ["the fixed style"] = { style = "fixed" }, ["the frameless style"] = { style = "frameless" },
    ["a maximum size"] = { max_size = { 800, 450 } }, ["an aspect ratio"] = { aspect = { 1, 1 } },
  } do
    it(("a window with %s is really maximised"):format(name), function()
      lab.window:set(properties)
      local before, monitor = { get_size(), lab.window:position() }, get_mode()
      lab.window:maximize()
      assert.equal("maximized", lab.window:state())
      assert.near(monitor[1], get_size()[1], 16)
      assert.near(monitor[2], get_size()[2], 100)
      assert(lab.check.picture())
      lab.window:restore()
      assert.same(before, { get_size(), lab.window:position() })
    end)
  end

  for _, edge in ipairs { "top-left", "bottom-right" } do
    it(("a drag of %s stops exactly at each limit, and follows the pointer back"):format(edge), function()
      local sizes = {}
      lab.window:move(300, 200)
      lab.window:set { min_size = { 480, 270 }, max_size = { 900, 650 } }
      lab.window:drag {
        edge = edge, path = { { 400, 200 }, { 1000, 700 }, { 700, 500 } }, steps = 1, each = function() sizes[#sizes + 1] = get_size() end,
      }
      assert.same({ { 480, 270 }, { 900, 650 }, { 700, 500 } }, sizes)
    end)
  end
end)
