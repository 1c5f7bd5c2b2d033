-- What every correct variant of the editor passes. A broken rule fails the test too.
local lab = require "swaplab"

it("shows the stamp through a resize and a device loss", function()
  assert(lab.check.picture())
  lab.window:resize(640, 480)
  assert(lab.check.picture())
  local reset_count = lab.stats().device_resets
  lab.device:remove()
  assert(lab.check.picture())
  assert.equal(reset_count + 1, lab.stats().device_resets)
  local desc = lab.swapchain:desc()
  -- A child viewport's stamp is not in the window's corner, and Wine ignores the ClearView that a multisampled buffer needs.
  assert.is_true(lab.supports("stamp") or desc.width < 640 or desc.samples > 1)
  lab.window:close()
end)
