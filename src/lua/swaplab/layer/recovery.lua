-- Judges what a program does after a device loss, from the layer's status.
local recovery = {}

local TIMEOUT = 10
-- Frames that were under way may still be presented, and a render thread may go on while another recovers.
local IGNORED_PRESENT_COUNT, IGNORED_DURATION = 30, 2
local ABORT_EXIT_CODE, FIRST_EXCEPTION_CODE = 3, 0xC0000000

---@param status table
---@return boolean # whether the device is lost, and the program has not presented on another
function recovery.is_pending(status)
  return status.is_recovering or status.removed_chain_count > 0
end

---@param status table
---@param exit_code integer
---@return boolean # false after an exception, abort or TerminateProcess
function recovery.is_orderly_exit(status, exit_code)
  return status.has_exited and exit_code ~= ABORT_EXIT_CODE and exit_code & 0xF0000000 ~= FIRST_EXCEPTION_CODE
end

---@param status table of a program that has not recovered yet
---@param exit_code integer? once it has ended
---@param elapsed number seconds since the loss
---@param exits_on_loss boolean
---@return string? # nil while it may still do what is expected
function recovery.find_error(status, exit_code, elapsed, exits_on_loss)
  local expectation = exits_on_loss and "expected an orderly exit" or "expected a new device and frames"
  if exit_code and recovery.is_orderly_exit(status, exit_code) then
    return ("after a device loss, %s, but the program exited with code %d; if that is its design, add --on-device-loss exit"):format(expectation, exit_code)
  end
  if exit_code then return ("after a device loss, %s, but the program crashed with code 0x%X"):format(expectation, exit_code) end
  if status.presents_since_loss > IGNORED_PRESENT_COUNT and elapsed > IGNORED_DURATION then
    return ("after a device loss, %s, but the program carries on regardless: it still presents on the removed device (R28)"):format(expectation)
  end
  if elapsed < TIMEOUT then return nil end
  if not status.is_recovering then return ("the program has not presented for %d s, so it has not met the device loss"):format(TIMEOUT) end
  return ("after a device loss, %s, but the program hangs: it has presented nothing for %d s"):format(expectation, TIMEOUT)
end

return recovery
