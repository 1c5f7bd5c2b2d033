-- The command that repeats a failed test.
local native = require "swaplab.native"
local reports = require "swaplab.testing.reports"

local repetition = { DEFAULT_TIMEOUT = 30 }

-- With --size, --display, --matrix and --timeout, these are the options that shape how one test runs.
local TEXT_OPTIONS = { "api", "adapter", "resize_policy", "present_policy", "target", "target_title", "target_key", "on_device_loss" }
local FLAGS = { "layer", "headless", "composed", "debug", "update" }

---@param options table
---@return string # must end the command, since it may hold the script's arguments
function repetition.format_options(options)
  local words = {}
  local function add_option(key, value)
    words[#words + 1] = (" --%s%s%s"):format(key:gsub("_", "-"), value:find("^%-") and "=" or " ", reports.quote(value))
  end
  for _, key in ipairs(TEXT_OPTIONS) do
    if options[key] then add_option(key, options[key]) end
  end
  for _, axis in ipairs(options.matrix or {}) do add_option("matrix", axis) end
  if options.target_color then add_option("target_color", ("%06X"):format(options.target_color)) end
  if options.size then add_option("size", ("%dx%d"):format(table.unpack(options.size))) end
  local display = options.display
  if display then add_option("display", (display.min_hz and ("%.14g-"):format(display.min_hz) or "") .. ("%.14g"):format(display.hz)) end
  if options.timeout ~= repetition.DEFAULT_TIMEOUT then add_option("timeout", ("%.14g"):format(options.timeout)) end
  for _, key in ipairs(FLAGS) do words[#words + 1] = options[key] and " --" .. key or nil end
  for index, argument in ipairs(options.args) do words[#words + 1] = (index == 1 and " -- " or " ") .. reports.quote(argument) end
  return table.concat(words)
end

---Writes as \xNN, which --filter decodes, what a terminal or the user's shell would alter.
---@param name string
---@return string
local function encode_filter(name)
  local function encode(character) return ("\\x%02X"):format(character:byte()) end
  name = name:gsub("\\(x%x%x)", "\\x5C%1")
  if not native.system.quirks.posix_shell then name = name:gsub('[%%!$`"]', encode) end
  return native.system.escape_controls(name)
end

---@param options table
---@param file string
---@param name string? the test's full name; without it, the whole file runs
---@return string
function repetition.format_command(options, file, name)
  local desktop = native.system.quirks.posix_shell and os.getenv("SWAPLAB_DESKTOP") or "managed"
  return ("%sswaplab test %s%s%s"):format(desktop ~= "managed" and "SWAPLAB_DESKTOP=" .. reports.quote(desktop) .. " " or "",
    reports.quote((file:gsub("^%-", "./-"))), name and " --filter=" .. reports.quote(encode_filter(name)) or "", repetition.format_options(options))
end

return repetition
