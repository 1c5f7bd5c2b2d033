-- The script API on a Direct3D 12 program. tests/cli/layer_spec.lua runs this on the textbook program.
local lab = require "swaplab"

local function record_events(name)
  local events = {}
  lab.on(name, function(event) events[#events + 1] = event end)
  return events
end

local function wait_until(condition)
  assert(lab.wait.condition(condition, { timeout = 10 }))
end

it("desc describes the program's chain", function()
  local desc = lab.swapchain:desc()
  assert.same({ 800, 600, 2, "flip_discard", "stretch", false, false }, { desc.width, desc.height, desc.buffers, desc.effect, desc.scaling, desc.tearing, desc.waitable })
  assert.is_true(lab.supports("layer") and lab.supports("stamp"))
end)

it("frames are counted, announced and summarised", function()
  local events, first_count = record_events("frame"), lab.stats().frames
  lab.wait.frames(20)
  local stats = lab.stats()
  assert.is_true(stats.frames >= first_count + 20 and stats.fps > 0 and stats.latency_p50 > 0 and stats.references > 0)
  assert.is_true(#events > 0 and events[#events].index > first_count and events[#events].index <= stats.frames)
  assert.same({ 800, 600 }, { events[1].width, events[1].height })
end)

it("a resize is a rebuild event", function()
  local events = record_events("rebuild")
  lab.window:resize(640, 480)
  wait_until(function() return events[1] end)
  assert.same({ "resize", "program", 640, 480, 2, "S_OK" },
    { events[1].step, events[1].cause, events[1].width, events[1].height, events[1].buffers, events[1].result })
  assert.same({ 1, 2 }, { lab.fault.calls().ResizeBuffers, lab.fault.calls().GetBuffer })
  assert.is_true(lab.stats().resizes >= 1)
end)

it("a fault lets `after` calls through and fails `times` calls", function()
  local skipped_count = lab.stats().skipped
  lab.fault.inject { call = "Present", result = "DXGI_ERROR_WAS_STILL_DRAWING", after = 2, times = 3 }
  lab.fault.inject { call = "ResizeBuffers", result = "E_FAIL", after = 1 }
  lab.wait.frames(6)
  lab.window:resize(700, 500)
  assert.equal(skipped_count + 3, lab.stats().skipped)
  assert.same({ 1, 0 }, { lab.fault.clear(), lab.fault.clear() })
  assert.error_matches(function() lab.fault.inject { call = "D3D12CreateDevice" } end, "layer cannot make D3D12CreateDevice fail")
end)

it("an occluded program's frames are not shown, until the condition is cleared", function()
  lab.fault.simulate { occluded = true }
  local present_count = lab.fault.calls().Present
  wait_until(function() return lab.fault.calls().Present > present_count + 2 end)
  local frame_count = lab.stats().frames
  present_count = lab.fault.calls().Present
  wait_until(function() return lab.fault.calls().Present > present_count + 2 end)
  assert.equal(frame_count, lab.stats().frames)
  lab.fault.clear()
  assert(lab.check.picture())
end)

it("a removal is reported, and makes fences stale", function()
  local losses, recoveries, reset_count = record_events("device_lost"), record_events("device_restored"), lab.stats().device_resets
  local fence = assert(lab.device:fence())
  assert.same({ true, "injected" }, { lab.device:remove() })
  wait_until(function() return recoveries[1] end)
  assert.same({ 1, "Present", "DXGI_ERROR_DEVICE_REMOVED", true }, { #losses, losses[1].call, losses[1].reason, losses[1].injected })
  assert.is_true(#recoveries[1].adapter > 0 and recoveries[1].duration > 0)
  assert.equal(reset_count + 1, lab.stats().device_resets)
  assert.matches("stale", select(2, fence:value()))
  assert(lab.check.picture())
end)

it("a stall holds the program's queue until the fence is signalled", function()
  local stall, marker = assert(lab.device:fence()), assert(lab.device:fence())
  lab.queue:wait(stall, 1)
  lab.queue:signal(marker, 7)
  local frame_count = lab.stats().frames
  lab.wait.seconds(0.3)
  assert.equal(0, marker:value())
  assert.is_true(lab.stats().frames <= frame_count + 3)
  stall:signal(1)
  assert(marker:wait(7, { timeout = 10 }))
  assert(lab.queue:flush())
  assert(lab.check.picture())
end)

it("a removal ends a stall", function()
  local fence = assert(lab.device:fence())
  lab.queue:wait(fence, 1)
  repeat
    local frame_count = lab.stats().frames
    lab.wait.seconds(0.1)
  until lab.stats().frames == frame_count
  assert(lab.device:remove())
  assert(lab.check.picture())
end)

it("the program recovers from a loss that a fence call reports", function()
  for _, call in ipairs { "Signal", "GetCompletedValue" } do
    local losses, reset_count = record_events("device_lost"), lab.stats().device_resets
    lab.fault.inject { call = call }
    wait_until(function() return losses[1] and lab.stats().device_resets == reset_count + 1 end)
    assert.equal(call, losses[1].call)
  end
end)

it("a stall may be left for the end of the test", function()
  local fence = assert(lab.device:fence())
  lab.queue:wait(fence, 1)
  assert.equal(0, fence:value())
end)

it("a built-in policy paces the program, whose tearing flag stays off", function()
  lab.policy.present("cap", { fps = 10 })
  lab.wait.frames(4)
  lab.reset_stats() -- the earlier tests' frames would raise the rate
  lab.wait.frames(6)
  assert.is_true(lab.stats().fps > 0 and lab.stats().fps < 13)
  assert.is_false(lab.swapchain:desc().tearing)
end)

it("a policy with functions must be a file", function()
  assert.error_matches(function() lab.policy.present { start = function() end } end, "a function cannot be sent to another program")
  lab.policy.present { swapchain = { waitable = true } }
  assert(lab.wait.frames(3))
end)
