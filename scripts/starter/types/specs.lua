---@meta
-- The words that spec files have.

---Groups tests, and the hooks that they share.
---@param name string
---@param body fun()
function describe(name, body) end

---A test. It runs as a task, and starts from the defaults.
---@param name string
---@param body? fun()
function it(name, body) end

---Runs before each test of its group.
---@param hook fun()
function before_each(hook) end

---Runs after each test of its group, even one that failed.
---@param hook fun()
function after_each(hook) end

---Outside a test, notes one that is still to write. Inside, skips it.
---@param reason? string
---@return any
function pending(reason) end

---luassert: `assert(value)`, `assert.equal`, `assert.same`, `assert.near`, `assert.matches` and the rest.
---@type any
assert = nil
