-- Runs swaplab as a user does, from a fresh directory.
local shell = {}

shell.root = assert(os.getenv("SWAPLAB_ROOT"))
shell.swaplab = shell.root .. "/scripts/swaplab"
shell.launch = shell.root .. "/scripts/lib/launch"
shell.textbook = shell.root .. "/build/mingw/textbook.exe"
shell.editor = shell.root .. "/build/mingw/editor.exe"
shell.no_chain = shell.root .. "/build/mingw/no_chain.exe"

function shell.quote(word)
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

-- Returns the options that start `program` with the layer.
function shell.get_layer_options(program, arguments)
  return " --layer --target " .. shell.quote(program .. (arguments and " " .. arguments or ""))
end

local SETUP_PROGRESS = "swaplab: starting a private display\n"

local Directory = {}
Directory.__index = Directory

function Directory:read(name)
  local file <close> = io.open(self.path .. "/" .. name, "rb")
  return file and file:read("a")
end

function Directory:write(name, text)
  os.execute(("mkdir -p \"$(dirname %s)\""):format(shell.quote(self.path .. "/" .. name)))
  local file <close> = assert(io.open(self.path .. "/" .. name, "wb"))
  file:write(text)
end

-- Runs bash, in which `swaplab` is the checkout's and `await FILE PATTERN` waits for text. Returns status, stdout, stderr.
function Directory:run(command)
  self:write(".run", ([[
swaplab() { %s "$@"; }
await() { for _ in {1..1000}; do grep -qs -- "$2" "$1" && return; sleep 0.02; done; echo "never saw $2 in $1" >&2; exit 99; }
%s]]):format(shell.quote(shell.swaplab), command))
  local _, _, status = os.execute(("cd %s && timeout 200 bash .run </dev/null >.out 2>.err"):format(shell.quote(self.path)))
  -- Whether a warm desktop is free depends on what else is running, so any run may report starting one.
  return status, self:read(".out"), (self:read(".err"):gsub(SETUP_PROGRESS, ""))
end

-- The same, for a command that must succeed. Returns stdout and stderr.
function Directory:ok(command)
  local status, out, err = self:run(command)
  if status ~= 0 then error(("status %d from %s\n%s%s"):format(status, command, out, err), 2) end
  return out, err
end

function Directory:__close()
  os.execute("rm -rf " .. shell.quote(self.path))
end

function shell.create_directory(contents)
  local pipe <close> = assert(io.popen("mktemp -d"))
  local directory = setmetatable({ path = pipe:read("l") }, Directory)
  for name, text in pairs(contents or {}) do
    directory:write(name, name:lower():find("%.lua$") and text:gsub("^LAB", 'local lab = require "swaplab"') or text)
  end
  return directory
end

return shell
