-- How compare and analyze write their figures. An absent one is a dash.
local units = {}

---@param seconds number?
---@return string
function units.format_ms(seconds)
  return seconds and ("%.2f ms"):format(seconds * 1000) or "-"
end

---@param fps number?
---@return string
function units.format_fps(fps)
  return fps and ("%.1f"):format(fps) or "-"
end

---@param count integer?
---@param total integer
---@return string
function units.format_share(count, total)
  return count and ("%.1f%%"):format(100 * count / total) or "-"
end

---@param display table `hz` and `composed`, which are nil if unknown, and `min_hz`
---@return string
function units.format_display(display)
  local composition = display.composed == nil and "unknown composition" or display.composed and "composed" or "independent flip"
  return ("%s%s, %s"):format(display.min_hz and ("variable %g to "):format(display.min_hz) or "",
    display.hz and ("%g Hz"):format(display.hz) or "unknown rate", composition)
end

return units
