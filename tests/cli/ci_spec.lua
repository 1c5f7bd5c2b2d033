-- What makes a test run fit for CI: its messages, screenshots, summary and known failures.
local shell = require "shell"

local function assert_contains(text, expected)
  assert(text:find(expected, 1, true), ("expected %q in:\n%s"):format(expected, text))
end

describe("a test run's report:", function()
  it("gives each failed assertion one line with the expected and the actual value", function()
    local CASES = {
      ["assert.same({ 800, 600 }, { 792, 573 })"] = "expected {800, 600}, got {792, 573}",
      ["assert.same(size(800, 600), size(792, 573))"] = "expected 800x600, got 792x573",
      ["assert.same({ a = { 1, 2 }, b = long, c = 1 }, { a = { 1, 3 }, b = long })"] = "the tables differ at a[2]: expected 2, got 3; at c: expected 1, got nil",
      ["assert.equal(801, lab.window:size())"] = "expected 801, got 800",
      ["assert.equal({}, {})"] = "expected {}, got another table with the same contents",
      ["assert.equal(0.3, 0.1 + 0.2)"] = "expected 0.3, got 0.30000000000000004",
      ["assert.not_equal(3, 3)"] = "expected a value other than 3, got 3",
      ["assert.near(1, 2, 0.5, 'latency')"] = "latency: expected 1 +/- 0.5, got 2",
      ["assert.is_true(false)"] = "expected true, got false",
      ["assert.is_nil(cycle)"] = "expected nil, got {a = {a = {a = {...}}}}",
      ["assert.matches('%d', 'a\\n%s')"] = 'expected text that matches "%d", got "a\\n%s"',
      ["assert.has_error(function() end)"] = "expected an error, got no error",
      ["assert.error_matches(function() error 'a' end, 'b')"] = 'expected an error that matches "b", got the error "a"',
    }
    local lines, expected_messages = { [[LAB local long, cycle = ("x"):rep(70), {} cycle.a = cycle ]]
      .. [[local function size(...) return setmetatable({ ... }, { __tostring = function(s) return s[1] .. "x" .. s[2] end }) end]] }, {}
    for code, message in pairs(CASES) do
      lines[#lines + 1] = ("it('t', function() %s end)"):format(code)
      expected_messages[#lines - 1] = ("FAIL  t\n      a.lua:%d: %s\n"):format(#lines, message)
    end
    local directory <close> = shell.create_directory { ["a.lua"] = table.concat(lines, "\n") }
    local _, out = directory:run("swaplab test a.lua --headless")
    for _, message in ipairs(expected_messages) do assert_contains(out, message) end
  end)

  it("groups failures by cause and skips by reason, the most frequent first", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[
      local function fail(name, message) it(name, function() error(message) end) end
      fail("crash", "the program exited with code 3 (0x3)") fail("other crash", "the program exited with code 5 (0x5)")
      fail("s1", "stale size: the screen shows a frame drawn for 1x2, not 3x4") fail("s2", "stale size: the 9x9 window shows part of a stamp")
      for i = 1, 5 do fail("r" .. i, ("ResizeBuffers(count 2, %dx480) from game.exe+0x1A2B breaks R14: busy"):format(i)) end
      fail("other caller", "ResizeBuffers(count 2, 1x480) from game.exe+0x1A2C breaks R14: busy")
      it("a", function() assert.equal(1, 2) end)
      it("b", function() assert.equal(3, 4) end)
      for i = 2, 3 do it("m" .. i, function() pending("there is no monitor " .. i) end) end]] }
    local _, out = directory:run("swaplab test a.lua --headless")
    assert.equal([[
Skips by reason:
    2  there is no monitor 2 (and similar)
Failures by cause:
    5  ResizeBuffers(count 2, 1x480) from game.exe+0x1A2B breaks R14: busy (and similar)
         r1
         r2
         r3
         and 2 more
    2  stale size: the screen shows a frame drawn for 1x2, not 3x4 (and similar)
         s1
         s2
    1  the program exited with code 3 (0x3)
         crash
    1  the program exited with code 5 (0x5)
         other crash
    1  ResizeBuffers(count 2, 1x480) from game.exe+0x1A2C breaks R14: busy
         other caller
    1  a.lua:6: expected 1, got 2
         a
    1  a.lua:7: expected 3, got 4
         b
0 passed, 12 failed, 2 skipped
]], out:match("Skips by reason.*"))
  end)

  it("keeps the capture that was judged, and only while it is the failure's", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[LAB
      local function fail_check() lab.policy.resize("fixed") lab.window:resize(810, 610) return lab.check.picture { timeout = 0 } end
      it("check", function() local ok, message = fail_check() lab.window:resize(300, 200) assert(ok, message) end)
      it("unrelated", function() fail_check() lab.window:resize(310, 210) error "later" end)
      it("capture", function() local image = lab.screen.capture() lab.window:resize(320, 220) assert.equal(-1, (image:pixel(0, 0))) end)
      it("earlier capture", function() lab.screen.capture():size() lab.window:resize(330, 230) error "later" end)
      it("reference", function()
        local image = lab.screen.capture() lab.window:resize(340, 240)
        assert(lab.check.reference("none.png", { image = image }))
      end)]] }
    directory:run("swaplab test a.lua")
    for name, width in pairs { check = 810, unrelated = 310, capture = 800, ["earlier-capture"] = 330, reference = 800 } do
      assert.equal(width, (string.unpack(">I4", directory:read("swaplab-failures/" .. name .. ".png"), 17)), name)
    end
  end)
end)

describe("--known-failures:", function()
  local SPEC = [[LAB local run_count = 0
    for _, name in ipairs { "a", "#b", "c # d\1", "e" } do it(name, function() error "wrong" end) end
    it("fixed", function() end)
    it("flaky", function() run_count = run_count + 1 assert(run_count % 2 == 0) end)]]

  it("accepts names as they are printed, and reports the lines that can go", function()
    local directory <close> = shell.create_directory { ["a.lua"] = SPEC,
      list = "\u{FEFF}FAIL  a\r\n# a comment\r\n\r\n  \\#b \r\nnot ok 3 - c \\# d\\\\x01\r\na.lua:2: e [buffers=2]\r\nfixed\r\nflaky\r\ngone" }
    local status, out = directory:run("swaplab test a.lua --headless --known-failures list --repeat 2 --matrix buffers=2,3")
    assert.equal(1, status)
    assert_contains(out, "known a [buffers=3]\n      a.lua:2: wrong\n")
    assert.equal([[
Failures by cause:
    2  wrong
         e [buffers=3]
list:7: "fixed" is listed as a known failure, but passed
list:9: "gone" matches no test
6 passed, 2 failed, 16 skipped
]], out:match("Failures by cause.*"))
  end)

  it("a written list makes the run pass, in TAP and JUnit too", function()
    local directory <close> = shell.create_directory { ["a.lua"] = SPEC }
    assert.equal(1, (directory:run("swaplab test a.lua --headless --write-known-failures list")))
    assert.equal("\\#b\na\nc # d\\x01\ne\nflaky\n", directory:read("list"):match("^#.-\n(.*)"))
    local out = directory:ok("echo fixed >>list; swaplab test a.lua --headless --known-failures list --tap --junit j.xml >tap && prove --exec cat tap")
    assert.matches("TODO passed: +5\n.*Result: PASS", out)
    assert.matches("\n# 1 passed, 0 failed, 5 skipped\n$", directory:read("tap"))
    assert.matches("^0 5 known failure: a.lua:2: wrong",
      (directory:ok([[xmllint --xpath 'concat(count(//failure), " ", count(//skipped), " ", //skipped/@message)' j.xml]])))
  end)

  it("never excuses a worker's crash or a file that does not load", function()
    local directory <close> = shell.create_directory {
      ["a.lua"] = "it('crash', function() os.exit(66) end)", ["b.lua"] = "it('x'", list = "crash\nb.lua loads\n" }
    local status, out = directory:run("swaplab test a.lua b.lua --headless --known-failures list")
    assert.equal(1, status)
    assert.matches("\n0 passed, 2 failed, 0 skipped\n$", out)
  end)

  it("refuses a list that cannot be read, and never replaces one", function()
    local directory <close> = shell.create_directory { ["a.lua"] = SPEC, list = "a\n", wide = "\xFF\xFEa\0" }
    for options, message in pairs {
      ["--known-failures none"] = "cannot read none", ["--known-failures wide"] = "UTF-16",
      ["--known-failures list --junit list --overwrite"] = "which this run reads", ["--write-known-failures list"] = "--overwrite",
    } do
      local status, _, err = directory:run("swaplab test a.lua --headless " .. options)
      assert.equal(2, status)
      assert_contains(err, message)
    end
    assert.equal("a\n", directory:read("list"))
  end)
end)

describe("a --target", function()
  -- swaplab itself is the program. It clears to 3366CC; the key T draws a triangle, B turns the window black, and X exits later.
  local PROGRAM = [[LAB
    lab.scene.set { clear = { 0.2, 0.4, 0.8 }, vertices = {} }
    lab.on("key", function(event)
      if event.key == "t" then lab.scene.set { vertices = { { 0, 0.5, 0, 1, 0, 0 }, { 0.5, 0, 0, 1, 0, 0 }, { 0, 0, 0, 1, 0, 0 } } } end
      if event.key == "b" then lab.scene.set { clear = { 0, 0, 0 }, vertices = {} } end
      if event.key == "x" then lab.task(function() lab.wait.seconds(1.5) os.exit(7) end) end
    end)]]
  local SPEC = [[LAB
    for _, key in ipairs { "n", "t", "b" } do it("key " .. key, function() lab.window:press(key) assert(lab.check.picture { timeout = 0 }) end) end
    it("dies", function() lab.window:press("x") assert(lab.check.picture { timeout = 20 }) end)]]

  local function get_target_option(arguments)
    return " --target " .. shell.quote(shell.root .. "/build/mingw/swaplab.exe program.lua " .. arguments)
  end

  it("of one colour is blank, with the stamp too, and the failure names the option", function()
    local directory <close> = shell.create_directory { ["program.lua"] = PROGRAM, ["a.lua"] = SPEC }
    local _, out = directory:run("swaplab test a.lua --filter 'key n' --filter 'key t'" .. get_target_option("--stamp"))
    assert.matches("FAIL  key n\n[^\n]*blank: [^\n]*apart from the frame stamp[^\n]*add %-%-target%-color 3366CC\n.*ok    key t", out)
  end)

  it("with --target-color must show that colour, and a crash keeps the rejected capture", function()
    local directory <close> = shell.create_directory { ["program.lua"] = PROGRAM, ["a.lua"] = SPEC }
    local _, out = directory:run("swaplab test a.lua --target-color 3366cd" .. get_target_option("--stamp"))
    assert.matches("ok    key n.*wrong colour: expected 3366CD, got FF0000.*%-%-target%-color 3366CD.*blank: expected the colour 3366CD, but .* is 000000", out)
    assert.matches("exited with code 7.*screenshot: swaplab%-failures/dies.png", out)
  end)

  it("with a minimum size does not stop the monkey", function()
    local directory <close> = shell.create_directory()
    local out, err = directory:ok("swaplab monkey --seed 7 --steps 4 --only resize --target " .. shell.quote(shell.textbook .. " --min-size 700x500"))
    assert.matches("^4 steps passed", out)
    assert.matches("700x500, not 302x412, so refused sizes are skipped", err)
  end)

  it("gets only device losses and presentation policies from the monkey's faults and policies", function()
    local directory <close> = shell.create_directory { ["a.lua"] = [[local operations = require "swaplab.testing.operations"
      local next_step = operations.generator(require("swaplab.runtime.random").stream(1), { fault = true, policy = true }, true)
      for _ = 1, 200 do local step = next_step() print(step.operation.apply({}, table.unpack(step.arguments))) end os.exit(0)]] }
    local out = directory:ok("swaplab a.lua --headless")
    for _, pattern in ipairs { 'lab.policy.present[^\n]*', 'lab.device:remove[^\n]*', 'lab.fault[^\n]*"DXGI_ERROR_DEVICE_RE%u+" }' } do
      assert.matches(pattern, out)
      out = out:gsub(pattern, "")
    end
    assert.matches("^%s*$", out)
  end)
end)

it("the launcher chooses Wine's Vulkan renderer, except for a target without the layer", function()
  local directory <close> = shell.create_directory()
  local function get_config(prefix, arguments)
    return (directory:ok(("unset WINE_D3D_CONFIG; %s %s sh -c 'printf %%s \"$WINE_D3D_CONFIG\"' %s"):format(prefix, shell.launch, arguments)))
  end
  assert.equal("", get_config("", "test --target a.exe"))
  assert.equal("renderer=vulkan", get_config("", "test --target=a.exe --layer"))
  assert.equal("renderer=vulkan", get_config("", "a.lua -- --target"))
  assert.equal("csmt=0", get_config("WINE_D3D_CONFIG=csmt=0", "test --target a.exe"))
end)
