-- Prints docs/lua.md, made from the type definitions on standard input.
print [[
# Lua reference

`local lab = require "swaplab"`. An action returns true once it has taken effect. Misuse raises an error at the caller's
line. What the machine cannot do or refuses returns `nil, reason`; in a test, the first skips it and the second fails it.

`scripts/lib/reference.lua` makes this page from `scripts/starter/types/swaplab.lua`, which `swaplab init` writes for editors.]]

local notes, types, returns, in_table = {}, {}, nil, false

---@param text string
---@return string
local function code(text)
  return "`" .. text:gsub("swaplab%.", "") .. "`"
end

---Splits a type from the note after it. Within a type, a space follows only a colon or a comma, or is in brackets.
---@param text string
---@return string, string
local function split_type(text)
  local masked = text:gsub("%b()", function(part) return ("x"):rep(#part) end):gsub("([:,]) ", "%1x")
  local space = masked:find(" ") or #text + 1
  return text:sub(1, space - 1), text:sub(space + 1)
end

---@param heading string
local function flush(heading)
  print(("\n%s%s"):format(heading, notes[1] and "\n" .. table.concat(notes, " ") or ""))
  notes, types, returns = {}, {}, nil
end

for line in io.lines() do
  local field, rest = line:match("^%-%-%-@field (%S+) (.*)")
  local name, parameters = line:match("^function ([%w_.:]+)%((.*)%) end")
  if field and not in_table then print("\n| Field | Type | |\n|---|---|---|") end
  in_table = field ~= nil
  if field then
    local kind, note = split_type(rest)
    print(("| `%s` | %s | %s |"):format(field, code(kind):gsub("|", "\\|"), note))
  elseif name then
    local signature = ("%s(%s)"):format(name, parameters:gsub("[%w_]+", types))
    flush(("- %s%s"):format(code(signature), returns and " → " .. code(returns) or ""))
  elseif line:find("^%-%-%-# ") then
    print("\n#" .. line:sub(4))
  elseif line:find("^%-%-%-@class swaplab%.") then
    local class, parents = line:match("swaplab%.(%w+):? ?(.*)")
    flush(("**%s**%s"):format(class, parents ~= "" and ", with the fields of " .. code(parents) or ""))
  elseif line:find("^%-%-%-@alias ") then
    local alias, meaning = line:match("swaplab%.(%w+) (.*)")
    flush(("**%s** is %s."):format(alias, code(meaning:gsub('"|"', '" | "'))))
  elseif line:find("^%-%-%-@param ") then
    local parameter, optional, kind = line:match("@param ([%w_]+)(%??) (.*)")
    types[parameter] = parameter .. optional .. ": " .. kind
  elseif line:find("^%-%-%-@return ") then
    returns = line:match("@return (.*)")
  elseif line:find("^%-%-%-[^@]") then
    notes[#notes + 1] = line:sub(4)
  end
end
