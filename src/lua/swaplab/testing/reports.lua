-- Test results as text, TAP and JUnit XML.
local json = require "dkjson"
local native = require "swaplab.native"

local escape_controls = native.system.escape_controls

local reports = {}

---@class Entry
---@field test table
---@field result Result
---@field command string? repeats a failure
---@field is_listed boolean? whether --known-failures lets it fail

local LISTED_PASS = "it is listed as a known failure"

---@param entry Entry
---@return "passed"|"failed"|"skipped"|"known"
function reports.get_status(entry)
  return entry.is_listed and entry.result.status == "failed" and "known" or entry.result.status
end

---@param word string
---@return string # as one word for the user's shell
function reports.quote(word)
  if word:find("^[%w_%-+=:,./@]+$") then return word end
  if native.system.quirks.posix_shell and escape_controls(word) ~= word then return "$'" .. escape_controls((word:gsub("[\\']", "\\%0"))) .. "'" end
  if native.system.quirks.posix_shell then return "'" .. word:gsub("'", "'\\''") .. "'" end
  return '"' .. word:gsub('(\\*)"', '%1%1\\"'):gsub("(\\+)$", "%1%1") .. '"'
end

---@param entry Entry
---@return string
function reports.details(entry)
  local result = entry.result
  local parts = { result.message }
  if result.traceback and result.traceback:find("\n.*\n") then parts[#parts + 1] = result.traceback end
  if result.recent and result.recent[1] then parts[#parts + 1] = "the last events:\n  " .. table.concat(result.recent, "\n  ") end
  parts[#parts + 1] = result.screenshot and "screenshot: " .. result.screenshot
  parts[#parts + 1] = entry.command and "to repeat it: " .. entry.command
  return escape_controls(table.concat(parts, "\n"), true)
end

---@param text string
---@return string
local function one_line(text)
  return escape_controls((text:gsub("[\t\r\n]+", " ")))
end
reports.one_line = one_line

---@param entry Entry
---@return string
function reports.text(entry)
  local name, result = one_line(entry.test.name), entry.result
  if result.status == "passed" then return ("ok    %s (%.2f s)%s"):format(name, entry.test.seconds, entry.is_listed and "; " .. LISTED_PASS or "") end
  if reports.get_status(entry) == "known" then return ("known %s\n      %s"):format(name, one_line(result.message)) end
  if result.status == "skipped" then return ("skip  %s: %s"):format(name, one_line(result.message)) end
  return ("FAIL  %s\n      %s"):format(name, (reports.details(entry):gsub("\n", "\n      ")))
end

---@param entry Entry
---@param number integer
---@return string
function reports.tap(entry, number)
  local result = entry.result
  local line = ("%s %d - %s"):format(result.status == "failed" and "not ok" or "ok", number, (one_line(entry.test.name):gsub("[\\#]", "\\%0")))
  if result.status == "skipped" then return line .. " # SKIP " .. one_line(result.message) end
  if entry.is_listed then line = line .. " # TODO known failure" end
  if result.status == "passed" then return line end
  return ("%s\n  ---\n  message: %s\n  ...\n# %s"):format(line, json.encode(one_line(result.message)), (reports.details(entry):gsub("[\r\n]", "\n# ")))
end

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["\n"] = "&#10;", ["\t"] = "&#9;", ["\r"] = "&#13;" }

---XML has no way to hold most control characters, or bytes that are not UTF-8.
---@param text string
---@return string
local function escape(text)
  local pieces, from = {}, 1
  repeat
    local _, bad = utf8.len(text, from)
    pieces[#pieces + 1] = text:sub(from, bad and bad - 1)
    from = bad and bad + 1 or 0
  until from == 0
  return (table.concat(pieces, "\u{FFFD}"):gsub("\xEF\xBF[\xBE\xBF]", "\u{FFFD}"):gsub('[\0-\31&<>"]', function(byte) return ENTITIES[byte] or "\u{FFFD}" end))
end

---A known failure counts as skipped, since JUnit has no other form for it.
---@param entries Entry[]
---@return { passed: integer, failed: integer, skipped: integer, seconds: number }
function reports.count(entries)
  local counts = { passed = 0, failed = 0, skipped = 0, seconds = 0 }
  for _, entry in ipairs(entries) do
    local status = reports.get_status(entry) == "known" and "skipped" or entry.result.status
    counts[status], counts.seconds = counts[status] + 1, counts.seconds + entry.test.seconds
  end
  return counts
end

---@param entries Entry[]
---@return string
function reports.junit(entries)
  local counts = reports.count(entries)
  local totals = ('tests="%d" failures="%d" errors="0" skipped="%d" time="%.3f"'):format(#entries, counts.failed, counts.skipped, counts.seconds)
  local xml = { '<?xml version="1.0" encoding="UTF-8"?>', ("<testsuites %s>"):format(totals), ('  <testsuite name="swaplab" %s>'):format(totals) }
  for _, entry in ipairs(entries) do
    local test, result, inside = entry.test, entry.result, ""
    local status = reports.get_status(entry)
    if status == "skipped" then inside = ('<skipped message="%s"/>'):format(escape(result.message)) end
    if status == "failed" then inside = ('<failure message="%s">%s</failure>'):format(escape(result.message), escape(reports.details(entry))) end
    if status == "known" then inside = ('<skipped message="known failure: %s">%s</skipped>'):format(escape(result.message), escape(reports.details(entry))) end
    if status == "passed" and entry.is_listed then inside = ("<system-out>%s</system-out>"):format(LISTED_PASS) end
    xml[#xml + 1] = ('    <testcase name="%s" classname="%s" file="%s" line="%d" time="%.3f">%s</testcase>'):format(
      escape(test.name), escape(test.file), escape(test.file), test.line or 0, test.seconds, inside)
  end
  xml[#xml + 1] = "  </testsuite>\n</testsuites>\n"
  return table.concat(xml, "\n")
end

return reports
