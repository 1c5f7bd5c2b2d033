-- Vsync while frames are on time. One that will miss its blank tears, rather than wait a whole refresh more.

---@type swaplab.PresentPolicy
return {
  swapchain = { tearing = true },
  present = function(frame)
    if frame.now + frame.gpu > frame.target or frame.cpu > frame.refresh or frame.gpu > frame.refresh then
      return 0, "tearing"
    end
    return 1
  end,
}
