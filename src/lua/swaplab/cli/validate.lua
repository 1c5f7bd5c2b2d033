-- swaplab validate: how often the display model agrees with what Windows really did.
local captures = require "swaplab.pacing.captures"
local columns = require "swaplab.cli.columns"
local log = require "swaplab.runtime.log"
local native = require "swaplab.native"
local setup = require "swaplab.setup"
local tasks = require "swaplab.runtime.tasks"

local validate = {}

local COUNTS = { "shown", "within_1ms", "real_drops", "model_drops", "agreed_drops", "returns", "returns_within_1ms" }

---@param part integer
---@param whole integer
---@return string
local function share(part, whole)
  return ("%d of %d%s"):format(part, whole, whole > 0 and (" (%.1f%%)"):format(100 * part / whole) or "")
end

---@param name string
---@param counts table
---@return string[]
local function row(name, counts)
  return {
    name, counts.period and counts.period > 0 and ("%.2f Hz"):format(1 / counts.period) or "", share(counts.within_1ms, counts.shown),
    share(counts.agreed_drops, counts.real_drops), share(counts.agreed_drops, counts.model_drops),
    share(counts.returns_within_1ms, counts.returns),
  }
end

---@param options table
---@return integer status
local function report_agreement(options)
  local report = { chains = {}, total = {} }
  for _, key in ipairs(COUNTS) do report.total[key] = 0 end
  local rows = { { "swap chain", "monitor", "shown within 1 ms", "real drops found", "modelled drops real", "Present returns within 1 ms" } }
  local remarks = {}
  for _, path in ipairs(options.captures) do
    local capture = captures.read(path, "times")
    for _, note in ipairs(captures.get_file_notes(capture)) do log.note("%s: %s", path, note) end
    for _, chain in ipairs(assert(capture:replay(options.display and 1 / options.display.hz or 0))) do
      local name = chain.application .. (chain.address == "" and "" or " " .. chain.process)
      if not chain.compositor then report.chains[#report.chains + 1] = chain end
      if chain.outside_model then
        remarks[#remarks + 1] = ("%s (%d frames) is outside the model and has no score: %s"):format(name, chain.frames, chain.outside_model)
      elseif not chain.compositor then
        for _, key in ipairs(COUNTS) do report.total[key] = report.total[key] + chain[key] end
        rows[#rows + 1] = row(name, chain)
        if chain.unscored > 0 then
          remarks[#remarks + 1] = ("%s: %d frames are copied to the front buffer or lack times, and are not scored"):format(name, chain.unscored)
        end
      end
    end
  end
  if not report.chains[1] then log.fatal(log.USAGE, "there are no frames but the compositor's") end
  if options.json then
    setup.print_json(report)
    return 0
  end
  if rows[2] then
    rows[#rows + 1] = row("all", report.total)
    columns(rows)
  end
  for _, remark in ipairs(remarks) do print(native.system.escape_controls(remark)) end
  return 0
end

---@param options table
---@return integer status
function validate.main(options)
  setup.install_error_handlers(options)
  return setup.run_task(function()
    local status = report_agreement(options)
    tasks.wait(nil, 0) -- one turn of the loop delivers an alarm raised meanwhile
    return status
  end)
end

return validate
