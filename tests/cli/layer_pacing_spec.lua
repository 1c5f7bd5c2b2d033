local shell = require "shell"

describe("--layer, with unthrottled frames:", function()
  local POLICY = [[local frame_count, change_count, timed_count, last_time = 0, 0, 0, nil
    return { present = function(frame)
      frame_count, last_time, change_count = frame_count + 1, frame.gpu, change_count + (frame.gpu ~= last_time and 1 or 0)
      if frame.gpu > 0 then timed_count = timed_count + 1 end
      if frame_count == 200 then print("counts", timed_count, change_count) end
      return 0
    end }]]

  local function count_gpu_times(options)
    local directory <close> = shell.create_directory { ["policy.lua"] = POLICY }
    local _, err = directory:ok("swaplab --frames 200 --present-policy policy.lua " .. options
      .. shell.get_layer_options(shell.textbook, "--size 64x64 --cpu-ms 1"))
    local timed_count, change_count = err:match("counts\t(%d+)\t(%d+)")
    return assert(tonumber(timed_count), err), tonumber(change_count)
  end

  it("frame.gpu holds a sample between the frames that are timed", function()
    local timed_count = count_gpu_times("")
    assert.is_true(timed_count > 100, timed_count .. " of 200 frames had a GPU time")
  end)

  it("--csv times every frame", function()
    local _, change_count = count_gpu_times("--csv a.csv")
    assert.is_true(change_count > 100, "frame.gpu changed in " .. change_count .. " of 200 frames")
  end)
end)
