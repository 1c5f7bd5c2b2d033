-- Where Wine is known to differ from Windows, by major version: each check's name, and what Wine gives in its place.
local both = {
  ["R15 adding the tearing flag"] = "S_OK",
  ["R15 dropping the tearing flag"] = "S_OK",
  ["R20 a source larger than the buffers"] = "E_NOTIMPL",
  ["R20 a source within the buffers"] = "E_NOTIMPL",
  ["R22 tearing without the flag"] = "S_OK",
  ["R22 tearing with interval 1"] = "S_OK",
  ["R22 tearing in exclusive fullscreen"] = "S_OK",
  ["R29 the first frame statistics"] = "E_NOTIMPL",
  ["R31 Present after entering fullscreen"] = "S_OK",
  ["R31 Present after leaving fullscreen"] = "S_OK",
  ["R40 the counts after raising the latency to 3 and lowering it"] = "1",
  ["R54 adding the waitable flag"] = "S_OK",
  ["R54 dropping the waitable flag"] = "S_OK",
  ["R55 creation with gdi_compatible"] = "S_OK",
  ["R55 creation with restricted_content"] = "S_OK",
  ["R55 creation with restrict_shared_resource_driver"] = "S_OK",
  ["R56 the alpha mode premultiplied"] = "S_OK",
  ["R56 the alpha mode straight"] = "S_OK",
  ["R57 a source of width 0"] = "E_NOTIMPL",

  -- Direct3D 11
  ["R11 a Direct3D 11 resize to 3 buffers"] = "2",
  ["R12 a resize with a view held, and then released"] = "S_OK S_OK",
  ["R12 a resize with a binding alone, and after ClearState"] = "S_OK S_OK",
  ["R40 a waitable Direct3D 11 chain reports its flag, and takes a latency"] = "false E_NOTIMPL",
  ["R109 the waitable flag with a blit effect"] = "S_OK",
  ["R114 buffer 1 with a discard effect"] = "S_OK",
  ["R125 ResizeBuffers1"] = "E_NOTIMPL",
  ["R126 a new flip chain before ClearState and Flush"] = "S_OK",
}
for _, flag in ipairs { "nonprerotated", "display_only", "fullscreen_video", "foreground_layer", "yuv_video" } do
  both["R55 creation with " .. flag], both["R55 a resize with " .. flag] = "S_OK", "S_OK"
end

return {
  [8] = setmetatable({
    ["R5 a zero width takes the client's"] = "E_NOTIMPL", -- swaplab's answer, in place of a crash
    ["R7 a second chain on one window"] = "S_OK",
    ["R16 the index after a resize to the same size"] = "1",
    ["R16 the index after a resize to another size"] = "1",
  }, { __index = both }),
  [10] = setmetatable({
    ["R7 a second chain on one window"] = "E_NOTIMPL", -- swaplab's answer, in place of a crash
  }, { __index = both }),
}
