-- A script's fence on another program's queue. It has the methods of the host's native fence.

---@class RemoteFence
---@field serial integer
---@field connection LayerConnection
---@field launch_count integer the connection's, when the fence was made
local RemoteFence = {}
RemoteFence.__index = RemoteFence

---@param connection LayerConnection
---@param serial integer
---@return RemoteFence
function RemoteFence.create(connection, serial)
  return setmetatable({ connection = connection, serial = serial, launch_count = connection.launch_count }, RemoteFence)
end

---@param operation string
---@param value integer?
---@return integer?, string?
function RemoteFence:send(operation, value)
  if self.launch_count ~= self.connection.launch_count then return nil, "the program has ended" end
  local reply, result = self.connection.client:use_fence(operation, self.serial, value)
  return reply, not reply and (result or "the program has ended") or nil
end

---@return boolean
function RemoteFence:is_stale()
  return not self:send("get_value")
end

---@return integer # -1 once the device is lost (R45)
function RemoteFence:get_value()
  return self:send("get_value") or -1
end

---@param operation "signal"|"signal_from_queue"|"stall_queue"|"wake_at"
---@param value integer
---@return true?, string?
function RemoteFence:use(operation, value)
  if operation == "wake_at" then return true end -- the connection's polls wake the loop
  local reply, error_message = self:send(operation, value)
  return reply and true or nil, error_message
end

function RemoteFence:abandon()
  self:send("abandon")
end

RemoteFence.__gc = RemoteFence.abandon

return RemoteFence
