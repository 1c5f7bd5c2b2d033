-- Keys 1 to 9 choose a presentation policy and R the next resize policy. F1 shows what that does to the frames.
local lab = require "swaplab"

local PRESENT = { "vsync", "triple", "immediate", "tearing", "adaptive", "waitable", "cap:fps=30", "vrr", "jit", "auto" }
local RESIZE = { "exact", "drag_end", "debounce", "grow", "fixed" }
local resize = 1

lab.configure { title = "1-9: presentation policy, R: resize policy, F1: overlay", min_size = { 400, 220 } }
lab.scene.set { spin = 2, cpu_ms = 2, gpu_ms = 2 }

lab.on("key", function(e)
  if PRESENT[tonumber(e.key)] then lab.policy.present(PRESENT[tonumber(e.key)]) end
  if e.key == "r" then
    resize = resize % #RESIZE + 1
    lab.policy.resize(RESIZE[resize])
  end
end)

lab.window:press("f1")
