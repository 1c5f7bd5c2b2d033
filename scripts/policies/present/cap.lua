-- At most `fps` frames a second, by the clock and not by the display. With `tearing` they show at once.
local options = ...
local fps, tearing = options.fps or 60, options.tearing and "tearing" or nil
assert(type(fps) == "number" and fps >= 0.1, "fps must be a number, 0.1 or more")
local period, due = 1 / fps, -math.huge

---@type swaplab.PresentPolicy
return {
  swapchain = { buffers = 3, tearing = tearing and true },
  start = function(frame)
    -- Counting from the last due time keeps the rate; a late frame is not made up for with a burst.
    due = math.max(due + period, frame.now)
    return due
  end,
  present = function() return 0, tearing end,
}
