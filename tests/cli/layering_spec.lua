-- The shape of the source that docs/architecture.md describes.
local shell = require "shell"

local LAYERS = { core = 1, win = 2, compat = 3, dxgi = 4, gpu = 5, host = 6, api = 7, layer = 8 }

local function read_sources(pattern)
  local pipe <close>, sources = assert(io.popen(("cd %s && find src -name %s"):format(shell.quote(shell.root), shell.quote(pattern)))), {}
  for path in pipe:lines() do
    local file <close> = assert(io.open(shell.root .. "/" .. path, "rb"))
    sources[path] = file:read("a")
  end
  return sources
end

-- Returns the sorted results of `check(path, text)`.
local function find_violations(sources, check)
  local violations = {}
  for path, text in pairs(sources) do
    local violation = check(path, text)
    violations[#violations + 1] = violation and path .. ": " .. violation
  end
  table.sort(violations)
  return violations
end

local function check_includes(path, text)
  local layer = path:match("^src/(%w+)/")
  for header in text:gmatch('#%s*include ["<]([^">]+)') do
    local other = LAYERS[header:match("^(%w+)/")]
    if other and other > LAYERS[layer] or header:find("^%.%.") or header:find("^l[au][ua]") and layer ~= "api" and path ~= "src/layer/policy.c"
      or layer == "core" and header:find("^win") then
      return header
    end
  end
end

local function check_direct3d(path, text)
  if path:find("^src/%a+/d3d1%d/") then return nil end
  -- Each main.c chooses among them.
  local code = text:gsub("//[^\n]*", ""):gsub('"[^"\n/]*"', "") -- names and messages, but not includes
  return code:match("I?D3D1[12][%w_]*") or not path:find("/main%.c$") and code:match("d3d1%d[%w_/.]*") or nil
end

local function check_wine_tests(path, text)
  if path:find("^src/compat/") or path:find("^src/win/quirks%.") then return nil end
  for line in text:gmatch("[^\n]+") do
    local code = line:gsub("//.*", ""):gsub("%-%-.*", "")
    local is_report = code:find('set_string%(L, "wine", quirks.wine_version%);') or code:find('"Wine " %.%.')
    local decides = code:find("%.wine%f[%W]") and (code:find("%f[%w]if%f[%W]") or code:find(" and ") or code:find(" or ") or code:find("not "))
    if not is_report and (code:find("wine_%a*_?version") or decides) then return line end
  end
end

-- `edges` maps each node to the set of those that it depends on. Returns one cycle as text.
local function find_cycle(edges)
  local states = {}
  local function visit(node, trail)
    if states[node] then return states[node] == "open" and trail or nil end
    states[node] = "open"
    for other in pairs(edges[node] or {}) do
      local cycle = other ~= node and visit(other, trail .. " -> " .. other)
      if cycle then return cycle end
    end
    states[node] = "done"
  end
  for node in pairs(edges) do
    local cycle = visit(node, node)
    if cycle then return cycle end
  end
end

local function collect_edges(sources, get_node, pattern, get_dependency)
  local edges = {}
  for path, text in pairs(sources) do
    local node = get_node(path)
    edges[node] = edges[node] or {}
    for name in text:gsub("%[%[.-%]%]", ""):gsub("'[^'\n]*'", ""):gmatch(pattern) do edges[node][get_dependency(name)] = true end
  end
  return edges
end

-- A header and its source count as one.
local function find_c_cycle(sources)
  return find_cycle(collect_edges(sources, function(path) return path:match("^src/(.*)%.") end, '#include "([^"]+)%.h"', tostring))
end

local function find_lua_cycle(sources, by_directory)
  local function get_node(name) return by_directory and name:match("^([^.]+%.[^.]+)%.") or name end
  local function get_module(path) return get_node((path:match("^src/lua/(.*)%.lua"):gsub("/init$", ""):gsub("/", "."))) end
  return find_cycle(collect_edges(sources, get_module, 'require[%s(]*"(swaplab[%w_.]*)"', get_node))
end

describe("the layering:", function()
  local c_sources, lua_sources = read_sources("*.[ch]"), read_sources("*.lua")

  it("includes point one way, with Lua only in api and the layer's policy, and no Windows in core", function()
    assert.truthy(c_sources["src/gpu/d3d12/backend.c"] and lua_sources["src/lua/boot.lua"])
    assert.same({}, find_violations(c_sources, check_includes))
    assert.truthy(check_includes("src/win/a.c", '#include "compat/surface.h"'))
    assert.truthy(check_includes("src/host/a.c", "#include <lua.h>"))
    assert.truthy(check_includes("src/core/a.c", "#include <windows.h>"))
  end)

  it("Direct3D stays behind the back end", function()
    assert.same({}, find_violations(c_sources, check_direct3d))
    assert.truthy(check_direct3d("src/host/a.c", "ID3D12Fence_Signal(fence, 1);"))
    assert.truthy(check_direct3d("src/api/a.c", '#include "gpu/d3d12/device.h"'))
  end)

  it("only compat and detect_quirks test for Wine", function()
    assert.same({}, find_violations(c_sources, check_wine_tests))
    assert.same({}, find_violations(lua_sources, check_wine_tests))
    assert.truthy(check_wine_tests("src/host/a.c", "if (quirks.wine_version) return;"))
    assert.truthy(check_wine_tests("src/win/a.c", 'GetProcAddress(ntdll, "wine_get_version")'))
    assert.truthy(check_wine_tests("src/lua/a.lua", "if native.system.wine then return end"))
  end)

  it("no C files depend on each other in a cycle", function()
    assert.is_nil(find_c_cycle(c_sources))
    assert.truthy(find_c_cycle { ["src/host/a.c"] = '#include "host/b.h"', ["src/host/b.c"] = '#include "host/a.h"' })
  end)

  it("no Lua modules or directories do", function()
    assert.is_nil(find_lua_cycle(lua_sources))
    assert.is_nil(find_lua_cycle(lua_sources, true))
    local sources = { ["src/lua/swaplab/x/a.lua"] = 'require "swaplab.y.b"', ["src/lua/swaplab/y/c.lua"] = 'require("swaplab.x.a")' }
    assert.is_nil(find_lua_cycle(sources))
    assert.truthy(find_lua_cycle(sources, true))
  end)
end)
