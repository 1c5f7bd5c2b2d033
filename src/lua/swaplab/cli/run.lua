-- swaplab [SCRIPT.lua]
local files = require "swaplab.runtime.files"
local log = require "swaplab.runtime.log"
local loop = require "swaplab.runtime.loop"
local scene = require "swaplab.gpu.scene"
local session = require "swaplab.runtime.session"
local setup = require "swaplab.setup"
local source = require "swaplab.runtime.source"
local tasks = require "swaplab.runtime.tasks"

local run = {}

---@param options table
---@return function? chunk
local function compile(options)
  if not options.script then return nil end
  source.directory = files.get_directory(options.script)
  local chunk, error_message, unreadable = source.compile(options.script)
  if chunk then return chunk end
  if unreadable or not options.watch then log.fatal(unreadable and log.USAGE or log.FAILED, "%s", error_message) end
  log.note("%s", error_message)
end

---@param options table
---@param chunk function?
local function start_script(options, chunk)
  if options.shader then
    local ok, error_message = scene.load_shader(options.shader, session.get_first_window())
    if not ok and not options.watch then log.fatal(log.USAGE, "%s", error_message) end
    if not ok then log.note("%s", error_message) end
  end
  if chunk then tasks.spawn(function() chunk(table.unpack(options.args)) end) end
end

---@param options table
local function check(options)
  if options.record and (options.headless or options.target or options.target_title) then
    log.fatal(log.USAGE, "--record needs swaplab's own window")
  end
  if (options.target or options.target_title) and not (options.script or options.repl or options.layer) then
    log.fatal(log.USAGE, "--target needs a script, --repl, --layer, or the command test or monkey")
  end
  local inputs = { options.script }
  inputs[#inputs + 1] = options.shader
  setup.check_outputs(options, inputs)
end

---@return boolean
local function are_windows_idle()
  for _, window in ipairs(session.windows) do
    if not window.actions:is_idle() then return false end
  end
  return true
end

---@param options table
---@return integer status
function run.main(options)
  check(options)
  local chunk = compile(options)
  local window = setup.apply(options)
  setup.open_outputs(options)
  setup.install_error_handlers(options)
  loop.frame_limit = options.frames or math.huge
  io.stdout:setvbuf("line")
  if options.record then require("swaplab.window.recorder").start() end
  if options.watch then
    require("swaplab.cli.watch").start(function()
      window.frames:load_default_policies()
      start_script(options, options.script and source.compile(options.script))
    end)
  end

  local is_hosted = window.driver:supports("viewport")
  -- With no window of its own to close, a run ends with its last task. --frames alone has none to wait for.
  local follows_program = options.layer and (options.watch or options.frames or not (options.script or options.repl))
  local ends_with_tasks = not window.driver:supports("interactive") and not (options.watch or options.repl or options.frames and is_hosted or follows_program)
  function loop.after_tasks()
    if ends_with_tasks and not tasks.pending()[1] and are_windows_idle() then loop.quit(0) end
  end
  start_script(options, chunk)
  if options.repl then require("swaplab.cli.repl").start() end
  if not loop.status and is_hosted then session.start() end
  if not loop.status and follows_program then tasks.spawn(function() loop.quit(window.driver:wait_for_end(options.frames)) end, true) end
  loop.after_tasks()
  local status = loop.run()
  local violation_count = session.device_owner:get_counters().violations
  if violation_count > 0 then log.note("Windows' rules were broken %s", violation_count == 1 and "once" or violation_count .. " times") end
  if status == 0 and not options.watch and window.driver:get_policy_error() then status = log.FAILED end
  if options.csv and status == 0 and window.driver:get_frame_counters().frames == 0 then
    log.note("no frame was presented, so --csv %s was not written", options.csv)
  end
  return status
end

return run
