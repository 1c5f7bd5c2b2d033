-- The end of a test run's report: failures grouped by cause, and skips by reason.
local causes = require "swaplab.testing.causes"
local reports = require "swaplab.testing.reports"

local summary = {}

local MAX_NAMES, MAX_SKIP_GROUPS, MAX_TEXT_LENGTH = 3, 8, 200

---@class Group
---@field text string the first entry's message
---@field has_variations boolean?
---@field count integer
---@field names string[] each once
---@field index integer in order of first occurrence

---@param entries Entry[]
---@param status string
---@return Group[] # the largest first
local function group_entries(entries, status)
  local groups, groups_by_key, seen_names = {}, {}, {}
  for _, entry in ipairs(entries) do
    if reports.get_status(entry) == status then
      local key, text, location = causes.classify(entry.result.message)
      -- Skips for calls that are missing for one reason are one group.
      if status == "skipped" then key = key:gsub("^lab%.%S+", "") end
      if location then key, text = location .. key, location .. ": " .. text end
      local group = groups_by_key[key] or { text = text, count = 0, names = {}, index = #groups + 1 }
      groups[group.index], groups_by_key[key] = group, group
      group.count, group.has_variations = group.count + 1, group.has_variations or text ~= group.text
      local name_key = group.index .. ":" .. entry.test.name
      if not seen_names[name_key] then seen_names[name_key], group.names[#group.names + 1] = true, entry.test.name end
    end
  end
  table.sort(groups, function(a, b) return a.count > b.count or a.count == b.count and a.index < b.index end)
  return groups
end

---@param group Group
---@return string
local function format_heading(group)
  local text = group.text
  if #text > MAX_TEXT_LENGTH then text = text:sub(1, MAX_TEXT_LENGTH):gsub("[\xC0-\xFF][\x80-\xBF]*$", "") .. "..." end
  return ("%5d  %s%s"):format(group.count, reports.one_line(text), group.has_variations and " (and similar)" or "")
end

---@param lines string[]
---@param entries Entry[]
local function add_skips(lines, entries)
  local groups = group_entries(entries, "skipped")
  if not groups[2] and not (groups[1] and groups[1].count > 1) then return end
  lines[#lines + 1] = "Skips by reason:"
  for index = 1, math.min(#groups, MAX_SKIP_GROUPS) do lines[#lines + 1] = format_heading(groups[index]) end
  if #groups > MAX_SKIP_GROUPS then lines[#lines + 1] = ("       and %d more"):format(#groups - MAX_SKIP_GROUPS) end
end

---@param lines string[]
---@param entries Entry[]
---@param status string
---@param title string
local function add_failures(lines, entries, status, title)
  for index, group in ipairs(group_entries(entries, status)) do
    if index == 1 then lines[#lines + 1] = title end
    lines[#lines + 1] = format_heading(group)
    for name_index = 1, math.min(#group.names, MAX_NAMES) do lines[#lines + 1] = "         " .. reports.one_line(group.names[name_index]) end
    if #group.names > MAX_NAMES then lines[#lines + 1] = ("         and %d more"):format(#group.names - MAX_NAMES) end
  end
end

---What must be acted on comes last, where the end of a log shows it.
---@param entries Entry[]
---@return string[] lines
function summary.format(entries)
  local lines = {}
  add_skips(lines, entries)
  add_failures(lines, entries, "known", "Known failures by cause, counted as skipped:")
  add_failures(lines, entries, "failed", "Failures by cause:")
  return lines
end

return summary
