-- Known causes of another program's failure that are not that program's fault.
local native = require "swaplab.native"

local target_hints = {}

---@param has_layer boolean?
---@return string # to append to the message that the program exited before it showed a window; it may be empty
function target_hints.explain_early_exit(has_layer)
  if has_layer or not native.system.quirks.zero_size_creation_crashes then return "" end
  return "; this Wine crashes when a Direct3D 12 swap chain is created with a width or height of 0, which Windows allows."
    .. " If the program does that, add --layer, which passes the window's size instead"
end

---Wine's DXGI makes its fullscreen windows topmost, and a program's own borderless one seldom is.
---@param has_layer boolean?
---@param windowed table? the window's state before fullscreen
---@param fullscreen table
---@param restored table
---@return string? # why the window has not come back as it was, if Wine is the cause
function target_hints.explain_restored_rectangle(has_layer, windowed, fullscreen, restored)
  if has_layer or not windowed or not fullscreen.topmost or not native.system.quirks.fullscreen_restores_creation_rect then return nil end
  for _, key in ipairs { "x", "y", "width", "height" } do
    if restored[key] ~= windowed[key] then
      return "after exclusive fullscreen, Wine gives the window the rectangle from its swap chain's creation, which Windows does not; add --layer"
    end
  end
end

return target_hints
