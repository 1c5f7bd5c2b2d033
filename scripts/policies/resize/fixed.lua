-- The buffers keep one size: `width` by `height`, or the size that they have now. With `stretch` they fill the window.
local options = ...
local width, height, fit = options.width, options.height, options.stretch and "stretch" or nil

---@type swaplab.ResizePolicy
return function(s)
  width, height = width or s.buffer_width, height or s.buffer_height
  return width, height, fit
end
