local shell = require "shell"

-- A PE32 console program with one section, whose entry point returns.
local function create_32_bit_program()
  local function pad(text, size) return text .. ("\0"):rep(size - #text) end
  local file_header = string.pack("<c4I2I2I4I4I4I2I2", "PE", 0x14C, 1, 0, 0, 0, 224, 0x102)
  local optional_header = string.pack("<I2I2I4I4I4I4I4I4I4I4I4I2I2I2I2I2I2I4I4I4I4I2I2I4I4I4I4I4I4", 0x10B, 0, 0x200, 0, 0, 0x1000, 0x1000, 0x2000,
    0x400000, 0x1000, 0x200, 4, 0, 0, 0, 4, 0, 0, 0x2000, 0x200, 0, 3, 0, 0x100000, 0x1000, 0x100000, 0x1000, 0, 16)
  local section = string.pack("<c8I4I4I4I4c12I4", ".text", 1, 0x1000, 0x200, 0x200, "", 0x60000020)
  return pad(pad("MZ", 60) .. string.pack("<I4", 64) .. file_header .. pad(optional_header, 224) .. section, 0x200) .. pad("\xC3", 0x200)
end

local function assert_refusal(command, pattern)
  local directory <close> = shell.create_directory { ["a.lua"] = "LAB lab.wait.frames(1)", ["old.exe"] = create_32_bit_program() }
  local status, _, err = directory:run(command)
  assert.matches(pattern, err)
  assert.equal(2, status)
end

describe("--layer names the cause for", function()
  it("a 32-bit program", function()
    assert_refusal("swaplab a.lua --layer --target old.exe", "old.exe.*32%-bit program")
  end)

  it("a program with no DXGI swap chain", function()
    assert_refusal("SWAPLAB_CLOCK_SPEED=30 swaplab a.lua" .. shell.get_layer_options(shell.no_chain, "gdi"), "no_chain.exe gdi has made no DXGI swap chain")
  end)

  for _, case in ipairs { { "a.lua", "launch-and-wait" }, { "a.lua", "launch-and-exit" }, { "", "launch-and-exit" } } do
    it(("a launcher (%s %s)"):format(case[2], case[1]), function()
      assert_refusal("swaplab " .. case[1] .. shell.get_layer_options(shell.no_chain, ("%s Z:%s gdi"):format(case[2], shell.no_chain)),
        "is a launcher.*give %-%-target the program that draws")
    end)
  end

  it("an attached program", function()
    assert_refusal("swaplab a.lua --layer --target-title Game", "%-%-layer.*%-%-target")
  end)

  it("a missing DLL", function()
    assert_refusal(("cp %s/build/mingw/swaplab.exe . && %s swaplab.exe a.lua"):format(shell.root, shell.launch) .. shell.get_layer_options(shell.textbook),
      "swaplab_layer.dll is missing")
  end)
end)
