-- For variable refresh: `margin` frames a second under the display's maximum, so that no frame queues or tears.
local options = ...
local margin, due = options.margin or 3, -math.huge
assert(type(margin) == "number" and margin >= 0, "margin must be a number of frames a second, 0 or more")

---@type swaplab.PresentPolicy
return {
  swapchain = { tearing = true }, -- Windows asks for this flag before it varies the refresh
  start = function(frame)
    local period = 1 / math.max(1 / frame.refresh - margin, 1)
    due = math.max(due + period, frame.now)
    return due
  end,
  present = function(frame)
    -- A cheap frame after a costly one can be ready before the scan has ended.
    if frame.now + frame.gpu / 2 < frame.target or frame.queued > 0 then return 1 end
    return 0, "tearing"
  end,
}
