local json = require "dkjson"
local shell = require "shell"

describe("a failure after the last test is reported:", function()
  local REPLACE_TEARDOWN = 'it("passes", function() require("swaplab.native").system.shut_down = function() %s end end)'
  for _, case in ipairs {
    { "an unwritten trace", 'it("passes", print)', "cannot write %-%-trace /dev/full", "--trace /dev/full" },
    { "a leak at the final release", REPLACE_TEARDOWN:format("return nil, 2, 0"), "2 references to the device leaked" },
    { "an exit with code 0", REPLACE_TEARDOWN:format("os.exit(0)"), "ended with exit code 0" },
  } do
    it(case[1], function()
      local directory <close> = shell.create_directory { ["a.lua"] = case[2] }
      local status, out = directory:run("swaplab test a.lua --headless --tap --junit j " .. (case[4] or ""))
      assert.equal(1, status)
      assert.matches("ok 1 %- passes\nnot ok 2 %- the worker's teardown.*" .. case[3] .. ".*\n1%.%.2\n", out)
      assert.matches('failures="1".*' .. case[3], directory:read("j"))
    end)
  end
end)

describe("swaplab test", function()
  it("fails a test whose last action did not wait, and keeps its globals from the next", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[LAB it("does not wait", function()
      leftover = true lab.fault.inject { call = "SetFullscreenState", result = "E_FAIL" } lab.window:fullscreen("exclusive", { wait = false })
    end) it("passes", function() assert.is_nil(leftover) end)]] }
    assert.matches("^FAIL  does not wait.*a.lua:2: .*refused.*\n1 passed, 1 failed, 0 skipped\n$", (select(2, directory:run("swaplab test a.lua"))))
  end)

  it("refuses 1,000,001 tests as they are declared", function()
    local directory <close> = shell.create_directory { ["a.lua"] = "for i = 1, 1000001 do it('t', print) end print 'not refused'" }
    assert.same({ 2, "", "swaplab: that is over the limit of 1000000 tests in a run\n" }, { directory:run("swaplab test a.lua --list") })
  end)

  it("prints a command that repeats a failure, with any name, options and arguments", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[LAB it("other", print)
      it("a\nb\27[2J'\255\\x41 é", function() error(("%.0f Hz, %q"):format(1 / lab.stats().refresh, table.concat(lab.args, "|"))) end)]] }
    local _, out = directory:run([[swaplab test a.lua --headless --display 75 --composed --debug --update -- $'x\n\'y' '' --z]])
    local command = out:match("to repeat it: ([^\n]*)")
    assert.matches("--display 75 --headless --composed --debug --update -- ", command, 1, true)
    local _, repeated = directory:run(command)
    assert.matches("75 Hz, \"x\\\n +'y||%-%-z\".*\n0 passed, 1 failed, 0 skipped\n$", repeated)
  end)
end)

describe("control characters are shown as text by", function()
  local FILES = {
    ["c.csv"] = "Application,ProcessID,SwapChainAddress,MsCPUBusy,MsGPUBusy,TimeInMs,MsUntilDisplayed\na\27[2J.exe,1,0x1,4,1,1,5\n",
    ["\27.lua"] = [[it("n\27\u{9B}", function() error "m\27\r" end) it("skips", function() pending "r\27" end)]],
  }
  for _, command in ipairs {
    "compare vsync --workload c.csv", "compare vsync --workload c.csv --process b", "test . --headless", "test . --headless --tap",
    "test . --list", "$'missing\\e.lua'", "init $'\\e'", "--headless --frames 2 --csv $'/none/\\e'",
  } do
    it(command, function()
      local directory <close> = shell.create_directory(FILES)
      local _, out = directory:run("swaplab " .. command .. " 2>&1")
      assert.matches("\\x1B", out)
      assert.not_matches("[\27\r\x9B]", out)
    end)
  end
end)

describe("the manual's table of options", function()
  it("gives each command the options that it accepts", function()
    local directory <close> = shell.create_directory()
    local documented = {}
    for line in io.lines(shell.root .. "/docs/command-line.md") do
      local names, commands = line:gsub("\\|", ""):match("^| (`%-%-[^|]*)|([^|]*)|")
      for command in (commands or ""):gmatch("%l+") do
        documented[command] = documented[command] or {}
        for name in names:gmatch("`(%-%-[%l-]+)") do documented[command][name] = true end
      end
    end
    for command in ("run test monkey compare validate info init completion"):gmatch("%l+") do
      local accepted = {}
      for name in directory:ok("swaplab " .. command .. " --help"):gmatch("\n   (%-%-[%l-]+)") do accepted[name] = true end
      assert.same(documented[command] or {}, accepted, command)
    end
  end)
end)

describe("the HTML report in a browser", function()
  -- Appended to a report, it acts as a user and records what the page then shows.
  local DRIVER = [[<script>
    const getText = (id) => document.getElementById(id).textContent, click = (selector) => document.querySelector(selector).click();
    const getView = () => ({ ...state.range, vblank_count: state.vblanks.length, frames: state.bars.map((bar) => bar.frame.index) });
    const results = { hitches: [], row_count: document.querySelectorAll("#figures tbody tr").length, verdict: getText("verdict") };
    click("#figures tbody tr:last-child");
    results.selected = document.querySelector(".selected-name").textContent;
    for (const line of document.querySelectorAll("#hitches tbody tr")) {
      line.click();
      results.hitches.push({ index: Number(line.cells[1].textContent), view: getView() });
    }
    click("#zoom-in");
    results.zoomed = getView();
    const canvas = document.getElementById("run"), axis = Chart.getChart(canvas).scales.x;
    for (const [type, ms] of [ ["pointerdown", 100e3], ["pointerup", 200e3] ]) {
      canvas.dispatchEvent(new PointerEvent(type, { bubbles: true, clientX: canvas.getBoundingClientRect().left + axis.getPixelForValue(ms) }));
    }
    Object.assign(results, { dragged: getView(), kept: getText("kept"), peak: Chart.getChart(canvas).scales.y.max, image_count: document.images.length });
    document.body.textContent = "RESULTS" + JSON.stringify(results).replaceAll("<", "\\u003c").replaceAll(">", "\\u003e") + "END";
  </script>]]

  it("shows every hitch of a sweep too long to keep whole, zooms, and keeps labels as text", function()
    local label = "<img src=x><!--<script>@DATA@"
    local directory <close> = shell.create_directory {
      ["driver.html"] = DRIVER, ["p.lua"] = "local _, _ = (...).note, (...).n return {}",
      ["w.lua"] = "return function(i) return i % 4000 == 0 and 100 + i / 1000 or 2 + i * 7919 % 997 / 500, 2 + i * 613 % 991 / 500 end",
    }
    local page = directory:ok(("swaplab compare %s --sweep n=$(seq -s, 24) --workload w.lua --frames 25000 --html r.html >/dev/null && "
      .. "cat r.html driver.html >driven.html && chromium --headless --disable-gpu --disable-quic --no-first-run --window-size=1240,900 "
      .. "--disable-background-networking --disable-component-update --disable-sync --user-data-dir=profile "
      .. "$( ((EUID)) || echo --no-sandbox) --dump-dom driven.html"):format(shell.quote("p.lua:note=" .. label)))
    local results = json.decode(page:match("RESULTS({.*})END"))
    assert.is_true(#directory:read("r.html") < 5e6)
    assert.not_matches("<script[^>]* src=", directory:read("r.html"))
    assert.same({ 24, 0 }, { results.row_count, results.image_count })
    assert.matches(": 24. p.lua:note=" .. label, results.selected, 1, true)
    assert.matches(label, results.verdict, 1, true)
    assert.matches("of 25,000 frames are kept in full", results.kept)
    assert.is_true(results.peak > 124)
    assert.equal(6, #results.hitches)
    for _, hitch in ipairs(results.hitches) do
      assert.equal(0, hitch.index % 4000)
      assert.matches((",%d,"):format(hitch.index), "," .. table.concat(hitch.view.frames, ",") .. ",")
      assert.near((hitch.view.max - hitch.view.min) * 60 / 1000, hitch.view.vblank_count, 1)
    end
    local last_view = results.hitches[6].view
    assert.near((last_view.max - last_view.min) / 2, results.zoomed.max - results.zoomed.min, 1e-6)
    assert.near(100e3, results.dragged.min, 1e3)
    assert.near(200e3, results.dragged.max, 1e3)
  end)
end)
