-- Other programs as Windows 11 shows them, by way of tests/baseline/composed.c.
local shell = require "shell"

local COMPOSED = shell.root .. "/build/mingw/composed.exe"
local PRELUDE = ([[LAB
  local function get_error() return select(2, lab.check.picture { timeout = 0 }) or "passed" end
  local function cover_window()
    local process = assert(require("swaplab.native").process.start(%q))
    local deadline = lab.now() + 20
    while not get_error():find("covers it") do assert(lab.now() < deadline, "no covering window was named") end
    return process
  end
]]):format(('"%s" --topmost'):format(COMPOSED))

-- Runs `body` as one test, which must pass. Returns standard error.
local function run_test(target_arguments, body, options)
  local directory <close> = shell.create_directory { ["a.lua"] = ('%s it("test", function() %s end)'):format(PRELUDE, body) }
  local target = target_arguments and "--target " .. shell.quote(COMPOSED .. " " .. target_arguments) or ""
  local out, err = directory:ok(("SWAPLAB_DESKTOP=laptop swaplab test a.lua %s %s"):format(target, options or ""))
  assert.matches("1 passed, 0 failed, 0 skipped", out)
  return err
end

describe("a --target with rounded corners:", function()
  it("passes if it is correct, and is stored as a reference", function()
    run_test("", [[
      lab.window:resize(600, 400)
      assert(lab.check.picture())
      local image = lab.screen.capture()
      assert.are_not.same({ image:pixel(0, 300) }, { image:pixel(0, 399) })
      assert(lab.check.reference("a.png"))
      lab.window:resize(300, 16)
      assert(lab.check.picture())]], "--update")
  end)

  it("has a readable stamp in a rounded top corner", function()
    run_test("--no-caption --bug frozen", [[assert.matches("^frozen", get_error())]])
  end)

  it("fails if it is blank", function()
    run_test("--bug blank", [[lab.window:resize(600, 400) assert.matches("^blank", get_error())]])
  end)
end)

describe("a --target that is stretched to 125%:", function()
  it("passes at each size if it is correct, and its frames are counted", function()
    run_test("--unaware", [[
      assert.equal(96, lab.window:dpi())
      for _, size in ipairs { { 601, 401 }, { 603, 402 }, { 604, 404 } } do
        lab.window:resize(size[1], size[2])
        assert(lab.check.picture())
      end
      lab.window:resize(500, 400)
      assert(lab.wait.frames(3))
      assert.same({ 400, 320 }, { table.unpack({ lab.screen.capture():stamp() }, 1, 2) })
      assert(lab.check.reference("a.png"))
      assert(lab.wait.frames(3))
      require("swaplab.window.check").updates = false
      assert(lab.check.reference("a.png"))]], "--update")
  end)

  it("fails with a stale size", function()
    run_test("--unaware --bug stale", [[
      lab.window:resize(750, 500)
      assert.matches("^stale size: .* not 600x400 %(750x500 on the screen, stretched to 125%%%)", get_error())]])
  end)
end)

describe("a window that another program covers:", function()
  local BODY = [[
    lab.window:resize(600, 400)
    assert(lab.check.picture())
    local _ <close> = cover_window()
    assert.matches('another program\'s window covers it: ".*", of class "composed"', get_error())
    assert.matches("whole window.*covers it", select(2, lab.check.reference("a.png")))]]

  it("fails, and names that program's window", function()
    run_test(nil, BODY, "--update")
  end)

  it("fails also as a --target with no stamp, of which a note tells", function()
    assert.matches("no frame stamp was found", run_test("--no-stamp", BODY, "--update"))
  end)
end)
