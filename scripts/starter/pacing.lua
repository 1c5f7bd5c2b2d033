-- A presentation policy. Compare it with: swaplab compare vsync waitable pacing.lua

---@type swaplab.PresentPolicy
return {
  swapchain = { buffers = 2, waitable = true, latency = 1 },
  start = function(frame) return frame.next_vblank - frame.cpu - frame.gpu - 0.002 end,
  present = function() return 1 end,
}
