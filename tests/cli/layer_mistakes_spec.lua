-- Which built-in scenario catches each mistake under the layer. scripts/mutants runs the cases tagged #full too.
local shell = require "shell"

local RESIZE, FULLSCREEN, LOSS = "picture is right at each size", "a normal window is back", "survives a loss while normal"

-- Each group has a program, its arguments and a scenario, which it passes. With each --bug it fails with that message.
local GROUPS = {
  { shell.textbook, "", RESIZE, {
    { "no-drain", "breaks R14" }, { "kept-buffer", "breaks R12.*; then the program exited with code 1", in_suite = true },
    { "stale-index", "breaks R24" },
  } },
  { shell.textbook, "--no-stretch", RESIZE, { { "outer-size", "stale size: the screen shows a frame drawn for" } } },
  { shell.textbook, "--tearing", RESIZE, { { "dropped-flags", "breaks R15" } } },
  { shell.textbook, "", FULLSCREEN, { { "lost-placement", "expected 800x600 at %(120, 80%), got 800x600 at %(50, 50%)" } } },
  { shell.textbook, "--exclusive", FULLSCREEN, { { "no-fullscreen-resize", "breaks R31", in_suite = true } } },
  { shell.textbook, "--exclusive --tearing --interval 0", FULLSCREEN, { { "tearing-in-fullscreen", "breaks R22" } } },
  { shell.textbook, "--exclusive", "closed while it is fullscreen", { { "release-in-fullscreen", "breaks R35" } } },
  { shell.textbook, "", "not resized for a minimised window", { { "zero-size", "the program exited with code 1" } } },
  { shell.textbook, "--do-not-wait", "WAS_STILL_DRAWING", { { "rebuild-on-still-drawing", "expected {.*resizes = 0.*got {.*resizes = [1-9]" } } },
  { shell.textbook, "", "left behind by each resize", { { "leak", "the device gained 4, 4, 4 references" } } },
  { shell.textbook, "", LOSS, {
    { "ignored-loss", "carries on regardless" }, { "crash-on-loss", "crashed with code 0xC0000005", in_suite = true },
    { "hang-on-loss", "the program hangs" }, { "device-leak", "breaks R47" },
  } },
  { shell.editor, "", RESIZE, { { "held-view", "breaks R12", in_suite = true } } },
  { shell.editor, "--recreate", RESIZE, { { "no-flush", "breaks R126" } } },
  { shell.editor, "--children 2", RESIZE, {
    { "stale-child", "the child viewport at .*stamp is unreadable" }, { "frozen-child", "the child viewport at .*no frame is shown" },
  } },
}

local function run_scenario(program, arguments, filter)
  local directory <close> = shell.create_directory()
  local _, out, err = directory:run("SWAPLAB_DESKTOP=virtual swaplab test --filter " .. shell.quote(filter) .. shell.get_layer_options(program, arguments))
  return out .. err
end

for _, group in ipairs(GROUPS) do
  local program, arguments, filter, mistakes = table.unpack(group)
  describe(("%s %s, in '%s',"):format(program:match("[^/]+$"), arguments, filter), function()
    it("passes #full", function()
      assert.matches("\n1 passed, 0 failed, 0 skipped", run_scenario(program, arguments, filter))
    end)

    for _, mistake in ipairs(mistakes) do
      it(("fails with --bug %s%s"):format(mistake[1], mistake.in_suite and "" or " #full"), function()
        local out = run_scenario(program, arguments .. " --bug " .. mistake[1], filter)
        assert.matches(mistake[2], assert(out:match("FAIL [^\n]*\n([^\n]*)"), out))
      end)
    end
  end)
end

describe("the editor passes a resize and a device loss with", function()
  for _, arguments in ipairs {
    "--create with-device --effect discard --format rgba8-srgb", "--children 3 --threads --present1 --recreate",
    "--create legacy --effect sequential #full", "--create legacy --effect flip-sequential --format bgra8 #full",
    "--create with-device --children 2 --effect discard #full", "--create composition #full", "--format rgb10a2 --present1 #full",
    "--format rgba16f #full", "--samples 4 #full", "--children 2 #full", "--threads #full", "--recreate #full",
  } do
    it(arguments, function()
      local directory <close> = shell.create_directory()
      local command = ("SWAPLAB_DESKTOP=virtual swaplab test %s/tests/layer/editor.lua"):format(shell.root)
      assert.matches("\n1 passed, 0 failed, 0 skipped", (directory:ok(command .. shell.get_layer_options(shell.editor, (arguments:gsub(" #full", ""))))))
    end)
  end
end)
