-- Vsync off: each frame goes to the screen as soon as it is finished, in the middle of a scan if need be.

---@type swaplab.PresentPolicy
return {
  swapchain = { tearing = true },
  present = function() return 0, "tearing" end,
}
