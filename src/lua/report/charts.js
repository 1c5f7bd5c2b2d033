// The charts that set all rows side by side, and the drawing that every chart shares.
const COLORS = ["#1f5fcc", "#c26a00", "#12805a", "#8a4fd3", "#00849a", "#b8458c", "#6b7a10", "#4a5268"];
const DASHES = [[], [8, 4], [2, 3], [10, 3, 2, 3]];
const SHAPES = ["circle", "rect", "triangle", "rectRot"];
const INK = "#1c2230", GREY = "#b4bac8", RED = "#d92d20", FONT = "12px system-ui, sans-serif";
const LINES = {
  displayInterval: { color: "#f7c588", width: 4 }, frameTime: { color: COLORS[0], width: 1 }, latency: { color: COLORS[2], width: 1 },
};
Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.color = "#4a5268";
Chart.defaults.font.family = "system-ui, sans-serif";
Chart.defaults.devicePixelRatio = Math.max(devicePixelRatio, 2); // for print

function createAxis(text, options) {
  return { type: "linear", title: { display: Boolean(text), text }, grid: { color: "#eceff4" }, ...options };
}

function drawText(context, text, x, y, color, align = "center") {
  Object.assign(context, { font: FONT, fillStyle: color, textAlign: align, textBaseline: "middle" });
  context.fillText(text, x, y);
}

function drawEnvelope(context, columns, metric, getY, widthScale = 1) {
  const { color, width } = LINES[metric];
  Object.assign(context, { strokeStyle: color, fillStyle: color, lineWidth: Math.max(width * widthScale, 1), lineJoin: "round" });
  context.beginPath();
  const isSparse = columns.length > 0 && columns.at(-1).x - columns[0].x > 4 * columns.length;
  for (const { x, min, max } of columns) {
    if (isSparse) context.lineTo(x, getY(min));
    context.lineTo(x, getY(max));
  }
  if (isSparse) return context.stroke();
  for (const { x, min } of columns.slice().reverse()) context.lineTo(x, getY(min));
  context.stroke();
  context.globalAlpha = 0.45;
  context.fill();
  context.globalAlpha = 1;
}

function drawStrip(canvas, series, peak) {
  const width = 960, height = 32, context = Object.assign(canvas, { width: 2 * width, height: 2 * height }).getContext("2d");
  context.scale(2, 2);
  for (const metric of ["displayInterval", "frameTime"]) {
    const columns = reduceToColumns(getSamples(series), metric, (time) => 2 + time / series.end * (width - 4), 0, width);
    drawEnvelope(context, columns, metric, (ms) => height - 2 - ms / peak * (height - 4), 0.7);
  }
}

// [1, 2, 3, 7] becomes "1–3, 7".
function formatNumbers(numbers) {
  const sorted = numbers.slice().sort((a, b) => a - b), has = (number) => sorted.includes(number);
  return sorted.map((n, i) => has(n - 1) && has(n + 1) ? "" : (i ? has(n - 1) && has(n - 2) ? "–" : ", " : "") + n).join("");
}

// Labels each cluster of points once, in the first position that overlaps no other label or point.
function drawPointLabels(chart, selectedRow) {
  const { ctx: context, chartArea: area } = chart, clusters = [];
  chart.data.datasets.forEach(({ data }, i) => chart.isDatasetVisible(i) && data.forEach(({ row }, j) => {
    const { x, y } = chart.getDatasetMeta(i).data[j], near = clusters.find((other) => Math.hypot(other.x - x, other.y - y) < 12);
    if (near) near.numbers.push(row.number); else clusters.push({ x, y, numbers: [row.number] });
    if (row !== selectedRow) return;
    Object.assign(context, { strokeStyle: INK, lineWidth: 2 });
    context.beginPath();
    context.arc(x, y, 9, 0, 2 * Math.PI);
    context.stroke();
  }));
  const boxes = clusters.map(({ x, y }) => ({ x, y, width: 10 }));
  context.font = FONT;
  for (const { x, y, numbers } of clusters) {
    const text = formatNumbers(numbers), width = context.measureText(text).width, side = width / 2 + 12;
    const candidates = [[side, 0], [-side, 0], [0, -16], [0, 17], [side, -13], [-side, -13], [side, 13], [-side, 13]]
      .map(([dx, dy]) => ({ x: x + dx, y: y + dy, width }));
    const isFree = (box) => box.x - width / 2 > area.left && box.x + width / 2 < chart.width
      && boxes.every((other) => Math.abs(other.x - box.x) > (other.width + width) / 2 + 2 || Math.abs(other.y - box.y) > 11);
    const box = candidates.find(isFree) ?? candidates[1];
    boxes.push(box);
    drawText(context, text, box.x, box.y, INK);
  }
}

function shortenLabel(text) {
  return text.length > 40 ? text.slice(0, 18) + "…" + text.slice(-21) : text;
}

// A sweep has one line for each policy, through its values.
function createTradeoffChart(state, rows, suffix, selectRow) {
  const groups = new Map();
  for (const row of rows) {
    const name = row.sweep_value === undefined ? row.policy : row.base_policy;
    groups.set(name, [...groups.get(name) ?? [], { x: row.displayed_fps ?? row.fps, y: row.latency_p50 * 1000, row }]);
  }
  for (const data of groups.values()) data.sort((a, b) => a.row.order - b.row.order);
  const datasets = [...groups].map(([name, data], i) => ({
    label: shortenLabel(name), data, showLine: true, borderWidth: 1.5, borderDash: DASHES[i % 4], pointStyle: SHAPES[i % 4], pointRadius: 5,
    borderColor: COLORS[i % COLORS.length], backgroundColor: COLORS[i % COLORS.length] + "70", clip: false,
  }));
  return new Chart("tradeoff", {
    type: "scatter", data: { datasets }, plugins: [{ id: "labels", afterDatasetsDraw: (chart) => drawPointLabels(chart, state.row) }],
    options: {
      layout: { padding: { right: 30, top: 8 } },
      scales: {
        x: createAxis("displayed frames a second" + suffix, { suggestedMin: Math.min(...rows.map((row) => row.fps)) * 0.95, grace: "5%" }),
        y: createAxis("latency p50, ms" + suffix, { beginAtZero: true, grace: "5%" }),
      },
      onClick: (_, [point]) => point && selectRow(datasets[point.datasetIndex].data[point.index].row),
      plugins: {
        legend: { display: datasets.length <= 8, position: "bottom", labels: { usePointStyle: true, boxHeight: 7 } },
        tooltip: { callbacks: { label: ({ raw }) => `${shortenLabel(raw.row.name)}: ${raw.x.toFixed(1)} fps, ${raw.y.toFixed(2)} ms` } },
      },
    },
  });
}

// The selected curve is wide and lies underneath, so that a curve that coincides with it still shows.
function createDistributionChart(state, rows, suffix, selectRow) {
  const hasLegend = rows.length <= COLORS.length;
  const datasets = rows.map((row, i) => ({
    label: shortenLabel(row.name), showLine: true, pointRadius: 0, pointHitRadius: 6, backgroundColor: "#fff", clip: false,
    data: row.latency_percentiles.map((seconds, percent) => ({ x: seconds * 1000, y: percent })),
    borderDash: hasLegend ? DASHES[i % 4] : [],
  }));
  function updateStyles() {
    rows.forEach((row, i) => Object.assign(datasets[i], row === state.row
      ? { borderWidth: rows.length > 1 ? 5 : 2, borderColor: COLORS[hasLegend ? i : 0] + "b0", order: hasLegend ? 1 : -1 }
      : { borderWidth: 1.5, borderColor: hasLegend ? COLORS[i] : GREY, order: 0 }));
  }
  return new Chart("distribution", {
    type: "scatter", data: { datasets }, plugins: [{ id: "styles", beforeUpdate: updateStyles }],
    options: {
      scales: { x: createAxis("latency, ms" + suffix, { min: 0 }), y: createAxis("% of displayed frames at or under") },
      onClick: (_, [point]) => point && selectRow(rows[point.datasetIndex]),
      plugins: {
        legend: { display: hasLegend && rows.length > 1, position: "bottom", labels: { boxHeight: 0, sort: (a, b) => a.datasetIndex - b.datasetIndex } },
        tooltip: { callbacks: { label: ({ dataset, raw }) => `${dataset.label}: p${raw.y} is ${raw.x.toFixed(2)} ms` } },
      },
    },
  });
}
