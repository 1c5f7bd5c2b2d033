-- Run it with: swaplab main.lua --watch
local lab = require "swaplab"

lab.configure { title = "my lab", width = 960, height = 540 }
lab.scene.set { spin = 1 }
lab.policy.present("pacing.lua")

lab.on("key", function(e)
  if e.key == "escape" then lab.quit() end
end)

lab.on("rebuild", function(e)
  print(("%s to %dx%d, because of %s, in %.1f ms"):format(e.step, e.width, e.height, e.cause, e.duration * 1000))
end)
