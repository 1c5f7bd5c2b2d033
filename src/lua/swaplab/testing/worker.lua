-- The process that runs tests. It reads its job from standard input and reports on standard output, one JSON object
-- a line, each after a mark that sets it apart from what the tests print.
local assertions = require "swaplab.testing.assertions"
local check = require "swaplab.window.check"
local events = require "swaplab.runtime.events"
local evidence = require "swaplab.window.evidence"
local files = require "swaplab.runtime.files"
local fixture = require "swaplab.testing.fixture"
local isolation = require "swaplab.testing.isolation"
local json = require "dkjson"
local log = require "swaplab.runtime.log"
local loop = require "swaplab.runtime.loop"
local native = require "swaplab.native"
local outcome = require "swaplab.runtime.outcome"
local outputs = require "swaplab.runtime.outputs"
local reset = require "swaplab.reset"
local session = require "swaplab.runtime.session"
local setup = require "swaplab.setup"
local source = require "swaplab.runtime.source"
local specs = require "swaplab.testing.specs"
local stack = require "swaplab.runtime.stack"
local supervisor = require "swaplab.testing.supervisor"
local tasks = require "swaplab.runtime.tasks"

local now = native.system.now

local worker = {}

local RECENT_EVENTS = 8

local options ---@type table

---@class Result
---@field status "passed"|"failed"|"skipped"
---@field message string?
---@field traceback string?
---@field recent string[]?
---@field screenshot string?
---@field is_worker_failure boolean? the worker crashed or had to be ended, or the run ended early

---What is going on, and how it has gone so far.
---@type { result: Result?, task: Task?, test: Test?, serial: integer, fatal: boolean? }
local current = { serial = 0 }

---How many leaks and debug-layer errors have already failed a test.
local reported = { leaks = 0, debug_errors = 0 }

---@param message table
local function write_message(message)
  io.stdout:write(supervisor.MARK, json.encode(message), "\n")
  io.stdout:flush()
end

---The supervisor's own outputs must not replace what this process reads.
local function send_inputs()
  for _, path in ipairs(native.outputs.take_new_inputs()) do write_message { type = "input", path = path } end
end

---@param message table
local function send(message)
  send_inputs()
  write_message(message)
end

---Reports what has failed since the last result, outside any test.
---@param stage string
local function send_stray_failure(stage)
  local result = current.result
  if result and result.status == "failed" then send { type = "failure", stage = stage, result = result } end
  current.result = nil
end

---Releases the device and closes the outputs, and reports what that reveals.
local function tear_down()
  send_stray_failure(supervisor.TEARDOWN)
  local write_error, leak_count, debug_error_count = native.system.shut_down()
  local errors = { write_error }
  if leak_count > reported.leaks then errors[#errors + 1] = ("%d references to the device leaked"):format(leak_count - reported.leaks) end
  if debug_error_count > reported.debug_errors then errors[#errors + 1] = "the debug layer reported an error" end
  current.result = errors[1] and { status = "failed", message = table.concat(errors, "\n") }
  send_stray_failure(supervisor.TEARDOWN)
  send { type = "closed" }
end

---@param result Result
local function send_result(result)
  send { type = "result", result = result }
  current = { serial = events.serial, fatal = current.fatal }
end

---@param window Window
---@param message string the failure's
---@return string?
local function save_screenshot(window, message)
  local pixels = check.get_evidence(message) or evidence.current or not window.stale_error and window.driver:capture_evidence()
  if not pixels or not options.failures then return nil end
  local path, saved
  local has_directory, error_message = files.make_directory(options.failures)
  if has_directory then
    path, error_message = files.create_unique(files.join(options.failures, (current.test.name:gsub("%W+", "-"):sub(1, 80))), ".png")
  end
  if path then saved, error_message = pixels:save(path) end
  if saved then return path end
  if path then os.remove(path) end
  log.note("no screenshot: %s", error_message)
end

---Notes the first thing that went wrong, with the evidence as it is at that moment.
---@param message string
---@param traceback string?
---@param window Window|Scope|nil the one that failed, if that is known
local function fail(message, traceback, window)
  if not current.result or current.result.status ~= "failed" then
    local failed_window = window or loop.current_window or check.failed_window or session.windows[1] --[[@as Window]]
    current.result = {
      status = "failed", message = message, traceback = traceback, screenshot = current.test and save_screenshot(failed_window, message),
      recent = failed_window and failed_window.driver:describe_history(RECENT_EVENTS, current.serial),
    }
  end
  if current.task then tasks.cancel(current.task) end
end

---@return string
local function describe_timeout()
  return ("timed out after %g s"):format(options.timeout)
end

---@type Handling
local handling = {
  error = function(error_value, message, traceback, window)
    if log.is_fatal(error_value) then
      send { type = "fatal", status = error_value.status, message = error_value.message }
      native.system.exit(error_value.status)
    elseif outcome.is_skip(error_value) then
      current.result = current.result or { status = "skipped", message = error_value.reason }
      if current.task then tasks.cancel(current.task) end
    else
      fail(message, traceback, window)
    end
  end,
  alarm = function(alarm)
    if alarm ~= "timeout" then native.system.exit(log.INTERRUPTED) end
    native.system.set_deadline(now() + supervisor.GRACE / 2) -- for after_each
    local thread = current.task and current.task.thread
    local window = current.task and current.task.scope or session.get_first_window() --[[@as Window]]
    local waiting_for = window.is_open and not window.stale_error and window.viewport:get_status().blocking_reason
    fail(stack.where(thread) .. describe_timeout() .. (waiting_for and "; the host is waiting for " .. waiting_for or ""), stack.traceback(thread), window)
  end,
  stuck = function(alarm)
    if alarm ~= "timeout" then native.system.exit(log.INTERRUPTED) end
    current.task = nil
    fail(stack.where() .. describe_timeout(), stack.traceback())
    send_result(current.result)
    tear_down()
  end,
  failure = function(message)
    if not current.fatal then fail(message) end
    current.fatal = true
  end,
}

---Runs `body` as a task of its own, which an error anywhere ends.
---@param body function
local function run_as_task(body)
  local task = tasks.create(body)
  current.task = task
  tasks.resume(task)
  tasks.wait(function() return task.done end, math.huge)
  current.task = nil
end

---@param job table
---@return Test[]
local function load_all(job)
  local tests = {}
  for index, file in ipairs(job.files) do
    local loaded, broken = {}, job.broken[file]
    if not broken then
      send { type = "loading", file = index }
      current = { serial = 0 }
      native.system.set_deadline(now() + math.max(options.timeout, 1))
      run_as_task(function() loaded = specs.load(file, #tests) end)
      broken = current.result and current.result.message
    end
    if broken then loaded = { { name = file .. " loads", file = file, broken = broken } } end
    table.move(loaded, 1, #loaded, #tests + 1, tests)
  end
  native.system.set_deadline(math.huge)
  current = { serial = 0 }
  return tests
end

---@param before table
local function check_violations(before)
  if session.device_owner:get_counters().violations - before.violations <= outcome.expected_violations then return end
  fail(("%s:%d: %s"):format(current.test.file, current.test.line or 0, session.device_owner:get_status().violation))
end

---@param before table
local function check_counters(before)
  local after, where = session.device_owner:get_counters(), ("%s:%d: "):format(current.test.file, current.test.line or 0)
  local violations = after.violations - before.violations
  if violations < outcome.expected_violations then
    fail(("%sexpected %d violations of Windows' rules, got %d"):format(where, outcome.expected_violations, violations))
  elseif after.leaks > before.leaks then
    fail(where .. "references to the device leaked")
  elseif after.debug_errors > before.debug_errors then
    fail(where .. "the debug layer reported an error")
  end
end

local function finish_pending_actions()
  for _, window in ipairs(session.windows) do tasks.call_in_scope(window, window.actions.finish_pending, window.actions) end
end

---@param test Test
local function run_test(test)
  local _ <close> = isolation.begin_test(test)
  local before = session.get_first_window().driver:get_test_baseline()
  source.directory, check.evidence, check.failed_window = files.get_directory(test.file), nil, nil
  outcome.in_test, outcome.expected_violations = true, 0
  native.system.set_deadline(now() + options.timeout)
  run_as_task(function()
    for _, hook in ipairs(test.before) do hook() end
    test.body()
  end)
  for _, hook in ipairs(test.after) do run_as_task(hook) end
  if not current.result then run_as_task(finish_pending_actions) end
  outcome.in_test = false
  native.system.set_deadline(math.huge)
  session.device_owner:release_stalls()
  local target_error = session.get_first_window().driver:find_error()
  if target_error then fail(target_error) end
  if not current.result or current.result.status == "skipped" then check_violations(before) end
  if not current.result then check_counters(before) end
  -- At once, so that a fault or a handler that the test left cannot take effect between tests.
  tasks.call_inside("a test's clean-up", reset.clear_script_state)
  if not current.result or current.result.status ~= "failed" then return end
  local after = session.device_owner:get_counters()
  for key, count in pairs(reported) do reported[key] = count + after[key] - before[key] end
end

---@param test Test
---@param is_first boolean
---@return Result? # none if this process cannot run more tests
local function prepare_and_run(test, is_first)
  if test.broken then return { status = "failed", message = test.broken } end
  if not test.body then return { status = "skipped", message = "pending" } end
  local ready, error_message = fixture.prepare(options, test.variant)
  send_stray_failure("the reset before " .. test.name)
  if not ready and not is_first then return nil end
  if not ready then return { status = "failed", message = "cannot put the window in its default state: " .. error_message } end
  current = { test = test, serial = events.serial }
  send { type = "running" }
  run_test(test)
  return current.result or { status = "passed" }
end

---@param job table
local function run_job(job)
  local plan = specs.plan(load_all(job), options)
  send { type = "plan", count = #plan }
  session.overrides = {} -- here the command line sets the defaults, which tests may change
  for index = job.first, #plan do
    local test = plan[index]
    send { type = "start", index = index, name = test.name, base_name = test.base_name, file = test.file, line = test.line }
    local result = options.list and { status = "listed" } or prepare_and_run(test, index == job.first)
    if not result then return send { type = "retire" } end
    send_result(result)
    if current.fatal then return end
  end
end

---@return integer status
function worker.main()
  local job = json.decode(io.read("a"))
  options, source.generated = job.options, job.generated
  options.stamp, check.updates = true, options.update or false
  assertions.install()
  evidence.track_image_reads()
  native.outputs.set_overwrite(options.overwrite)
  outputs.on_input = send_inputs
  loop.handle(handling)
  tasks.spawn(function()
    setup.check_outputs(options, {})
    setup.apply(options).events.defaults.close = function()
      fail("the window was closed; a test that closes it must return false from a close handler")
    end
    setup.open_outputs(options)
    local ok, error_value = xpcall(run_job, tasks.capture, job)
    if not ok then
      ---@cast error_value table
      tasks.on_error(error_value.error_value, error_value.message, error_value.traceback)
      send_result(current.result)
    end
    loop.quit(0)
  end, true)
  local status = loop.run()
  tear_down()
  return status
end

return worker
