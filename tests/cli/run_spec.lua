local json = require "dkjson"
local shell = require "shell"

describe("running a script:", function()
  it("the tour checks each of its steps", function()
    local directory <close> = shell.create_directory()
    local _, lines = directory:ok("swaplab " .. shell.root .. "/scripts/examples/tour.lua"):gsub("picture right\n", "")
    assert.equal(11, lines)
  end)

  it("the other examples run", function()
    local directory <close> = shell.create_directory()
    for _, name in ipairs { "dynamic_resolution", "editor", "policy_keys" } do
      assert.same({ "", "" }, { directory:ok(("swaplab %s/scripts/examples/%s.lua --frames 20"):format(shell.root, name)) })
    end
  end)

  it("passes on arguments, streams and the status, under any path and from any directory", function()
    local directory <close> = shell.create_directory {
      ["żółć 窓/My Script.LUA"] = 'LAB print(require "lib.word", lab.args[2], io.read("l")) io.stderr:write("aside") lab.quit(7)',
      ["żółć 窓/lib/word.lua"] = 'return "beside"',
      ["lib/word.lua"] = 'return "current directory"',
    }
    assert.same({ 7, "beside\t-é \"x\tpiped\n", "aside" }, { directory:run([[echo piped | swaplab 'żółć 窓/My Script.LUA' -- a '-é "x']]) })
  end)

  it("the command line overrides the script only until its first frame", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[LAB lab.configure { width = 300, height = 200 } lab.policy.resize("fixed:width=9,height=9")
      lab.wait.frames(1) print(lab.swapchain:desc().width) lab.configure { width = 400 } print(lab.swapchain:desc().width) lab.quit()]] }
    local out, err = directory:ok("swaplab a.lua --size 500x100 --resize-policy exact --verbose")
    assert.equal("500\n400\n", out)
    assert.matches("rebuild: resize, cause size: 400x100, 2 buffers, rgba8, flags 0x0 %-> S_OK; drained [%d.]+ ms, [%d.]+ ms in all", err)
  end)

  it("a headless run draws offscreen, and ends with its last task", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[LAB lab.window:resize(320, 200) assert(lab.check.picture())
      lab.swapchain:configure { format = "rgb10a2", color_space = "hdr10" } assert(lab.check.picture())
      lab.swapchain:configure { format = "rgba16f", color_space = "scrgb", buffers = 3 } assert(lab.check.picture())
      lab.swapchain:configure { format = "bgra8", color_space = "auto", srgb_view = true } assert(lab.check.picture())
      lab.device:remove() assert(lab.check.picture()) print(lab.stats().refresh * 144, lab.window:maximize())]] }
    assert.equal("1.0\tnil\ta headless run has no window\n", (directory:ok("swaplab a.lua --headless --display 48-144 --stamp")))
  end)

  it("an sRGB view on a window's buffer gives the same picture", function()
    local directory <close> = shell.create_directory { ["a.lua"] = "LAB lab.configure { srgb_view = true } print(lab.check.picture()) lab.quit()" }
    assert.equal("true\n", (directory:ok("swaplab a.lua")))
  end)

  for _, state in ipairs { "minimize()", "maximize()", "fullscreen('exclusive')", "drag { hold = 9, wait = false } lab.wait.event('drag_start')" } do
    it("closes cleanly after " .. state, function()
      local directory <close> = shell.create_directory { ["a.lua"] = "LAB lab.window:" .. state .. " lab.window:close() error 'still here'" }
      assert.same({ "", "" }, { directory:ok("swaplab a.lua --timeout 20") })
    end)
  end

  local FILES = {
    ["syntax.lua"] = "\nif then", ["binary.lua"] = string.dump(function() end), ["loop.lua"] = "\nwhile true do pcall(print, nil, (function() while true do end end)()) end",
    ["waits.lua"] = "LAB \nlab.wait.seconds(99)", ["key.lua"] = "LAB \nlab.configure { titel = 'x' }",
    ["nonsense.lua"] = "\nreturn function() return 0/0, 'tall' end", ["raises.lua"] = "return function()\nerror 'no' end",
    ["table.lua"] = "return {}", ["nan.lua"] = "return { start = function() return 0/0 end }",
    ["hour.lua"] = "return { start = function(f) return f.now + 3600 end }", ["five.lua"] = "return { present = function() return 5 end }",
    ["lost.lua"] = "LAB lab.fault.inject { times = math.huge }", ["bad.hlsl"] = "\nfloat4 main() : SV_TARGET { return nope; }",
  }
  for _, case in ipairs {
    { "missing.lua", 2, "cannot read missing.lua" }, { ".", 2, "is a directory" }, { "syntax.lua", 1, "syntax.lua:2: " },
    { "binary.lua", 2, "precompiled" }, { "big.lua", 2, "the limit is 16 MB" }, { "key.lua", 1, 'key.lua:2: unknown key "titel"; did you mean "title"' },
    { "loop.lua --timeout 0.3", 1, "loop.lua:2: timed out" }, { "waits.lua --timeout 1", 1, "waits.lua:2: timed out after 1 s" },
    { "--sise 1x1", 2, "did you mean '%-%-size'" }, { "tets", 2, 'did you mean "test"' }, { "--size 16385x1", 2, "from 1 to 16384" },
    { "--size=-5x5", 2, "WIDTHxHEIGHT" }, { "--size 1.5x2", 2, "whole number" }, { "--frames 0", 2, "%-%-frames must be" },
    { "--resize-policy exakt", 2, 'did you mean "exact"' }, { "--resize-policy table.lua", 2, "must be a function" },
    { "--resize-policy nonsense.lua", 1, 'nonsense.lua:2: the resize policy returned NaN, "tall"' }, { "--resize-policy raises.lua", 1, "raises.lua:2: no" },
    { "--present-policy nan.lua", 1, "nan.lua:1: .* NaN" }, { "--present-policy hour.lua", 1, "3600 s away" }, { "compare five.lua", 1, "sync interval, 0 to 4" },
    { "--csv /no/such/x.csv", 2, "cannot write %-%-csv /no/such/x.csv" }, { "waits.lua --trace key.lua", 2, "would overwrite" },
    { "--record key.lua", 2, "already there" }, { "--adapter 9", 3, "no adapter" }, { "--shader bad.hlsl", 2, "bad.hlsl:2" },
    { "lost.lua --headless --frames 9", 3, "giving up after 9 failures" },
  } do
    it(("%s gives status %d and its cause"):format(case[1], case[2]), function()
      local directory <close> = shell.create_directory(FILES)
      local status, out, err = directory:run("truncate -s 17M big.lua; swaplab " .. case[1])
      assert.matches(case[3], err)
      assert.same({ case[2], "" }, { status, out })
      assert.matches("titel", directory:read("key.lua"))
    end)
  end

  it("no GPU is status 3", function()
    local directory <close> = shell.create_directory()
    local status, _, err = directory:run("VK_ICD_FILENAMES=/none swaplab --frames 1")
    assert.equal(3, status)
    assert.matches("no usable Direct3D 12 device", err)
  end)

  it("a stuck script's window can still be closed", function()
    local directory <close> = shell.create_directory {
      ["a.lua"] = "LAB lab.window:move(99, 99) lab.window:close { wait = false }\nwhile true do end",
    }
    local status, _, err = directory:run("swaplab a.lua --timeout 20")
    assert.equal(1, status)
    assert.matches("a.lua:2: the window was closed while the script was stuck", err)
  end)

  it("--trace is JSON with each call's arguments, result and time", function()
    local directory <close> = shell.create_directory { ["a.lua"] = "LAB lab.window:resize(300, 200) lab.swapchain.raw.Present(1, 'tearing') lab.quit()" }
    local _, err = directory:ok("swaplab a.lua --trace t.json")
    assert.matches("Present breaks R22: tearing needs a chain created for it; on Windows it returns DXGI_ERROR_INVALID_CALL", err)
    local last = {}
    for _, event in ipairs(assert(json.decode(directory:read("t.json")))) do last[event.name] = event end
    assert.same({ "X", "R22", "DXGI_ERROR_INVALID_CALL" }, { last.Present.ph, last.Present.args.violation, last.Present.args.result })
    assert.is_true(last.rebuild.dur > 0 and last.CreateSwapChainForHwnd.args.buffers == 2)
  end)

  it("--trace has each frame on the CPU, GPU, queue and display, and no polling calls", function()
    local directory <close> = shell.create_directory { ["a.lua"] = "LAB lab.scene.set { cpu_ms = 2 } lab.wait.frames(20)" }
    directory:ok("swaplab a.lua --headless --display 100 --trace t.json")
    local track_names, slices, queue_times = {}, { CPU = {}, GPU = {}, Display = {} }, {}
    for _, event in ipairs(assert(json.decode(directory:read("t.json")))) do
      assert.is_false(event.args ~= nil and event.args.result == "S_OK" and event.name:find("^Get[CFL]") ~= nil, event.name)
      if event.name == "thread_name" then track_names[event.tid] = event.args.name end
      if event.name == "Queue" and event.args.frame == 15 then queue_times[event.ph] = event.ts end
      if event.ph == "X" and event.pid ~= 1 then slices[track_names[event.tid]][tonumber(event.name:match("%d+"))] = event end
    end
    local cpu, gpu, display = slices.CPU[15], slices.GPU[15], slices.Display[15]
    assert.is_true(cpu.dur >= 2000 and gpu.ts + 1 >= cpu.ts + cpu.dur)
    assert.near(gpu.ts + gpu.dur, queue_times.b, 1)
    assert.near(display.ts, queue_times.e, 1)
    assert.near(0, (display.dur + 5000) % 10000 - 5000, 100) -- whole refreshes
    assert.equal("frame 15 (modelled)", display.name)
  end)

  it("the overlay gives the frame rate and the latency", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[LAB lab.policy.present("cap", { fps = 20 }) lab.wait.frames(24)
      print(require("swaplab.runtime.session").get_first_window().overlay:get_text(), lab.stats().fps)]] }
    local frame_rate, latency, mean_rate = directory:ok("swaplab a.lua --headless"):match("([%d.]+) fps, latency ([%d.]+) ms %(modelled%)\t([%d.]+)")
    assert.near(tonumber(mean_rate), tonumber(frame_rate), 3)
    assert.is_true(tonumber(latency) > 0)
  end)

  it("info has the same facts as text and as JSON", function()
    local directory <close> = shell.create_directory()
    local facts, text = json.decode((directory:ok("swaplab info --json"))), directory:ok("swaplab info")
    assert.same({ 1920, true, true, false }, { facts.monitors[1].width, facts.has_virtual_display, facts.host_paces, facts.supports.frame_statistics })
    assert.truthy(text:find(facts.adapters[1].name, 1, true))
    assert.matches("a virtual display paces Present", text)
  end)

  it("--repl evaluates entries, with actions, and survives errors", function()
    local directory <close> = shell.create_directory { input = "lab.window:resize(300, 200)\nnope()\nx = {\n1, a = 'b' }\nx, lab.window:size()\n" }
    local out, err = directory:ok("swaplab --repl <input")
    assert.equal('true\n{ 1, a = "b" }\t300\t200\n', out)
    assert.matches("nope", err)
  end)

  it("--watch follows each way of saving, and keeps the last good version", function()
    local directory <close> = shell.create_directory {
      ["a.lua"] = [[LAB local word = require "word" lab.policy.present("p.lua") lab.scene.set { shader = "s.hlsl" }
        lab.task(function() while true do lab.wait.frames(3)
          print(word, lab.swapchain:desc().buffers, lab.stats().recreations, (lab.screen.capture():pixel(400, 300))) end end)]],
      ["word.lua"] = "return 'one'", ["p.lua"] = "return {}", ["s.hlsl"] = "float4 main() : SV_TARGET { return float4(0, 0, 0, 1); }",
    }
    local out = directory:ok([[swaplab a.lua --watch --timeout 60 >log 2>&1 & await log '^one'
      echo "return 'two'" >new; mv new word.lua; await log '^two'
      echo "return 'three" >word.lua; await log 'last good'; echo mark >>marks; : >log; await log 'two'
      rm word.lua; sleep 0.1; echo "error 'at run time'" >word.lua; await log 'at run time'
      echo "return 'four'" >word.lua; await log 'four'
      echo 'return { swapchain = { buffers = 3 } }' >p.lua; await log 'four.3'
      sed -i 's/4(0/4(1/' s.hlsl; await log '255$'
      echo 'require("swaplab").quit()' >a.lua; wait $!; grep -a '^four' log | tail -n 1]])
    assert.equal("four\t3\t0\t255\n", out)
  end)
end)

describe("the launcher:", function()
  it("gives two runs at once a display each", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[LAB lab.window:fullscreen('borderless') io.open(lab.args[1], 'w'):close()
      assert(lab.wait.condition(function() return io.open(lab.args[2]) end, { timeout = 60 }))
      assert(lab.check.picture()) print(os.getenv 'DISPLAY') lab.quit()]] }
    local one, other = directory:ok("swaplab a.lua -- one other & swaplab a.lua -- other one && wait $!"):match("^(:%d+)\n(:%d+)\n$")
    assert.are_not.equal(one, other)
  end)

  it("uses the user's display, and ends what it started once that is idle", function()
    local directory <close> = shell.create_directory { ["a.lua"] = "LAB print(lab.monitors.list()[1].width)  lab.quit()" }
    assert.equal("1111\n", (directory:ok([[Xvfb -screen 0 1111x777x24 -displayfd 3 3>number 2>/dev/null & await number .
      DISPLAY=:$(cat number) SWAPLAB_IDLE=1 swaplab a.lua
      for _ in {1..300}; do pgrep -f "keep-desktop .*-on-_$(cat number)$" >/dev/null || { kill $!; exit; }; sleep 0.1; done; exit 1]])))
  end)

  it("Wine's heap has the same place at every start", function()
    local directory <close> = shell.create_directory { ["a.lua"] = "LAB print 'ready' lab.wait.seconds(99)" }
    if directory:run("setarch -R true") ~= 0 then pending("this machine does not let a program fix its addresses") end
    local find_heap = shell.swaplab .. [[ a.lua --headless >log & await log ready
      grep -m 1 -F '[heap]' /proc/$(pgrep -P $!)/maps | cut -d - -f 1; kill $!; wait; rm log]]
    local heap = directory:ok(find_heap)
    assert.matches("^%x+\n$", heap)
    assert.equal(heap, (directory:ok(find_heap)))
  end)

  local CHANGES_MODE = { ["a.lua"] = "LAB lab.window:fullscreen('exclusive', { mode = { width = 1024, height = 768 } }) print 'changed' " }
  for _, case in ipairs { { "Ctrl+C", "kill -INT $!", 130 }, { "kill -9", "kill -KILL $!", 137 }, { "an error", ":", 1, "error 'x'" } } do
    it("the display mode is put back after " .. case[1], function()
      local directory <close> = shell.create_directory { ["a.lua"] = CHANGES_MODE["a.lua"] .. (case[4] or "") }
      directory:write("inside", ([[set -m; "$WINELOADER" %s/build/mingw/swaplab.exe a.lua >log & until grep -qs changed log; do sleep 0.02; done
        %s; wait $!; echo $?
        for _ in {1..200}; do xrandr | grep -q 'primary 1920x1080' && exit; sleep 0.05; done; exit 1]]):format(shell.root, case[2]))
      assert.equal(case[3] .. "\n", (directory:ok("SWAPLAB_DESKTOP=dual " .. shell.launch .. " bash inside")))
    end)
  end

  it("Wine outlives a run that ends with the cursor outside a smaller desktop", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[LAB assert(lab.monitors.set_mode(1, { width = 640, height = 480 })) lab.quit()]] }
    directory:ok("SWAPLAB_DESKTOP=virtual timeout -s KILL 30 " .. shell.launch .. (
      [[ bash -c 'xdotool mousemove 1500 900; "$WINELOADER" %s/build/mingw/swaplab.exe a.lua']]):format(shell.root))
  end)

  it("a fullscreen window survives its monitor really being switched off", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[LAB assert(lab.window:fullscreen("borderless", { monitor = 2 })) print "there"
      assert(lab.wait.event("display", { timeout = 20 }))
      assert(lab.wait.condition(function() return #lab.monitors.list() == 1 and lab.window:size() == 1920 end, { timeout = 20 }))
      print(lab.window:state(), lab.check.picture()) lab.quit()]] }
    directory:write("inside", ([["$WINELOADER" %s/build/mingw/swaplab.exe a.lua >log 2>&1 & until grep -qs there log; do sleep 0.02; done
      xrandr --output DUMMY1 --off; wait $!; xrandr --output DUMMY1 --mode second --pos 1920x0; cat log]]):format(shell.root))
    assert.equal("there\nborderless\ttrue\n", (directory:ok("SWAPLAB_DESKTOP=dual " .. shell.launch .. " bash inside")))
  end)
end)

describe("--record", function()
  it("turns a person's drag and keys into a script that replays them, even after a crash", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[LAB lab.window:move(100, 100) print "ready"
      lab.on("key", function(e) if e.key == "q" then print "done" end end)]] }
    directory:write("inside", ([["$WINELOADER" %s/build/mingw/swaplab.exe a.lua --record r.lua >log & until grep -qs ready log; do sleep 0.02; done
      xdotool mousemove 905 400 sleep 0.1 mousedown 1 sleep 0.1
      for x in 1005 1105 1005 905 805 705; do xdotool mousemove $x 400 sleep 0.05; done
      xdotool mouseup 1 sleep 0.1 key alt+Return sleep 0.3 key q; until grep -qs done log; do sleep 0.02; done; kill -KILL $!]]):format(shell.root))
    directory:ok("SWAPLAB_DESKTOP=virtual " .. shell.launch .. " bash inside")
    local recording = directory:read("r.lua")
    assert.matches('drag { edge = "right", path = { { 1000, 600 }, { 600, 600 } } }.*press%("alt%+enter"%)', recording)
    assert.not_matches("fullscreen", recording)
    directory:write("r.lua", (recording:gsub("lab.quit", "print(lab.window:state()) lab.window:restore() print(lab.window:size()) %0")))
    assert.equal("borderless\n600\t600\n", (directory:ok("swaplab r.lua")))
  end)
end)
