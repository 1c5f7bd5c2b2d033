-- The --html report of compare and analyze.
local json = require "dkjson"
local native = require "swaplab.native"
local outputs = require "swaplab.runtime.outputs"

local html_report = {}

---Makes the runs from now on record their frames. Call it before the first run, and only with --html.
---@param row_count integer how many rows will share the report's size limit
function html_report.prepare(row_count)
  native.series.enable(row_count)
end

---@param report table
function html_report.write(report)
  local scripts = {}
  for i, name in ipairs { "series", "charts", "timeline", "report" } do scripts[i] = native.system.embedded(("report/%s.js"):format(name)) end
  local parts = {
    CHART = native.system.embedded("report/chart.min.js"):gsub("//# sourceMappingURL[^\n]*", ""),
    SCRIPT = table.concat(scripts),
    -- Inside a script element, only "<" can end the data early.
    DATA = json.encode(report):gsub("<", "\\u003c"),
  }
  outputs.write_report("html", (native.system.embedded("report/report.html"):gsub("@(%u+)@", parts)))
end

---Removes what only the HTML report shows, for --json.
---@param report table
function html_report.remove_details(report)
  for _, row in ipairs(report.policies) do row.timeline, row.latency_percentiles = nil, nil end
end

return html_report
