-- The layer in programs that are not ours. Each failure here is a fault of that program.
local shell = require "shell"

local LOSS, CLOSE = "loss while normal", "closed while it is fullscreen"
local CORRECT_SCENARIOS = { "a normal window is back exactly", "minimising and restoring", "the last of many sizes" }

describe("another author's program:", function()
  local programs, is_wine_8

  setup(function()
    local directory <close> = shell.create_directory()
    programs = directory:ok(shell.quote(shell.root .. "/scripts/lib/third-party-programs")):match("[^\n]+")
    is_wine_8 = directory:ok("wine --version"):find("^wine%-8%.") ~= nil
  end)

  -- Returns the report, after checking that the scenarios without a known fault pass.
  local function run_scenarios(program, arguments, options, faulty_scenarios)
    local directory <close> = shell.create_directory()
    local command = "SWAPLAB_DESKTOP=virtual swaplab test " .. options .. shell.get_layer_options(programs .. "/" .. program, arguments)
    for _, list in ipairs { CORRECT_SCENARIOS, faulty_scenarios } do
      for _, name in ipairs(list) do command = command .. " --filter " .. shell.quote(name) end
    end
    local _, report = directory:run(command)
    for _, name in ipairs(CORRECT_SCENARIOS) do assert.matches("ok    [^\n]*" .. name, report) end
    return report
  end

  it("Dear ImGui's Direct3D 11 example resizes rightly, and is released in fullscreen", function()
    assert.matches("Release%(%) from imgui_d3d11.exe%+0x%x+ breaks R35", run_scenarios("imgui_d3d11.exe", nil, "", { CLOSE }))
  end)

  it("Dear ImGui's Direct3D 12 example resizes rightly, and does not survive a device loss", function()
    local options = is_wine_8 and "--target-color 738C99" or "" -- docs/rules.md says why
    assert.matches("after a device loss, expected a new device and frames", run_scenarios("imgui_d3d12.exe", nil, options, { LOSS }))
  end)

  it("SDL's Direct3D 11 renderer resizes rightly, and closes in order", function()
    assert.matches("4 passed, 0 failed", run_scenarios("sdl_testdraw2.exe", "--renderer direct3d11 --resizable --vsync", "", { CLOSE }))
  end)
end)
