-- Applies the options that the commands share.
local device = require "swaplab.gpu.device"
local expect = require "swaplab.runtime.expect"
local files = require "swaplab.runtime.files"
local json = require "dkjson"
local log = require "swaplab.runtime.log"
local loop = require "swaplab.runtime.loop"
local native = require "swaplab.native"
local outputs = require "swaplab.runtime.outputs"
local recorder = require "swaplab.window.recorder"
local session = require "swaplab.runtime.session"
local stack = require "swaplab.runtime.stack"
local tables = require "swaplab.runtime.tables"
local tasks = require "swaplab.runtime.tasks"
local windows = require "swaplab.window.windows"

local setup = {
  ---Why the run is ending early, if it is.
  ---@type string?
  end_reason = nil,
}

---Calls `fn`, and takes an error in it for bad usage.
---@generic T
---@param fn fun(...: any): T
---@param ... any
---@return T
function setup.as_usage(fn, ...)
  local ok, result = xpcall(fn, tasks.capture, ...)
  if ok then return result end
  if log.is_fatal(result.error_value) then error(result.error_value) end
  return log.fatal(log.USAGE, "%s", result.message)
end

---@param value any
---@param names table<string, true>
local function gather_keys(value, names)
  for key, inner in pairs(type(value) == "table" and value or {}) do
    if type(key) == "string" then names[key] = true end
    gather_keys(inner, names)
  end
end

---Prints JSON with its keys in order, so that two runs can be compared as text.
---@param value table
function setup.print_json(value)
  local names = {}
  gather_keys(value, names)
  print(json.encode(value, { indent = true, keyorder = expect.keys(names) }))
end

---Protects the program and the files that a --target command names. Windows also tries each prefix as the program.
---@param command string
local function protect_target(command)
  local function protect_if_file(path)
    for _, candidate in ipairs { path, path .. ".exe" } do
      if files.get_kind(candidate) == "file" then outputs.protect_input(candidate) end
    end
  end
  for quoted in command:gmatch('"([^"]+)"') do protect_if_file(quoted) end
  for word, after in command:gmatch('([^%s"=]+)()') do
    protect_if_file(word)
    protect_if_file(command:sub(1, after - 1))
  end
end

---Reserves the outputs, or says before the run that one cannot be written or would replace a file that must stay.
---@param options table
---@param inputs string[] those known so far; others are registered as they are read
function setup.check_outputs(options, inputs)
  local has_target = options.target or options.target_title
  if options.layer and not options.target then
    log.fatal(log.USAGE, "--layer needs --target COMMAND: the layer is loaded only into a program that swaplab starts%s",
      has_target and ", and --target-title alone attaches to a running one" or "")
  end
  if options.on_device_loss and not options.layer then log.fatal(log.USAGE, "--on-device-loss needs --layer") end
  for _, key in ipairs { "csv", "trace", "present_policy" } do
    if options[key] and has_target and not options.layer then
      log.fatal(log.USAGE, "--%s acts on a swap chain, so it cannot be used with --target alone; add --layer", key:gsub("_", "-"))
    end
  end
  for _, path in ipairs(inputs) do outputs.protect_input(path) end
  protect_target(options.target or "")
  for _, key in ipairs { "csv", "trace", "html", "junit", "record" } do
    local path = options[key]
    if path then
      local is_recording = key == "record" and recorder.is_unedited_recording(path)
      outputs.reserve(key, path, is_recording, options.streams and options.streams[key])
    end
  end
end

---Starts writing the --csv and --trace that check_outputs has reserved.
---@param options table
function setup.open_outputs(options)
  if options.csv then native.host:start_csv(outputs.reserved.csv) end
  if options.trace then native.host:start_trace(outputs.reserved.trace) end
  native.frame.enable_stopwatch(options.csv ~= nil)
end

---@param options table
---@return table
function setup.display(options)
  local display = tables.merge(options.display or { hz = 60 }, { composed = options.composed })
  if display.composed and display.min_hz then log.fatal(log.USAGE, "variable refresh needs independent flip, so it cannot be --composed") end
  return display
end

---@param options table
---@return Window # the first, which is not open yet
function setup.apply(options)
  session.args, session.stamps = options.args, options.stamp or false
  session.overrides = { size = options.size, api = options.api, adapter = options.adapter, resize = options.resize_policy, present = options.present_policy }
  session.defaults.policies = { resize = options.resize_policy, present = options.present_policy }
  session.defaults.settings = { api = options.api }
  native.system.set_verbose(options.verbose)
  native.host:configure {
    headless = options.headless, debug = options.debug, stamp = options.stamp, display = setup.display(options), fixed = options.display ~= nil,
  }
  if options.adapter then
    local index, error_message = device.find_adapter(options.adapter)
    if not index then log.fatal(log.NO_GPU, "%s", error_message) end
    session.defaults.adapter = index --[[@as integer]]
    native.host:set_adapter(index)
  end
  local window = windows.create_first(options)
  if options.size then window.open_options.width, window.open_options.height = table.unpack(options.size) end
  setup.as_usage(window.frames.load_default_policies, window.frames)
  return window
end

---Makes errors, --timeout and Ctrl+C end the run with their message and status. A live run outlasts a script's errors.
---@param options table
function setup.install_error_handlers(options)
  local function explain(alarm, thread)
    local reasons = {
      timeout = ("timed out after %g s"):format(options.timeout or 0),
      interrupt = "interrupted",
      close = "the window was closed while the script was stuck",
    }
    setup.end_reason = setup.end_reason or reasons[alarm]
    log.note("%s%s", thread and stack.where(thread) or "", reasons[alarm])
    return alarm == "interrupt" and log.INTERRUPTED or log.FAILED
  end
  local function end_run(message, status)
    if not loop.status then log.note("%s", message) end
    setup.end_reason = setup.end_reason or message
    loop.quit(status)
  end
  loop.handle {
    error = function(error_value, message, traceback)
      if log.is_fatal(error_value) then return end_run(error_value.message, error_value.status) end
      message = message .. (traceback ~= "" and "\n" .. traceback or "")
      if options.watch or options.repl then log.note("%s", message) else end_run(message, log.FAILED) end
    end,
    alarm = function(alarm)
      local waiting = tasks.pending()[1]
      loop.quit(explain(alarm, waiting and waiting.thread))
    end,
    stuck = function(alarm) native.system.exit(explain(alarm, coroutine.running())) end,
    failure = end_run,
  }
  if options.timeout then native.system.set_deadline(options.timeout) end
end

---Runs `body` as a task, with frames going on, until it returns.
---@param body fun(): integer
---@return integer status
function setup.run_task(body)
  tasks.spawn(function() loop.quit(body()) end, true)
  return loop.run()
end

return setup
