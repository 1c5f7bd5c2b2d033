-- Packs a presentation policy, with its options and modules, as one chunk for the layer, which reads no file.
local expect = require "swaplab.runtime.expect"
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local policies = require "swaplab.pacing.policies"
local source = require "swaplab.runtime.source"

local policy_bundle = {}

local RUNTIME_MODULES = { "swaplab.pacing.pacer", "swaplab.runtime.expect", "swaplab.runtime.stack" }
local MAX_DEPTH = 16
local APPLIED_KEYS = { buffers = true, tearing = true, waitable = true, latency = true }

---@param value any
---@param depth integer
---@return string # a Lua expression
local function serialize(value, depth)
  local kind = type(value)
  if kind == "string" or kind == "number" or kind == "boolean" then return ("%q"):format(value) end
  if kind ~= "table" or depth > MAX_DEPTH then
    expect.raise("%s cannot be sent to another program; with --layer, a policy is a built-in name or a Lua file, and its options are plain data",
      kind == "table" and "a table that contains itself" or "a " .. kind)
  end
  local fields = {}
  for key, item in pairs(value) do fields[#fields + 1] = ("[%s]=%s"):format(serialize(key, depth + 1), serialize(item, depth + 1)) end
  return "{" .. table.concat(fields, ",") .. "}"
end

---@param name string
---@return { text: string, chunk_name: string }
local function read_runtime_module(name)
  local file = name:gsub("%.", "/") .. ".lua"
  return { text = native.system.embedded(file), chunk_name = "=swaplab:" .. file }
end

---@param path string
---@return { text: string, chunk_name: string }
local function read_file(path)
  return { text = assert(source.read(path)):gsub("^#", "--"), chunk_name = "@" .. path }
end

---@param policy table
---@return string # empty for a policy that asks for nothing, which leaves the program as it is
function policy_bundle.create(policy)
  local origin, modules = policies.get_origin(policy), {}
  if not origin and not next(policy) then return "" end
  for _, key in ipairs(expect.keys(policy.swapchain or {})) do
    if not APPLIED_KEYS[key] then log.once(("the policy sets %s, which the layer cannot change in another program"):format(key)) end
  end
  for _, name in ipairs(RUNTIME_MODULES) do modules[name] = read_runtime_module(name) end
  for name, path in pairs(source.modules) do modules[name] = read_file(path) end
  local runtime = read_runtime_module("swaplab.layer.policy_runtime")
  local chunk = ("return assert(load(%q, %q))(..., %s)"):format(runtime.text, runtime.chunk_name, serialize({
    policy = origin and read_file(origin.path) or { text = "return ...", chunk_name = "=swaplab:policy" },
    options = origin and origin.options or policy,
    modules = modules,
    native = { viewport = { max_side = native.viewport.max_side, max_sync_interval = native.viewport.max_sync_interval } },
  }, 0))
  if #chunk > native.layer.payload_limit then
    expect.raise("the policy and the loaded modules are %d bytes; the layer's limit is %d", #chunk, native.layer.payload_limit)
  end
  return chunk
end

return policy_bundle
