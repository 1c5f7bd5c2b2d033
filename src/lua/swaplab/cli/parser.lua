-- The command line's grammar. Help and shell completions come from it too.
local argparse = require "argparse"
local expect = require "swaplab.runtime.expect"
local log = require "swaplab.runtime.log"

local parser = {}

---Each command's module.
parser.COMMANDS = {
  run = "run", test = "test", monkey = "monkey", compare = "compare", analyze = "analyze", validate = "validate",
  info = "info", init = "starter", completion = "completion",
}

---@param name string
---@param low number
---@param high number
---@param whole boolean?
---@return fun(text: string): number?, string?
local function number(name, low, high, whole)
  return function(text)
    local value = tonumber(text)
    if value and whole then value = math.tointeger(value) end
    if value and value >= low and value <= high then return value end
    return nil, ("%s must be a %snumber from %s to %s, not '%s'"):format(name, whole and "whole " or "", low, high, text)
  end
end

---@param text string
---@return integer[]?, string?
local function size(text)
  local width, height = text:match("^(%d+)[xX](%d+)$")
  width, height = math.tointeger(tonumber(width)), math.tointeger(tonumber(height))
  if width and height and math.min(width, height) >= 1 and math.max(width, height) <= expect.MAX_SIDE then return { width, height } end
  return nil, ("--size must be WIDTHxHEIGHT, each a whole number from 1 to %d, not '%s'"):format(expect.MAX_SIDE, text)
end

---@param text string
---@return table?, string?
local function display(text)
  local low, high = text:match("^([%d.]+)%-([%d.]+)$")
  local min_hz, hz = tonumber(low), tonumber(high or text)
  if hz and hz >= 1 and hz <= 10000 and (not low or min_hz and min_hz >= 1 and min_hz < hz) then return { hz = hz, min_hz = min_hz } end
  return nil, ("--display must be a rate such as 144, or a range such as 48-144, from 1 to 10000 Hz, not '%s'"):format(text)
end

---@param text string
---@return string?, string?
local function parse_loss_response(text)
  if text == "recover" or text == "exit" then return text end
  return nil, ("--on-device-loss must be recover or exit, not '%s'"):format(text)
end

---@param text string
---@return integer?, string?
local function parse_color(text)
  local digits = text:match("^#?(%x%x%x%x%x%x)$")
  if digits then return tonumber(digits, 16) end
  return nil, ("--target-color must be six hexadecimal digits, as in 3366CC, not '%s'"):format(text)
end

local MAX_SWEEP_VALUES = 100

---@param text string
---@return { key: string, texts: string[] }?, string?
local function parse_sweep(text)
  local key, list = text:match("^([%w_]+)=([^\\/]+)$")
  local texts = {}
  for item in ((list or "") .. ","):gmatch("%s*(.-)%s*,") do
    if item == "" or item:find("[=:]") then
      return nil, ("--sweep must be one policy option and its values, as in margin=0.5,1,2, not '%s'"):format(text)
    end
    texts[#texts + 1] = item
  end
  if #texts > MAX_SWEEP_VALUES then return nil, ("--sweep takes at most %d values, not %d"):format(MAX_SWEEP_VALUES, #texts) end
  return { key = key, texts = texts }
end

---An option without `value` is a flag.
---@type table<string, { [1]: string, value: string?, convert: function?, many: boolean? }>
local OPTIONS = {
  size = { "The client area's size.", value = "WxH", convert = size },
  api = { "The Direct3D version (d3d12).", value = "d3d12|d3d11", convert = function(text)
    if text == "d3d12" or text == "d3d11" then return text end
    return nil, ("--api must be d3d12 or d3d11, not '%s'"):format(text)
  end },
  adapter = { "An adapter's number, part of its name, or warp.", value = "N|NAME|warp" },
  resize_policy = { "A built-in resize policy or a Lua file, as in debounce:seconds=0.2.", value = "P" },
  present_policy = { "A built-in presentation policy or a Lua file, as in cap:fps=30.", value = "P" },
  headless = { "Draw offscreen, against a modelled display." },
  display = { "The modelled display's refresh rate, or its variable range.", value = "HZ|MIN-MAX", convert = display },
  composed = { "Model frames as going through the compositor." },
  stamp = { "Draw the frame stamp." },
  shader = { "An HLSL file with a pixel shader named main.", value = "FILE" },
  frames = { "The number of frames to run.", value = "N", convert = number("--frames", 1, 2000000000, true) },
  timeout = { "Fail after this long; in test, monkey and --check, for each test or check.", value = "SECONDS", convert = number("--timeout", 0.001, 1e9) },
  csv = { "Write each frame's times in PresentMon's columns.", value = "FILE" },
  trace = { "Write each intercepted call in the Chrome trace format.", value = "FILE" },
  verbose = { "Log each rebuild." },
  debug = { "Turn on the Direct3D debug layer." },
  watch = { "Reload when the script, a module, a policy or the shader is saved." },
  repl = { "Evaluate Lua from standard input." },
  record = { "Write what is done to the window as a script.", value = "FILE" },
  overwrite = { "Let an output replace a file that swaplab did not write." },
  target = { "Start this program and drive its window.", value = "COMMAND" },
  target_title = { "A Lua pattern for its window's title. Alone, it attaches to a running program.", value = "PATTERN" },
  target_key = { "The program's fullscreen key (alt+enter).", value = "KEYS" },
  target_color = { "The one colour that the program's whole window must show.", value = "RRGGBB", convert = parse_color },
  layer = { "With --target: load swaplab's layer into the program." },
  on_device_loss = { "With --layer: what the program does after a device loss (recover).", value = "recover|exit", convert = parse_loss_response },
  filter = { "Run only the tests whose full name holds this text.", value = "TEXT", many = true },
  list = { "List the tests and run none." },
  ["repeat"] = { "Run each test this many times.", value = "N", convert = number("--repeat", 1, 100000, true) },
  shuffle = { "Run the tests in an order drawn from --seed." },
  seed = { "The seed for what is random.", value = "N", convert = number("--seed", 0, 1 << 53, true) },
  matrix = { "Run each test with each value, as in resize=exact,grow or buffers=2,3.", value = "KEY=A,B", many = true },
  tap = { "Write TAP to standard output." },
  junit = { "Write JUnit XML.", value = "FILE" },
  known_failures = { "Tests that may fail without failing the run, one full name a line.", value = "FILE" },
  write_known_failures = { "Write the names of the tests that failed, for --known-failures.", value = "FILE" },
  update = { "Rewrite reference images that differ." },
  failures = { "The directory for screenshots and shrunk specs (swaplab-failures).", value = "DIRECTORY" },
  steps = { "The number of operations (200).", value = "N", convert = number("--steps", 1, 100000000, true) },
  only = { "Draw operations only from these groups: resize, window, swapchain, policy, fault, scale, monitor, focus, style, limit, windows.", value = "A,B" },
  live = { "Run on the device, not in virtual time." },
  workload = { "steady, jittery, spiky or overloaded, as in jittery:cpu=4,gpu=6; or a Lua or PresentMon file.", value = "W" },
  process = { "The capture's process, by name or number, or a swap chain's address.", value = "NAME" },
  sweep = { "Run each policy that has this option with each value, as in margin=0.5,1,2.", value = "KEY=A,B,C", convert = parse_sweep },
  max_missed = { "Rank only the policies that miss at most this share of frames.", value = "PERCENT", convert = number("--max-missed", 0, 100) },
  independent_flip = { "Model independent flip, though the capture's frames were composed." },
  html = { "Write a report with charts.", value = "FILE" },
  check = { "Try screen capture, corners, foreground, frame statistics, exclusive fullscreen and the debug layer." },
  json = { "Write JSON to standard output." },
}

local HOST = "api size adapter headless display composed verbose debug trace csv overwrite "
local POLICIES = "resize_policy present_policy "
local TARGET = "target target_title target_key target_color layer on_device_loss "

---@param word string
---@return boolean
function parser.takes_value(word)
  local option = OPTIONS[word:gsub("^%-%-", ""):gsub("%-", "_")]
  return option ~= nil and option.value ~= nil
end

---@return table
function parser.build()
  local root = argparse("swaplab", "A Direct3D 12 swap-chain laboratory, scripted in Lua.",
    "The command `run` may be left out: swaplab [SCRIPT.lua] [OPTIONS] [-- ARGS]\n"
    .. "`swaplab COMMAND --help` lists a command's options, and `swaplab --version` gives the version.")
  root:command_target("command"):help_max_width(110):usage_max_width(110)
  local function command(name, summary, names)
    local added = root:command(name, summary)
    for key in names:gmatch("%S+") do
      local option = OPTIONS[key]
      local element = added[option.value and "option" or "flag"](added, "--" .. key:gsub("_", "-"), option[1])
      if option.value then element:argname(option.value):convert(option.convert or tostring):count(option.many and "*" or "0-1") end
      if key == "sweep" then element:overwrite(false) end -- a second one would silently replace the first
    end
    return added
  end
  command("run", "Open the window and run a script.", HOST .. POLICIES .. "stamp shader frames timeout watch repl record " .. TARGET)
    :argument("script", "A Lua file. Without one, just the triangle."):args("?")
  command("test", "Run specs, or the built-in scenarios.",
    "filter list repeat shuffle seed matrix tap junit known_failures write_known_failures update failures timeout stamp "
    .. HOST .. POLICIES .. TARGET)
    :argument("paths", "Spec files or directories."):args("*")
  command("monkey", "Run seeded random operations, checked at every step.", "seed steps only failures timeout stamp " .. HOST .. POLICIES .. TARGET)
  command("compare", "Put presentation policies side by side on one workload.",
    "workload process sweep max_missed frames seed live html json timeout independent_flip " .. HOST .. TARGET)
    :argument("policies", "Built-in names or Lua files."):args("+")
  command("analyze", "Show a capture's frame rate, lows, latency and worst hitches.", "process json html overwrite timeout")
    :argument("capture", "A file of PresentMon, FrameView, OCAT or CapFrameX, or of --csv.")
  command("validate", "Check the display model against PresentMon captures.", "display json timeout")
    :argument("captures", "CSV files."):args("+")
  command("info", "Show adapters, monitors, modes and what this stack supports.", "check json api adapter headless verbose debug timeout")
  command("init", "Write a starter script, policy, spec and editor settings.", "overwrite"):argument("directory", "Where (here)."):args("?")
  command("completion", "Write a shell's completion script.", ""):argument("shell"):choices { "bash", "zsh", "fish" }
  return root
end

---@param words string[]
---@return table options
function parser.parse(words)
  local ok, result = parser.build():pparse(words)
  if ok and result.target_color and not (result.target or result.target_title) then
    log.fatal(log.USAGE, "--target-color needs --target or --target-title")
  end
  if ok and result.composed and result.independent_flip then log.fatal(log.USAGE, "--composed cannot be used with --independent-flip") end
  if ok then return result end
  local unknown, flags = result:match("^unknown option '([^']*)'$"), {}
  for _, key in ipairs(expect.keys(OPTIONS)) do flags[#flags + 1] = "--" .. key:gsub("_", "-") end
  local nearest = expect.nearest(unknown, flags)
  if nearest then result = result .. (nearest == unknown and " for this command" or ("; did you mean '%s'?"):format(nearest)) end
  return log.fatal(log.USAGE, "%s (see swaplab %s --help)", result:gsub("\nDid", "; did"), words[1])
end

return parser
