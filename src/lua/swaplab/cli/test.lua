-- swaplab test
local KnownFailures = require "swaplab.testing.known_failures"
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local outputs = require "swaplab.runtime.outputs"
local policies = require "swaplab.pacing.policies"
local repetition = require "swaplab.cli.repetition"
local reports = require "swaplab.testing.reports"
local session = require "swaplab.runtime.session"
local setup = require "swaplab.setup"
local specs = require "swaplab.testing.specs"
local summary = require "swaplab.testing.summary"
local supervisor = require "swaplab.testing.supervisor"
local windows = require "swaplab.window.windows"

local test = {}

local escape_controls = native.system.escape_controls

---@param options table
local function check_matrix(options)
  for _, variant in ipairs(specs.variants(options.matrix)) do
    for kind in pairs(policies.DEFAULT) do
      if variant[kind] then policies.load(kind, variant[kind], nil, ".") end
    end
  end
end

---@param path string
---@return KnownFailures
local function load_known_failures(path)
  local known, error_message = KnownFailures.load(path)
  if not known then return log.fatal(log.USAGE, "--known-failures: %s", error_message) end
  outputs.protect_input(path)
  return known
end

---Prints each result as it arrives, and adds it to `entries`.
---@param options table
---@param entries Entry[]
---@param known KnownFailures?
---@return Listener listener
---@return fun(reason: string) report_early_end adds a failure for a run that has ended before its last test
local function create_listener(options, entries, known)
  local total, finished_count, shows_progress = 0, 0, native.system.is_terminal()
  local running_test ---@type table?
  local function show_progress(text)
    if not shows_progress then return end
    io.stderr:write("\r", (" "):rep(78), "\r", text)
    io.stderr:flush()
  end
  local function add_entry(entry)
    if known then known:match(entry) end
    entries[#entries + 1] = entry
    show_progress("")
    if options.tap and #entries == 1 then print("TAP version 13") end
    print(options.tap and reports.tap(entry, #entries) or reports.text(entry))
  end
  local listener = {
    plan = function(count)
      total = count
      if count == 0 then log.fatal(log.USAGE, "no tests found%s", options.filter[1] and " that match --filter" or "") end
    end,
    start = function(started)
      running_test = started
      show_progress(("[%d/%d] %s"):format(started.index, total, escape_controls(started.name)):sub(1, 77))
    end,
    result = function(finished, result)
      running_test, finished_count = nil, finished_count + 1
      if options.list then
        show_progress("")
        return print(escape_controls(("%s:%d: %s"):format(finished.file, finished.line or 0, finished.name)))
      end
      local command = result.status == "failed" and repetition.format_command(options, finished.file, finished.line and finished.name)
      add_entry { test = finished, result = result, command = command or nil }
    end,
    worker_failure = function(stage, result) add_entry { test = stage, result = result } end,
  }
  return listener, function(reason)
    local stage = running_test or { name = "the test run", file = "swaplab" }
    stage.seconds = stage.started_at and native.system.now() - stage.started_at or 0
    local remainder = total > 0 and ("; %d of %d tests did not finish"):format(total - finished_count, total) or ""
    add_entry { test = stage, result = { status = "failed", message = reason .. remainder, is_worker_failure = true } }
  end
end

---@param options table
---@param entries Entry[]
---@param notes string[]
---@param is_interrupted boolean
local function print_summary(options, entries, notes, is_interrupted)
  local lines, counts = summary.format(entries), reports.count(entries)
  table.move(notes, 1, #notes, #lines + 1, lines)
  -- The plan comes last, since a worker's failure or an interruption changes the count.
  if options.tap then print("1.." .. #entries) elseif lines[1] then print() end
  lines[#lines + 1] = ("%d passed, %d failed, %d skipped%s"):format(counts.passed, counts.failed, counts.skipped, is_interrupted and ", interrupted" or "")
  for _, line in ipairs(lines) do print((options.tap and "# " or "") .. line) end
end

---@param options table
---@return integer status
function test.main(options)
  local spec_files, entries = specs.find(options.paths), {}
  local known = options.known_failures and load_known_failures(options.known_failures)
  setup.check_outputs(options, spec_files)
  if options.write_known_failures then outputs.reserve("write-known-failures", options.write_known_failures) end
  session.args = options.args
  windows.create_first {} -- never opened; a policy of the matrix may require "swaplab"
  setup.as_usage(check_matrix, options)
  setup.install_error_handlers {}
  options.timeout, options.failures = options.timeout or repetition.DEFAULT_TIMEOUT, options.failures or "swaplab-failures"
  if options.shuffle then
    options.seed = options.seed or os.time()
    log.note("shuffling with --seed %d", options.seed)
  end

  local listener, report_early_end = create_listener(options, entries, known)
  local status = setup.run_task(function()
    supervisor.run(spec_files, options, listener)
    return 0
  end)
  local ended_early = status ~= 0
  if not ended_early and reports.count(entries).failed > 0 then status = log.FAILED end
  -- A run that is refused before any test has no result to put in the place of an earlier report.
  if options.list or ended_early and status ~= log.INTERRUPTED and not entries[1] then return status end
  if ended_early then report_early_end(setup.end_reason or "ended early") end
  if options.junit then outputs.write_report("junit", reports.junit(entries)) end
  if options.write_known_failures and not ended_early then outputs.write_report("write-known-failures", KnownFailures.format(entries)) end
  print_summary(options, entries, known and known:describe_obsolete_lines(not ended_early and not options.filter[1]) or {}, status == log.INTERRUPTED)
  return status
end

return test
