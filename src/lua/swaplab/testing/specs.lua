-- Finds spec files, and turns their describe and it calls into the list of tests to run.
local expect = require "swaplab.runtime.expect"
local files = require "swaplab.runtime.files"
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local outcome = require "swaplab.runtime.outcome"
local random = require "swaplab.runtime.random"
local settings = require "swaplab.gpu.settings"
local source = require "swaplab.runtime.source"
local stack = require "swaplab.runtime.stack"
local tables = require "swaplab.runtime.tables"

local specs = {}

local MAX_DEPTH, MAX_TESTS = 32, 1000000

---@param test_count number
local function check_test_count(test_count)
  if test_count > MAX_TESTS then log.fatal(log.USAGE, "that is over the limit of %d tests in a run", MAX_TESTS) end
end

---@class Test
---@field name string
---@field base_name string? without the values from the matrix
---@field file string
---@field line integer?
---@field body function? none for a pending test
---@field before function[]
---@field after function[]
---@field broken string? why its file did not load
---@field variant table<string, any>? its values from the matrix

---In a directory, a Lua file that has none of busted's words is a helper or a script, and is left alone.
---@param path string
---@return boolean
local function is_spec(path)
  local text = files.has_extension(path, ".lua") and source.read(path)
  if not text then return text == nil end -- an unreadable one is reported when it is loaded
  for _, word in ipairs { "describe", "it", "pending" } do
    if text:find("%f[%w_.:]" .. word .. "%s*[(\"']") then return true end
  end
  return false
end

---@param directory string
---@param found string[]
---@param depth integer
local function search(directory, found, depth)
  local names = native.files.list(directory)
  table.sort(names)
  for _, name in ipairs(names) do
    local path = directory:gsub("[/\\]+$", "") .. "/" .. name
    if files.get_kind(path) ~= "directory" then
      found[#found + 1] = is_spec(path) and path or nil
    elseif name:sub(1, 1) ~= "." and name ~= "swaplab-failures" and depth < MAX_DEPTH then
      search(path, found, depth + 1)
    end
  end
end

---@param paths string[]
---@return string[]
function specs.find(paths)
  local found = {}
  for _, name in ipairs(paths[1] and {} or native.system.embedded_names) do
    if name:find("^scenarios/") and is_spec(source.BUILT_IN .. name) then found[#found + 1] = source.BUILT_IN .. name end
  end
  for _, path in ipairs(paths) do
    if files.get_kind(path) == "directory" then
      search(path, found, 1)
    else
      local text, error_message = source.read(path)
      if not text then log.fatal(log.USAGE, "%s", error_message) end
      found[#found + 1] = path
    end
  end
  return found
end

---One array for each field, so that a file over the limit is refused before it has cost a table for each test.
---@alias Declarations { names: string[], lines: integer[], bodies: function[], scopes: table[] }

---@param file string
---@param declared Declarations
---@param earlier_count integer the tests in the files before this one
---@return table # the globals of a spec file
local function vocabulary(file, declared, earlier_count)
  local scope, chunk_name = { before = {}, after = {} }, "@" .. file
  local function add(name, body)
    if outcome.in_test then expect.raise("tests cannot be defined inside a test") end
    local index = #declared.names + 1
    check_test_count(earlier_count + index)
    -- stack.caller reads every frame, which is too slow for a million tests.
    declared.lines[index] = native.system.get_line_in_chunk(3, chunk_name) or select(2, stack.caller())
    name = expect.string(name, "the test's name")
    declared.names[index], declared.bodies[index], declared.scopes[index] = name, body, scope
  end
  local luassert = require "luassert"
  local words = { assert = luassert, spy = require "luassert.spy", stub = require "luassert.stub", match = require "luassert.match" }
  function words.describe(name, body)
    name = expect.string(name, "the description")
    scope = { name = scope.name and scope.name .. " " .. name or name, outer = scope, before = {}, after = {} }
    expect.func(body, "describe's second argument")()
    scope = scope.outer
  end
  function words.it(name, body) add(name, body ~= nil and expect.func(body, "the test") or nil) end
  function words.pending(name)
    if outcome.in_test then outcome.skip(name and tostring(name) or "pending") end
    add(name)
  end
  function words.before_each(hook) table.insert(scope.before, expect.func(hook, "the hook")) end
  function words.after_each(hook) table.insert(scope.after, expect.func(hook, "the hook")) end
  return setmetatable(words, { __index = _G })
end

---Runs a spec file, which may raise.
---@param file string
---@param earlier_count integer the tests in the files before this one
---@return Test[]
function specs.load(file, earlier_count)
  local tests, declared = {}, { names = {}, lines = {}, bodies = {}, scopes = {} }
  source.directory = files.get_directory(file)
  source.forget_modules()
  local chunk, error_message = source.compile(file, vocabulary(file, declared, earlier_count))
  if not chunk then error(error_message, 0) end
  chunk()
  for index, name in ipairs(declared.names) do
    local scope = declared.scopes[index]
    local test = {
      name = scope.name and scope.name .. " " .. name or name, file = file, line = declared.lines[index],
      body = declared.bodies[index], before = {}, after = {},
    }
    tests[index] = test
    while scope do
      for i, hook in ipairs(scope.before) do table.insert(test.before, i, hook) end
      table.move(scope.after, 1, #scope.after, #test.after + 1, test.after)
      scope = scope.outer
    end
  end
  return tests
end

---@param text string such as "present=vsync,cap:fps=30,tearing=true"
---@return string key
---@return any[] values
local function parse_axis(text)
  local key, list = text:match("^([%w_]+)=(.+)$")
  if not key then expect.raise("--matrix must be KEY=A,B, not %s", expect.show(text)) end
  local is_policy, values = key == "resize" or key == "present", {}
  if not is_policy and not settings.schema[key] then
    expect.raise("%s", expect.unknown("--matrix key", key, expect.keys(tables.merge(settings.schema, { resize = true, present = true }))))
  end
  for item in list:gmatch("[^,]+") do
    if not is_policy then
      values[#values + 1] = settings.schema[key](tonumber(item) or item == "true" or item ~= "false" and item, key)
    elseif values[1] and item:find("^[%w_]+=") then
      values[#values] = values[#values] .. "," .. item -- a further option of the same policy
    else
      values[#values + 1] = item
    end
  end
  return key, values
end

---@param axes string[]
---@return table<string, any>[]
function specs.variants(axes)
  local variants = { {} }
  for _, axis in ipairs(axes) do
    local key, values = parse_axis(axis)
    local product = {}
    check_test_count(#variants * #values)
    for _, variant in ipairs(variants) do
      for _, value in ipairs(values) do product[#product + 1] = tables.merge(variant, { [key] = value }) end
    end
    variants = product
  end
  return variants
end

---@param test Test
---@param variant table<string, any>
---@return Test
local function vary(test, variant)
  local labels = {}
  for i, key in ipairs(expect.keys(variant)) do labels[i] = key .. "=" .. tostring(variant[key]) end
  local copy = tables.merge(test, { variant = variant, base_name = labels[1] and test.name })
  copy.name = labels[1] and ("%s [%s]"):format(test.name, table.concat(labels, " ")) or test.name
  return copy
end

---The same list in every worker, so that one can take over from another.
---@param tests Test[]
---@param options table
---@return Test[]
function specs.plan(tests, options)
  local plan, filters, variants = {}, {}, specs.variants(options.matrix or {})
  for _, filter in ipairs(options.filter or {}) do
    filters[#filters + 1] = filter
    filters[#filters + 1] = filter:gsub("\\x(%x%x)", function(digits) return string.char(tonumber(digits, 16)) end)
  end
  if not filters[1] then check_test_count(#tests * #variants * (options["repeat"] or 1)) end
  for _, variant in ipairs(variants) do
    for _, test in ipairs(tests) do
      local varied, is_selected = vary(test, variant), not filters[1] or test.broken ~= nil
      for _, filter in ipairs(filters) do is_selected = is_selected or varied.name:find(filter, 1, true) ~= nil end
      for _ = 1, is_selected and (options["repeat"] or 1) or 0 do plan[#plan + 1] = varied end
      check_test_count(#plan)
    end
  end
  local draw = options.shuffle and random.stream(options.seed)
  for i = draw and #plan or 0, 2, -1 do
    local other = draw(1, i)
    plan[i], plan[other] = plan[other], plan[i]
  end
  return plan
end

return specs
