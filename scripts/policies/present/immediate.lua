-- Draws as fast as it can. Each refresh shows the newest finished frame, whole, and the others are dropped.

---@type swaplab.PresentPolicy
return {
  swapchain = { buffers = 3 },
  present = function() return 0 end,
}
