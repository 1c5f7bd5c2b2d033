-- Another program under test with swaplab_layer.dll inside it, which shows its swap chains and acts on them.
local expect = require "swaplab.runtime.expect"
local ExternalDriver = require "swaplab.window.external_driver"
local LayerConnection = require "swaplab.layer.connection"
local lifetime = require "swaplab.layer.lifetime"
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local outcome = require "swaplab.runtime.outcome"
local policy_bundle = require "swaplab.layer.policy_bundle"
local recovery = require "swaplab.layer.recovery"
local session = require "swaplab.runtime.session"
local statistics = require "swaplab.gpu.statistics"
local tables = require "swaplab.runtime.tables"
local target_picture = require "swaplab.window.target_picture"
local tasks = require "swaplab.runtime.tasks"

local now, control = native.system.now, native.window_control

local FRAME_TIMEOUT = 11 -- longer than a policy may delay a frame
local POLL, IDLE_POLL = 0.005, 0.05

---@class LayeredDriver: ExternalDriver
---@field connection LayerConnection
---@field exits_on_loss boolean
---@field has_exited_in_action boolean? by design
---@field reserves_tearing boolean
---@field child_sizes table<lightuserdata, SizeHistory>
---@field announced_frame_count integer
---@field loss_time number? when the program was first seen not to have recovered
---@field recovery_error string? why it has not
---@field startup_violation string? until a test has taken it
local LayeredDriver = ExternalDriver:extend { unsupported = {}, default_policies = { present = {} } }
for capability, reason in pairs(ExternalDriver.unsupported) do
  if not ExternalDriver.LAYER_CAPABILITIES[capability] then LayeredDriver.unsupported[capability] = reason end
end

---@param options table the command line's
---@return LayeredDriver
function LayeredDriver.create(options)
  local driver = setmetatable(ExternalDriver.create(options), LayeredDriver) --[[@as LayeredDriver]]
  driver.exits_on_loss, driver.announced_frame_count = options.on_device_loss == "exit", 0
  -- The flag can be added only at creation, and these may choose a policy later.
  driver.reserves_tearing = options.watch or options.repl or options.live or options.script ~= nil or options.command == "monkey"
  return driver
end

function LayeredDriver:attach_window(window)
  self.window, self.connection = window, LayerConnection.create(window.viewport)
  session.device_owner = self.connection
end

---@return table status
function LayeredDriver:poll()
  return self.connection:poll()
end

---Frame events coalesce, so one for each poll is enough.
function LayeredDriver:deliver_reports()
  local launch_count, window = self.connection.launch_count, self.window
  while self.connection.launch_count == launch_count do
    local status, needs_frames = self:poll(), window.events:needs_frame_events()
    if needs_frames and status.frames > self.announced_frame_count then
      window.events:emit {
        name = "frame", window = window.handle, time = status.frame_time, index = status.frames, width = status.width, height = status.height,
      }
    end
    self.announced_frame_count = status.frames
    -- Each poll takes the processor from the program.
    tasks.sleep((needs_frames or tasks.pending()[1] and session.stamps) and POLL or IDLE_POLL)
  end
end

---@param process userdata|table suspended
function LayeredDriver:prepare_process(process)
  self.child_sizes, self.loss_time, self.recovery_error = {}, nil, nil
  local ok, error_message = self.connection:load(process, { stamp = session.stamps, reserves_tearing = self.reserves_tearing })
  if not ok then log.fatal(log.USAGE, "--layer cannot be loaded into %s: %s", self.command, error_message) end
  tasks.spawn(function() self:deliver_reports() end, true)
end

---@return table
function LayeredDriver:find_window()
  lifetime.wait_for_first_chain(self)
  local found = ExternalDriver.find_window(self)
  if found.process ~= self.launched:id() then lifetime.refuse_launcher(self, found) end
  self.connection.client:set_window(found.handle)
  return found
end

---The layer knows when there has been a frame.
function LayeredDriver:wait_for_first_picture()
  local deadline, frame_count = now() + FRAME_TIMEOUT, self:poll().frames
  while self:poll().frames < frame_count + 2 and now() < deadline and control.geometry(self.handle) do native.host:sleep(now() + POLL) end
  local chain = self.connection:get_main_chain()
  self.stamps = chain ~= nil and chain.has_stamp and (chain.handle or self.handle) == self.handle
end

---@return string
function LayeredDriver:explain_missing_stamp()
  if not session.stamps then return "add --stamp" end
  local is_multisampled = (self.connection:get_main_chain() or { samples = 1 }).samples > 1
  return is_multisampled and "this Direct3D runtime cannot draw one in a multisampled buffer" or "the layer cannot draw one in this swap chain"
end

function LayeredDriver:stop()
  ExternalDriver.stop(self)
  self.connection:close()
end

---A stalled queue keeps the program from its messages, which is not its fault.
---@return boolean
function LayeredDriver:is_responsive()
  return self.handle ~= nil and self:poll().is_stalled or ExternalDriver.is_responsive(self)
end

---@return string?
function LayeredDriver:get_error()
  if not self.handle then return nil end
  local status = self:poll()
  local is_minimized = (control.geometry(self.handle) or {}).minimized
  local is_unrecovered = recovery.is_pending(status)
  self.loss_time = is_unrecovered and not is_minimized and (self.loss_time or now()) or nil
  if not is_unrecovered then return ExternalDriver.get_error(self) end
  local exit_code = self.owner:exit_code(0)
  if exit_code then return self:handle_exit(exit_code) end
  self.recovery_error = self.recovery_error or recovery.find_error(status, nil, now() - (self.loss_time or now()), self.exits_on_loss)
  if self.recovery_error or not control.geometry(self.handle) then return self.recovery_error end
  return ExternalDriver.get_error(self)
end

---A program often ends because a call has failed, so a broken rule comes first.
---@param code integer
---@return string? # nil if the exit is by design
function LayeredDriver:handle_exit(code)
  local status = self:poll() -- only now is it final
  local is_orderly = recovery.is_orderly_exit(status, code)
  if recovery.is_pending(status) and is_orderly and self.exits_on_loss then
    self.has_exited_in_action = true
    return self:stop()
  end
  if recovery.is_pending(status) then return self.recovery_error or recovery.find_error(status, code, 0, self.exits_on_loss) end
  local ending = is_orderly and ExternalDriver.handle_exit(self, code) or ("the program crashed with code 0x%X"):format(code)
  return self.connection.violation and ("%s; then %s"):format(self.connection.violation, ending) or ending
end

---@param name string
---@param action function
---@return function
function LayeredDriver:wrap_action(name, action)
  return ExternalDriver.wrap_action(self, name, function(...)
    self.has_exited_in_action = false
    return action(...)
  end)
end

---A program that has exited by design starts again at its own size.
---@param actual string
---@param expected string
---@return string?, boolean?
function LayeredDriver:describe_size_mismatch(actual, expected)
  local error_message, is_unsupported = ExternalDriver.describe_size_mismatch(self, actual, expected)
  if not self.has_exited_in_action then return error_message, is_unsupported end
end

---@return string? error_message
function LayeredDriver:wait_for_recovery()
  local error_message = self:get_error()
  if error_message or not self.loss_time or tasks.get_blocking_reason() then return error_message end
  tasks.wait(function() return self.handle == nil or self:get_error() or not self.loss_time end, math.huge, POLL)
  return self:get_error()
end

---@return true?, string?
function LayeredDriver:wait_for_response()
  local was_running, error_message = self.handle ~= nil, self:wait_for_recovery()
  if error_message then return nil, error_message end
  if was_running and not self.handle then return true end -- it has exited by design
  return ExternalDriver.wait_for_response(self)
end

---@param options table
---@return true?, string?
function LayeredDriver:remove_device(options)
  self:ensure_device()
  local ok, error_message = self.window.actions:perform(options, function() self.connection.client:send("remove_device") end)
  return ok, error_message or (self.handle and "injected" or "exited")
end

---@return table # the main chain
function LayeredDriver:ensure_device()
  self:get_handle()
  local chain, deadline = self.connection:get_main_chain(), now() + FRAME_TIMEOUT
  while not chain do -- the program may be between two
    self:get_handle()
    if now() > deadline then expect.raise("the program has had no swap chain for %d s", FRAME_TIMEOUT) end
    native.host:sleep(now() + POLL)
    chain = self.connection:get_main_chain()
  end
  return chain
end

local DESC_KEYS = { width = true, height = true, buffers = true, api = true, create = true, samples = true, tearing = true,
  waitable = true, latency = true, do_not_wait = true }
local DESC_NAMES = { format = native.raw.formats, effect = native.raw.effects, scaling = native.raw.scalings, color_space = native.raw.color_spaces }

---@return table
function LayeredDriver:get_desc()
  local chain = self:ensure_device()
  local desc = tables.pick(chain, DESC_KEYS)
  for key, values in pairs(DESC_NAMES) do desc[key] = tables.find_key(values, chain[key]) or chain[key] end
  return desc
end

---@param kind PolicyKind
---@param policy any
function LayeredDriver:apply_policy(kind, policy)
  if kind == "present" then self.connection:set_policy(policy_bundle.create(policy)) end
end

---@return string?
function LayeredDriver:get_policy_error()
  self:poll()
  return self.connection.policy_error
end

---@param count integer
---@return true?, string?
function LayeredDriver:wait_for_frames(count)
  self:get_handle()
  local last_count, deadline = self:poll().frames, now() + FRAME_TIMEOUT
  local final_count, error_message = last_count + count, nil
  tasks.wait(function()
    local frame_count = self:poll().frames
    if frame_count >= final_count then return true end
    if frame_count > last_count then last_count, deadline = frame_count, now() + FRAME_TIMEOUT end
    error_message = self:get_error() or not self.handle and "the program has exited after a device loss"
      or now() > deadline and ("the program has presented no frame for %d s"):format(FRAME_TIMEOUT)
    return error_message
  end, math.huge, count > 100 and IDLE_POLL or POLL)
  if error_message then return outcome.report_failure(error_message) end
  return true
end

LayeredDriver.wait_for_end = lifetime.wait_for_end

---@return table
function LayeredDriver:get_frame_counters()
  return tables.pick(self:poll(), { frames = true, resizes = true, recreations = true, skipped = true, rebuild_seconds = true, refresh = true })
end

---@return table
function LayeredDriver:get_stats()
  self:get_handle()
  local stats = statistics.get_stats(self.window)
  stats.memory, stats.leaks, stats.debug_errors, stats.lua = self.owner:memory(), nil, nil, nil
  return setmetatable(stats, { __index = function(_, key)
    if key == "references" then return self:ensure_device().device_reference_count end
    return self:refuse_statistic(key)
  end })
end

---Each window with a swap chain: the driven one, and the child viewports in it.
---@return TargetSurface[]
function LayeredDriver:list_surfaces()
  local surfaces = {}
  for _, chain in ipairs(self.connection:list_chains()) do
    local geometry = chain.is_in_target and chain.is_shown and control.geometry(chain.handle)
    if geometry and chain.handle == self.handle then
      table.insert(surfaces, 1, self)
    elseif geometry and geometry.width > 0 and geometry.height > 0 then
      self.child_sizes[chain.handle] = self.child_sizes[chain.handle] or target_picture.create_history()
      surfaces[#surfaces + 1] = {
        window = self.window, handle = chain.handle, stamps = chain.has_stamp, sizes = self.child_sizes[chain.handle],
        name = ("the child viewport at (%d, %d)"):format(geometry.x - self.seen.x, geometry.y - self.seen.y),
      }
    end
  end
  return surfaces[1] and surfaces or { self }
end

function LayeredDriver:prepare_test()
  ExternalDriver.prepare_test(self)
  if recovery.is_pending(self:poll()) then self:stop() end
end

---The program's start belongs to the test that caused it, and what the reset between tests breaks belongs to none.
---@return table
function LayeredDriver:get_test_baseline()
  local baseline, startup_violation = self.connection:get_counters(), self.startup_violation
  self.connection.violation, self.startup_violation = startup_violation, nil
  baseline.violations = baseline.violations - (startup_violation and 1 or 0)
  return baseline
end

function LayeredDriver:start()
  local is_launch = not self.launched
  if is_launch and not outcome.in_test then self.connection.violation = nil end
  ExternalDriver.start(self)
  if is_launch and not outcome.in_test then self.startup_violation = self.connection.violation end
end

return LayeredDriver
