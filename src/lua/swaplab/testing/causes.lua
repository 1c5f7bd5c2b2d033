-- Reduces a failure's message to its cause: what stays the same from one test, size or run to the next.
local native = require "swaplab.native"

local causes = {}

local VERDICTS = native.image.verdicts
local PICTURE_FAULTS = { VERDICTS.stale_size, VERDICTS.frozen, "blank", "an unpainted band", "wrong colour" }
local VALUE_WORDS = { expected = true, got = true, ["true"] = true, ["false"] = true, ["nil"] = true, assertion = true, failed = true }

---@param text string
---@return string
local function remove_numbers(text)
  return (text:gsub("0x%x+", "#"):gsub("%-?%d[%d.]*", "#"))
end

---@param text string
---@return boolean # whether it says more than that a number or a boolean was wrong
local function is_specific(text)
  for word in text:gmatch("%a%a+") do
    if not VALUE_WORDS[word] then return true end
  end
  return false
end

---@param message string
---@return string key equal for failures that have one cause
---@return string text the message's first line, without its location
---@return string? location only if the text says too little to tell causes apart
function causes.classify(message)
  local line = message:match("^[^\n]*")
  local location, text = line:match("^(.-:%d+): (.*)")
  text = text or line
  local before_rule, rule = text:match("^(.*) breaks (R%d+)")
  if rule then
    local call = before_rule:match("([%w_]+)%(") or before_rule:match("[%w_]*$")
    return ("%s %s %s"):format(rule, call, before_rule:match(".* from (.+)$") or ""), text
  end
  local exit_code = text:match("exited with code %-?%d+") or text:match("ended with exit code %-?%d+")
  if exit_code then return exit_code, text end
  for _, fault in ipairs(PICTURE_FAULTS) do
    if text:find("%f[%w]" .. fault .. ": ") then return fault, text end
  end
  local wrong_points = text:match("([^:]+): %d+ of %d+ points are wrong")
  if wrong_points then return wrong_points, text end
  return remove_numbers(text), text, not is_specific(remove_numbers(text)) and location or nil
end

return causes
