-- Steps that the scenarios share.
local lab = require "swaplab"

local steps = {}

local FRAME_WIDTH, FRAME_HEIGHT = 16, 64 -- at 96 DPI, enough for borders, a caption and a menu bar

steps.IS_HOST = lab.supports("host")

-- Another program has one fullscreen key, so a second kind would only press it again.
steps.FULLSCREEN_KINDS = steps.IS_HOST and { "borderless", "exclusive" } or { "borderless" }
steps.STATES = { "normal", "maximized", "minimized", table.unpack(steps.FULLSCREEN_KINDS) }

local function leave_out() end

---For tests of swaplab itself, which a run with --target leaves out.
---@param declare function `it` or `describe`
---@return function
function steps.for_host(declare)
  return steps.IS_HOST and declare or leave_out
end

---For tests that only another program can fail.
---@param declare function
---@return function
function steps.for_target(declare)
  return steps.IS_HOST and leave_out or declare
end

local Placement = { __tostring = function(at) return ("%dx%d at (%d, %d)"):format(at[3], at[4], at[1], at[2]) end }

---@return integer[] # x, y, width and height
function steps.placement()
  local x, y = lab.window:position()
  return setmetatable({ x, y, lab.window:size() }, Placement)
end

---@return string
function steps.describe_missing_stamp()
  return lab.supports("layer") and "the window's own corner has no frame stamp" or "the program draws no frame stamp; add --layer"
end

local home_x, home_y = 0, 0 -- where the window last was while normal

---@param state string
---@param options table?
function steps.enter(state, options)
  if lab.window:state() == "normal" then home_x, home_y = lab.window:position() end
  if state == "normal" then
    lab.window:move(home_x, home_y, options)
  elseif state == "maximized" then
    lab.window:maximize(options)
  elseif state == "minimized" then
    lab.window:minimize(options)
  else
    lab.window:fullscreen(state, options)
  end
end

---@return table # the monitor that the window is on
function steps.monitor()
  for _, monitor in ipairs(lab.monitors.list()) do
    if monitor.index == lab.window:monitor() then return monitor end
  end
  error("the window is on no monitor")
end

---Shrinks a client size, if need be, so that the window fits in the work area from where it is.
---@param width integer
---@param height integer
---@return integer[]
function steps.fit_size(width, height)
  local monitor, x, y = steps.monitor(), lab.window:position()
  local area, scale = monitor.work_area, monitor.dpi / 96
  local max_width, max_height = area.x + area.width - x - FRAME_WIDTH * scale, area.y + area.height - y - FRAME_HEIGHT * scale
  -- A window that Windows stretches has only the sizes that are a whole number of its own pixels.
  local function round_down(side)
    side = math.floor(side)
    while side * lab.window:dpi() % monitor.dpi ~= 0 do side = side - 1 end
    return side
  end
  return { round_down(math.min(width, max_width)), round_down(math.min(height, max_height)) }
end

---@return boolean, string
function steps.covers_monitor()
  local monitor, at = steps.monitor(), steps.placement()
  return at[1] == monitor.x and at[2] == monitor.y and at[3] == monitor.width and at[4] == monitor.height,
    ("the window is %dx%d at %d,%d, which does not cover its monitor"):format(at[3], at[4], at[1], at[2])
end

---Stalls the queue, with frames behind the stall, until the result is called.
---@return fun()
function steps.stall()
  local fence = assert(lab.device:fence())
  lab.queue:wait(fence, 1)
  lab.wait.frames(1)
  return function() fence:signal(1) end
end

---Returns a function that says how much a count of lab.stats() has grown since.
---@param name string
---@return fun(): integer
function steps.counter(name)
  local start = lab.stats()[name]
  return function() return lab.stats()[name] - start end
end

return steps
