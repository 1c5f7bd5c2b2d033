-- The capture that a test has just examined. If the test fails before it next waits, that capture is its screenshot.
local image = require "swaplab.gpu.image"
local tasks = require "swaplab.runtime.tasks"

local evidence = {
  ---@type userdata|table|nil
  current = nil,
}

---@param pixels userdata|table
function evidence.record(pixels)
  local is_expiry_pending = evidence.current ~= nil
  evidence.current = pixels
  if is_expiry_pending then return end
  tasks.spawn(function()
    tasks.wait(nil, 0)
    evidence.current = nil
  end, true)
end

---From now on, reading an image records it.
function evidence.track_image_reads()
  for _, name in ipairs { "size", "pixel", "stamp" } do
    local read = image.methods[name]
    image.methods[name] = function(self, ...)
      if getmetatable(self) == image.methods then evidence.record(self.pixels) end
      return read(self, ...)
    end
  end
end

return evidence
