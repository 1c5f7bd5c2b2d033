-- swaplab compare
local analyze = require "swaplab.cli.analyze"
local columns = require "swaplab.cli.columns"
local files = require "swaplab.runtime.files"
local html_report = require "swaplab.cli.html_report"
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local pacer = require "swaplab.pacing.pacer"
local policies = require "swaplab.pacing.policies"
local ranking = require "swaplab.cli.ranking"
local session = require "swaplab.runtime.session"
local setup = require "swaplab.setup"
local source = require "swaplab.runtime.source"
local sweep = require "swaplab.cli.sweep"
local tables = require "swaplab.runtime.tables"
local tasks = require "swaplab.runtime.tasks"
local units = require "swaplab.cli.units"
local workloads = require "swaplab.pacing.workloads"

local compare = {}

local VIRTUAL_FRAMES, LIVE_FRAMES = 10000, 300
local WARM_UP = 30 -- frames for the queue to fill and a policy to learn; they are not counted
local BLIT_EFFECTS = { discard = true, sequential = true }

---@param policy table
---@param costs fun(index: integer): number, number
---@param display table
---@param count integer
---@param id integer
---@return table summary
local function simulate(policy, costs, display, count, id)
  local chain = policy.swapchain or {}
  local run, error_message = native.host:simulate(display, {
    buffers = chain.buffers or 2, latency = chain.waitable and (chain.latency or 1) or 0, device_latency = chain.device_latency,
    effect = chain.effect, tearing = chain.tearing, warm_up = WARM_UP, id = id,
  }, policies.label(policy))
  if not run then log.fatal(log.USAGE, "%s: %s", policies.label(policy), error_message) end
  local frame, start, present = {}, policy.start, policy.present
  local window = { viewport = {} }
  function window.viewport.get_tearing_refusal(_, interval) return native.frame.get_tearing_refusal(chain.tearing, interval) end
  local wait, draw, flip, ask_start, ask_present = run.wait, run.draw, run.present, pacer.start, pacer.present
  for index = 1, WARM_UP + count do
    local cpu, gpu = costs(index > WARM_UP and index - WARM_UP or index)
    wait(run, start and frame)
    draw(run, start and ask_start(start, frame) or 0, cpu / 1000, gpu / 1000, present and frame)
    if present then flip(run, ask_present(present, frame, window)) else flip(run, 1) end
  end
  return run:finish()
end

---@param policy table
---@param costs fun(index: integer): number, number
---@param count integer
---@param id integer
---@return table summary
local function run_live(policy, costs, count, id)
  local window = session.get_first_window()
  local frames, viewport = window.frames, window.viewport
  local first, gpu = frames.presented_count, 0
  frames:set_policy("present", policy)
  frames.load.cpu_ms = function(index)
    local cpu
    cpu, gpu = costs(index - first > WARM_UP and index - first - WARM_UP or index - first)
    gpu = math.min(gpu, 1000)
    return math.min(cpu, 1000)
  end
  frames.load.gpu_ms = function() return gpu end
  viewport:restart_summary(WARM_UP, id)
  local ok, error_message = window.driver:wait_for_frames(WARM_UP + count)
  error_message = not ok and error_message or window.driver:get_policy_error()
  if error_message then log.fatal(log.FAILED, "%s has no result: %s", policies.label(policy), error_message) end
  while ok and viewport:get_summary().frames < count do ok = window.driver:wait_for_frames(1) end
  return viewport:get_summary(true)
end

---@param report table
local function print_table(report)
  local escape_controls, format_fps, format_ms = native.system.escape_controls, units.format_fps, units.format_ms
  print(("workload: %s"):format(escape_controls(report.workload)))
  print(("display:  %s; %s"):format(report.display, report.method))
  for _, note in ipairs(report.notes) do print(("note:     %s"):format(escape_controls(note))) end
  local results = tables.merge(report.policies, {})
  if report.sweep or report.max_missed then table.sort(results, function(a, b) return (a.rank or 0) < (b.rank or 0) end) end
  local lines = {
    { "policy", "fps", "1% low", "0.1% low", "stutters", "latency p50", "p99", "missed", "dropped", "torn", "pacing error", report.verdict and "rank" },
  }
  for _, result in ipairs(results) do
    local function format_share(key) return units.format_share(result[key], result.frames) end
    local rank = result == report.policies[report.best] and "best" or result.within_limit == false and "over limit" or tostring(result.rank or "")
    lines[#lines + 1] = {
      result.policy, format_fps(result.fps), format_fps(result.fps_low_1), format_fps(result.fps_low_01), tostring(result.stutters),
      format_ms(result.latency_p50), format_ms(result.latency_p99), format_share("missed"), format_share("dropped"), format_share("torn"),
      format_ms(result.pacing_error), report.verdict and rank,
    }
  end
  print()
  columns(lines)
  if report.verdict then print("\n" .. escape_controls(report.verdict)) end
end

---@param options table
---@param report table
---@param captured table? the "as captured" row
local function publish(options, report, captured)
  local results, modelled = report.policies, false
  for _, result in ipairs(results) do modelled = modelled or result.modelled end
  report.modelled = modelled
  report.method = ("%d frames %s; display times are %s"):format(report.frames,
    options.target and "live in the program" or options.live and "live on " .. native.host:get_device_info().name or "in virtual time",
    modelled and "modelled" or "measured")
  local best_index, verdict = ranking.rank_rows(results, report.hz, options.max_missed)
  report.best, report.verdict = best_index, verdict
  if captured then report.policies, report.best = { captured, table.unpack(results) }, best_index and best_index + 1 end
  if options.html then html_report.write(report) end
  if not options.json then return print_table(report) end
  html_report.remove_details(report)
  -- In JSON, `policies` holds only what the command line names, and an index would be ambiguous between languages.
  report.policies, report.captured, report.best = results, captured, best_index and results[best_index].policy
  setup.print_json(report)
end

---@param options table
local function check_options(options)
  if options.trace and not options.live then log.fatal(log.USAGE, "--trace needs --live: virtual time makes no calls to record") end
  if (options.target or options.target_title) and not (options.layer and options.live) then
    log.fatal(log.USAGE, "compare paces a --target from inside, so it needs --live and --layer")
  end
  if options.target and options.workload then log.fatal(log.USAGE, "--workload cannot be used with --target: the program is the workload") end
  local workload_path = options.workload and setup.as_usage(policies.parse, options.workload)
  setup.check_outputs(options, { workload_path and not workloads.is_preset(workload_path) and workload_path or nil })
end

---@param stream CaptureStream
---@return boolean # whether the most frequent present mode is a copy to the compositor
local function is_blit_stream(stream)
  local row = stream.display and stream.display.composed and analyze.summarize_stream(stream)
  local mode = row and row.present_modes[1]
  return mode and mode.name:find("^Composed: Copy") ~= nil or false
end

---Makes the capture's display the default. A live run in a window keeps its monitor's.
---@param options table
---@param workload table? that of a capture
local function apply_captured_display(options, workload)
  if not workload or not workload.display or options.live and not options.headless then return end
  local display = workload.display
  options.display = options.display or display.hz and { hz = display.hz }
  if options.composed or options.independent_flip or options.display and options.display.min_hz then return end
  -- A blit chain is composed on any display, so its capture does not show the path that a flip chain would get.
  if is_blit_stream(workload.stream) then
    table.insert(workload.notes, "the capture is of a blit chain; flip policies get independent flip, or with --composed stay composed")
  else
    options.composed = display.composed
  end
end

---@param choice string
---@return table policy
local function load_policy(choice)
  source.directory = files.get_directory((policies.parse(choice)))
  return policies.load("present", choice, nil, ".")
end

---@param options table
---@return integer status
function compare.main(options)
  check_options(options)
  setup.install_error_handlers(options)
  local capture_workload = workloads.is_capture(options) and setup.as_usage(workloads.choose, options) or nil
  apply_captured_display(options, capture_workload)
  local display, window = setup.display(options), setup.apply(options)
  local choices, swept = sweep.expand_policies(options.policies, options.sweep, load_policy)

  return setup.run_task(function()
    if options.live then
      if options.target then setup.open_outputs(options) end -- the layer traces only if it is told at its start
      window.driver:wait_for_response()
      display.hz = 1 / window.driver:get_frame_counters().refresh
    end
    local workload = capture_workload or setup.as_usage(workloads.choose, options, 1000 / display.hz)
    if not options.target then setup.open_outputs(options) end
    local count = options.frames or options.live and LIVE_FRAMES or math.max(workload.frames or 0, workload.frames and 1000 or VIRTUAL_FRAMES)
    local report = {
      command = "compare", workload = options.target or workload.name, notes = workload.notes or {}, frames = count, hz = display.hz,
      display = units.format_display(tables.merge(display, { composed = false })), policies = {}, sweep = swept, max_missed = options.max_missed,
    }
    if options.html then html_report.prepare(#choices + (workload.stream and 1 or 0)) end
    local captured = workload.stream and analyze.summarize_stream(workload.stream)
    for id, choice in ipairs(choices) do
      local policy, costs = load_policy(choice.policy), workload.open()
      if BLIT_EFFECTS[(policy.swapchain or {}).effect] then
        if options.target then log.fatal(log.USAGE, "%s sets a blit effect, but the layer keeps the program's swap effect", choice.policy) end
        table.insert(report.notes, ("%s has a blit effect, so it is composed, at a fixed refresh rate"):format(choice.policy))
      end
      if options.live then log.note("running %s", choice.policy) else tasks.inside = "a policy" end
      local result = options.live and run_live(policy, costs, count, id) or simulate(policy, costs, display, count, id)
      result.lua, report.policies[id] = nil, tables.merge(choice, result)
    end
    publish(options, report, captured)
    return 0
  end)
end

return compare
