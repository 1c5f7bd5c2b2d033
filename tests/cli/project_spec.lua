local shell = require "shell"

local function read(path)
  local file <close> = assert(io.open(shell.root .. "/" .. path, "rb"))
  return file:read("a")
end

local function list(pattern)
  local pipe <close>, paths = assert(io.popen(("cd %s && ls %s"):format(shell.quote(shell.root), pattern))), {}
  for path in pipe:lines() do paths[#paths + 1] = path end
  return paths
end

-- Two seconds of a game at 100 Hz, under vsync.
local function create_capture()
  local rows = { "Application,ProcessID,SwapChainAddress,SyncInterval,PresentMode,TimeInMs,MsCPUBusy,MsGPUBusy,MsRenderPresentLatency,MsUntilDisplayed" }
  for frame = 1, 200 do rows[frame + 1] = ("game.exe,1,0x1,1,Hardware: Independent Flip,%d,4,3,3,6"):format(10 * frame) end
  return table.concat(rows, "\n") .. "\n"
end

describe("the manual:", function()
  it("the Lua reference is what the definitions give", function()
    local directory <close> = shell.create_directory()
    assert.equal(read("docs/lua.md"), (directory:ok(("cd %s; lua5.4 scripts/lib/reference.lua <scripts/starter/types/swaplab.lua"):format(shell.quote(shell.root)))))
  end)

  it("the command line's page has every option", function()
    local directory <close>, page = shell.create_directory(), read("docs/command-line.md")
    for option in directory:ok("swaplab completion fish"):gmatch(" %-l ([%w-]+)[^\n]* %-d ") do assert.truthy(page:find("--" .. option, 1, true), option) end
  end)

  -- A block that starts with a file's name in a comment is that file. A shell block's swaplab lines are run after them.
  for _, page in ipairs(list("README.md docs/*.md")) do
    local files, commands = {}, {}
    for language, block in read(page):gmatch("```(%w+)\n(.-)```") do
      if language == "sh" then
        for line in block:gmatch("[^\n]+") do commands[#commands + 1] = line:gsub("^scripts/", ""):match("^swaplab .*") end
      elseif language == "lua" or language == "hlsl" then
        files[assert(block:match("^[-/][-/] (%S+)"), page .. " has a block without a name")] = block
      end
    end
    if next(files) or commands[1] then
      it("the examples in " .. page .. " run", function()
        local directory <close> = shell.create_directory(files)
        directory:write("capture.csv", create_capture())
        directory:ok(("ln -s %s game.exe; ln -s %s/scripts ."):format(shell.quote(shell.textbook), shell.quote(shell.root)))
        local all = table.concat(commands, "\n")
        for name, text in pairs(files) do
          for _, other in pairs(files) do all = all .. (other ~= text and other or "") end
          assert.truthy(all:find(name:match("^[^/]*"), 1, true), name .. " is never run")
        end
        for _, command in ipairs(commands) do
          -- Nobody is here to close the window.
          local ending = command:find("%-%-watch") and " --frames 10" or ""
          directory:ok(command:gsub("%s+#.*", "") .. ending)
        end
      end)
    end
  end
end)

describe("swaplab init", function()
  it("writes files that work, and overwrites nothing", function()
    local directory <close> = shell.create_directory { ["my lab/pacing.lua"] = "return {} -- mine" }
    assert.matches("kept    my lab/pacing.lua", (directory:ok("swaplab init 'my lab'")))
    assert.equal("return {} -- mine", directory:read("my lab/pacing.lua"))
    directory:ok("swaplab init && test -f .luarc.json && swaplab main.lua --frames 5 && swaplab test resize_spec.lua && swaplab compare pacing.lua")
  end)
end)

describe("swaplab completion", function()
  it("completes an option in bash", function()
    local directory <close> = shell.create_directory()
    assert.equal("--junit\n", (directory:ok(
      'swaplab completion bash >c; . ./c; COMP_WORDS=(swaplab test --jun) COMP_CWORD=2; _swaplab; echo "${COMPREPLY[@]}"')))
  end)
end)
