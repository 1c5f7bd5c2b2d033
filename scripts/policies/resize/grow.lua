-- The buffers only grow, with room to spare, and the frame is drawn in their corner at the window's size. Most changes
-- of size then need no drain at all. After `idle` seconds the buffers shrink to the next multiple of `step`.
local options = ...
local step, idle = options.step or 256, options.idle or 1
assert(math.type(step) == "integer" and step >= 1, "step must be a whole number of pixels, 1 or more")
assert(type(idle) == "number" and idle >= 0, "idle must be a number of seconds, 0 or more")

---@param side integer
---@return integer
local function round_up(side)
  return math.min((side + step - 1) // step * step, 16384)
end

---@type swaplab.ResizePolicy
return function(s)
  local width, height = s.buffer_width, s.buffer_height
  if s.width > width or s.height > height then
    -- A window that outgrows one side is about to outgrow the other, so one rebuild does both.
    width, height = math.max(width, round_up(s.width * 3 // 2)), math.max(height, round_up(s.height * 3 // 2))
  elseif s.idle >= idle and not s.dragging then
    width, height = math.min(width, round_up(s.width)), math.min(height, round_up(s.height))
  end
  return width, height, "crop"
end
