-- swaplab analyze: what a capture shows.
local columns = require "swaplab.cli.columns"
local html_report = require "swaplab.cli.html_report"
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local setup = require "swaplab.setup"
local tables = require "swaplab.runtime.tables"
local tasks = require "swaplab.runtime.tasks"
local units = require "swaplab.cli.units"
local workloads = require "swaplab.pacing.workloads"

local analyze = {}

local PRINTED_HITCH_COUNT, LISTED_CHAIN_COUNT = 10, 8
local CAUSE_LABELS = { cpu = "CPU", gpu = "GPU", display = "display" }
local DISPLAY_KEYS = { "displayed_fps", "pacing_error", "animation_error", "animation_error_p99" }

---@param stream CaptureStream
---@return table? row without the figures that the capture cannot give; nil unless two frames have different times
function analyze.summarize_stream(stream)
  local row = native.frame_log.summarize_capture(stream.capture)
  if row.duration <= 0 then return nil end
  row.policy, row.is_captured, row.modelled = "as captured", true, stream.chain.is_modelled or false
  row.missed, row.torn, row.lua = nil, nil, nil
  if row.displayed_fps == 0 then
    for _, key in ipairs(DISPLAY_KEYS) do row[key] = nil end
  end
  if row.shown == 0 then row.latency_p50, row.latency_p99, row.latency_percentiles = nil, nil, nil end
  if row.shown + row.dropped == 0 then row.shown, row.dropped = nil, nil end
  table.sort(row.present_modes, function(a, b) return a.frames > b.frames or a.frames == b.frames and a.name < b.name end)
  return row
end

---@param label string
---@param format string
---@param ... any
local function print_line(label, format, ...)
  print(("%-17s%s"):format(label, native.system.escape_controls(format:format(...))))
end

---@param row table
local function print_hitches(row)
  local causes = row.stutter_causes
  if row.stutters == 0 then return print_line("stutters:", "none") end
  print_line("stutters:", "%d (CPU %d, GPU %d, display %d)", row.stutters, causes.cpu, causes.gpu, causes.display)
  local lines = { { "worst hitches", "frame", "length", "expected", "cause", "CPU", "GPU" } }
  for i = 1, math.min(#row.hitches, PRINTED_HITCH_COUNT) do
    local hitch = row.hitches[i]
    lines[#lines + 1] = {
      ("at %.3f s"):format(hitch.time), tostring(hitch.index), units.format_ms(hitch.duration), units.format_ms(hitch.expected),
      CAUSE_LABELS[hitch.cause], units.format_ms(hitch.cpu), units.format_ms(hitch.gpu),
    }
  end
  print()
  columns(lines)
end

---@param report table
local function print_report(report)
  local row, format_ms = report.policies[1], units.format_ms
  print_line("capture:", "%s", report.workload)
  print_line("display:", "%s", report.display)
  for _, note in ipairs(report.notes) do print_line("note:", "%s", note) end
  print()
  print_line("frames:", "%d in %.2f s%s%s", row.frames, row.duration,
    row.dropped and (", %d dropped (%s)"):format(row.dropped, units.format_share(row.dropped, row.frames)) or "",
    row.generated > 0 and ("; %d generated frames are not counted"):format(row.generated) or "")
  print_line("frame rate:", "%.1f fps%s", row.fps, row.displayed_fps and (", %.1f displayed"):format(row.displayed_fps) or "")
  print_line("1% low:", "%.1f fps as an average, %.1f as a percentile", row.fps_low_1, row.fps_percentile_1)
  print_line("0.1% low:", "%.1f fps as an average, %.1f as a percentile", row.fps_low_01, row.fps_percentile_01)
  print_line("mean costs:", "CPU %s, GPU %s", format_ms(row.cpu), row.gpu and format_ms(row.gpu) or "unknown")
  print_line("latency:", row.latency_p50 and "p50 %s, p99 %s" or "unknown without display times", format_ms(row.latency_p50),
    format_ms(row.latency_p99))
  print_line("animation error:", row.animation_error and "mean %s, p99 %s" or "unknown without display times",
    format_ms(row.animation_error), format_ms(row.animation_error_p99))
  for i, mode in ipairs(report.present_modes) do
    print_line(i == 1 and "present modes:" or "", "%s, %s", mode.name, units.format_share(mode.frames, row.frames))
  end
  print_hitches(row)
end

---@param stream CaptureStream
---@return string[] # the stream's notes, and those that matter only to an analysis
local function get_notes(stream)
  local notes, addresses = tables.merge(stream.notes, {}), {}
  if stream.chain.is_modelled then notes[#notes + 1] = "the file's display times are modelled" end
  for _, chain in ipairs(stream.capture:chains()) do
    if chain.process == stream.chain.process and chain.index ~= stream.chain.index then addresses[#addresses + 1] = chain.address end
  end
  if addresses[1] then
    notes[#notes + 1] = ("--process chooses another swap chain of this process: %s%s"):format(
      table.concat(addresses, ", ", 1, math.min(#addresses, LISTED_CHAIN_COUNT)), #addresses > LISTED_CHAIN_COUNT and ", ..." or "")
  end
  return notes
end

---@param options table
local function publish_analysis(options)
  local stream = workloads.read_stream(options.capture, options.process, "presents")
  if options.html then html_report.prepare(1) end
  local row = analyze.summarize_stream(stream)
    or log.fatal(log.USAGE, "%s: %s has fewer than two frames with different Present times", options.capture, stream.name)
  local display = stream.display or {}
  local report = {
    command = "analyze", workload = stream.name, notes = get_notes(stream), policies = { row }, present_modes = row.present_modes,
    display = units.format_display(display), hz = display.hz, composed = display.composed,
  }
  if options.html then html_report.write(report) end
  if not options.json then return print_report(report) end
  html_report.remove_details(report)
  report.command, report.policies, row.policy, row.is_captured, row.pacing_error = nil, nil, nil, nil, nil
  report.capture, report.workload = report.workload, nil
  setup.print_json(tables.merge(row, report))
end

---@param options table
---@return integer status
function analyze.main(options)
  setup.check_outputs(options, { options.capture })
  setup.install_error_handlers(options)
  return setup.run_task(function()
    publish_analysis(options)
    tasks.wait(nil, 0) -- one turn of the loop delivers an alarm raised meanwhile
    return 0
  end)
end

return analyze
