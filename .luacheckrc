std = "lua54"
max_line_length = 160

local specs = { std = "+busted" }
files["scripts/scenarios"] = specs
files["scripts/conformance"] = specs
files["scripts/starter/resize_spec.lua"] = specs
files["tests"] = { std = "+busted", max_line_length = 200 }
-- Declarations with no bodies, each with its note on one line.
files["scripts/starter/types"] = { unused = false, max_line_length = false, allow_defined_top = true, globals = { "assert" }, ignore = { "131", "241" } }
