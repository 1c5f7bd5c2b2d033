-- One frame for each refresh, or for each `interval` refreshes. The queue fills, so it is smooth and late.
local options = ...
local interval = options.interval or 1

---@type swaplab.PresentPolicy
return {
  present = function() return interval end,
}
