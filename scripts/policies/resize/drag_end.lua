-- The buffers keep their size until the drag is over.

---@type swaplab.ResizePolicy
return function(s)
  if not s.dragging then return s.width, s.height end
end
