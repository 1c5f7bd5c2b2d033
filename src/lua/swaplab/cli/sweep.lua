-- Expands compare's policies by --sweep.
local log = require "swaplab.runtime.log"
local policies = require "swaplab.pacing.policies"
local setup = require "swaplab.setup"

local sweep = {}

---@class PolicyChoice
---@field policy string as on the command line, with the swept option added
---@field base_policy string? without that option
---@field sweep_value any

---@param load fun(choice: string): table
---@param choice string
---@return boolean # false if the policy does not know one of the options; any other error ends the run
local function accepts_options(load, choice)
  local ok, error_value = pcall(setup.as_usage, load, choice)
  if ok then return true end
  if error_value.message:find("takes no options, but got", 1, true) or error_value.message:find("unknown policy option", 1, true) then
    return false
  end
  error(error_value)
end

---Loads each choice once, to check it. A policy that lacks the swept option, or is given it already, stays one choice.
---@param names string[]
---@param request { key: string, texts: string[] }?
---@param load fun(choice: string): table
---@return PolicyChoice[] choices
---@return { key: string, values: any[] }? sweep for the report
function sweep.expand_policies(names, request, load)
  local choices, values = {}, {}
  for _, name in ipairs(names) do
    setup.as_usage(load, name)
    local _, given = policies.parse(name)
    local first_index = #choices + 1
    for i, text in ipairs(request and given[request.key] == nil and request.texts or {}) do
      local key = assert(request).key
      local choice = ("%s%s%s=%s"):format(name, next(given) and "," or ":", key, text)
      if not accepts_options(load, choice) then break end
      values[i] = select(2, policies.parse(choice))[key]
      choices[#choices + 1] = { policy = choice, base_policy = name, sweep_value = values[i] }
    end
    choices[first_index] = choices[first_index] or { policy = name }
  end
  if request and #values == 0 then
    log.fatal(log.USAGE, "--sweep %s has nothing to vary: each of %s lacks that option or is given it already", request.key,
      table.concat(names, ", "))
  end
  return choices, request and { key = request.key, values = values }
end

return sweep
