-- Scripts as people save them, and scripts that go wrong. Each is given to another swaplab process.
local steps = require "steps"

---Writes files into a new directory and runs main.lua there, headless.
---@param contents table<string, string>
---@param timeout number?
---@return integer status
---@return string output
local function run(contents, timeout)
  return require("swaplab.testing.nested")(contents, timeout or 20)
end

steps.for_host(describe)("lua:", function()
  it("a script with a BOM, a #! line and CR LF runs like the clean one, also through require", function()
    local status, output = run {
      ["main.lua"] = '\xEF\xBB\xBF#!/usr/bin/env swaplab\r\nprint(require "other", debug.getinfo(1).currentline)\r\n',
      ["other.lua"] = "\xEF\xBB\xBF#!lua\r\nreturn [[a\r\nb]]\r\n",
    }
    assert.same({ 0, "a\nb\t2\n" }, { status, output })
  end)

  it("a script saved as UTF-16 gets a message that names the encoding", function()
    local status, output = run { ["main.lua"] = "\xFF\xFE" .. ("print(1)"):gsub(".", "%0\0") }
    assert.equal(2, status)
    assert.matches("main.lua is saved as UTF%-16", output)
  end)

  for _, case in ipairs {
    { "the script", "fail()" },
    { "a task", "lab.task(function() lab.wait.frames(1); fail() end)" },
    { "a handler", 'lab.on("frame", function() fail() end)' },
    { "a condition", "lab.wait.condition(function() fail() end)" },
    { "a resize policy", "lab.policy.resize(function() fail() end)" },
    { "a presentation policy", "lab.policy.present { start = function() fail() end }" },
  } do
    it(("an error in %s gives file, line and traceback"):format(case[1]), function()
      local status, output = run {
        ["main.lua"] = 'local lab = require "swaplab"\nlocal function fail() error("broken") end\n' .. case[2] .. "\nlab.wait.frames(9)",
      }
      assert.equal(1, status)
      assert.matches("main.lua:2: broken\nstack traceback:.*main.lua:3:", output)
    end)
  end

  it("the time limit ends one endless pattern match", function()
    local status, output = run({ ["main.lua"] = '("a"):rep(99999):find(("a*"):rep(20) .. "b")' }, 0.2)
    assert.equal(1, status)
    assert.matches("timed out", output)
  end)
end)
