-- Direct3D 11's blit model, as older programs present: each frame is copied to the compositor.
local options = ...
local interval = options.interval or 1

---@type swaplab.PresentPolicy
return {
  swapchain = { api = "d3d11", effect = "discard", device_latency = options.latency or 3 },
  present = function() return interval end,
}
