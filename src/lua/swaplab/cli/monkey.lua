-- swaplab monkey. Random steps are written as a spec and run like any other, so what fails is already a test.
local causes = require "swaplab.testing.causes"
local expect = require "swaplab.runtime.expect"
local files = require "swaplab.runtime.files"
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local operations = require "swaplab.testing.operations"
local random = require "swaplab.runtime.random"
local repetition = require "swaplab.cli.repetition"
local reports = require "swaplab.testing.reports"
local setup = require "swaplab.setup"
local supervisor = require "swaplab.testing.supervisor"
local tables = require "swaplab.runtime.tables"
local windows = require "swaplab.window.windows"

local now = native.system.now

local monkey = {}

local EPISODE = 250 -- steps from one reset to the next, which bounds what must be shrunk
local SHRINK_TIMEOUT = 240 -- seconds
local FILE = "monkey_spec.lua"
local HEADER_LINES = 3

---@param options table
---@param steps Step[]
---@param only_last boolean? check only after the last step
---@return string text
---@return integer[] owners
local function write_spec(options, steps, only_last)
  local size = options.size or { 800, 600 }
  local lines, owners = operations.render(steps, {
    width = size[1], height = size[2], for_target = options.for_target, is_headless = options.headless, only_last = only_last,
    api = options.api,
    follows = not options.resize_policy, overlaid = options.present_policy ~= nil, has_size_limits = options.has_size_limits,
  })
  local spec = 'local lab = require "swaplab"\n\nit("survives the monkey with seed %d", function()\n  %s\nend)\n'
  return spec:format(options.seed, table.concat(lines, "\n  ")), owners
end

---@param options table
---@param steps Step[]
---@param only_last boolean?
---@return Result
---@return integer # the step that failed, or the last
local function run_steps(options, steps, only_last)
  local text, owners = write_spec(options, steps, only_last)
  local outcome
  supervisor.run({ FILE }, options, { result = function(_, result) outcome = result end }, { [FILE] = text })
  if outcome.status == "skipped" and outcome.message:find(operations.SIZE_REFUSAL, 1, true) and not options.has_size_limits then
    log.note("%s, so refused sizes are skipped", outcome.message)
    options.has_size_limits = true
    return run_steps(options, steps, only_last)
  end
  local line = tonumber((outcome.message or ""):match("^" .. FILE .. ":(%d+):"))
  return outcome, line and owners[line - HEADER_LINES] or #steps
end

---@param result Result
---@return string?
local function get_cause(result)
  return result.status == "failed" and causes.classify(result.message) or nil
end

---Drops ever smaller runs of steps for as long as the rest fails in the same way.
---@param options table
---@param steps Step[]
---@param expected string
---@return Step[]
local function shrink(options, steps, expected)
  local deadline, length = now() + SHRINK_TIMEOUT, #steps // 2
  while length >= 1 and now() < deadline do
    local at, before = 1, #steps
    while at <= #steps and #steps > length and now() < deadline do
      local rest = table.move(steps, at + length, #steps, at, table.move(steps, 1, at - 1, 1, {}))
      local result, failed_at = run_steps(options, rest)
      if get_cause(result) == expected then
        steps = table.move(rest, 1, failed_at, 1, {})
        log.note("shrunk to %d steps", #steps)
      else
        at = at + length
      end
    end
    length = (length > 1 or #steps == before) and math.min(length // 2, #steps // 2) or 1
  end
  return steps
end

---@param options table
---@param steps Step[] up to the one that failed
---@param result Result
local function report_failure(options, steps, result)
  print((reports.details { result = result, test = {} }))
  local quiet, expected = tables.merge(options, {}), get_cause(result) --[[@as string]]
  quiet.failures, quiet.csv, quiet.trace = nil, nil, nil
  log.note("shrinking %d steps", #steps)
  steps = shrink(quiet, steps, expected)
  local only_last = get_cause((run_steps(quiet, steps, true))) == expected
  if not only_last and get_cause((run_steps(quiet, steps))) ~= expected then log.note("it did not fail again, so it depends on timing") end

  local text = write_spec(quiet, steps, only_last)
  print("\n" .. text)
  files.make_directory(options.failures)
  local path, error_message = files.create_unique(files.join(options.failures, ("monkey-%d"):format(options.seed)), "_spec.lua")
  if path then error_message = select(2, files.write(path, text)) end
  if not path or error_message then return log.note("cannot write the spec: %s", error_message) end
  print("to repeat it: " .. repetition.format_command(options, path))
end

---@param options table
---@return string[]
local function get_target_groups(options)
  local groups = { "resize", "window" }
  if not options.layer then return groups end
  local driver = windows.create_first(options).driver -- the window is never opened
  if driver:supports("present_policy") then groups[#groups + 1] = "policy" end
  if driver:supports("faults") and options.on_device_loss ~= "exit" then groups[#groups + 1] = "fault" end
  return groups
end

---@param options table
---@return table<string, true>
local function choose_groups(options)
  local allowed = options.for_target and get_target_groups(options)
    or options.headless and { "resize", "swapchain", "policy", "fault", "windows" } or operations.GROUPS
  local groups = {}
  for name in (options.only or table.concat(allowed, ",")):gmatch("[^,]+") do groups[expect.one_of(allowed)(name, "--only group")] = true end
  if not next(groups) then expect.raise("--only names no group") end
  return groups
end

---@param options table
---@return integer status
function monkey.main(options)
  options.for_target = (options.target or options.target_title) ~= nil
  options.seed, options.steps = options.seed or os.time(), options.steps or 200
  options.timeout, options.failures = options.timeout or 300, options.failures or "swaplab-failures"
  setup.check_outputs(options, {})
  setup.install_error_handlers {}
  local next_step = operations.generator(random.stream(options.seed), setup.as_usage(choose_groups, options), options.for_target)
  log.note("monkey --seed %d --steps %d", options.seed, options.steps)

  return setup.run_task(function()
    local done, began, steps = 0, now(), {}
    while done < options.steps do
      for i = #steps + 1, math.min(EPISODE, options.steps - done) do steps[i] = next_step() end
      local result, failed_at = run_steps(options, steps)
      if result.status == "failed" then
        print(("step %d of seed %d failed"):format(done + failed_at, options.seed))
        report_failure(options, table.move(steps, 1, failed_at, 1, {}), result)
        return log.FAILED
      end
      if result.status == "skipped" then log.fatal(log.USAGE, "the monkey cannot go on here: %s; --only narrows what it does", result.message) end
      done, steps = done + #steps, {}
      if done < options.steps then log.note("%d of %d steps", done, options.steps) end
    end
    print(("%d steps passed with seed %d, %.1f a second"):format(done, options.seed, done / (now() - began)))
    return 0
  end)
end

return monkey
