-- Checks a screenshot of another program's window, whose scene is unknown.
local check = require "swaplab.window.check"
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local visibility = require "swaplab.window.visibility"

local target_picture = {
  ---From --target-color, as 0xRRGGBB.
  ---@type integer?
  expected_color = nil,
}

local STAMP_CELL = native.image.stamp_cell
local VERDICTS = native.image.verdicts
local RECENT_SIZE_COUNT = 4
local MIN_PAINTED_SIDE = 128 -- anything smaller in a corner may be a widget
local COLOR_TOLERANCE = 2 -- in each channel, for rounding

---The sizes that a window has had, at which a stale picture would end.
---@class SizeHistory
---@field initial integer[]?
---@field recent integer[][]
---@field all table<string, integer[]>

---A window of another program that is checked by itself.
---@class TargetSurface
---@field window Window
---@field handle lightuserdata?
---@field stamps boolean
---@field sizes SizeHistory
---@field name string? of a child

---@return SizeHistory
function target_picture.create_history()
  return { recent = {}, all = {} }
end

---@param history SizeHistory
---@param width integer
---@param height integer
function target_picture.record_size(history, width, height)
  local size = { width, height }
  history.initial, history.all[width .. "x" .. height] = history.initial or size, size
  table.insert(history.recent, 1, size)
  history.recent[RECENT_SIZE_COUNT + 1] = nil
end

---@param r integer
---@param g integer
---@param b integer
---@return boolean
local function is_black_or_white(r, g, b)
  return r == g and g == b and (r == 0 or r == 255)
end

---@param history SizeHistory
---@param pixels userdata|table
---@return string?
local function find_band(history, pixels)
  local AT_EARLIER_SIZE = "an unpainted band: the picture ends where the window did when it was %dx%d"
  -- This test tolerates debris in the band. Among all the sizes of a drag, some toolbar's edge would match it by chance.
  for _, size in ipairs { history.initial, table.unpack(history.recent) } do
    -- A title bar or a border would match a very low window.
    if math.min(size[1], size[2]) >= MIN_PAINTED_SIDE and pixels:has_band(size[1], size[2]) then return AT_EARLIER_SIZE:format(size[1], size[2]) end
  end
  local painted_width, painted_height, r, g, b = pixels:find_painted_size()
  if not painted_width then return nil end
  local width, height = pixels:size()
  local tolerance = pixels:get_scale() == 1 and 0 or pixels:get_scale() -- a stretch blurs the band's edge
  for _, size in pairs(history.all) do
    if math.abs(math.min(size[1], width) - painted_width) <= tolerance and math.abs(math.min(size[2], height) - painted_height) <= tolerance then
      return AT_EARLIER_SIZE:format(size[1], size[2])
    end
  end
  if painted_width < width and painted_height < height and math.min(painted_width, painted_height) >= MIN_PAINTED_SIDE
    and is_black_or_white(r, g, b) then
    return ("an unpainted band: the picture fills only %dx%d of the %dx%d window"):format(painted_width, painted_height, width, height)
  end
end

---@param pixels userdata|table
---@param skips_stamp boolean?
---@param color integer? nil for any
---@param tolerance integer?
---@return integer? color of the first visible pixel that differs from `color`
---@return integer x
---@return integer y
local function find_other_color(pixels, skips_stamp, color, tolerance)
  if not skips_stamp then return pixels:find_other_color(0, 0, color, tolerance) end
  local stamp_width, stamp_height = pixels:get_stamp_size()
  local bleed = pixels:get_scale() == 1 and 0 or math.ceil(pixels:get_scale()) -- a stretch blends it with its neighbours
  return pixels:find_other_color(stamp_width + bleed, stamp_height + bleed, color, tolerance)
end

---@param pixels userdata|table
---@param has_stamp boolean whether it has a readable one
---@param fits_stamp boolean
---@return string? # the error, if the window is one colour that is not the expected one
local function get_blank_error(pixels, has_stamp, fits_stamp)
  local width, height = pixels:size()
  local color, expected_color = find_other_color(pixels, has_stamp), target_picture.expected_color
  if not color or find_other_color(pixels, has_stamp, color, 0) then return nil end
  local area = has_stamp and "the whole window, apart from the frame stamp," or "the whole window"
  if expected_color then
    return find_other_color(pixels, has_stamp, expected_color, COLOR_TOLERANCE)
      and ("blank: expected the colour %06X, but %s is %06X"):format(expected_color, area, color) or nil
  end
  -- A small window may show only the program's background, and the stamp proves that it is drawn.
  if has_stamp and math.min(width, height) < MIN_PAINTED_SIDE then return nil end
  if fits_stamp then return ("blank: %s is one colour; if that is right, add --target-color %06X"):format(area, color) end
  return ("the %dx%d window is too small to judge: it is one colour, and has no room for a frame stamp"):format(width, height)
end

---@param target TargetSurface
---@param pixels userdata|table
---@param skips_stamp boolean?
---@return string?
local function find_unpainted_area(target, pixels, skips_stamp)
  local expected_color = target_picture.expected_color
  if not expected_color then return find_band(target.sizes, pixels) end
  local color, x, y = find_other_color(pixels, skips_stamp, expected_color, COLOR_TOLERANCE)
  return color and (find_band(target.sizes, pixels) or ("wrong colour: expected %06X, got %06X at (%d, %d)"):format(expected_color, color, x, y))
end

---@param pixels userdata|table of a window that is too small for a stamp
---@return boolean # whether its corner holds both black and white cells, and nothing else
local function has_cropped_stamp(pixels)
  local width, height = pixels:size()
  local stamp_width, stamp_height = pixels:get_stamp_size()
  local levels, cell_side = {}, STAMP_CELL * pixels:get_scale()
  local inset = pixels:get_scale() == 1 and 0 or cell_side / 2 -- a stretch blurs the cells' edges
  for y = inset, math.min(height, stamp_height) - 1, cell_side do
    for x = inset, math.min(width, stamp_width) - 1, cell_side do
      local r, g, b, is_visible = pixels:pixel(math.floor(x), math.floor(y))
      if is_visible and not is_black_or_white(r, g, b) then return false end
      levels[r] = levels[r] or is_visible
    end
  end
  return levels[0] and levels[255] or false
end

---@param pixels userdata|table
---@return boolean # whether the cell at the bottom left of the stamp, and those at its right end, are visible
local function is_stamp_visible(pixels)
  local stamp_width, stamp_height = pixels:get_stamp_size()
  local inset = STAMP_CELL // 2
  local function is_visible(x, y) return (select(4, pixels:pixel(x, y))) end
  return is_visible(inset, stamp_height - inset) and is_visible(stamp_width - inset, inset)
    and is_visible(stamp_width - inset, stamp_height - inset)
end

---@param pixels userdata|table with a readable stamp
---@return string?
local function find_size_mismatch(pixels)
  local width, height = pixels:size()
  local drawn_width, drawn_height, _, scale = pixels:stamp()
  -- Windows rounds each edge of a stretched window separately.
  local tolerance = scale == 1 and 0 or 1
  if math.abs(drawn_width - width / scale) <= tolerance and math.abs(drawn_height - height / scale) <= tolerance then return nil end
  return ("%s: the screen shows a frame drawn for %dx%d, not %.0fx%.0f%s"):format(VERDICTS.stale_size, drawn_width, drawn_height,
    width / scale, height / scale, scale == 1 and "" or (" (%dx%d on the screen, stretched to %.0f%%)"):format(width, height, scale * 100))
end

---@param target TargetSurface
---@param pixels userdata|table
---@return string?
local function get_unstamped_error(target, pixels)
  log.once("no frame stamp was found in the program's window, so check.picture cannot detect a stale size or a frozen frame; "
    .. target.window.driver:explain_missing_stamp())
  -- Any other program's pixels would pass for a picture.
  if visibility.find_covering_window(target.window) then return "the picture cannot be judged" end
  return find_unpainted_area(target, pixels)
end

---@param target TargetSurface
---@param pixels userdata|table
---@param as_asked boolean?
---@param first { frame: integer? } the first frame that this check saw
---@return string?
local function judge_capture(target, pixels, as_asked, first)
  local visibility_error = visibility.get_error(pixels)
  if visibility_error then return visibility_error end
  local width, height = pixels:size()
  local stamp_width, stamp_height = pixels:get_stamp_size()
  local fits_stamp = width >= stamp_width and height >= stamp_height
  local frame = select(3, pixels:stamp())
  local blank_error = get_blank_error(pixels, frame ~= nil, fits_stamp)
  if blank_error and target.stamps and fits_stamp and not frame and is_stamp_visible(pixels) then
    return "blank: the whole window is one colour, with no frame stamp, so no frame is shown"
  end
  if blank_error then return blank_error end
  target.stamps = target.stamps or frame ~= nil -- the stamp may not have been visible at the start
  if not target.stamps then return get_unstamped_error(target, pixels) end
  if not fits_stamp then
    if not as_asked and has_cropped_stamp(pixels) then
      return ("%s: the %dx%d window shows part of the stamp of a larger frame"):format(VERDICTS.stale_size, width, height)
    end
    return find_unpainted_area(target, pixels, as_asked)
  end
  if not frame then
    if is_stamp_visible(pixels) then return VERDICTS.unreadable end
    if height < stamp_height + native.window_control.get_corner_radius(target.handle) then
      log.once("a rounded corner hides the frame stamp of a window this low, so its size and frame number are not checked")
      return find_unpainted_area(target, pixels, true)
    end
    return "the frame stamp is off the screen, so the frame's size and number cannot be checked"
  end
  local size_mismatch = not as_asked and find_size_mismatch(pixels)
  if size_mismatch then return size_mismatch end
  first.frame = first.frame or frame
  if frame == first.frame then return ("%s: the screen stays at frame %d"):format(VERDICTS.frozen, frame) end
  return not as_asked and find_unpainted_area(target, pixels, true) or nil
end

---@param target TargetSurface
---@param pixels userdata|table which the caller may free
---@param as_asked boolean?
---@param first { frame: integer? } the first frame that this check saw
---@return string?
function target_picture.get_error(target, pixels, as_asked, first)
  local error_message = judge_capture(target, pixels, as_asked, first)
  -- The program may crash or hang before the check takes another capture.
  if error_message then check.evidence = pixels:copy() end
  return error_message
end

return target_picture
