-- A window's `check`.
local evidence = require "swaplab.window.evidence"
local expect = require "swaplab.runtime.expect"
local faults = require "swaplab.gpu.faults"
local files = require "swaplab.runtime.files"
local image = require "swaplab.gpu.image"
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local outcome = require "swaplab.runtime.outcome"
local screen = require "swaplab.window.screen"
local source = require "swaplab.runtime.source"
local stack = require "swaplab.runtime.stack"
local tasks = require "swaplab.runtime.tasks"
local visibility = require "swaplab.window.visibility"

local now = native.system.now

local check = {
  ---Rewrite reference images instead of comparing with them.
  updates = false,
  ---The last capture that the running or the last check rejected, with the differences marked.
  ---@type userdata|table|nil
  evidence = nil,
  ---The window of the last check, if it failed.
  ---@type Window?
  failed_window = nil,
}

local failure_message ---@type string? the last check's, once it has returned

local DEFAULT_TIMEOUT = 3
local SCRGB_WHITE_NITS = 80

---A capture's white is the desktop's, and scRGB's and HDR10's is not unless the two levels agree.
---@param window Window
---@return string? # why the screen's colours cannot be predicted
local function get_unsupported_reason(window)
  if not (window.driver:supports("screen") and window.driver:supports("viewport")) then return nil end
  local space = window.viewport:get_desc().color_space
  if space ~= "scrgb" and space ~= "hdr10" then return nil end
  local nits = faults.conditions.sdr_white_nits or native.window_control.get_sdr_white_nits(window.driver:get_handle())
  return nits ~= SCRGB_WHITE_NITS and ("a capture cannot check %s on an HDR desktop whose SDR white is %g nits, not %d; use swapchain:capture")
    :format(space, nits, SCRGB_WHITE_NITS) or nil
end

---@param window Window
---@param options table?
---@return true?, string?
local function check_picture(window, options)
  options = expect.options(options, { as_asked = expect.boolean, timeout = expect.seconds })
  tasks.require_waitable()
  window.driver:get_state()
  if not window.actions:is_idle() then window.actions:wait_until_idle() end
  local blocking_reason = screen.get_blocking_reason(window)
  if blocking_reason then return nil, blocking_reason end
  local reason = get_unsupported_reason(window)
  if reason then return outcome.report_unsupported(reason) end
  local deadline = now() + (options.timeout or DEFAULT_TIMEOUT)
  local ok, error_message, pixels = window.driver:check_picture(deadline, options.as_asked)
  check.evidence = pixels or check.evidence
  return ok, error_message
end

---@param pixels userdata|table
---@param path string
---@param options table
---@return true?, string?
local function compare_with(pixels, path, options)
  if not files.get_kind(path) then return nil, ("there is no reference image %s; --update makes it"):format(path) end
  local reference, error_message = native.image.from_file(path)
  if not reference then return nil, error_message end
  local width, height = pixels:size()
  local reference_width, reference_height = reference:size()
  if width ~= reference_width or height ~= reference_height then
    return nil, ("expected %dx%d as in %s, got %dx%d"):format(reference_width, reference_height, path, width, height)
  end
  -- The stamp holds the frame's number, which is never the same twice.
  local has_stamp = pixels:stamp() or reference:stamp()
  local stamp_width, stamp_height = pixels:get_stamp_size()
  local bleed = pixels:get_scale() == 1 and 0 or math.ceil(pixels:get_scale()) -- a stretch blends it with its neighbours
  if has_stamp then reference:ignore_corner(stamp_width + bleed, stamp_height + bleed) end
  local tolerance = options.tolerance or 2
  local marked, compared_count, differing = pixels:compare(reference, tolerance)
  if not marked then return nil, compared_count end
  local required_count = math.max(visibility.get_required_count(width, height) - (has_stamp and stamp_width * stamp_height or 0), 1)
  if compared_count < required_count then
    return nil, ("too few pixels could be compared: %d, and a check needs %d; the rest is transparent in %s, or off the screen")
      :format(compared_count, required_count, path)
  end
  if differing <= (options.pixels or 0) then return true end
  check.evidence = marked
  return nil, ("%d pixels differ from %s by more than %d"):format(differing, path, tolerance)
end

---@param window Window
---@param path string
---@param options table?
---@return true?, string?
local function check_reference(window, path, options)
  expect.string(path, "the path")
  options = expect.options(options, {
    image = image.check, tolerance = expect.integer(0, 255), pixels = expect.integer(0, math.maxinteger),
  })
  local caller = stack.caller()
  if caller and not caller:find(source.BUILT_IN, 1, true) then path = files.join(files.get_directory(caller), path) end
  local pixels, error_message = options.image, nil
  if not pixels then
    window.driver:get_state()
    local reason = get_unsupported_reason(window)
    if reason then return outcome.report_unsupported(reason) end
    pixels, error_message = window.driver:capture_picture()
  end
  if not pixels then return nil, error_message end
  check.evidence = pixels
  error_message = visibility.get_error(pixels)
  if error_message then return nil, error_message end
  local width, height = pixels:size()
  local stamp_width, stamp_height = pixels:get_stamp_size()
  if width <= stamp_width and height <= stamp_height and pixels:stamp() then
    return nil, ("no pixel can be compared: the frame stamp fills the %dx%d window"):format(width, height)
  end
  local ok
  ok, error_message = compare_with(pixels, path, options)
  if ok then return true end
  -- --update must not store another program's pixels.
  if not options.image and visibility.find_covering_window(window) then
    return nil, visibility.append_covering_window(window, check.updates and "--update needs the whole window for " .. path or error_message)
  end
  if not check.updates then return nil, error_message end
  check.evidence = pixels
  -- A pixel that is not visible is stored as transparent, and no later run compares it.
  local corner_radius = window.driver:supports("screen") and native.window_control.get_corner_radius(window.driver:get_handle()) or 0
  local hidden_count = pixels:count_hidden(pixels:get_scale() == 1 and 0 or 1, corner_radius)
  if hidden_count > 0 and visibility.fits_every_work_area(width, height) then
    return nil, ("--update needs the whole window for %s, but %d of its pixels are off the screen or under the taskbar")
      :format(path, hidden_count)
  end
  files.make_directory(files.get_directory(path))
  ok, error_message = pixels:save(path)
  if ok then log.note("wrote the reference image %s", path) end
  return ok, error_message
end

---@param message string a test's failure
---@return userdata|table|nil # the capture that a check rejected, if the failure repeats that check's or has interrupted it
function check.get_evidence(message)
  return (not failure_message or message:find(failure_message, 1, true)) and check.evidence or nil
end

---@param window Window
---@return table
function check.create_api(window)
  local function run_check(examine, ...)
    check.evidence, failure_message = nil, nil
    local ok, error_message = examine(window, ...)
    check.failed_window, check.evidence, failure_message = not ok and window or nil, not ok and check.evidence or nil, error_message
    if ok then return true end
    if check.evidence then evidence.record(check.evidence) end
    return nil, error_message
  end
  return {
    picture = function(options) return run_check(check_picture, options) end,
    reference = function(path, options) return run_check(check_reference, path, options) end,
  }
end

return check
