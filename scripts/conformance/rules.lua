-- One check for each rule in docs/rules.md that a script can try on Direct3D 12.
local lab = require "swaplab"
local windows = require("compare")(it, pending)

local INVALID = "DXGI_ERROR_INVALID_CALL"

before_each(function() lab.configure { api = "d3d12" } end)

---@param raw swaplab.RawCalls
---@param description table
---@param legacy boolean?
---@return string result
local function create(raw, description, legacy)
  raw.ReleaseSwapChain()
  return (legacy and raw.CreateSwapChain or raw.CreateSwapChainForHwnd)(description)
end

---@param raw swaplab.RawCalls
---@param flag "tearing"|"waitable"
local function create_with(raw, flag)
  if flag == "tearing" and not lab.supports("tearing") then pending("this stack does not support tearing") end
  assert.equal("S_OK", create(raw, { flags = flag }))
end

---@param raw swaplab.RawCalls
local function enter_fullscreen(raw)
  local result = raw.SetFullscreenState(true)
  if result ~= "S_OK" then pending("exclusive fullscreen is not to be had: " .. result) end
end

---@param result string
---@return string
local function classify_result(result)
  return (result == INVALID or result == "E_INVALIDARG") and "refused" or result
end

for _, effect in ipairs { "discard", "sequential" } do
  windows("R2 the blit effect " .. effect, INVALID, function(raw) return create(raw, { effect = effect }) end)
end
for _, format in ipairs { "rgba8", "bgra8", "rgb10a2", "rgba16f" } do
  windows("R3 the format " .. format, "S_OK", function(raw) return create(raw, { format = format }) end)
end
for _, format in ipairs { "rgba8_srgb", "bgra8_srgb", "xr_bias", "unknown" } do
  windows("R3 the format " .. format, INVALID, function(raw) return create(raw, { format = format }) end)
end
for _, count in ipairs { 0, 1, 17 } do
  windows(("R4 %d buffers"):format(count), INVALID, function(raw) return create(raw, { buffers = count }) end)
end
windows("R4 16 buffers", "S_OK", function(raw) return create(raw, { buffers = 16 }) end)
windows("R4 multisampling", INVALID, function(raw) return create(raw, { samples = 4 }) end)
windows("R5 a zero width takes the client's", "800x100", function(raw)
  local result = create(raw, { width = 0, height = 100 })
  return result ~= "S_OK" and result or raw.GetDesc1().width .. "x" .. raw.GetDesc1().height
end)
windows("R7 a second chain on one window", "E_ACCESSDENIED", function(raw) return raw.CreateSwapChainForHwnd {} end)
windows("R8 buffers of another size than the window", "S_OK", function(raw) return create(raw, { width = 99, height = 2000 }) end)
windows("R9 the legacy call's scaling", "stretch", function(raw)
  create(raw, {}, true)
  return raw.GetDesc1().scaling
end)

windows("R11 zeroes keep the count and format, and take the client's size", "3 bgra8 800", function(raw)
  raw.ResizeBuffers(3, 100, 100, "bgra8", 0)
  raw.ResizeBuffers(0, 0, 0, "unknown", 0)
  local desc = raw.GetDesc1()
  return ("%d %s %d"):format(desc.buffers, desc.format, desc.width)
end)
windows("R12 a resize with a buffer held, and then released", INVALID .. " 800 S_OK", function(raw)
  local _, buffer = raw.GetBuffer(0)
  local held, width = raw.ResizeBuffers(0, 100, 100), raw.GetDesc1().width
  assert(buffer):Release()
  return ("%s %d %s"):format(held, width, raw.ResizeBuffers(0, 100, 100))
end)
windows("R15 adding the tearing flag", "E_INVALIDARG", function(raw) return raw.ResizeBuffers(0, 100, 100, 0, "tearing") end)
windows("R15 dropping the tearing flag", "E_INVALIDARG", function(raw)
  create_with(raw, "tearing")
  return raw.ResizeBuffers(0, 100, 100, 0, 0)
end)
for _, width in ipairs { 800, 500 } do
  windows(("R16 the index after a resize to %s size"):format(width == 800 and "the same" or "another"), 0, function(raw)
    if raw.GetCurrentBackBufferIndex() == 0 then raw.Present(0) end
    assert.not_equal(0, (raw.GetCurrentBackBufferIndex()))
    assert.equal("S_OK", raw.ResizeBuffers(0, width, 600))
    return raw.GetCurrentBackBufferIndex()
  end)
end
windows("R17 ResizeBuffers1 on one node", "S_OK", function(raw) return raw.ResizeBuffers1(2, 100, 100, 0, 0, { 1, 1 }) end)
windows("R18 no masks", INVALID, function(raw) return raw.ResizeBuffers1(2, 100, 100, 0, 0) end)
windows("R18 a mask for an absent node, with count 0", INVALID, function(raw) return raw.ResizeBuffers1(0, 100, 100, 0, 0, { 1, 128 }) end)
windows("R19 ResizeTarget sizes the window and not the buffers", "640 800", function(raw)
  raw.ResizeTarget { width = 640, height = 480 }
  return lab.window:size() .. " " .. raw.GetDesc1().width
end)
windows("R20 a source within the buffers", "S_OK", function(raw) return raw.SetSourceSize(100, 100) end)
windows("R20 a source larger than the buffers", "E_INVALIDARG", function(raw) return raw.SetSourceSize(801, 100) end)

windows("R21 interval 4", "S_OK", function(raw) return raw.Present(4) end)
windows("R21 interval 5", INVALID, function(raw) return raw.Present(5) end)
windows("R22 tearing without the flag", INVALID, function(raw) return raw.Present(0, "tearing") end)
for interval = 0, 1 do
  windows("R22 tearing with interval " .. interval, interval == 0 and "S_OK" or INVALID, function(raw)
    create_with(raw, "tearing")
    return raw.Present(interval, "tearing")
  end)
end
windows("R22 tearing in exclusive fullscreen", INVALID, function(raw)
  create_with(raw, "tearing")
  enter_fullscreen(raw)
  assert.equal("S_OK", raw.ResizeBuffers(0, 0, 0, 0, "tearing")) -- or R31 would give the same result
  return raw.Present(0, "tearing")
end)
windows("R24 the index steps with each Present", "1 2 0", function(raw)
  create(raw, { buffers = 3 })
  local indices = {}
  for i = 1, 3 do
    raw.Present(0)
    indices[i] = raw.GetCurrentBackBufferIndex()
  end
  return table.concat(indices, " ")
end)
windows("R26 a test and a rejected Present are not counted", 1, function(raw)
  local _, before = raw.GetLastPresentCount()
  raw.Present(0, "test")
  raw.Present(5)
  raw.Present(0)
  return select(2, raw.GetLastPresentCount()) - before
end)
windows("R27 Present while minimised", "S_OK", function(raw)
  lab.window:minimize()
  return raw.Present(0)
end)
windows("R29 the first frame statistics", "DXGI_ERROR_FRAME_STATISTICS_DISJOINT", function(raw)
  create(raw, {})
  return raw.GetFrameStatistics()
end)

windows("R31 Present after entering fullscreen", INVALID, function(raw)
  enter_fullscreen(raw)
  return raw.Present(0)
end)
windows("R31 Present after leaving fullscreen", INVALID, function(raw)
  lab.window:fullscreen("exclusive")
  assert.equal("S_OK", raw.SetFullscreenState(false))
  return raw.Present(0)
end)
windows("R33 leaving fullscreen with an output", INVALID, function(raw) return raw.SetFullscreenState(false, 1) end)
windows("R33 asking for the present state", "S_OK", function(raw) return raw.SetFullscreenState(false) end)
windows("R36 a waitable chain in fullscreen", "S_OK", function(raw)
  create_with(raw, "waitable")
  return raw.SetFullscreenState(true)
end)
windows("R37 unknown association flags", INVALID, function(raw) return raw.MakeWindowAssociation(8) end)

windows("R38 latency without the flag", ("%s %s WAIT_FAILED"):format(INVALID, INVALID), function(raw)
  return ("%s %s %s"):format(raw.GetMaximumFrameLatency(), raw.SetMaximumFrameLatency(1), raw.WaitForFrameLatency(0))
end)
windows("R39 the object starts with one count", "WAIT_OBJECT_0 WAIT_TIMEOUT", function(raw)
  create_with(raw, "waitable")
  return raw.WaitForFrameLatency(0) .. " " .. raw.WaitForFrameLatency(0)
end)
windows("R40 the default latency", 1, function(raw)
  create_with(raw, "waitable")
  return select(2, raw.GetMaximumFrameLatency())
end)
windows("R40 latency 0", INVALID, function(raw)
  create_with(raw, "waitable")
  return raw.SetMaximumFrameLatency(0)
end)
windows("R40 the counts after raising the latency to 3 and lowering it", 3, function(raw)
  create_with(raw, "waitable")
  assert.equal("S_OK", raw.SetMaximumFrameLatency(3))
  assert.equal("S_OK", raw.SetMaximumFrameLatency(1))
  local counts = 0
  while counts < 9 and raw.WaitForFrameLatency(0) == "WAIT_OBJECT_0" do counts = counts + 1 end
  return counts
end)
windows("R43 asking for a colour space", "S_OK", function(raw) return raw.CheckColorSpaceSupport("hdr10") end)

windows("R54 adding the waitable flag", "E_INVALIDARG", function(raw) return raw.ResizeBuffers(0, 100, 100, 0, "waitable") end)
-- For a dropped flag and an empty source, only the refusal is confirmed, and not its code.
windows("R54 dropping the waitable flag", "refused", function(raw)
  create_with(raw, "waitable")
  return classify_result(raw.ResizeBuffers(0, 100, 100, 0, 0))
end)
for _, case in ipairs {
  { "nonprerotated", INVALID }, { "display_only", INVALID }, { "fullscreen_video", INVALID },
  { "foreground_layer", "E_INVALIDARG" }, { "yuv_video", "E_INVALIDARG" },
  { "gdi_compatible", "S_OK" }, { "restricted_content", "S_OK" }, { "restrict_shared_resource_driver", "S_OK" },
} do
  local flag, resize_result = table.unpack(case)
  windows("R55 creation with " .. flag, INVALID, function(raw) return create(raw, { flags = flag }) end)
  windows("R55 a resize with " .. flag, resize_result, function(raw) return raw.ResizeBuffers(0, 100, 100, 0, flag) end)
end
for _, mode in ipairs { "premultiplied", "straight", "ignore" } do
  windows("R56 the alpha mode " .. mode, mode == "ignore" and "S_OK" or INVALID, function(raw) return create(raw, { alpha_mode = mode }) end)
end
windows("R57 a source of width 0", "refused", function(raw) return classify_result(raw.SetSourceSize(0, 100)) end)
