-- The machine's description, for `swaplab info`.
local monitors = require "swaplab.window.monitors"
local native = require "swaplab.native"
local supports = require "swaplab.window.supports"

local machine = {}

-- The first two describe the run, and asking for the third takes over the screen.
local OMITTED_FEATURES = { host = true, stamp = true, exclusive = true }

---@param window Window
---@return table
function machine.describe(window)
  window.frames:wait_for_frame()
  local has_virtual_display = window.viewport:get_status().has_virtual_display
  local description = {
    version = native.system.version, wine = native.system.wine, adapters = native.host:list_adapters(), monitors = monitors.api.list(),
    api = native.host:get_device_info().api, has_virtual_display = has_virtual_display, supports = {},
    host_paces = has_virtual_display, -- its name in 0.1.0
  }
  for _, name in ipairs(supports.names) do
    if not OMITTED_FEATURES[name] then description.supports[name] = supports.query(name) end
  end
  return description
end

return machine
