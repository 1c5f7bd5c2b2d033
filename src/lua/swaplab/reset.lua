-- Back to the defaults, between tests and before a reload.
local faults = require "swaplab.gpu.faults"
local native = require "swaplab.native"
local session = require "swaplab.runtime.session"
local tasks = require "swaplab.runtime.tasks"
local windows = require "swaplab.window.windows"

local reset = {}

---Drops all that a script has set up, apart from the first window's placement and policies. It never waits.
function reset.clear_script_state()
  local host = native.host
  tasks.cancel_users()
  faults.api.clear()
  session.device_owner:release_stalls()
  windows.destroy_extra()
  host:reset_recovery()
  host:set_adapter(session.defaults.adapter)
  session.get_first_window():reset_script_state()
  collectgarbage("restart")
end

return reset
