-- Every pair of window states, by every route.
local lab = require "swaplab"
local steps = require "steps"

---@param state string
local function assert_right_in(state)
  assert.equal(state, lab.window:state())
  if state ~= "minimized" then assert(lab.check.picture()) end
  if state == "borderless" or state == "exclusive" then assert(steps.covers_monitor()) end
end

for _, from in ipairs(steps.STATES) do
  for _, to in ipairs(steps.STATES) do
    if from ~= to then
      describe(("states: from %s to %s"):format(from, to), function()
        it("one step at a time", function()
          local home = steps.placement()
          steps.enter(from)
          steps.enter(to)
          assert_right_in(to)
          steps.enter("normal")
          assert.same(home, steps.placement())
        end)

        it("with no pause between", function()
          steps.enter(from, { wait = false })
          steps.enter(to)
          assert_right_in(to)
        end)
      end)
    end
  end

  if from ~= "minimized" then
    it(("states: from %s to minimized and back by restore"):format(from), function()
      steps.enter(from)
      local before = steps.placement()
      lab.window:minimize()
      lab.window:restore()
      assert_right_in(from)
      assert.same(before, steps.placement())
    end)
  end
end
