local json = require "dkjson"
local shell = require "shell"

local function compare(directory, arguments)
  local by_name = {}
  for _, result in ipairs(json.decode((directory:ok("swaplab compare --json " .. arguments))).policies) do by_name[result.policy] = result end
  return by_name
end

local function rows_of(text)
  local rows, names = {}, nil
  for line in text:gmatch("[^\n]+") do
    local row = {}
    for cell in line:gmatch("[^,]+") do row[names and names[#row + 1] or #row + 1], row[#row + 1] = tonumber(cell) or cell, cell end
    if names then rows[#rows + 1] = row else names = { line:match(("([^,]+),?"):rep(27)) } end
  end
  return rows
end

describe("swaplab compare:", function()
  it("jit has its latency targets in virtual time, and is repeatable", function()
    local directory <close> = shell.create_directory()
    local direct, composed = compare(directory, "vsync waitable jit"), compare(directory, "waitable jit --composed")
    assert.is_true(direct.jit.latency_p50 <= direct.waitable.latency_p50 / 2 and direct.jit.latency_p50 <= direct.vsync.latency_p50 / 4)
    assert.is_true(composed.jit.latency_p50 <= composed.waitable.latency_p50 - 1 / 120)
    assert.is_true(direct.jit.missed < 100 and compare(directory, "jit --workload jittery:vary=0.5").jit.missed < 100)
    assert.equal(directory:ok("swaplab compare vsync jit --json"), (directory:ok("swaplab compare vsync jit --json")))
  end)

  it("shows the trade of rate against delay, and what each policy is for", function()
    local directory <close> = shell.create_directory()
    local by = compare(directory, "waitable waitable:latency=2 waitable:latency=3 --workload steady:cpu=10,gpu=10")
    assert.near(30, by.waitable.fps, 0.1)
    assert.near(60, by["waitable:latency=2"].fps, 0.1)
    assert.near(1 / 60, by["waitable:latency=3"].latency_p50 - by["waitable:latency=2"].latency_p50, 1e-4)
    by = compare(directory, "vsync triple adaptive --workload overloaded")
    assert.is_true(by.vsync.fps < 31 and by.triple.fps > 45 and by.adaptive.fps > 45 and by.adaptive.torn > 0)
    by = compare(directory, "vrr cap:fps=240 --display 48-144")
    assert.same({ 141, 0, 0 }, { math.floor(by.vrr.fps + 0.5), by.vrr.torn, by.vrr.dropped })
    assert.near(240, by["cap:fps=240"].fps, 0.01)
  end)

  it("shows what the flip model gains over a blit chain, and over its capture", function()
    local rows = { "Application,ProcessID,SwapChainAddress,PresentMode,SyncInterval,MsBetweenPresents,MsInPresentAPI,MsUntilRenderComplete,MsUntilDisplayed" }
    for i = 2, 41 do rows[i] = "game.exe,1,0x1,Composed: Copy with GPU GDI,1,10,8,2,19" end
    local directory <close> = shell.create_directory {
      ["blit.csv"] = table.concat(rows, "\n") .. "\n", ["one.lua"] = "return { swapchain = { buffers = 1 } }",
      ["copy.lua"] = "return { swapchain = { api = 'd3d11', effect = 'sequential', buffers = 1 } }",
    }
    local by = compare(directory, "blit blit:latency=1 copy.lua triple --workload blit.csv")
    assert.near(0.050, by.blit.latency_p50, 0.0005)
    assert.equal(by.blit.latency_p50, by["copy.lua"].latency_p50)
    assert.near(0.030, by["blit:latency=1"].latency_p50, 0.0005)
    assert.near(0.040, by.triple.latency_p50, 0.0005)
    assert.matches("one.lua: buffers must be from 2 to 16.*status 2", (directory:ok("swaplab compare one.lua 2>&1; echo status $?")))
  end)

  it("takes a Lua workload", function()
    local directory <close> = shell.create_directory { ["w.lua"] = "return function(index) return 10, index % 2 end" }
    assert.near(100, compare(directory, "immediate --workload w.lua").immediate.fps, 0.01)
  end)

  it("--live runs the same policy file on the device, and says that it models the display", function()
    local directory <close> = shell.create_directory { ["p.lua"] = "return { swapchain = { waitable = true } }" }
    assert.matches("20 frames live on .*display times are modelled.*\np.lua ", (directory:ok("swaplab compare p.lua --live --headless --frames 20")))
  end)

  it("Present returns after a policy lowers the device's latency below the number of unfinished frames", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[LAB lab.scene.set { gpu_ms = 30 }
      for _, latency in ipairs { 3, 1, 3, 1, 3, 1 } do
        lab.policy.present("blit", { interval = 0, latency = latency })
        lab.wait.frames(3)
      end
      print("finished") lab.quit()]] }
    assert.matches("finished", (directory:ok("swaplab a.lua --headless")))
  end)

  it("--csv has PresentMon's meanings, and reads back as a workload", function()
    local directory <close> = shell.create_directory { ["a.lua"] = "LAB lab.scene.set { cpu_ms = 2 }" }
    directory:ok("swaplab a.lua --frames 12 --csv f.csv && swaplab compare vsync --workload f.csv")
    local rows = rows_of(directory:read("f.csv"))
    assert.equal(12, #rows)
    for i = 2, #rows do
      local row, before = rows[i], rows[i - 1]
      assert.near(before.TimeInMs + before.MsInPresentAPI, row.CPUStartTimeInMs, 0.001)
      assert.near(row.TimeInMs - row.CPUStartTimeInMs, row.MsCPUBusy, 0.001)
      assert.near(row.TimeInMs - before.TimeInMs, row.MsBetweenPresents, 0.001)
      assert.near(row.MsCPUBusy + row.MsCPUWait, row.MsBetweenAppStart, 0.001)
      assert.is_true(row.MsFrameWork >= 2 and row.MsLua > 0 and row.MsGPUTime > 0 and row.DisplaySource == "modelled")
    end
  end)
end)
