local json = require "dkjson"
local shell = require "shell"

local PASSING_SPEC = 'LAB it("passes", function() lab.wait.frames(5) end)'
local CAPTURE = "Application,ProcessID,SwapChainAddress,MsCPUBusy,MsGPUBusy\na.exe,1,0x1,4,1\n"
local SHADER = "float4 main() : SV_TARGET { return float4(0, 0, 0, 1); }"

local function assert_complete_csv(text)
  assert.matches("^Application,.*\n.*,modelled,1,vsync\n$", text)
end

local function assert_complete_trace(text)
  assert.matches("\n%]\n$", text)
  assert.is_true(#assert(json.decode(text)) > 1)
end

local function assert_no_temporary_file(directory)
  assert.equal("", (directory:ok("find . -name 'swaplab-*.part'")))
end

describe("an output never replaces", function()
  local INPUTS = {
    ["late.lua"] = "LAB lab.wait.frames(60) lab.scene.set { shader = 's.hlsl' }", ["s.hlsl"] = SHADER, ["capture.csv"] = CAPTURE,
    ["reads.lua"] = "LAB lab.wait.frames(60) pcall(io.lines, 'capture.csv')", ["policy.lua"] = "return {}", ["empty.lua"] = "",
    ["module.lua"] = "LAB lab.wait.frames(9) require 'empty'", ["game.exe"] = "MZ",
    ["a_spec.lua"] = "it('passes', print) it('reads', function() require 'policy' end)",
    ["image_spec.lua"] = "LAB it('reads', function() lab.check.reference('game.exe') end)",
  }
  for _, case in ipairs {
    { "test --target game.exe --junit game.exe --overwrite", "game.exe" },
    { "test --target 'game --windowed' --junit link --overwrite", "game.exe" },
    { "compare vsync --workload capture.csv --csv link --overwrite", "capture.csv" },
    { "compare vsync --workload capture.csv --html hard-link --overwrite", "capture.csv" },
    { "compare policy.lua --html link --overwrite", "policy.lua" },
    { "late.lua --headless --display 1000 --csv s.hlsl --overwrite", "s.hlsl" },
    { "late.lua --record s.hlsl --overwrite", "s.hlsl" },
    { "reads.lua --headless --display 1000 --trace hard-link --overwrite", "capture.csv" },
    { "module.lua --headless --trace empty.lua", "empty.lua" },
    { "test a_spec.lua --headless --junit policy.lua --overwrite", "policy.lua" },
    { "test a_spec.lua --headless --trace policy.lua --overwrite", "policy.lua" },
    { "test image_spec.lua --headless --junit game.exe --overwrite", "game.exe" },
    { "compare vsync --csv capture.csv", "capture.csv", "swaplab did not write" },
    { "monkey --headless --trace link", "capture.csv", "swaplab did not write" },
    { "compare vsync --csv new --html ./new", "capture.csv", "would overwrite %-%-csv new" },
  } do
    it(("%s in: %s"):format(case[2], case[1]), function()
      local directory <close> = shell.create_directory(INPUTS)
      local status, _, err = directory:run(("ln -s %s link; ln %s hard-link; swaplab %s --timeout 20"):format(case[2], case[2], case[1]))
      assert.equal(INPUTS[case[2]], directory:read(case[2]))
      assert.matches(case[3] or "would overwrite .*, which this run reads", err)
      assert.equal(2, status)
      assert_no_temporary_file(directory)
    end)
  end

  it("a user's file with a later worker's suffix", function()
    local directory <close> = shell.create_directory { ["t.2"] = "mine", ["a.lua"] = "LAB it('exits', function() os.exit(66) end) it('passes', print)" }
    directory:run("swaplab test a.lua --headless --trace t")
    assert.equal("mine", directory:read("t.2"))
    assert_complete_trace(directory:read("t"))
    assert_complete_trace(directory:read("t.3"))
  end)

  it("a file that is not a PNG, from image:save or --update", function()
    local directory <close> = shell.create_directory { ["notes.png"] = "mine", ["a.lua"] = [[LAB it("saves", function()
      local image = lab.swapchain:capture()
      assert(image:save("a.png")) assert(image:save("link.png")) assert(lab.check.reference("a.png", { image = image }))
      print(image:save("notes.png")) print(image:save("/dev/full")) assert(lab.check.reference("notes.png")) end)]] }
    local status, out, err = directory:run("ln -s a.png link.png; swaplab test a.lua --headless --update")
    assert.same({ 1, "mine" }, { status, directory:read("notes.png") })
    assert.matches("nil\tnotes.png would overwrite .* not a PNG.*nil\tcannot write /dev/full", err)
    assert.matches("a.lua:4: notes.png would overwrite", out)
    directory:ok("test -L link.png && swaplab test a.lua --headless --update --overwrite")
    assert.matches("^\137PNG.*IEND....$", directory:read("notes.png"))
  end)
end)

describe("an existing output", function()
  it("is replaced if it is empty or swaplab's, or with --overwrite", function()
    local directory <close> = shell.create_directory { ["a.lua"] = PASSING_SPEC, c = "mine", t = "", ["h.part"] = "mine" }
    directory:ok([[swaplab test a.lua --headless --csv c --trace t --junit j --overwrite && swaplab compare vsync --html h &&
      for file in c t j h; do echo stale-marker >>$file; done &&
      swaplab test a.lua --headless --csv c --trace t --junit j && swaplab compare vsync --html h && ! grep -q stale-marker c t j h]])
    assert_complete_csv(directory:read("c"))
    assert_complete_trace(directory:read("t"))
    assert.equal("mine", directory:read("h.part"))
    assert_no_temporary_file(directory)
  end)

  it("stays until there is a new result", function()
    local directory <close> = shell.create_directory { ["a.lua"] = PASSING_SPEC, ["error.lua"] = "error 'line 1'" }
    directory:ok("swaplab test a.lua --headless --csv c --trace t --junit j && md5sum c t j >sums")
    directory:ok([[swaplab test a.lua --list --csv c --trace t --junit j; swaplab test a.lua --filter none --csv c --trace t --junit j
      swaplab error.lua --csv c --trace t --record j; md5sum -c sums]])
  end)

  it("that is an edited recording needs --overwrite", function()
    local directory <close> = shell.create_directory()
    directory:ok("swaplab --frames 1 --record r.lua && swaplab --frames 1 --record r.lua --size 300x200 && echo 'print(1)' >>r.lua")
    assert.equal(2, (directory:run("swaplab --frames 1 --record r.lua")))
    assert.matches("width = 300.*print", directory:read("r.lua"))
  end)

  it("of init is kept, unless --overwrite is given", function()
    local directory <close> = shell.create_directory { ["main.lua"] = "mine" }
    assert.matches("kept    main.lua", (directory:ok("swaplab init")))
    directory:ok("swaplab init --overwrite")
    assert.matches("require", directory:read("main.lua"))
  end)
end)

describe("an output is written through", function()
  it("a symbolic link, dangling or not", function()
    local directory <close> = shell.create_directory { ["a.lua"] = PASSING_SPEC, ["real/j"] = "" }
    directory:ok("ln -s real/j j; ln -s real/c c; swaplab test a.lua --headless --junit j --csv c && test -L j -a -L c")
    assert.matches("</testsuites>", directory:read("real/j"))
    assert_complete_csv(directory:read("real/c"))
  end)

  it("standard output, a pipe and a device", function()
    local directory <close> = shell.create_directory { ["a.lua"] = PASSING_SPEC }
    local out = directory:ok("swaplab test a.lua --headless --junit /dev/stdout --csv /dev/null --trace >(cat >t); wait $!")
    assert.matches("^ok    passes.*</testsuites>\n1 passed", out)
    assert_complete_trace(directory:read("t"))
    assert.matches("Application,.*modelled,1,vsync\n", (directory:ok("ln -s /dev/stdout link; swaplab test a.lua --headless --csv link | cat")))
  end)
end)

describe("an output that cannot be written gives a message and status 2:", function()
  for _, case in ipairs {
    { "--headless --frames 3 --csv /dev/full", "cannot write %-%-csv /dev/full" },
    { "--headless --frames 3 --trace /dev/full", "cannot write %-%-trace /dev/full" },
    { "--frames 1 --record /dev/full", "cannot write %-%-record /dev/full" },
    { "compare vsync --html /dev/full", "cannot write %-%-html /dev/full" },
    { "test a.lua --headless --junit /dev/full", "cannot write %-%-junit /dev/full" },
    { "test a.lua --headless --tap >/dev/full", "cannot write standard output" },
    { "--version >/dev/full", "cannot write standard output" }, { "--help >/dev/full", "cannot write standard output" },
    { "test --target x.exe --csv c", "cannot be used with %-%-target" }, { "monkey --target-title x --trace t", "cannot be used with %-%-target" },
    { "compare vsync --trace t", "needs %-%-live" },
  } do
    it(case[1], function()
      local directory <close> = shell.create_directory { ["a.lua"] = PASSING_SPEC }
      local status, _, err = directory:run("swaplab " .. case[1])
      assert.matches("^swaplab: [^\n]*" .. case[2] .. "[^\n]*\n$", err)
      assert.equal(2, status)
    end)
  end
end)

describe("a signal leaves complete files:", function()
  local SPEC = [[LAB it("first", function() end) it("second", function() lab.wait.frames(9) print "ready" lab.wait.seconds(99) end)]]
  -- A negative ID is the process group, which a terminal signals.
  for _, case in ipairs { { "INT -- -$!", 130 }, { "TERM $!", 143 }, { "HUP -- -$!", 129 } } do
    it("test, with kill -" .. case[1], function()
      local directory <close> = shell.create_directory { ["a.lua"] = SPEC, c = "", t = "" }
      local status, out = directory:run(("set -m; %s test a.lua --headless --csv c --trace t --junit j %s 2>log & await log ready; kill -%s; wait $!")
        :format(shell.swaplab, case[2] == 130 and "--tap" or "", case[1]))
      assert.equal(case[2], status)
      assert.matches(case[2] == 130 and "not ok 2 %- second.*interrupted.*\n1%.%.2\n" or "FAIL  second.*1 failed, 0 skipped, interrupted\n$", out)
      assert.equal("second interrupted; 1 of 2 tests did not finish\n",
        (directory:ok([[xmllint --xpath 'concat(//failure/../@name, " ", //failure/@message)' j]])))
      assert_complete_csv(directory:read("c"))
      assert_complete_trace(directory:read("t"))
    end)
  end

  it("a script that is stuck in a coroutine", function()
    local directory <close> = shell.create_directory { c = "", ["a.lua"] = "LAB lab.wait.frames(9) print 'ready' coroutine.wrap(function() while true do end end)()" }
    assert.equal(143, (directory:run(shell.swaplab .. " a.lua --headless --csv c --trace t >log & await log ready; kill $!; wait $!")))
    assert_complete_csv(directory:read("c"))
    assert_complete_trace(directory:read("t"))
  end)
end)

describe("--record keeps the order of", function()
  it("quick changes", function()
    local STEPS = "lab.window:resize(500, 400)\nlab.window:move(200, 150)\nlab.window:maximize()\nlab.window:restore()\n"
      .. "lab.window:move(90, 70)\nlab.window:resize(640, 480)\nlab.window:minimize()\nlab.window:restore()\nlab.quit()\n"
    local directory <close> = shell.create_directory { ["a.lua"] = "LAB " .. STEPS }
    directory:ok("swaplab a.lua --record r.lua")
    assert.equal(STEPS, directory:read("r.lua"):gsub("lab.wait[^\n]*\n", ""):match("lab.configure[^\n]*\n[^\n]*\n(.*)"))
  end)
end)
