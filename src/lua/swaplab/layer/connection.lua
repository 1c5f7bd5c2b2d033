-- The layer in the program under test. It has those methods of native.host that concern the device, so lab.fault,
-- lab.queue and the statistics work on either.
local expect = require "swaplab.runtime.expect"
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local outcome = require "swaplab.runtime.outcome"
local RemoteFence = require "swaplab.layer.remote_fence"
local tasks = require "swaplab.runtime.tasks"

---@class LayerConnection
---@field client userdata|table
---@field status table the layer's, as of the last poll
---@field is_loaded boolean
---@field launch_count integer
---@field policy_chunk string for the next launch too
---@field pending_faults table[] injected before the program has started
---@field conditions table
---@field violation string? the text of the first one in this test
---@field last_violation string?
---@field policy_error string? why the last policy was dropped
local LayerConnection = {}
LayerConnection.__index = LayerConnection

-- An exported function has no vtable to hook.
local UNHOOKED_CALLS = { D3D12CreateDevice = true }

---@param viewport userdata|table receives the program's frames and events
---@return LayerConnection
function LayerConnection.create(viewport)
  local connection = setmetatable({
    client = native.layer.create(viewport), status = {}, is_loaded = false, launch_count = 0, policy_chunk = "",
    pending_faults = {}, conditions = {},
  }, LayerConnection)
  connection:poll()
  return connection
end

---@param message string
function LayerConnection:report_policy_error(message)
  self.policy_error, self.policy_chunk = message, ""
  if outcome.in_test then return tasks.on_error(message, message, "") end
  log.note("%s\nthe policy is dropped, and the program runs on without one", message)
end

---Takes in what the layer has reported.
---@return table status
function LayerConnection:poll()
  local status = self.client:fill_status(self.status) -- first, since a violation is counted after its text is sent
  for kind, text in self.client.read_message, self.client do
    if kind == "violation" then self.violation, self.last_violation = self.violation or text, text end
    if kind == "policy_error" then self:report_policy_error(text) elseif kind == "note" then log.note("%s", text) else log.once(text) end
  end
  if status.dropped_records > 0 then log.once("swaplab fell behind the program, so some frames or calls are missing from its figures and files") end
  return status
end

function LayerConnection:send_policy()
  local reply, _, message = self.client:set_policy(self.policy_chunk)
  if not reply and message then
    self.client:set_policy("")
    self:report_policy_error(message)
  end
end

---@param chunk string from policy_bundle
function LayerConnection:set_policy(chunk)
  self:poll() -- the last policy's error must not be taken for this one's
  local is_unchanged = chunk == "" and self.policy_chunk == ""
  self.policy_chunk, self.policy_error = chunk, nil
  if self.is_loaded and not is_unchanged then self:send_policy() end
end

---@param process userdata|table suspended
---@param options { stamp: boolean, reserves_tearing: boolean? }
---@return true?, string?
function LayerConnection:load(process, options)
  local ok, error_message = self.client:load(process, options)
  if not ok then return nil, error_message end
  self.is_loaded, self.launch_count = true, self.launch_count + 1
  if self.policy_chunk ~= "" then self:send_policy() end
  self.client:set_conditions(self.conditions)
  for _, fault in ipairs(self.pending_faults) do self.client:inject_fault(table.unpack(fault)) end
  self.pending_faults = {}
  return true
end

function LayerConnection:close()
  self:poll()
  self.client:close()
  self.is_loaded, self.launch_count = false, self.launch_count + 1
  self:poll()
end

---@return table[] # the program's swap chains
function LayerConnection:list_chains()
  return self.client:list_chains()
end

---@return table?
function LayerConnection:get_main_chain()
  for _, chain in ipairs(self:list_chains()) do
    if chain.is_main then return chain end
  end
end

---@param call string
---@return string? # why no fault can be injected into it
function LayerConnection.get_fault_refusal(_, call)
  return UNHOOKED_CALLS[call] and ("the layer cannot make %s fail; inject the fault into the swap chain's creation"):format(call) or nil
end

---@param call string
---@param result string|integer
---@param after integer
---@param times integer
---@return boolean # false at the limit
function LayerConnection:inject_fault(call, result, after, times)
  if not self.is_loaded then
    self.pending_faults[#self.pending_faults + 1] = { call, result, after, times }
    return #self.pending_faults <= native.faults.limit
  end
  local reply, refusal = self.client:inject_fault(call, result, after, times)
  if not reply and not refusal then expect.raise("the fault cannot be injected: the program has ended") end
  return reply ~= nil
end

---@return integer # how many had not run out
function LayerConnection:clear_faults()
  local count = #self.pending_faults + (self.client:send("clear_faults") or 0)
  self.pending_faults = {}
  return count
end

---@param conditions table
function LayerConnection:set_conditions(conditions)
  self.conditions = conditions
  self.client:set_conditions(conditions)
end

---@return table<string, integer>
function LayerConnection:get_call_counts()
  return self.client:get_call_counts()
end

---@return table
function LayerConnection:get_counters()
  local status = self:poll()
  return { device_resets = status.device_resets, violations = status.violations, leaks = 0, debug_errors = 0 }
end

---@return table
function LayerConnection:get_status()
  local status = self:poll()
  return { violation = self.violation or self.last_violation, lost = status.is_recovering, stalled = status.is_stalled }
end

---@return RemoteFence?, string?
function LayerConnection:create_fence()
  local serial, result = self.client:use_fence("create")
  if serial then return RemoteFence.create(self, serial), nil end
  if result == "E_NOTIMPL" then return outcome.report_unsupported("a Direct3D 11 program has no queue for a script's fence") end
  return nil, result ~= "E_OUTOFMEMORY" and "the program has no device" or nil
end

function LayerConnection:release_stalls()
  self.client:send("release_stalls")
end

return LayerConnection
