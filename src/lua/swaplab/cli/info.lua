-- swaplab info
local diagnosis = require "swaplab.cli.diagnosis"
local machine = require "swaplab.cli.machine"
local setup = require "swaplab.setup"
local supports = require "swaplab.window.supports"

local info = {}

---@param report table
local function print_report(report)
  print(("swaplab %s on %s\n\nadapters"):format(report.version, report.wine and "Wine " .. report.wine or "Windows"))
  for _, adapter in ipairs(report.adapters) do
    print(("  %d  %s, %d MB%s%s"):format(adapter.index, adapter.name, adapter.memory // (1024 * 1024),
      adapter.software and ", software" or "", adapter.in_use and ", in use" or ""))
  end
  print("\nmonitors")
  for _, monitor in ipairs(report.monitors) do
    print(("  %d  %dx%d at %d,%d, %d Hz, %d dpi%s"):format(monitor.index, monitor.width, monitor.height, monitor.x, monitor.y,
      monitor.hz, monitor.dpi, monitor.primary and ", primary" or ""))
    local modes = {}
    for i, mode in ipairs(monitor.modes) do modes[i] = ("%s%dx%d@%d"):format(i % 6 == 1 and "\n     " or " ", mode.width, mode.height, mode.hz) end
    print("     modes:" .. table.concat(modes))
  end
  print("\nsupports, with --api " .. report.api)
  for _, name in ipairs(supports.names) do
    if report.supports[name] ~= nil then print(("  %-17s %s"):format(name, report.supports[name] and "yes" or "no")) end
  end
  print(report.has_virtual_display
    and "\nNothing reports a vertical blank here, so a virtual display paces Present and supplies frame statistics.\nDisplay times are modelled."
    or "\nPresent waits for the display, and display times come from GetFrameStatistics.")
end

---@param options table
---@return integer status
function info.main(options)
  if options.check then
    setup.install_error_handlers {} -- --timeout is for each check
    return setup.run_task(function() return diagnosis.run(options) end)
  end
  options.size = { 320, 240 }
  local window = setup.apply(options)
  setup.install_error_handlers(options)
  return setup.run_task(function()
    local report = machine.describe(window)
    if options.json then setup.print_json(report) else print_report(report) end
    return 0
  end)
end

return info
