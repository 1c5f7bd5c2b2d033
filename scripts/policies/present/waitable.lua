-- Vsync, with each frame held back until fewer than `latency` are queued.
local options = ...
local latency = options.latency or 1

---@type swaplab.PresentPolicy
return {
  swapchain = { waitable = true, latency = latency, buffers = math.min(latency + 1, 16) },
}
