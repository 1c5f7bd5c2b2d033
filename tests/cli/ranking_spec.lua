local json = require "dkjson"
local shell = require "shell"

local function compare(directory, arguments)
  return json.decode((directory:ok("swaplab compare --json --frames 2000 " .. arguments)))
end

describe("swaplab compare's decision:", function()
  it("prefers the full rate without tearing to a lower latency, and says why", function()
    local directory <close> = shell.create_directory()
    local text = directory:ok("swaplab compare vsync waitable waitable:latency=2 tearing --workload steady:cpu=10,gpu=10")
    assert.matches("\nwaitable +30.0 +30.0 +30.0 +0 [^\n]* 4\n", text) -- a steady half rate has no stutters
    assert.matches("\nwaitable:latency=2 [^\n]* best\n", text)
    assert.matches("\nwaitable:latency=2 is best: .* the lowest latency, 33.33 ms .*; tearing has 20.00 ms, but tears", text)
  end)

  it("--sweep varies the policies that have the option, and --max-missed moves the best row", function()
    local directory <close> = shell.create_directory {
      ["p.lua"] = "local lead = (...).lead or 0 local _ = (...).note\n"
        .. "return { swapchain = { waitable = true }, start = function(frame) return frame.next_vblank - lead / 1000 end }",
      ["w.lua"] = "return function(index) return index % 50 == 0 and 7 or 4, 1 end",
    }
    local arguments = "vsync p.lua:note=x --workload w.lua --sweep lead=10,6,9"
    local report = compare(directory, arguments .. " --max-missed 1 --csv f.csv")
    local rows = {}
    for i, row in ipairs(report.policies) do rows[i] = { row.policy, row.sweep_value, row.rank, row.within_limit } end
    assert.same({
      { "vsync", nil, 3, true }, { "p.lua:note=x,lead=10", 10, 2, true }, { "p.lua:note=x,lead=6", 6, 4, false }, { "p.lua:note=x,lead=9", 9, 1, true },
    }, rows)
    assert.same({ key = "lead", values = { 10, 6, 9 } }, report.sweep)
    assert.equal("p.lua:note=x,lead=9", report.best)
    assert.matches("lead=6 has 6.00 ms, but misses 2.00%% of frames", report.verdict)
    assert.matches(',Window,Policy\n[^\n]*,vsync\n.*,"p.lua:note=x,lead=9"\n$', directory:read("f.csv"))
    assert.matches("error +rank\n[^\n]*lead=6 [^\n]*best\n[^\n]*lead=9 .*\nvsync ", (directory:ok("swaplab compare --max-missed 2.5 " .. arguments)))
    report = compare(directory, "p.lua:lead=6 --workload w.lua --max-missed 0")
    assert.is_nil(report.best)
    assert.matches("^No policy is within %-%-max%-missed 0", report.verdict)
  end)

  it("refuses a sweep that is malformed, varies nothing or has a bad value", function()
    local directory <close> = shell.create_directory()
    for arguments, expected in pairs {
      ["cap --sweep fps=30,,60"] = "one policy option and its values", ["vsync triple --sweep fps=30"] = "nothing to vary",
      ["cap --sweep fps=30,fast"] = "fps",
    } do
      local status, _, err = directory:run("swaplab compare " .. arguments)
      assert.equal(2, status)
      assert.matches(expected, err)
    end
  end)
end)
