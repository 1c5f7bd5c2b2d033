-- The rules of Direct3D 11's chains. A blit chain with 0 or 17 buffers (R103) is left out: it crashes some Windows versions.
local lab = require "swaplab"
local windows = require("compare")(it, pending)

local INVALID = "DXGI_ERROR_INVALID_CALL"
local WAITABLE_FLAG = 0x40

before_each(function() lab.configure { api = "d3d11" } end)

---@param raw swaplab.RawCalls
---@param description table
---@return string result
local function create(raw, description)
  raw.ReleaseSwapChain()
  raw.Flush()
  return raw.CreateSwapChainForHwnd(description)
end

---@param raw swaplab.RawCalls
---@param descriptions table[]
---@return string # their results
local function create_each(raw, descriptions)
  local results = { create(raw, descriptions[1]) }
  for i = 2, #descriptions do
    results[i] = results[i - 1] == "S_OK" and create(raw, descriptions[i]) or raw.CreateSwapChainForHwnd(descriptions[i])
  end
  return table.concat(results, " ")
end

---@param raw swaplab.RawCalls
---@return swaplab.HeldView # the only reference to buffer 0
local function create_view(raw)
  local buffer = assert(select(2, raw.GetBuffer(0)))
  local _, view = buffer:CreateRenderTargetView()
  buffer:Release()
  return (assert(view))
end

describe("Direct3D 11:", function()
  windows("R12 a resize with a view held, and then released", INVALID .. " S_OK", function(raw)
    local view = create_view(raw)
    local held = raw.ResizeBuffers(0, 100, 100)
    view:Release()
    return held .. " " .. raw.ResizeBuffers(0, 100, 100)
  end)
  -- For a binding, only the refusal is documented, and not its code.
  windows("R12 a resize with a binding alone, and after ClearState", "refused S_OK", function(raw)
    local view = create_view(raw)
    raw.OMSetRenderTargets(view)
    view:Release()
    local bound = raw.ResizeBuffers(0, 100, 100)
    raw.ClearState()
    return (bound == "S_OK" and bound or "refused") .. " " .. raw.ResizeBuffers(0, 100, 100)
  end)
  windows("R11 a Direct3D 11 resize to 3 buffers", 3, function(raw)
    assert.equal("S_OK", raw.ResizeBuffers(3, 100, 100))
    return raw.GetDesc1().buffers
  end)
  windows("R40 a waitable Direct3D 11 chain reports its flag, and takes a latency", "true S_OK", function(raw)
    assert.equal("S_OK", create(raw, { flags = "waitable" }))
    return ("%s %s"):format(raw.GetDesc1().flags & WAITABLE_FLAG ~= 0, raw.SetMaximumFrameLatency(2))
  end)
  windows("R102 the effects 0 to 5", ("S_OK S_OK %s S_OK S_OK %s"):format(INVALID, INVALID), function(raw)
    return create_each(raw, { { effect = 0 }, { effect = 1 }, { effect = 2 }, { effect = 3 }, { effect = 4 }, { effect = 5 } })
  end)
  windows("R103 one buffer, multisampling and sRGB with a blit effect", "S_OK S_OK S_OK", function(raw)
    return create_each(raw, { { effect = "discard", buffers = 1 }, { effect = "discard", samples = 4 }, { effect = "discard", format = "rgba8_srgb" } })
  end)
  windows("R106 the format unknown", "E_INVALIDARG", function(raw) return create(raw, { format = "unknown" }) end)
  windows("R109 the waitable flag with a blit effect", INVALID, function(raw) return create(raw, { effect = "discard", flags = "waitable" }) end)
  windows("R114 buffer 1 with a discard effect", INVALID, function(raw)
    assert.equal("S_OK", create(raw, { effect = "discard" }))
    return raw.GetBuffer(1)
  end)
  windows("R118 a blit chain's Present while minimised", "DXGI_STATUS_OCCLUDED", function(raw)
    lab.swapchain:configure { effect = "discard" }
    lab.window:minimize()
    return raw.Present(0)
  end)
  windows("R125 ResizeBuffers1", INVALID, function(raw) return raw.ResizeBuffers1(2, 100, 100, 0, 0, { 1, 1 }) end)
  windows("R126 a new flip chain before ClearState and Flush", "refused", function(raw)
    raw.OMSetRenderTargets(create_view(raw))
    raw.ReleaseSwapChain()
    return raw.CreateSwapChainForHwnd {} == "S_OK" and "S_OK" or "refused"
  end)
end)
