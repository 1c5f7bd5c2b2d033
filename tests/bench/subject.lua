-- swaplab as the benchmark's subject: Lua policies and a frame handler. Arguments: GPU load, and a file for its counts.
local lab = require "swaplab"

local seen = 0
lab.scene.set { gpu_ms = tonumber(lab.args[1]) }
lab.on("frame", function(event) seen = event.index end)
lab.wait.frames(1)
local before = lab.stats()

lab.on("close", function()
  local stats = lab.stats()
  local file <close> = assert(io.open(lab.args[2], "w"))
  file:write(stats.resizes - before.resizes, " ", stats.rebuild_seconds - before.rebuild_seconds, " ", seen)
end)
