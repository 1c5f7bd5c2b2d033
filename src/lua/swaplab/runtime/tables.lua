-- Operations on plain tables.
local tables = {}

---@param from table
---@param to table
---@return table to
function tables.merge(from, to)
  for key, value in pairs(from) do to[key] = value end
  return to
end

---@param from table
---@param keys table
---@return table # the fields of `from` whose keys are in `keys`
function tables.pick(from, keys)
  local picked = {}
  for key in pairs(keys) do picked[key] = from[key] end
  return picked
end

---@param list any[]
---@param item any
---@return any[] # a copy, so that a loop over `list` is unaffected
function tables.copy_without(list, item)
  local copy = {}
  for _, other in ipairs(list) do copy[#copy + 1] = other ~= item and other or nil end
  return copy
end

---@param values table
---@param value any
---@return any # a key that has `value`
function tables.find_key(values, value)
  for key, known in pairs(values) do
    if known == value then return key end
  end
end

return tables
