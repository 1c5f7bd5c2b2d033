-- Runs inside another program, in the layer's Lua state: loads a bundled policy, and judges it with the host's pacer.
-- Its results are those that src/layer/policy.c keeps on its stack.
local layer, bundle = ...

package.path, package.cpath, package.searchers = "", "", { package.searchers[1] }
for name, module in pairs(bundle.modules) do package.preload[name] = assert(load(module.text, module.chunk_name, "t")) end
package.loaded["swaplab.native"] = bundle.native
package.loaded["swaplab.runtime.log"] = { note = function(format, ...) layer.send_note(format:format(...)) end }
package.loaded.swaplab = setmetatable({ now = layer.now }, {
  __index = function(_, key) error(("lab.%s is unavailable to a policy inside another program"):format(key), 2) end,
})

-- The program's own output and its lifetime are not the policy's.
rawset(os, "exit", nil)
rawset(_G, "print", function(...)
  local values = table.pack(...)
  for index = 1, values.n do values[index] = tostring(values[index]) end
  layer.send_note(table.concat(values, "\t"))
end)

local pacer = require "swaplab.pacing.pacer"
local stack = require "swaplab.runtime.stack"

local policy = assert(load(bundle.policy.text, bundle.policy.chunk_name, "t"))(bundle.options)
local start, present, chain = policy.start, policy.present, policy.swapchain or {}
local window = { viewport = { get_tearing_refusal = function(_, interval) return layer.get_tearing_refusal(interval) end } }

return start and function(frame) return pacer.start(start, frame) end,
  present and function(frame) return pacer.present(present, frame, window) end,
  { buffers = chain.buffers, tearing = chain.tearing, latency = chain.waitable and (chain.latency or 1) or nil },
  {},
  stack.describe
