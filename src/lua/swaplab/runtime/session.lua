-- What the whole run shares. The host starts only when something needs it, so that a script can first say how the window opens.
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"

local session = {
  ---Seconds for a frame, or the GPU's work, to finish; longer than a policy may delay a frame.
  TIMEOUT = 15,
  started = false,
  stamps = false,
  ---What follows `--` on the command line.
  args = {},
  ---Whether --watch is running the script again.
  reloading = false,
  ---Whether a frame has been presented. Until then the command line overrides the script.
  running = false,
  ---What the command line has set: `size`, `adapter`, `resize` and `present`.
  overrides = {},
  ---What each window starts from, and the device.
  ---@type { settings: table, policies: table<PolicyKind, string>, adapter: integer }
  defaults = { settings = {}, policies = {}, adapter = 0 },
  ---In order of creation. The list is appended to or replaced, so that a loop over it may create or destroy windows.
  ---@type Window[]
  windows = {},
  ---Those that the host draws, kept in the same way.
  ---@type Window[]
  open_windows = {},
  ---What has the device that faults, fences and counters are about: the host, or the layer in another program.
  ---@type any
  device_owner = native.host,
  ---Called once the device exists.
  ---@type fun()[]
  on_start = {},
}

local start_error ---@type string?

---@param name string
---@return boolean
function session.is_overridden(name)
  return not session.running and session.overrides[name] ~= nil
end

---@return Window
function session.get_first_window()
  return (assert(session.windows[1], "the first window has not been created"))
end

---Opens the device and the first window.
function session.start()
  if session.started then return end
  local window = session.get_first_window()
  if not start_error then
    window:begin_open() -- the window thread works while the device is created
    start_error = select(2, native.host:start()) or select(2, window:finish_open())
  end
  if start_error then log.fatal(log.NO_GPU, "%s", start_error) end
  session.started = true
  for _, callback in ipairs(session.on_start) do callback() end
end

return session
