-- Ranks compare's rows, and says why the first is best. docs/presentation.md gives the rule.
local units = require "swaplab.cli.units"

local ranking = {}

---@param row table
---@return string
local function format_stutters(row)
  return ("%d stutter%s"):format(row.stutters, row.stutters == 1 and "" or "s")
end

local RATE_TOLERANCE_PERCENT, MAX_RATE_TOLERANCE_PERCENT = 3, 10
local NEGLIGIBLE_SHARE = 0.01 -- of torn or dropped frames
local LATENCY_RESOLUTION = 1e-4

---@class RankedRow
---@field row table
---@field index integer among the rows as given
---@field rate number displayed frames a second, up to the refresh rate
---@field missed_percent number
---@field is_over_limit boolean
---@field is_slow boolean?
---@field tears boolean

---@param entry RankedRow
---@return number[] # the lower, the better, in order of precedence
local function get_sort_key(entry)
  local row = entry.row
  return {
    entry.is_over_limit and entry.missed_percent or 0, entry.is_slow and -math.floor(entry.rate * 10 + 0.5) or -math.huge,
    entry.tears and 1 or 0, math.floor(row.latency_p50 / LATENCY_RESOLUTION + 0.5), row.stutters, row.missed, entry.index,
  }
end

---@param rows table[]
---@param hz number
---@param max_missed number?
---@return RankedRow[] # the best first
local function sort_rows(rows, hz, max_missed)
  local entries, keys, top_rate = {}, {}, 0
  for index, row in ipairs(rows) do
    local missed_percent = 100 * row.missed / row.frames
    local entry = {
      row = row, index = index, rate = math.min(row.displayed_fps, hz), missed_percent = missed_percent,
      is_over_limit = missed_percent > (max_missed or 100), tears = row.torn > NEGLIGIBLE_SHARE * row.frames,
    }
    entries[index] = entry
    if not entry.is_over_limit then top_rate = math.max(top_rate, entry.rate) end
  end
  for _, entry in ipairs(entries) do
    -- Each miss costs a refresh, so a row may lose as much of the rate as --max-missed allows it to miss.
    local tolerance = math.max(RATE_TOLERANCE_PERCENT, math.min(max_missed or 0, MAX_RATE_TOLERANCE_PERCENT))
    entry.is_slow = entry.rate < top_rate * (1 - tolerance / 100)
    keys[entry] = get_sort_key(entry)
  end
  table.sort(entries, function(a, b)
    for i, value in ipairs(keys[a]) do
      if value ~= keys[b][i] then return value < keys[b][i] end
    end
    return false
  end)
  return entries
end

---@param entry RankedRow one that is over the limit, is slow or tears
---@return string
local function describe_drawback(entry)
  if entry.is_over_limit then return ("misses %.2f%% of frames"):format(entry.missed_percent) end
  if entry.is_slow then return ("displays only %.1f fps"):format(entry.rate) end
  return ("tears %s of frames"):format(units.format_share(entry.row.torn, entry.row.frames))
end

---@param entry RankedRow the best
---@return string # a clause, or nothing
local function describe_cost(entry)
  local row = entry.row
  if entry.tears then return ", though it " .. describe_drawback(entry) end
  local drops = row.dropped > NEGLIGIBLE_SHARE * row.frames
  return drops and (", though it drops %s of frames"):format(units.format_share(row.dropped, row.frames)) or ""
end

---@param entries RankedRow[]
---@return string? # the comparison with the row of the lowest latency, or else with the second
local function describe_alternative(entries)
  local best, quickest, second = entries[1].row, entries[1], entries[2]
  for _, entry in ipairs(entries) do
    if entry.row.latency_p50 < quickest.row.latency_p50 - LATENCY_RESOLUTION then quickest = entry end
  end
  if quickest.row ~= best then
    return ("%s has %s, but %s"):format(quickest.row.policy, units.format_ms(quickest.row.latency_p50), describe_drawback(quickest))
  end
  if not second then return nil end
  return ("next is %s, with %s and %s at %.1f fps"):format(second.row.policy, units.format_ms(second.row.latency_p50),
    format_stutters(second.row), second.rate)
end

---Sets each row's `rank`, and with `max_missed` its `within_limit`.
---@param rows table[]
---@param hz number
---@param max_missed number? a percentage of frames
---@return integer? best_index nil if no row is within `max_missed`, or there is nothing to decide
---@return string? verdict
function ranking.rank_rows(rows, hz, max_missed)
  local entries = sort_rows(rows, hz, max_missed)
  for rank, entry in ipairs(entries) do entry.row.rank, entry.row.within_limit = rank, max_missed and not entry.is_over_limit end
  local best, row = entries[1], entries[1].row
  if best.is_over_limit then
    return nil, ("No policy is within --max-missed %g: the closest is %s, which misses %.2f%% of frames."):format(max_missed, row.policy,
      best.missed_percent)
  end
  if #rows == 1 and not max_missed then return nil, nil end
  local alternative = describe_alternative(entries)
  local format = "%s is best: of the policies that keep the highest frame rate%s, it has the lowest latency, %s (%.1f fps displayed, %s)%s%s."
  return best.index, format:format(row.policy, max_missed and (" and miss at most %g%%"):format(max_missed) or "",
    units.format_ms(row.latency_p50), best.rate, format_stutters(row), describe_cost(best), alternative and "; " .. alternative or "")
end

return ranking
