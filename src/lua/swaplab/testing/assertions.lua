-- Gives luassert's failures one line that says what was expected and what was found.
local luassert = require "luassert"
local match = require "luassert.match"
local namespaces = require "luassert.namespaces"
local say = require "say"
local util = require "luassert.util"
local values = require "swaplab.testing.values"

local assertions = {}

local format = values.format

---Takes whether the assertion was negated, and the arguments as luassert has rearranged them: the actual value comes first.
---@alias Describe fun(is_negated: boolean, arguments: table): string

---@param arguments table
---@param index integer
---@return string
local function format_argument(arguments, index)
  return arguments.nofmt and arguments.nofmt[index] and tostring(arguments[index]) or format(arguments[index])
end

---@param expectation string with a %s for each argument after the first
---@param negated_expectation string
---@return Describe
local function create_describer(expectation, negated_expectation)
  return function(is_negated, arguments)
    local expected = (is_negated and negated_expectation or expectation):format(format_argument(arguments, 2), format_argument(arguments, 3))
    return ("expected %s, got %s"):format(expected, format_argument(arguments, 1))
  end
end

---@type Describe
local function describe_comparison(is_negated, arguments)
  if is_negated then return ("expected a value other than %s, got %s"):format(format(arguments[2]), format(arguments[1])) end
  return values.describe_difference(arguments[2], arguments[1])
end

---@param expectation string
---@return Describe
local function create_error_describer(expectation)
  return function(is_negated, arguments)
    local has_no_error, accepts_any = arguments.nofmt[1], arguments.nofmt[2]
    local expected = accepts_any and (is_negated and "no error" or "an error") or (is_negated and "no " or "an ") .. expectation:format(format(arguments[2]))
    return ("expected %s, got %s"):format(expected, has_no_error and "no error" or "the error " .. format(arguments[1]))
  end
end

---@type table<string, Describe>
local DESCRIBERS = {
  ["same equal equals true false"] = describe_comparison,
  ["boolean number string table userdata function thread"] = create_describer("a value of %s", "a value that is not of %s"),
  ["nil"] = create_describer("nil", "a value other than nil"),
  near = create_describer("%s +/- %s", "a number outside %s +/- %s"),
  ["match matches"] = create_describer("text that matches %s", "text that does not match %s"),
  truthy = create_describer("a truthy value", "nil or false"),
  falsy = create_describer("nil or false", "a truthy value"),
  unique = create_describer("no duplicates", "duplicates"),
  ["error errors"] = create_error_describer("error %s"),
  ["error_match error_matches match_error matches_error"] = create_error_describer("error that matches %s"),
}

-- Messages whose arguments luassert's spies format, in the order actual, expected.
local SPY_MESSAGES = {
  ["assertion.called_with.positive"] = "the last call had %s, expected a call with %s",
  ["assertion.called_with.negative"] = "a call had %s, expected no call with %s",
  ["assertion.returned_with.positive"] = "the last call returned %s, expected a call that returns %s",
  ["assertion.returned_with.negative"] = "a call returned %s, expected no call that returns %s",
}

---@param name string
---@param describe Describe
local function replace_message(name, describe)
  local evaluate = namespaces.assertion[name].callback
  luassert:register("assertion", name, function(state, arguments, level)
    local holds, results = evaluate(state, arguments, (level or 1) + 1)
    if (not holds) ~= state.mod then return holds, results end
    -- A number here is a surplus result, as in assert.equal(800, lab.window:size()).
    local label = rawget(state, "failure_message")
    label = label ~= nil and type(label) ~= "number" and (type(label) == "string" and label or format(label)) .. ": " or ""
    arguments[1] = label .. describe(not state.mod, arguments)
    arguments.n, arguments.nofmt, state.failure_message = 1, { true }, nil
    return holds, results
  end, "swaplab.message", "swaplab.message")
end

---Call it once, before any spec is loaded.
function assertions.install()
  say:set("swaplab.message", "%s")
  for key, text in pairs(SPY_MESSAGES) do say:set(key, text) end
  for names, describe in pairs(DESCRIBERS) do
    for name in names:gmatch("%S+") do replace_message(name, describe) end
  end
  -- For the spies' messages, and those of assertions that a spec registers.
  luassert:add_formatter(function(value)
    if not util.is_arglist(value) and not match.is_matcher(value) then return format(value) end
  end)
end

return assertions
