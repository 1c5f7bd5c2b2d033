-- The buffers follow once the size has stood still for `seconds`.
local options = ...
local seconds = options.seconds or 0.1
assert(type(seconds) == "number" and seconds >= 0, "seconds must be a number, 0 or more")

---@type swaplab.ResizePolicy
return function(s)
  if s.idle >= seconds then return s.width, s.height end
end
