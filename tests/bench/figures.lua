-- Quantiles, and one row of the benchmark's output.
local figures = {}

function figures.quantile(values, fraction)
  local sorted = table.move(values, 1, #values, 1, {})
  table.sort(sorted)
  return sorted[math.max(math.ceil(#sorted * fraction), 1)]
end

function figures.median(values)
  return figures.quantile(values, 0.5)
end

function figures.row(name, format, ...)
  print(("  %-52s " .. format):format(name, ...))
end

-- Medians of the rounds, and of the ratio within each round, with its range.
function figures.versus(name, unit, ours, theirs)
  local ratios = {}
  for round, value in ipairs(ours) do ratios[#ratios + 1] = theirs[round] > 0 and value / theirs[round] or nil end
  local spread = ratios[1] and ("%.2f (%.2f to %.2f)"):format(figures.median(ratios), figures.quantile(ratios, 0), figures.quantile(ratios, 1))
  figures.row(name, "%8.1f %8.1f %-5s %s", figures.median(ours), figures.median(theirs), unit, spread or "-")
end

return figures
