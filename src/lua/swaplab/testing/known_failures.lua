-- The file of --known-failures: the names of tests that may fail, one a line.
local reports = require "swaplab.testing.reports"
local source = require "swaplab.runtime.source"

---@class KnownLine
---@field number integer
---@field text string
---@field is_matched boolean?
---@field has_passed boolean?
---@field has_failed boolean?

---@class KnownFailures
---@field path string
---@field lines KnownLine[]
---@field lines_by_name table<string, KnownLine[]>
local KnownFailures = {}
KnownFailures.__index = KnownFailures

-- What precedes the name in a line that was pasted from a run's output, or from --list.
local PASTED_PREFIXES = { "^FAIL%s+(.+)", "^known%s+(.+)", "^.-:%d+: (.+)" }

---@param text string
---@return string
local function trim(text)
  return text:match("^%s*(.*%S)") or ""
end

---@param name string
---@return string # as a run prints it
local function normalize_name(name)
  return trim(reports.one_line(name))
end

---@param text string
---@return string[] # each name that the line may stand for, since a name can itself look like a prefix
local function get_possible_names(text)
  local names = { text:match("^\\(#.*)") or text }
  for _, pattern in ipairs(PASTED_PREFIXES) do names[#names + 1] = text:match(pattern) end
  names[#names + 1] = text:gsub("%s+# TODO.*", ""):gsub("\\([\\#])", "%1"):match("^not ok %d+ %- (.+)")
  return names
end

---@param path string
---@return KnownFailures?, string?
function KnownFailures.load(path)
  local contents, error_message = source.read(path)
  if not contents then return nil, error_message end
  local known, number = setmetatable({ path = path, lines = {}, lines_by_name = {} }, KnownFailures), 0
  for raw_text in (contents:gsub("\r\n?", "\n") .. "\n"):gmatch("(.-)\n") do
    number = number + 1
    local line = { number = number, text = trim(raw_text) }
    if line.text:find("^[^#]") then
      table.insert(known.lines, line)
      for _, name in ipairs(get_possible_names(line.text)) do
        name = normalize_name(name)
        known.lines_by_name[name] = known.lines_by_name[name] or {}
        table.insert(known.lines_by_name[name], line)
      end
    end
  end
  return known
end

---@param entry Entry
---@return boolean # false for a failure that is not one test's own: a worker's, a file's that does not load, or the run's
local function can_be_known(entry)
  return entry.test.line ~= nil and not entry.result.is_worker_failure
end

---Sets entry.is_listed. A name without its --matrix values stands for every variant.
---@param entry Entry
function KnownFailures:match(entry)
  local status, is_eligible = entry.result.status, can_be_known(entry)
  for _, name in ipairs { entry.test.name, entry.test.base_name } do
    for _, line in ipairs(self.lines_by_name[normalize_name(name)] or {}) do
      line.is_matched, entry.is_listed = true, is_eligible
      line.has_passed, line.has_failed = line.has_passed or status == "passed", line.has_failed or status == "failed"
    end
  end
end

---@param has_run_all boolean false if a line may name a test that was left out of this run
---@return string[] # a line for each of the file's that can be removed
function KnownFailures:describe_obsolete_lines(has_run_all)
  local notes = {}
  for _, line in ipairs(self.lines) do
    local finding = line.has_passed and not line.has_failed and "is listed as a known failure, but passed"
      or has_run_all and not line.is_matched and "matches no test"
    notes[#notes + 1] = finding and reports.one_line(('%s:%d: "%s" %s'):format(self.path, line.number, line.text, finding)) or nil
  end
  return notes
end

---@param entries Entry[]
---@return string # a file that lists each test that failed, sorted so that two can be compared
function KnownFailures.format(entries)
  local names, seen = {}, {}
  for _, entry in ipairs(entries) do
    local name = normalize_name(entry.test.name):gsub("^#", "\\#")
    if entry.result.status == "failed" and can_be_known(entry) and not seen[name] then seen[name], names[#names + 1] = true, name .. "\n" end
  end
  table.sort(names)
  return "# Tests that may fail under swaplab test --known-failures, one full name a line.\n" .. table.concat(names)
end

return KnownFailures
