-- Direct3D 11's own mistakes. Each test changes the API itself, which is a new device.
local lab = require "swaplab"
local steps = require "steps"

local INVALID = "DXGI_ERROR_INVALID_CALL"

---@return swaplab.HeldView # the only reference to buffer 0
local function create_view()
  local buffer = assert(select(2, lab.swapchain.raw.GetBuffer(0)))
  local result, view = buffer:CreateRenderTargetView()
  assert.equal("S_OK", result)
  assert(buffer:Release())
  return (assert(view))
end

local function bind_and_release_view()
  local view = create_view()
  assert(lab.swapchain.raw.OMSetRenderTargets(view))
  assert(view:Release())
end

steps.for_host(describe)("Direct3D 11:", function()
  local raw = lab.swapchain.raw

  before_each(function() lab.configure { api = "d3d11" } end)

  it("the host drops its view and its binding before a resize, and flushes before a new flip chain (R12, R126)", function()
    lab.swapchain:recreate()
    lab.swapchain:configure { effect = "discard" } -- whose Present leaves the buffer bound
    lab.window:resize(640, 480)
    assert(lab.check.picture())
  end)

  it("a view stops a resize, and so does its binding alone, until ClearState or the host's rebuild (R12)", function()
    lab.expect_violation(2)
    local view = create_view()
    assert.equal(INVALID, raw.ResizeBuffers(0, 320, 240))
    assert(raw.OMSetRenderTargets(view))
    assert(view:Release())
    assert.equal(INVALID, raw.ResizeBuffers(0, 320, 240))
    assert(raw.ClearState())
    assert.equal("S_OK", raw.ResizeBuffers(0, 320, 240))

    view = create_view()
    assert(raw.OMSetRenderTargets(view))
    assert(lab.check.picture())
    assert.matches("the view is stale", select(2, view:Release()))
  end)

  it("a released flip chain occupies its window until ClearState and then Flush (R126)", function()
    lab.expect_violation(3)
    bind_and_release_view()
    assert.equal("S_OK", raw.ReleaseSwapChain())
    for _, call in ipairs { raw.Flush, raw.ClearState, raw.Flush } do
      assert.equal("E_ACCESSDENIED", raw.CreateSwapChainForHwnd {})
      assert(call())
    end
    assert.equal("S_OK", raw.CreateSwapChainForHwnd { flags = "waitable" })
    assert.equal("S_OK", raw.ResizeBuffers(0, 320, 240, 0, raw.GetDesc1().flags))

    bind_and_release_view()
    assert.equal("S_OK", raw.ReleaseSwapChain())
    assert(lab.check.picture())
  end)

  it("a blit chain with one multisampled buffer presents, and is OCCLUDED while minimised", function()
    assert.equal("S_OK", raw.ReleaseSwapChain())
    assert(raw.Flush())
    assert.equal("S_OK", raw.CreateSwapChain { effect = "discard", buffers = 1, samples = 4, format = "bgra8_srgb" })
    assert.equal("S_OK", raw.Present(0))
    lab.swapchain:configure { effect = "discard" }
    lab.window:minimize()
    assert.equal("DXGI_STATUS_OCCLUDED", raw.Present(0))
    assert.equal("DXGI_STATUS_OCCLUDED", raw.Present(0, "test"))
    lab.window:restore()
    assert(lab.check.picture())
  end)
end)
