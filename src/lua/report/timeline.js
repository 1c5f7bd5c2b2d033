// The charts of the selected row against time. Chart.js draws their axes.
const LANES = [["CPU", "start", "present"], ["GPU", "gpuStart", "gpuDone"], ["Queue", "gpuDone", "shown"], ["Display", "shown", "replaced"]];
const MAX_TIMELINE_FRAMES = 1500, QUEUE_ROWS = 3;

// `getRange` gives the x axis in milliseconds; `draw` is clipped to the plot.
function createTimeChart(id, getRange, yAxis, xTitle, draw) {
  const getStep = ({ min, max }) => Chart.helpers.niceNum((max - min) / 10);
  // Chart.js would count its ticks from the range's start, which is not a round number.
  function setTicks(axis) {
    const step = getStep(axis), first = Math.max(Math.ceil(axis.min / step), 0);
    axis.ticks = Array.from({ length: Math.floor(axis.max / step) - first + 1 }, (_, i) => ({ value: (first + i) * step }));
  }
  const formatTick = (ms) => (ms / 1000).toFixed(Math.max(Math.ceil(3 - Math.log10(getStep(getRange())) - 1e-6), 0));
  function drawClipped(chart) {
    const { ctx: context, chartArea: area, scales: { x } } = chart, scale = area.width / (x.max - x.min);
    Chart.helpers.clipArea(context, area);
    draw(context, area, (time) => area.left + (time - x.min) * scale, chart);
    Chart.helpers.unclipArea(context);
  }
  const xAxis = createAxis(xTitle, {
    ticks: { callback: formatTick, maxRotation: 0 }, grid: { drawOnChartArea: false },
    afterDataLimits: (axis) => Object.assign(axis, getRange()), afterBuildTicks: setTicks, bounds: "data",
    afterFit: (axis) => { axis.paddingRight = 24; },
  });
  return new Chart(id, {
    type: "scatter", data: { datasets: [] }, plugins: [{ id: "content", afterDraw: drawClipped }],
    options: { events: [], plugins: { legend: { display: false } }, scales: { x: xAxis, y: { ...yAxis, afterFit: (axis) => { axis.width = 64; } } } },
  });
}

function fillSpan(context, getX, from, to, top, height, color) {
  context.fillStyle = color;
  context.fillRect(getX(from), top, Math.max(getX(to) - getX(from), 2), height);
}

// `isWholeRun` false follows the timeline's range.
function createMetricChart(state, id, metrics, title, isWholeRun) {
  const getRange = () => isWholeRun ? { min: -0.004 * state.row.series.end, max: 1.004 * state.row.series.end } : state.range;
  const getRangeSamples = () => getSamples(state.row.series, isWholeRun ? undefined : state.range);
  function setLimits(axis) {
    const { min, max } = getRange(), getX = (time) => (time - min) / (max - min) * 100;
    const peaks = metrics.flatMap((metric) => reduceToColumns(getRangeSamples(), metric, getX, 0, 100).map((column) => column.max));
    Object.assign(axis, { min: 0, max: 1.15 * Math.max(...peaks, 0.01) });
  }
  const yAxis = createAxis(title, { afterDataLimits: setLimits, ticks: { maxTicksLimit: 6 } });
  return createTimeChart(id, getRange, yAxis, id === "run" ? "seconds" : "", (context, area, getX, chart) => {
    const { series, hitches } = state.row, samples = getRangeSamples();
    if (isWholeRun) fillSpan(context, getX, state.range.min, state.range.max, area.top, area.height, "#1c223038");
    for (const metric of metrics) {
      drawEnvelope(context, reduceToColumns(samples, metric, getX, area.left, area.right), metric, (ms) => chart.scales.y.getPixelForValue(ms));
    }
    for (const frames of series.bucketSize ? series.segments : []) {
      fillSpan(context, getX, frames[0].start, frames.at(-1).start, area.bottom - 4, 4, INK);
    }
    for (const hitch of metrics.includes("frameTime") ? [...hitches, state.hitch].filter(Boolean) : []) { // the selected one on top
      drawText(context, "▼", getX(hitch.time * 1000), area.top + 6, hitch === state.hitch ? RED : "#7b8398");
    }
  });
}

function getVisibleFrames(series, { min, max }) {
  return series.segments.flatMap((frames) => frames.filter((frame) => frame.start <= max
    && Math.max(frame.present, frame.gpuDone || 0, frame.shown || 0, frame.replaced || 0) >= min));
}

// Vblanks are counted from each flip. There are none to draw if the flips are not whole periods apart.
function getVblanks(frames, period, { min, max }) {
  const flips = frames.filter((frame) => !frame.isTorn && !Number.isNaN(frame.shown)).map((frame) => frame.shown);
  const steps = flips.slice(1).map((time, i) => (time - flips[i]) / period);
  const alignedCount = steps.filter((step) => step > 0.5 && Math.abs(step - Math.round(step)) < 0.1).length;
  if (!period || alignedCount < 0.8 * steps.length || (max - min) / period > 250) return [];
  return flips.flatMap((flip, i) => {
    const times = [], end = Math.min((flips[i + 1] ?? Infinity) - period / 2, max), first = Math.ceil((min - flip) / period);
    for (let n = i ? Math.max(first, 0) : first; flip + n * period <= end; n++) times.push(flip + n * period);
    return times;
  });
}

// The interval that `frame` ends, by the latest of the times that the run has.
function getHitchSpan(series, hitch) {
  const getDistance = (frame) => Math.abs(frame.start - hitch.time * 1000);
  const frame = series.segments.flat().reduce((nearest, other) => getDistance(other) < getDistance(nearest) ? other : nearest);
  const max = [frame.shown, frame.gpuDone, frame.present].find((time) => !Number.isNaN(time));
  return { min: max - hitch.duration * 1000, max, start: frame.start };
}

function drawBar(context, area, getX, frame, lane) {
  const [name, from, to] = LANES[lane], isQueue = name === "Queue", laneHeight = area.height / LANES.length;
  if (!(frame[to] > frame[from])) return null;
  const height = (laneHeight - 10) / (isQueue ? QUEUE_ROWS : 1);
  const top = area.top + lane * laneHeight + 5 + (isQueue ? frame.index % QUEUE_ROWS * height : 0);
  const left = Math.max(getX(frame[from]), area.left - 2), width = Math.min(getX(frame[to]), area.right + 2) - left;
  if (width < 0) return null;
  context.fillStyle = (frame.isDropped ? GREY : COLORS[frame.index % 5]) + (isQueue ? "60" : "");
  context.fillRect(left, top, Math.max(width - 0.5, 0.5), height - 1);
  Object.assign(context, { strokeStyle: RED, lineWidth: 2, font: FONT });
  if (frame.isMissed && width > 3) context.strokeRect(left + 1, top, width - 2, height - 1);
  const hasRoom = !isQueue && context.measureText(frame.index).width + 4 < width;
  if (hasRoom) drawText(context, frame.index, left + width / 2, top + height / 2, frame.isDropped ? INK : "#fff");
  return { frame, left, top, width, height };
}

// Sets state.bars for hit tests.
function createTimelineChart(state) {
  const yAxis = { type: "category", labels: LANES.map(([name]) => name), offset: true, grid: { offset: true, color: "#eceff4" } };
  return createTimeChart("timeline", () => state.range, yAxis, "seconds", (context, area, getX) => {
    const { series } = state.row, frames = state.visibleFrames, middle = area.top + area.height / 2;
    state.bars = [];
    if (frames.length > MAX_TIMELINE_FRAMES) return drawText(context, "Zoom in to see each frame", area.left + area.width / 2, middle, INK);
    series.segments.forEach((segment, i) => {
      const from = Math.max(segment.at(-1).start, state.range.min), to = Math.min(series.segments[i + 1]?.[0].start ?? series.end, state.range.max);
      if (segment.at(-1).index === series.frameCount || to <= from) return;
      fillSpan(context, getX, from, to, area.top, area.height, "#e4e7ee");
      if (getX(to) - getX(from) > 170) drawText(context, "Only the envelope is kept here", getX((from + to) / 2), middle, INK);
    });
    if (state.hitch) fillSpan(context, getX, state.hitchSpan.min, state.hitchSpan.max, area.top, area.height, RED + "22");
    context.fillStyle = "#7b8398";
    for (const time of state.vblanks) context.fillRect(getX(time) - 0.5, area.top, 1, area.height);
    state.bars = frames.flatMap((frame) => LANES.map((_, lane) => drawBar(context, area, getX, frame, lane))).filter(Boolean);
    LANES.forEach(([, from, to], lane) => {
      if (!frames.length || frames.some((frame) => frame.isDropped && lane > 1 || !Number.isNaN(frame[from] + (frame[to] ?? 0)))) return;
      drawText(context, "not in the capture", area.left + area.width / 2, area.top + (lane + 0.5) * area.height / LANES.length, "#7b8398");
    });
  });
}

// Calls `onDrag` with the times under the pointer's first and current positions, on the axis as it was at first.
function addDragListener(chart, onDrag) {
  const { canvas } = chart;
  canvas.addEventListener("pointerdown", (down) => {
    if (down.button) return;
    const { min, max, left, width } = chart.scales.x, drag = new AbortController(), { signal } = drag;
    const getTime = (event) => min + (event.clientX - canvas.getBoundingClientRect().left - left) / width * (max - min);
    const update = (event) => onDrag(getTime(down), getTime(event), { min, max }, Math.abs(event.clientX - down.clientX) < 4);
    addEventListener("pointermove", update, { signal });
    addEventListener("pointerup", (event) => { drag.abort(); update(event); }, { signal });
    addEventListener("pointercancel", () => drag.abort(), { signal });
  });
}
