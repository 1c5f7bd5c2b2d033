-- lab.device
local expect = require "swaplab.runtime.expect"
local fences = require "swaplab.gpu.fences"
local native = require "swaplab.native"
local outcome = require "swaplab.runtime.outcome"
local session = require "swaplab.runtime.session"
local tasks = require "swaplab.runtime.tasks"

local device = {}
local host = native.host

---@param choice integer|string a number, part of a name, or "warp"
---@return integer? index
---@return string? error_message
function device.find_adapter(choice)
  local names = {}
  for _, adapter in ipairs(host:list_adapters()) do
    local word = tostring(choice):lower()
    if tonumber(choice) then
      if adapter.index == tonumber(choice) then return adapter.index end
    elseif word == "warp" and adapter.software or adapter.name:lower():find(word, 1, true) then
      return adapter.index
    end
    names[#names + 1] = ("%d (%s)"):format(adapter.index, adapter.name)
  end
  return nil, ("there is no adapter %s; this machine has: %s"):format(expect.show(choice), names[1] and table.concat(names, ", ") or "none")
end

---@return table
function device.create_api()
  local api = {}

  ---@return table
  function api.info()
    session.start()
    local info = host:get_device_info()
    for _, adapter in ipairs(host:list_adapters()) do
      if adapter.in_use then info.index = adapter.index end
    end
    info.wine, info.has_fences = native.system.wine, nil -- lab.supports has that
    return info
  end

  ---@return table[]
  function api.adapters()
    return host:list_adapters()
  end

  ---@param adapter integer|string|table
  ---@param options table?
  ---@return true?, string?
  function api:use(adapter, options)
    expect.colon(self, api, "lab.device:use(adapter)")
    options = expect.options(options, expect.WAIT)
    if type(adapter) == "table" then adapter = adapter.index end
    if type(adapter) ~= "string" then expect.integer(1, native.device.adapter_limit)(adapter, "the adapter") end
    local index, error_message = device.find_adapter(adapter)
    if not index then return outcome.report_unsupported(error_message --[[@as string]]) end
    if session.is_overridden("adapter") then return true end
    if not session.started then
      host:set_adapter(index)
      return true
    end
    return session.get_first_window().actions:perform(options, function()
      host:set_adapter(index)
      if options.wait ~= false then tasks.wait(nil, 0) end -- the next poll moves the device, and only later frames count
    end, function() return host:get_status().adapter_refusal end)
  end

  api.fence = fences.create

  ---@param options table?
  ---@return true?, string?
  function api:remove(options)
    expect.colon(self, api, "lab.device:remove()")
    return session.get_first_window().driver:remove_device(expect.options(options, expect.WAIT))
  end

  return api
end

return device
