local json = require "dkjson"
local shell = require "shell"

local LOADS = shell.root .. "/tests/bench/pacing_loads.lua"

-- Returns the results in the order of the policies.
local function compare(directory, arguments)
  return table.unpack(json.decode((directory:ok("swaplab compare --json --frames 3000 " .. arguments))).policies)
end

describe("the policy auto:", function()
  -- The load, the best fixed setting for it, and the median frame's own milliseconds.
  for _, case in ipairs {
    { "jittery", "waitable", 5 },
    { "jittery:cpu=8,gpu=12", "waitable:latency=2", 20 },
    { "spiky:cpu=6,gpu=6", "triple", 12 },
    { "jittery:cpu=8,gpu=19,vary=0.1", "triple", 27 },
    { "jittery:cpu=3,gpu=10,vary=0.1 --display 48-144", "waitable:latency=2", 13 },
    { shell.quote(LOADS .. ":pattern=changing,cpu=6,gpu=14") .. " --composed", "triple", 16 },
  } do
    it("keeps the rate with half the waiting: " .. case[1]:gsub(".*/", ""), function()
      local directory <close> = shell.create_directory()
      local auto, fixed = compare(directory, ("auto %s --workload %s"):format(case[2], case[1]))
      local waiting_ratio = (auto.latency_p50 * 1000 - case[3]) / (fixed.latency_p50 * 1000 - case[3])
      assert(auto.fps >= 0.97 * fixed.fps and waiting_ratio <= 0.5, ("%.1f of %.1f fps, waiting %.2f"):format(auto.fps, fixed.fps, waiting_ratio))
    end)
  end

  it("pipelines, as do jit and the example methods, and none of them is better on both counts", function()
    local directory <close> = shell.create_directory()
    local results = { compare(directory, ("auto jit %s/scripts/examples/pacing/*.lua --workload jittery:cpu=8,gpu=12"):format(shell.quote(shell.root))) }
    assert.equal(6, #results)
    assert.is_true(results[2].fps > 59 and results[2].latency_p50 < 0.027)
    for _, result in ipairs(results) do
      assert(result.fps > 57 and not (result.fps > results[1].fps and result.latency_p50 < results[1].latency_p50), result.policy)
    end
  end)

  it("unlike it, jit answers rare spikes with one refresh of latency", function()
    local directory <close> = shell.create_directory()
    assert.near(1 / 60, compare(directory, "jit --workload spiky").latency_p50, 1e-4)
  end)

  it("makes no garbage, and is told nothing of a frame that the GPU has not finished", function()
    local directory <close> = shell.create_directory {
      ["probe.lua"] = ([[
        local auto, memory = loadfile(%q)({}), 0
        return { swapchain = auto.swapchain, start = function(frame)
          if frame.index == 100 then collectgarbage("stop") memory = collectgarbage("count") end
          assert(frame.index ~= 3000 or collectgarbage("count") == memory, "memory grew")
          if frame.index == 2 then
            assert(frame.finished == 0 and frame.history[1].gpu == 0 and frame.history[1].present == frame.now, "history")
            assert(frame.next_vblank < frame.now + 2 * frame.refresh, "next_vblank reveals the first frame's GPU time")
          end
          assert(frame.finished ~= 1 or frame.history[1].gpu == 0.1, "the finished frame's GPU time")
          return auto.start(frame)
        end }]]):format(shell.root .. "/scripts/policies/present/auto.lua"),
      ["load.lua"] = "return function(index) return 2, index == 1 and 100 or 3 end",
    }
    assert.equal(3000, compare(directory, "probe.lua --workload load.lua").frames)
  end)
end)
