local lab = require "swaplab"
local steps = require "steps"

local host_it = steps.for_host(it)

---@return boolean # whether the last frame may be stretched to the window until the next, which makes its stamp unreadable
local function may_stretch()
  return not steps.IS_HOST or lab.swapchain:desc().scaling == "stretch"
end

---@param image table? the stamp's corner
---@return boolean
local function shows_frame(image)
  if not image or image:stamp() or not may_stretch() then return image ~= nil and image:stamp() ~= nil end
  local has_level = {}
  for x = 1, 61, 4 do
    for y = 1, 13, 4 do
      local r, g, b = image:pixel(x, y)
      if r == g and g == b then has_level[r] = true end
    end
  end
  return has_level[0] and has_level[255] or false
end

---A step of the left edge moves another program's last frame, and its stamp, until it next presents.
---@return integer # the width that the screen's frame was drawn for
local function read_drawn_width()
  local function read_stamp() return (assert(lab.screen.capture()):stamp()) end
  local deadline, width = lab.now() + (may_stretch() and 0.25 or 0), read_stamp()
  while not width and lab.now() < deadline do
    lab.wait.seconds(0.01)
    width = read_stamp()
  end
  return (assert(width, "the frame stamp is unreadable: the screen shows a shifted or stretched frame from before this step"))
end

describe("drag:", function()
  it("a corner, in and out quickly, ends in a right picture", function()
    lab.window:drag { edge = "bottom-right", path = { { 400, 300 }, steps.fit_size(1000, 700), { 600, 450 } }, steps = 15 }
    assert.same({ 600, 450 }, { lab.window:size() })
    assert(lab.check.picture())
  end)

  it("the screen shows a frame, never background, all through it", function()
    if not lab.supports("stamp") then pending(steps.describe_missing_stamp()) end
    local samples, unreadable, empty_sample = 0, 0, nil
    lab.task(function()
      while true do
        local image = lab.screen.capture { stamp_only = true }
        samples = samples + 1
        if not shows_frame(image) then unreadable, empty_sample = unreadable + 1, image end
        lab.wait.seconds(0.005)
      end
    end)
    lab.window:drag { edge = "bottom-right", path = { { 400, 300 }, steps.fit_size(1000, 700) }, steps = 30 }
    assert.is_true(samples >= 5)
    if empty_sample then empty_sample:size() end -- the last image read is the failure's screenshot
    assert.equal(0, unreadable, "samples of the screen without a frame")
  end)

  it("the left edge: content lags at the right edge by no more than a few steps", function()
    if not lab.supports("stamp") then pending(steps.describe_missing_stamp()) end
    if steps.IS_HOST then lab.policy.resize("exact") end
    lab.window:move(220, 80)
    local worst = 0
    lab.window:drag { edge = "left", to = { 1000, 600 }, steps = 20, each = function()
      local drawn_width = read_drawn_width()
      worst = math.max(worst, math.abs(lab.window:size() - drawn_width))
    end }
    assert.same({ 20, 80, 1000, 600 }, steps.placement())
    assert(worst <= 30, ("the picture was %d pixels behind"):format(worst))
  end)

  for _, edge in ipairs { "bottom-right", "caption", "close" } do
    host_it("frames go on while the mouse is held still on " .. edge, function()
      -- Frames from before the button is down, or after its release, must not count.
      local start_time, frame_count = lab.now(), 0
      lab.on("frame", function(event)
        if event.time > start_time + 0.2 and event.time < start_time + 0.5 then frame_count = frame_count + 1 end
      end)
      lab.window:drag { edge = edge, hold = 0.5 }
      assert(frame_count >= 2, ("%d frames started in 0.3 s of the hold"):format(frame_count))
      assert(lab.check.picture())
    end)
  end
end)
