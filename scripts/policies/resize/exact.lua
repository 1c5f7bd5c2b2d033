-- The buffers always have the window's size: one rebuild for each frame in which that has changed.

---@type swaplab.ResizePolicy
return function(s)
  return s.width, s.height
end
