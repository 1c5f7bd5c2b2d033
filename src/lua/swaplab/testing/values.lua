-- Lua values, and the differences between two, as one line of text.
local values = {}

local MAX_DEPTH, MAX_FIELDS, MAX_DIFFERENCES = 3, 12, 5
local MAX_WHOLE_LENGTH = 60 -- of a table whose differences a reader finds unaided
local ESCAPES = { ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t", ['"'] = '\\"', ["\\"] = "\\\\" }

---@param value any
---@return boolean
local function is_plain_table(value)
  local metatable = debug.getmetatable(value)
  return type(value) == "table" and not (metatable and rawget(metatable, "__tostring"))
end

---@param ... table
---@return any[] # the keys that any of them has, numbers first
local function get_sorted_keys(...)
  local keys, seen = {}, {}
  for _, object in ipairs { ... } do
    for key in next, object do
      if not seen[key] then seen[key], keys[#keys + 1] = true, key end
    end
  end
  table.sort(keys, function(a, b)
    if type(a) ~= type(b) then return type(a) < type(b) end
    if type(a) == "number" then return a < b end
    return tostring(a) < tostring(b)
  end)
  return keys
end

---@param key any
---@return boolean
local function is_identifier(key)
  return type(key) == "string" and key:find("^[%a_][%w_]*$") ~= nil
end

---@param value any
---@param depth integer? how many tables enclose it
---@return string
function values.format(value, depth)
  if type(value) == "string" then return '"' .. value:gsub('[\n\r\t"\\]', ESCAPES) .. '"' end
  if value ~= value then return "NaN" end
  -- tostring rounds, so that two floats that differ could look alike.
  if math.type(value) == "float" and math.abs(value) < math.huge and tonumber(tostring(value)) ~= value then return ("%.17g"):format(value) end
  if not is_plain_table(value) then return (tostring(select(2, pcall(tostring, value))):gsub("%s*\n%s*", " ")) end
  depth = (depth or 0) + 1
  if depth > MAX_DEPTH then return "{...}" end
  local keys, fields = get_sorted_keys(value), {}
  for index = 1, math.min(#keys, MAX_FIELDS) do
    local key = keys[index]
    local label = key == index and "" or is_identifier(key) and key .. " = " or ("[%s] = "):format(values.format(key, depth))
    fields[index] = label .. values.format(rawget(value, key), depth)
  end
  if #keys > MAX_FIELDS then fields[#fields + 1] = ("and %d more"):format(#keys - MAX_FIELDS) end
  return "{" .. table.concat(fields, ", ") .. "}"
end

---@param expected any
---@param actual any
---@return string
local function format_pair(expected, actual)
  return ("expected %s, got %s"):format(values.format(expected), values.format(actual))
end

---@param expected table
---@param actual table
---@param path string the keys that lead to both
---@param differences string[]
---@param ancestors table<table, true?>
local function collect_differences(expected, actual, path, differences, ancestors)
  if ancestors[expected] then return end
  ancestors[expected] = true
  for _, key in ipairs(get_sorted_keys(expected, actual)) do
    local expected_field, actual_field = rawget(expected, key), rawget(actual, key)
    local field_path = path .. (is_identifier(key) and (path == "" and "" or ".") .. key or ("[%s]"):format(values.format(key)))
    if type(expected_field) == "table" and type(actual_field) == "table" then
      collect_differences(expected_field, actual_field, field_path, differences, ancestors)
    elseif expected_field ~= actual_field then
      differences[#differences + 1] = ("%s: %s"):format(field_path, format_pair(expected_field, actual_field))
    end
  end
  ancestors[expected] = nil
end

---@param expected any
---@param actual any which differs from it
---@return string # both values, or for large tables the keys at which they differ
function values.describe_difference(expected, actual)
  local expected_text, actual_text, differences = values.format(expected), values.format(actual), {}
  local is_large = is_plain_table(expected) and is_plain_table(actual) and math.max(#expected_text, #actual_text) > MAX_WHOLE_LENGTH
  if type(expected) == "table" and type(actual) == "table" and (is_large or expected_text == actual_text) then
    collect_differences(expected, actual, "", differences, {})
    if not differences[1] then return ("expected %s, got another table with the same contents"):format(expected_text) end
  end
  if not differences[1] then return format_pair(expected, actual) end
  local omitted_count = #differences - MAX_DIFFERENCES
  return "the tables differ at " .. table.concat(differences, "; at ", 1, math.min(#differences, MAX_DIFFERENCES))
    .. (omitted_count > 0 and ("; and at %d more keys"):format(omitted_count) or "")
end

return values
