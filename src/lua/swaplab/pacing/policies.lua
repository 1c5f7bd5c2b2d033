-- Finds and loads resize and presentation policies.
local dependencies = require "swaplab.runtime.dependencies"
local expect = require "swaplab.runtime.expect"
local files = require "swaplab.runtime.files"
local native = require "swaplab.native"
local settings = require "swaplab.gpu.settings"
local source = require "swaplab.runtime.source"
local tables = require "swaplab.runtime.tables"
local tasks = require "swaplab.runtime.tasks"

local policies = {}

---@alias PolicyKind "resize"|"present"

policies.DEFAULT = { resize = "exact", present = "vsync" }

local PRESENT_KEYS = {
  swapchain = function(value) return expect.options(value, settings.schema) end,
  start = expect.func,
  present = expect.func,
}

---Where each loaded policy came from. `label` is the name that it was chosen by.
---@type table<any, { label: string, path: string, options: table }>
local origins = setmetatable({}, { __mode = "k" })

---@param kind PolicyKind
---@return string[]
function policies.built_in(kind)
  local names = {}
  for _, file in ipairs(native.system.embedded_names) do
    names[#names + 1] = file:match("^policies/" .. kind .. "/(.*)%.lua$")
  end
  return names
end

---Splits "cap:fps=30" into a name and options. A drive letter's colon is no separator.
---@param choice string
---@return string name
---@return table options
function policies.parse(choice)
  local name, list = choice:match("^(.+):([%w_]+=[^\\/]*)$")
  local options = {}
  for item in (list or ""):gmatch("[^,]+") do
    local key, text = item:match("^%s*([%w_]+)=(.*)$")
    if not key then expect.raise("the policy option %s is not KEY=VALUE", expect.show(item)) end
    options[key] = tonumber(text) or text == "true" or text ~= "false" and text
  end
  return name or choice, options
end

---@param kind PolicyKind
---@param name string
---@param directory string
---@return string path
local function locate(kind, name, directory)
  if native.system.embedded(("policies/%s/%s.lua"):format(kind, name)) then
    return ("%spolicies/%s/%s.lua"):format(source.BUILT_IN, kind, name)
  end
  local beside = files.join(directory, name)
  dependencies.track(beside, "lua")
  if files.get_kind(beside) then return beside end
  if files.get_kind(name) or files.has_extension(name, ".lua") or name:find("[/\\]") then return name end
  local what = kind == "resize" and "resize policy" or "presentation policy"
  expect.raise("%s, or the path of a Lua file", expect.unknown(what, name, policies.built_in(kind)))
  return name
end

---Finds the options that a policy's functions may read after it has loaded.
---@param text string the policy's source
---@param names table<string, true> receives each NAME of `options.NAME`
---@return boolean # false if the policy also uses its options in another way, such as passing them on
local function find_option_names(text, names)
  local code = text:gsub("%-%-[^\n]*", "")
  local _, vararg_count = code:gsub("%.%.%.", "")
  local _, direct_count = code:gsub("%(%.%.%.%)%.[%a_]", "") -- these are read as the file loads
  local variable = code:match("local%s+([%w_]+)%s*=%s*%.%.%.")
  if not variable then return vararg_count == direct_count end
  local use = "%f[%w_]" .. variable .. "%f[^%w_]"
  local field = use .. "%s*%.%s*([%a_][%w_]*)"
  for name in text:gmatch(field) do names[name] = true end
  local _, use_count = code:gsub(use, "")
  local _, field_count = code:gsub(field, "")
  return vararg_count == direct_count + 1 and use_count == field_count + 1
end

---Raises for a key of `options` that the policy cannot read.
---@param path string
---@param options table
---@param names table<string, true> the keys that the policy read as it loaded
local function check_option_names(path, options, names)
  local text = next(options) and source.read(path)
  if not text then return end
  local is_complete = path:find(source.BUILT_IN, 1, true) or find_option_names(text, names)
  for key in pairs(options) do
    -- Without a complete list, only a near miss that the source never mentions is known to be a mistake.
    if not names[key] and (is_complete or expect.nearest(key, expect.keys(names))
      and not text:find("%f[%w_]" .. key:gsub("%p", "%%%0") .. "%f[^%w_]")) then
      if not next(names) then expect.raise("%s takes no options, but got %s", files.get_name(path), expect.show(key)) end
      expect.raise("%s", expect.unknown("policy option", key, expect.keys(names)))
    end
  end
end

---@param path string
---@param options table
---@return any
local function run_file(path, options)
  dependencies.track(path, "lua")
  local chunk, error_message = source.compile(path)
  if not chunk then error(error_message, 0) end
  local read = {}
  local watched = setmetatable({}, {
    __index = function(_, key)
      read[key] = true
      return options[key]
    end,
    __pairs = function()
      for key in pairs(options) do read[key] = true end
      return next, options
    end,
  })
  local inside = tasks.inside
  tasks.inside = "a policy"
  local _ <close> = tasks.create_guard(function() tasks.inside = inside end)
  local policy = chunk(watched)
  check_option_names(path, options, read)
  return policy
end

---@param kind PolicyKind
---@param choice any a name, a path, or the policy itself
---@param options table?
---@param directory string where a relative path starts
---@param failed_policy table<PolicyKind, any>? holds the name until the policy has loaded
---@return any policy
function policies.load(kind, choice, options, directory, failed_policy)
  failed_policy = failed_policy or {}
  local policy, what = choice, "a " .. (kind == "resize" and "resize" or "presentation") .. " policy"
  local origin
  if type(choice) == "string" then
    failed_policy[kind] = choice
    local name, parsed = policies.parse(expect.string(choice, "the policy"))
    local path = locate(kind, name, directory)
    origin = { label = choice, path = path, options = tables.merge(options and expect.table(options, "the options") or {}, parsed) }
    policy = run_file(path, origin.options)
    what = ("what %s returns, %s,"):format(path, what)
  end
  if kind == "resize" then
    expect.func(policy, what)
  else
    expect.options(expect.table(policy, what), PRESENT_KEYS)
  end
  if origin then origins[policy], failed_policy[kind] = origin, nil end
  return policy
end

---@param policy any
---@return string
function policies.label(policy)
  return origins[policy] and origins[policy].label or "(the script's own)"
end

---@param policy any
---@return { path: string, options: table }? # nil for one that a script made itself
function policies.get_origin(policy)
  return origins[policy]
end

return policies
