local json = require "dkjson"
local shell = require "shell"

local function textbook(arguments) return shell.get_layer_options(shell.textbook, arguments) end

local function count_matches(text, pattern)
  return select(2, text:gsub(pattern, ""))
end

describe("--layer:", function()
  it("the script API works on the program", function()
    local directory <close> = shell.create_directory()
    assert.matches("\n12 passed, 0 failed, 0 skipped", (directory:ok(("swaplab test %s/tests/layer/api.lua"):format(shell.root) .. textbook("--no-stamp"))))
  end)

  it("a fault that is injected before the program starts fails its first call", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[LAB
      lab.on("device_lost", function(event) print(event.call, event.reason) end)
      lab.fault.inject { call = "CreateSwapChainForHwnd", result = "DXGI_ERROR_DEVICE_RESET" }
      assert(lab.wait.frames(2))
      print(lab.fault.calls().CreateSwapChainForHwnd, lab.stats().device_resets)]] }
    assert.equal("CreateSwapChainForHwnd\tDXGI_ERROR_DEVICE_RESET\n2\t1\n", (directory:ok("swaplab a.lua" .. textbook())))
  end)

  it("a script can choose a tearing policy after the start, and the program does not see the flag", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[LAB
      lab.wait.frames(1)
      lab.policy.present("cap", { tearing = true })
      lab.window:resize(400, 300)
      lab.wait.frames(10)
      print(lab.swapchain:desc().tearing, lab.stats().violations)]] }
    assert.equal("false\t0\n", (directory:ok("swaplab a.lua --csv a.csv" .. textbook())))
    assert.matches("DXGI,0,512,[^\n]*,400,300,", directory:read("a.csv"))
  end)

  it("an exit after a loss passes only with --on-device-loss exit", function()
    local directory <close> = shell.create_directory { ["a.lua"] = "LAB print(lab.device:remove())" }
    assert.equal("true\texited\n", (directory:ok("swaplab a.lua --on-device-loss exit" .. textbook("--exit-on-loss"))))
    assert.matches("exited with code 0; if that is its design, add %-%-on%-device%-loss exit", (select(2, directory:run("swaplab a.lua" .. textbook("--exit-on-loss")))))
  end)

  it("with --on-device-loss exit, a program may also exit during a resize or a wait", function()
    local directory <close> = shell.create_directory()
    assert.matches("\n2 passed, 0 failed, 0 skipped",
      (directory:ok("swaplab test --filter 'ResizeBuffers reports' --filter 'second loss' --on-device-loss exit" .. textbook("--exit-on-loss"))))
  end)

  it("the display mode comes back after a program has crashed in exclusive fullscreen", function()
    local directory <close> = shell.create_directory {
      ["a.lua"] = [[LAB
        if lab.args[1] then lab.window:fullscreen("exclusive") end
        print(lab.monitors.list()[1].width)
        if lab.args[1] then assert(not lab.device:remove()) end
        lab.quit()]],
      -- One launch, so that both runs have the same desktop.
      run = ([["$WINELOADER" %s/build/mingw/swaplab.exe a.lua "$@"]]):format(shell.root),
      both = ("bash run %s -- enter; bash run"):format(shell.get_layer_options("Z:" .. shell.textbook, "--exclusive --mode-switch --bug crash-on-loss")),
    }
    assert.equal("800\n1920\n", (directory:ok(("SWAPLAB_DESKTOP=virtual %s bash both"):format(shell.launch)):gsub("\r", "")))
  end)

  it("names once a policy's key that the layer cannot apply", function()
    local directory <close> = shell.create_directory()
    local _, err = directory:ok("swaplab --frames 5 --present-policy blit" .. shell.get_layer_options(shell.textbook, "--size 320x200"))
    assert.equal(1, count_matches(err, "the policy sets effect, which the layer cannot change"))
  end)

  it("--frames ends the run, and --csv and --trace hold the program's frames and calls", function()
    local directory <close> = shell.create_directory()
    local _, err = directory:ok(("cp %s 'é,1.exe'; swaplab --frames 40 --csv a.csv --trace t --present-policy cap:fps=100,tearing=true"):format(shell.textbook)
      .. shell.get_layer_options("é,1.exe", "--size 320x200"))
    assert.equal(1, count_matches(err, "asks for 3 buffers, but the layer cannot change the program's 2"))
    assert.is_true(count_matches(directory:read("a.csv"), '\n"é,1.exe",%d+,0x%x+,DXGI,0,512,[^\n]*,320,200,') >= 40)
    local trace, call_counts = assert(json.decode(directory:read("t"))), {}
    for _, event in ipairs(trace.traceEvents or trace) do call_counts[event.name] = (call_counts[event.name] or 0) + 1 end
    assert.equal(1, call_counts.CreateSwapChainForHwnd)
    assert.is_true(call_counts.Present >= 40)
    assert.matches("é,1.exe", (directory:ok("swaplab compare vsync --workload a.csv")))
  end)

  it("a violation names the call, its arguments and the caller's module and offset", function()
    local directory <close> = shell.create_directory { ["a.lua"] = "LAB lab.window:resize(640, 480)" }
    local _, _, err = directory:run("swaplab a.lua" .. textbook("--bug no-drain"))
    local offset = assert(err:match("ResizeBuffers%(count 2, 640x480, format rgba8, flags 0%) from textbook.exe%+0x(%x+)"), err)
    assert.matches("breaks R14.*rules were broken once", err)
    local address = 0x140000000 + tonumber(offset, 16)
    -- The instruction before the return address calls method 13 of the vtable, which is ResizeBuffers.
    assert.matches("call +%*0x68%(",
      (directory:ok(("x86_64-w64-mingw32-objdump -d --start-address=%d --stop-address=%d %s"):format(address - 3, address, shell.textbook))))
  end)

  it("a policy file gets its module and options, and one that raises or never returns is dropped", function()
    local directory <close> = shell.create_directory {
      ["日本/word.lua"] = "return 'module'",
      ["日本/é.lua"] = [[local options, word, count = ..., require "word", 0
        return { start = function() count = count + 1 if count == 2 then print(word, options.name) elseif count == 4 then error("broken") end end }]],
      ["日本/loop.lua"] = "return { present = function() while true do pcall(function() while true do end end) end end }",
      ["日本/a.lua"] = [[LAB
        lab.policy.present("é.lua", { name = "option" })
        assert(lab.wait.frames(8))
        lab.policy.present("loop.lua")
        assert(lab.wait.frames(4))
        print(lab.check.picture())]],
    }
    local status, out, err = directory:run("swaplab 日本/a.lua" .. textbook("--no-stamp"))
    assert.same({ 1, "true\n" }, { status, out }, err)
    assert.matches("module\toption\n.*é.lua:2: broken.*policy is dropped.*loop.lua:1: the policy has not returned in time.*policy is dropped", err)
    assert.matches("no frame stamp was found.*add %-%-stamp", err)
  end)

  it("--watch swaps the policy in the running program", function()
    local directory <close> = shell.create_directory()
    directory:ok([[save() { echo "local count = 0 return { present = function() count = count + 1 if count == 3 then $1 end return $2 end }" >new; mv new p.lua; }
      save 'print "first"' 1
      swaplab --present-policy p.lua --watch --csv a.csv --timeout 60]] .. textbook("--size 320x200") .. [[ >log 2>&1 &
      await log 'first$'; save 'error "second"' 1; await log 'policy is dropped'
      save 'print "third"' "0, 'tearing'"; sed -i 's/return {/& swapchain = { tearing = true },/' p.lua; await log 'third$'; await a.csv 'DXGI,0,512'
      pkill -INT -P $!; wait $! || true]])
    local process_ids = {}
    for process_id in directory:read("a.csv"):gmatch("\ntextbook.exe,(%d+)") do process_ids[process_id] = true end
    assert.is_nil(next(process_ids, (assert(next(process_ids)))), "the program was started again")
  end)

  it("compare --live runs each policy in the program", function()
    local directory <close> = shell.create_directory()
    local report = json.decode((directory:ok("swaplab compare vsync cap:fps=25 --live --frames 10 --json" .. textbook("--size 320x200"))))
    assert.matches("live in the program", report.method)
    assert.same({ "vsync", "cap:fps=25" }, { report.policies[1].policy, report.policies[2].policy })
    assert.is_true(report.policies[1].frames >= 10 and report.policies[2].frames >= 10 and report.policies[2].fps < 30)
  end)

  it("the monkey passes a correct program, and finds a broken rule", function()
    local directory <close> = shell.create_directory()
    directory:ok("swaplab monkey --seed 4 --steps 12" .. textbook())
    local status, out = directory:run("swaplab monkey --seed 4 --steps 2 --only resize" .. textbook("--bug no-drain"))
    assert.equal(1, status)
    assert.matches("R14", out)
  end)

  it("the program runs on while swaplab is stopped", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[LAB
      lab.policy.present("p.lua")
      assert(lab.wait.frames(2))
      io.open("ready", "w"):write("ready"):close()
      assert(lab.wait.condition(function() return io.open("resumed") end, { timeout = 60 }))
      assert(lab.wait.frames(2))]],
      -- The notes fill the channel.
      ["p.lua"] = [[local count = 0
        return { start = function()
          local marker = count < 10 and io.open("stopped")
          if not marker then return end
          marker:close()
          count = count + 1
          for _ = 1, 2000 do print(("x"):rep(500)) end
          if count == 10 then io.open("progress", "w"):write("done"):close() end
        end }]] }
    local _, err = directory:ok("swaplab a.lua" .. textbook() .. [[ &
      await ready ready
      swaplab_id=$(pgrep -P "$(pgrep -P $!)")
      trap 'kill -CONT "$swaplab_id" 2>/dev/null' EXIT
      grep -qa swaplab.exe "/proc/$swaplab_id/cmdline" && kill -STOP "$swaplab_id" || exit 98
      touch stopped; await progress done
      kill -CONT "$swaplab_id"; touch resumed; wait $!]])
    assert.matches("swaplab fell behind the program", err)
  end)
end)
