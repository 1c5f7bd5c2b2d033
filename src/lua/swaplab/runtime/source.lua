-- Reads users' scripts, modules, policies and shaders, however their editor saved them.
local files = require "swaplab.runtime.files"
local native = require "swaplab.native"
local outputs = require "swaplab.runtime.outputs"

local source = {}

local MAX_BYTES = 16 * 1024 * 1024
source.BUILT_IN = "built-in:"

---Where `require` looks.
source.directory = "."

---Every file read so far, for --watch: "lua" or "shader" by path.
---@type table<string, string>
source.seen = {}

---Texts that stand in for files, by path.
---@type table<string, string>
source.generated = {}

---The paths of the user's modules that have been loaded, by name.
---@type table<string, string>
source.modules = {}

---@param path string
---@return string? text
---@return string? error_message
function source.read(path)
  if source.generated[path] then return source.generated[path] end
  if path:sub(1, #source.BUILT_IN) == source.BUILT_IN then
    return native.system.embedded(path:sub(#source.BUILT_IN + 1)), "there is no " .. path
  end
  local kind, size = native.files.describe(path)
  if kind == "directory" then return nil, path .. " is a directory, not a file" end
  if kind and size > MAX_BYTES then return nil, ("%s is %d bytes; the limit is 16 MB"):format(path, size) end
  local file <close>, error_message = io.open(path, "rb")
  if not file then return nil, "cannot read " .. error_message end
  local text = file:read(MAX_BYTES) or ""
  if text:find("^\27") then return nil, path .. " is precompiled Lua, which is refused; give the source" end
  if text:find("^\xFF\xFE") or text:find("^\xFE\xFF") or text:find("^.?\0.\0") then
    return nil, path .. " is saved as UTF-16; save it as UTF-8"
  end
  return (text:gsub("^\xEF\xBB\xBF", ""))
end

local real_load = load

---@param path string
---@param environment table?
---@return function? chunk
---@return string? error_message
---@return boolean? unreadable as opposed to not compiling
function source.compile(path, environment)
  local text, error_message = source.read(path)
  if not text then return nil, error_message, true end
  if not path:find(source.BUILT_IN, 1, true) then source.seen[path] = "lua" end
  local chunk
  chunk, error_message = real_load(text:gsub("^#", "--"), "@" .. path, "t", environment or _G)
  -- Lua shortens a long path in its message.
  return chunk, error_message and (error_message:gsub("^%.%.%..-:(%d+):", function(line) return path .. ":" .. line .. ":" end))
end

---@param name string
local function find_module(name)
  local stem, tried = files.join(source.directory, (name:gsub("%.", "/"))), {}
  for _, path in ipairs { stem .. ".lua", stem .. "/init.lua" } do
    if files.get_kind(path) == "file" or path:find(source.BUILT_IN, 1, true) and source.read(path) then
      local chunk, error_message = source.compile(path)
      if not chunk then error(error_message, 0) end
      source.modules[name] = path
      return chunk, path
    end
    tried[#tried + 1] = ("no file '%s'"):format(path)
  end
  local path = package.path ~= "" and package.searchpath(name, package.path)
  if path then return assert(source.compile(path)), path end
  return table.concat(tried, "\n\t")
end

function source.forget_modules()
  for name in pairs(source.modules) do package.loaded[name] = nil end
  source.modules = {}
end

---Routes all loading through this file. Precompiled chunks can crash Lua, so none gets in.
function source.install()
  table.insert(package.searchers, find_module)
  _G.load = function(chunk, name, _, ...) return real_load(chunk, name, "t", ...) end
  rawset(_G, "loadfile", function(path, _, environment)
    local chunk, error_message = source.compile(path, environment)
    return chunk, error_message
  end)
  _G.dofile = function(path) return assert(loadfile(path))() end
  -- No output may replace a file that is opened for reading, here or by a script.
  for _, name in ipairs { "open", "lines", "input" } do
    local open_file = io[name]
    rawset(io, name, function(...)
      local path, mode = ...
      local reads = name ~= "open" or mode == nil or type(mode) == "string" and mode:find("^r")
      if reads and type(path) == "string" and files.get_kind(path) == "file" then outputs.protect_input(path) end
      return open_file(...)
    end)
  end
end

return source
