-- Waits for the first swap chain and for the end of a program under the layer, and refuses one that it cannot serve.
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local recovery = require "swaplab.layer.recovery"
local tasks = require "swaplab.runtime.tasks"

local now = native.system.now

local CHAIN_TIMEOUT, LAUNCHER_TIMEOUT = 30, 3
local POLL, IDLE_POLL = 0.005, 0.05

local lifetime = {}

---@param driver LayeredDriver
---@param found table a window of another process
function lifetime.refuse_launcher(driver, found)
  log.fatal(log.USAGE, "%s is a launcher: the window %q belongs to a process that it started, where the layer is not loaded; "
    .. "give --target the program that draws", driver.command, found.title)
end

---Ends the run with the cause if the program that swaplab started makes no swap chain.
---@param driver LayeredDriver
function lifetime.wait_for_first_chain(driver)
  local deadline, child_seen_at = now() + CHAIN_TIMEOUT, nil
  while driver:poll().created_chain_count == 0 do
    local found, has_exited = driver:find_candidate(), driver.launched:exit_code(0)
    local is_childs = found and found.process ~= driver.launched:id()
    child_seen_at = is_childs and (child_seen_at or now()) or nil
    if found and is_childs and (has_exited or now() > child_seen_at + LAUNCHER_TIMEOUT) then lifetime.refuse_launcher(driver, found) end
    if has_exited then return end -- find_window says how, or finds its child's window
    if now() > deadline then
      log.fatal(log.USAGE, "%s has made no DXGI swap chain in %d s; the layer serves programs that draw with Direct3D 11 or 12, "
        .. "so leave out --layer for any other", driver.command, CHAIN_TIMEOUT)
    end
    native.host:sleep(now() + POLL)
  end
end

---Follows the program, without driving it, until it ends or `frame_count` of its frames have reached the display.
---@param driver LayeredDriver
---@param frame_count integer?
---@return integer status
function lifetime.wait_for_end(driver, frame_count)
  if not driver.launched then driver:launch() end
  local process, exit_code = assert(driver.launched), nil
  lifetime.wait_for_first_chain(driver)
  tasks.wait(function()
    exit_code = driver.launched ~= process and 0 or process:exit_code(0)
    return exit_code or frame_count and driver:poll() and driver.window.viewport:get_summary().frames >= frame_count
  end, math.huge, IDLE_POLL)
  local status = driver:poll()
  if exit_code and status.created_chain_count == 0 and driver.launched then
    log.fatal(log.USAGE, "%s exited with code %d and made no DXGI swap chain; if it is a launcher, give --target the program that draws",
      driver.command, exit_code)
  end
  if not exit_code or exit_code == 0 and (status.has_exited or not driver.launched) then return 0 end
  log.note("the program %s with code %d (0x%X)", recovery.is_orderly_exit(status, exit_code) and "exited" or "crashed", exit_code, exit_code)
  return log.FAILED
end

return lifetime
