local json = require "dkjson"
local shell = require "shell"

-- 100 Hz, composed, 4 ms of CPU and 3 of GPU. Frames 50, 100 and 150 are late by 30, 50 and 20 ms, each for its own cause.
local function create_capture(application)
  local lines = {
    "Application,ProcessID,SwapChainAddress,SyncInterval,AllowsTearing,PresentMode,TimeInMs,MsBetweenPresents,MsInPresentAPI,"
    .. "MsCPUBusy,MsGPUBusy,MsRenderPresentLatency,MsUntilDisplayed",
  }
  local start, previous_present = 10, 4
  for index = 1, 201 do
    local cpu, gpu = index == 50 and 34 or 4, index == 100 and 53 or 3
    local duration = cpu + gpu + (index == 150 and 23 or 3)
    lines[#lines + 1] = ("%s,1,0x1,1,0,Composed: Flip,%d,%d,%d,%d,%d,%d,%d"):format(application, start + cpu, start + cpu - previous_present,
      duration - cpu, cpu, gpu, gpu, duration - cpu + 10)
    start, previous_present = start + duration, start + cpu
  end
  return table.concat(lines, "\n") .. "\n"
end

local function run_json(directory, command)
  return json.decode((directory:ok("swaplab " .. command .. " --json")))
end

describe("swaplab analyze:", function()
  it("gives the figures and each hitch's time, length and cause, and compare's row agrees", function()
    local directory <close> = shell.create_directory { ["c.csv"] = create_capture("game.exe") }
    local report = run_json(directory, "analyze c.csv")
    assert.near(200 / 2.1, report.fps, 1e-3)
    assert.near(1000 / 50, report.fps_low_1, 1e-3)
    assert.near(1000 / 60, report.fps_low_01, 1e-3)
    assert.near(1000 / 30, report.fps_percentile_1, 1e-3)
    assert.near(0.020, report.latency_p50, 1e-6)
    assert.near(2 * 0.100 / 200, report.animation_error, 1e-6)
    assert.same({ { name = "Composed: Flip", frames = 201 } }, report.present_modes)
    local hitches = {}
    for i, hitch in ipairs(report.hitches) do hitches[i] = ("%d %.3f %.3f %s"):format(hitch.index, hitch.time, hitch.duration, hitch.cause) end
    assert.same({ "100 1.020 0.060 gpu", "50 0.490 0.040 cpu", "150 1.570 0.030 display" }, hitches)

    local comparison = run_json(directory, "compare vsync --workload c.csv")
    for _, key in ipairs { "fps", "fps_low_1", "latency_p50", "animation_error", "stutters", "hitches" } do
      assert.same(report[key], comparison.captured[key])
    end
    assert.same({ "100 Hz, composed", 1, "vsync" }, { comparison.display, #comparison.policies, comparison.policies[1].policy })
    assert.matches("50 Hz, independent flip.*\nas captured +95.2 +20.0 .*\nvsync ",
      (directory:ok("swaplab compare vsync --workload c.csv --display 50 --independent-flip")))
  end)

  it("prints names as text, and writes HTML but not over its input", function()
    local directory <close> = shell.create_directory { ["c.csv"] = create_capture("\27[2J%s.exe") }
    local text = directory:ok("swaplab analyze c.csv --html r.html")
    assert.matches("capture: +\\x1B%[2J%%s.exe.*stutters: +3 %(CPU 1, GPU 1, display 1%).*\nat 1.020 s +100 +60.00 ms +10.00 ms +GPU", text)
    assert.matches("^<!DOCTYPE html>", directory:read("r.html"))
    assert.equal(2, (directory:run("swaplab analyze c.csv --html c.csv --overwrite")))
  end)

  it("omits what a capture cannot give, and refuses a single frame", function()
    local header = "Application,ProcessID,SwapChainAddress,TimeInSeconds,MsBetweenPresents,MsInPresentAPI\n"
    local directory <close> = shell.create_directory {
      ["one.csv"] = header .. "a.exe,1,0x1,0.01,10,0\n", ["c.csv"] = header .. "a.exe,1,0x1,0.01,10,0\na.exe,1,0x1,0.02,10,0\na.exe,1,0x1,0.03,10,0\n",
    }
    local report = run_json(directory, "analyze c.csv")
    assert.near(100, report.fps, 1e-3)
    assert.same({}, { report.latency_p50, report.animation_error, report.dropped, report.gpu, report.displayed_fps, report.present_modes[1] })
    local status, _, err = directory:run("swaplab analyze one.csv")
    assert.equal(2, status)
    assert.matches("fewer than two frames", err)
  end)

  it("reads --csv back to the figures of the run that wrote it", function()
    local directory <close> = shell.create_directory()
    local expected = run_json(directory, "compare waitable vsync --workload spiky --frames 2000 --csv f.csv").policies[1]
    local actual = run_json(directory, "analyze f.csv")
    assert.is_true(expected.stutters > 10)
    for _, key in ipairs { "frames", "fps", "fps_low_1", "fps_low_01", "latency_p50", "latency_p99", "animation_error", "stutters" } do
      assert.near(expected[key], actual[key], 1e-4 * expected[key], key)
    end
    assert.same(expected.stutter_causes, actual.stutter_causes)
    assert.is_true(actual.modelled)
    assert.matches("another swap chain of this process: 0x2", table.concat(actual.notes, "\n"))
  end)
end)
