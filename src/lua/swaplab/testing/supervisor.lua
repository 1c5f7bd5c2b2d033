-- Runs tests in worker processes. When one hangs or crashes, it puts the display back and starts another.
local files = require "swaplab.runtime.files"
local json = require "dkjson"
local lines = require "swaplab.runtime.lines"
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local outputs = require "swaplab.runtime.outputs"
local tables = require "swaplab.runtime.tables"

local now = native.system.now

local supervisor = {
  MARK = "\30swaplab:",
  ---Seconds past its limit after which a worker is ended from outside.
  GRACE = 4,
}

local SET_UP_TIMEOUT = 90
supervisor.TEARDOWN = "the worker's teardown"

---@class Listener
---@field plan fun(count: integer)?
---@field start fun(test: table)?
---@field result fun(test: table, result: Result)
---@field worker_failure fun(stage: table, result: Result)? for one outside any test; by default `result`, unless a test has failed

---@class Run
---@field job table
---@field listener Listener
---@field count integer?
---@field loading string? the file that the worker is loading
---@field test table? the one that it has started
---@field limit_at number? when that test's time is up
---@field deadline number
---@field closed boolean? whether the worker has reported its teardown
---@field has_failure boolean?

---@param run Run
---@param stage_name string
---@param result Result
local function report_worker_failure(run, stage_name, result)
  local report = run.listener.worker_failure or not run.has_failure and run.listener.result
  run.has_failure = true
  if report then report({ name = stage_name, file = "swaplab", seconds = 0 }, result) end
end

---@param run Run
---@param result Result
local function finish_test(run, result)
  local test = run.test
  if not test then
    if run.loading then run.job.broken[run.loading] = result.message end
    run.loading = nil
    return
  end
  test.seconds, run.has_failure = now() - test.started_at, run.has_failure or result.status == "failed"
  run.test, run.job.first = nil, test.index + 1
  run.listener.result(test, result)
end

---@param run Run
---@param message table
local function receive(run, message)
  if message.type == "input" then return outputs.protect_input(message.path) end
  local timeout = run.job.options.timeout
  run.deadline, run.limit_at = now() + SET_UP_TIMEOUT, nil
  if message.type == "fatal" then
    log.fatal(message.status, "%s", message.message)
  elseif message.type == "loading" or message.type == "running" then
    run.loading = message.type == "loading" and run.job.files[message.file] or nil
    run.limit_at, run.deadline = now() + timeout, now() + timeout + supervisor.GRACE
  elseif message.type == "plan" then
    if not run.count and run.listener.plan then run.listener.plan(message.count) end
    run.count, run.loading = message.count, nil
  elseif message.type == "start" then
    run.test, message.started_at = message, now()
    if run.listener.start then run.listener.start(message) end
  elseif message.type == "result" then
    finish_test(run, message.result)
  elseif message.type == "retire" then
    run.test = nil
  elseif message.type == "failure" then
    report_worker_failure(run, message.stage, message.result)
  elseif message.type == "closed" then
    run.closed = true
  end
end

---Runs one worker until it ends or is overdue.
---@param run Run
local function run_worker(run)
  native.monitors.remember(true)
  local worker <close>, error_message = native.process.start_self("--worker", json.encode(run.job))
  if not worker then return log.fatal(log.FAILED, "the test worker: %s", error_message) end
  local next_line, has_reported = lines(function() return worker:read() end), false
  run.deadline, run.closed = now() + SET_UP_TIMEOUT, false
  while true do
    local line = now() < run.deadline and next_line(run.deadline)
    if not line then break end
    local printed, report = line:match("^(.-)" .. supervisor.MARK .. "(.*)")
    if printed ~= "" then
      io.stderr:write(printed or line, "\n")
      io.stderr:flush()
    end
    local message = report and json.decode(report)
    if type(message) == "table" then
      has_reported = has_reported or message.type ~= "input"
      receive(run, message)
    end
  end
  local overdue = now() >= (run.limit_at or run.deadline)
  local code = worker:exit_code(overdue and 0 or 10)
  -- A worker that ended in order has put back its own changes, and any others are the user's.
  if code == 0 and not run.test then native.monitors.remember(false) end
  worker:close()
  native.monitors.restore()
  if code == log.INTERRUPTED then log.fatal(log.INTERRUPTED, "interrupted") end
  local reason = overdue and ("timed out after %g s, stuck in a coroutine or in one call"):format(run.limit_at and run.job.options.timeout or SET_UP_TIMEOUT)
    or ("the worker process ended with exit code %s"):format(code and ("%d (0x%X)"):format(code, code) or "unknown")
  if not has_reported then log.fatal(log.FAILED, "%s before it began", reason) end
  local test = run.test
  if test or run.loading then
    local location = test and test.file .. ":" .. (test.line or 0) or run.loading
    finish_test(run, { status = "failed", message = ("%s: %s"):format(location, reason), is_worker_failure = true })
  elseif not run.closed or not code or code > log.USAGE then
    report_worker_failure(run, supervisor.TEARDOWN, { status = "failed", message = reason })
  end
end

---@param path string
---@return string
local function get_file_version(path)
  return table.concat({ native.files.describe(path) }, ":")
end

---The file that the last worker was given for each option, kept across the monkey's runs.
---@type table<string, { path: string, number: integer, version: string }>
local worker_outputs = {}

---A later worker must not write over what an earlier one left, so its file gets the next number that may be written.
---@param key string
---@param base_path string
---@return string
local function choose_worker_output(key, base_path)
  local last = worker_outputs[key]
  if last and get_file_version(last.path) == last.version then return last.path end
  local path, number = base_path, last and last.number or 1
  while last do
    number = number + 1
    path = base_path .. "." .. number
    local reserved, error_message = native.outputs.reserve("--" .. key, path)
    if reserved then break end
    if not files.get_kind(path) then log.fatal(log.USAGE, "%s", error_message) end
  end
  if last then log.note("--%s continues in %s", key, path) end
  worker_outputs[key] = { path = path, number = number, version = get_file_version(path) }
  return path
end

---@param spec_files string[]
---@param options table
---@param listener Listener
---@param generated table<string, string>? texts that stand in for files
function supervisor.run(spec_files, options, listener, generated)
  options = tables.merge(options, {})
  local run = { job = { options = options, files = spec_files, first = 1, broken = {}, generated = generated or {} }, listener = listener, deadline = 0 }
  local base_paths = { csv = options.csv, trace = options.trace }
  options.junit, options.streams = nil, {}
  repeat
    for key, path in pairs(base_paths) do
      options.streams[key] = outputs.reserved[key]:share_stream()
      options[key] = options.streams[key] and path or choose_worker_output(key, path)
    end
    run_worker(run)
  until run.count and run.job.first > run.count
end

return supervisor
