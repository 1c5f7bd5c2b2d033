-- What each test starts from, whatever the last one left.
local reset = require "swaplab.reset"
local session = require "swaplab.runtime.session"
local settings = require "swaplab.gpu.settings"
local tables = require "swaplab.runtime.tables"

local fixture = {}

---@param options table
---@param variant table<string, any>
---@return true?, string?
function fixture.prepare(options, variant)
  local window = session.get_first_window()
  window.actions:drop_waiting()
  window.driver:prepare_test()
  if window.driver:supports("present_policy") then
    session.defaults.settings = tables.merge(tables.pick(variant, settings.schema), { api = options.api })
    session.defaults.policies = { resize = variant.resize or options.resize_policy, present = variant.present or options.present_policy }
    reset.clear_script_state()
    window.frames:load_default_policies()
    if window.overlay.shown then window.overlay:show(false) end
  end
  local size = options.size or { 800, 600 }
  return window.actions:run({}, function() return window.driver:restore_defaults(size[1], size[2]) end)
end

return fixture
