-- Prints rows as aligned columns: the first to the left, the others to the right.
local escape_controls = require("swaplab.native").system.escape_controls

---@param rows string[][]
return function(rows)
  local widths = {}
  local function width(text) return utf8.len(escape_controls(text)) or 0 end
  for _, row in ipairs(rows) do
    for i, cell in ipairs(row) do widths[i] = math.max(widths[i] or 0, width(cell)) end
  end
  for _, row in ipairs(rows) do
    local cells = {}
    for i, cell in ipairs(row) do
      local padding = (" "):rep(widths[i] - width(cell))
      cells[i] = i == 1 and escape_controls(cell) .. padding or padding .. escape_controls(cell)
    end
    print((table.concat(cells, "  "):gsub(" +$", "")))
  end
end
