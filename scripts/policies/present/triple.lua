-- Vsync with a third buffer: a slow frame no longer halves the rate, and a fast one waits a refresh longer.

---@type swaplab.PresentPolicy
return {
  swapchain = { buffers = 3 },
}
