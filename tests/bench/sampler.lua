-- Watches a window's stamp from a process of its own, so that neither the drag nor the subject holds it up.
-- It prints the share of samples without a frame, and the 95th percentile of how many pixels the picture lags.
-- Arguments: a process id, the seconds to sample, and `stretched` to count a stretched stamp as a frame.
local figures = require "figures"
local native = require "swaplab.native"

local process, seconds = tonumber((...)), tonumber((select(2, ...)))
local accepts_stretched = select(3, ...) == "stretched"
local window
for _, found in ipairs(native.window_control.windows()) do window = window or found.process == process and found.handle end

-- A stretched stamp cannot be decoded, but still has black and white cells. An erased window has one of the two at most.
local function has_stamp_cells(pixels)
  local has_level = {}
  for x = 1, 61, 4 do
    for y = 1, 13, 4 do
      local r, g, b = pixels:pixel(x, y)
      if r == g and g == b then has_level[r] = true end
    end
  end
  return has_level[0] and has_level[255]
end

local now, lags, unreadable = native.system.now, {}, 0
local start_width = native.window_control.geometry(window).width
local shown, deadline = start_width, math.huge
print("ready")
while now() < deadline do
  local pixels <close> = native.host:capture_screen(window, true, 64, 16)
  local width, drawn_for = native.window_control.geometry(window).width, pixels and pixels:stamp()
  if deadline == math.huge and width ~= start_width then deadline = now() + seconds end
  if deadline < math.huge then
    -- With nothing to show, the picture is as far behind as the last frame that was seen, and never on time.
    local has_frame = drawn_for or accepts_stretched and pixels and has_stamp_cells(pixels)
    shown, unreadable = drawn_for or shown, unreadable + (has_frame and 0 or 1)
    lags[#lags + 1] = math.max(math.abs(width - shown), drawn_for and 0 or 1)
  end
  native.host:sleep(now() + 0.001 + math.random() * 0.004)
end
print(100 * unreadable / #lags, figures.quantile(lags, 0.95))
os.exit(0)
