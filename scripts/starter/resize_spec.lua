-- Run it with: swaplab test resize_spec.lua
-- Or against your own program: swaplab test resize_spec.lua --target game.exe
local lab = require "swaplab"

describe("the window", function()
  it("shows a right picture after a resize, and after being minimised", function()
    lab.window:resize(1024, 576)
    assert(lab.check.picture())
    lab.window:minimize()
    lab.window:restore()
    assert.same({ 1024, 576 }, { lab.window:size() })
    assert(lab.check.picture())
  end)
end)
