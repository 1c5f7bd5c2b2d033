local json = require "dkjson"
local shell = require "shell"

local function compare(directory, arguments)
  local by_name = {}
  for _, result in ipairs(json.decode((directory:ok("swaplab compare --json " .. arguments))).policies) do by_name[result.policy] = result end
  return by_name
end

describe("captures:", function()
  it("compare takes one process", function()
    local directory <close> = shell.create_directory {
      ["c.CSV"] = "Application,ProcessID,SwapChainAddress,MsCPUBusy,MsGPUBusy\na.exe,1,0x1,4,1\nb.exe,2,0x2,20,1\ndwm.exe,3,0x3,1,1\n",
    }
    assert.near(50, compare(directory, "immediate --workload c.CSV --process b").immediate.fps, 0.01)
    local status, _, err = directory:run("swaplab compare vsync --workload c.CSV")
    assert.equal(2, status)
    assert.matches("%-%-process.*a.exe %(process 1", err)
    assert.not_matches("dwm", err)
    assert.matches("would overwrite", (select(3, directory:run("swaplab compare vsync --workload c.CSV --csv c.CSV"))))
  end)

  it("CapFrameX's JSON is read run by run, and a bad one gets its cause", function()
    local data = { TimeInSeconds = {}, MsBetweenPresents = {}, MsInPresentAPI = {}, MsUntilRenderComplete = {}, MsUntilDisplayed = {},
      PresentMode = {}, SyncInterval = {}, Dropped = {}, GpuActive = {} }
    for index = 1, 20 do
      for name, value in pairs { TimeInSeconds = index / 100, MsBetweenPresents = 10, MsInPresentAPI = 1, MsUntilRenderComplete = 2,
        MsUntilDisplayed = 5, PresentMode = 3, SyncInterval = 0, Dropped = false, GpuActive = 0 } do
        data[name][index] = value
      end
    end
    local text = json.encode { Info = { ProcessName = 'a,"b' }, Runs = { { CaptureData = data }, { CaptureData = data } } }
    local directory <close> = shell.create_directory { ["c.json"] = text, ["cut.json"] = text:sub(1, 200) }
    local report = json.decode((directory:ok("swaplab validate --json c.json")))
    assert.same({ 'a,"b', 2, 40 }, { report.chains[1].application, #report.chains, report.total.within_1ms })
    assert.near(0.01, report.chains[2].period, 1e-6)
    assert.matches("cut.json: invalid JSON", (select(3, directory:run("swaplab validate cut.json"))))
  end)

  it("validate gives no score to a stream outside the model, such as a --csv file of the first format", function()
    local directory <close> = shell.create_directory {
      ["c.csv"] = "Application,ProcessID,SwapChainAddress,PresentRuntime,SyncInterval,PresentFlags,TimeInMs,CPUStartTimeInMs,"
        .. "MsBetweenPresents,MsInPresentAPI,MsCPUBusy,MsCPUWait,MsBetweenAppStart,MsRenderPresentLatency,MsGPUTime,MsUntilDisplayed,"
        .. "MsBetweenDisplayChange,MsFrameWork,MsSwapChainWait,MsPolicyWait,MsRebuild,MsLua,MsStartToDisplay,Missed,Width,Height,DisplaySource\n"
        .. "swaplab.exe,8,0x1,DXGI,1,0,2,0,NA,1,2,1,3,1,1,9,NA,2,0,0,0,0,11,0,64,64,modelled\nswaplab.exe,8,0x",
    }
    local status, out, err = directory:run("swaplab validate c.csv")
    assert.equal(0, status)
    assert.matches("^swaplab.exe 8 [^%%]* outside the model[^%%]*modelled[^%%]*$", out)
    assert.matches("line 3 is half written", err)
  end)

  it("the model agrees with real captures, where there are some", function()
    local captures = os.getenv("SWAPLAB_CAPTURES")
    if not captures then pending("SWAPLAB_CAPTURES names no directory of PresentMon captures") end
    local directory <close> = shell.create_directory()
    local report = json.decode((directory:ok(("swaplab validate --json %s/*.csv"):format(shell.quote(captures)))))
    local total = report.total
    assert.is_true(total.agreed_drops >= 0.75 * math.max(total.real_drops, total.model_drops))
    for _, chain in ipairs(report.chains) do
      assert.is_true(chain.outside_model ~= nil or chain.frames < 100 or chain.within_1ms >= 0.95 * chain.shown, chain.application)
      if chain.process == "5348" then total.shown = total.shown - chain.shown end -- the exception in docs/figures.md
    end
    assert.is_true(total.shown > 0 and total.within_1ms >= 0.9 * total.shown)
  end)
end)
