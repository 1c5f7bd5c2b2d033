-- Runs a script in another swaplab process, for the scenarios that are about a run's end.
local files = require "swaplab.runtime.files"
local lines = require "swaplab.runtime.lines"
local native = require "swaplab.native"
local session = require "swaplab.runtime.session"

---@param contents table<string, string> files by name, main.lua among them
---@param timeout number
---@return integer status
---@return string output both streams
return function(contents, timeout)
  local lock_path = assert(files.create_unique(os.getenv("TEMP") .. "/swaplab", ".lock"))
  local directory = lock_path .. ".d"
  assert(files.make_directory(directory))
  local _ <close> = setmetatable({}, { __close = function()
    for name in pairs(contents) do os.remove(directory .. "/" .. name) end
    native.files.remove_directory(directory)
    os.remove(lock_path)
  end })
  for name, text in pairs(contents) do assert(files.write(directory .. "/" .. name, text)) end
  local arguments = ('"%s/main.lua" --headless --api %s --timeout %g'):format(directory, session.defaults.settings.api or "d3d12", timeout)
  local process <close> = assert(native.process.start_self(arguments, "", true))
  local next_line, output = lines(function() return process:read() end), ""
  for line in next_line, math.huge do output = output .. line .. "\n" end
  return process:exit_code(10), output
end
