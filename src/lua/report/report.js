// The page's text and tables, and what the user has selected. Users' text goes only through textContent.
const report = JSON.parse(document.getElementById("data").textContent);
const isAnalysis = report.command === "analyze", suffix = (isAnalysis ? report.policies[0] : report).modelled ? " (modelled)" : "";
const rows = report.policies.map((row, order) => ({ hitches: [], ...row, order, isBest: order + 1 === report.best, series: decodeSeries(row.timeline) }))
  .sort((a, b) => (a.rank ?? Number.MAX_VALUE) - (b.rank ?? Number.MAX_VALUE));
rows.forEach((row, i) => Object.assign(row, { number: i + 1, name: (rows.length > 1 ? `${i + 1}. ` : "") + row.policy }));
const state = { row: rows[0], hitch: null, range: { min: 0, max: 1 }, visibleFrames: [], vblanks: [], bars: [] };

const CAUSES = { cpu: "CPU", gpu: "GPU", display: "display" };
const getElement = (id) => document.getElementById(id);
const setText = (id, text) => Object.assign(getElement(id), { textContent: text ?? "", hidden: !text });
const formatCount = (count) => count.toLocaleString("en-US");
const formatRate = (fps) => fps.toFixed(1);
const formatMs = (seconds) => (seconds * 1000).toFixed(2) + " ms";
const formatShare = (count, { frames }) => count && count < frames / 1000 ? "<0.1%" : (100 * count / frames).toFixed(1) + "%";
const FIGURES = [
  ["fps", "fps", formatRate], ["Displayed fps", "displayed_fps", formatRate], ["1% low", "fps_low_1", formatRate],
  ["0.1% low", "fps_low_01", formatRate], ["Latency p50", "latency_p50", formatMs], ["Latency p99", "latency_p99", formatMs],
  ["Stutters", "stutters", formatCount], ["Missed", "missed", formatShare], ["Dropped", "dropped", formatShare], ["Torn", "torn", formatShare],
  ["Animation error", "animation_error", formatMs],
].filter(([, key]) => rows.some((row) => row[key] != null));

function addElement(parent, tag, text = "") {
  return Object.assign(parent.appendChild(document.createElement(tag)), { textContent: text });
}

function addActivationListener(element, onActivate) {
  element.tabIndex = 0;
  element.addEventListener("click", onActivate);
  element.addEventListener("keydown", (event) => event.key === "Enter" && onActivate());
}

function fillTable(id, headings, items, getCells, onActivate) {
  const table = setText(id, " "), heading = table.createTHead().insertRow(), body = table.createTBody();
  for (const text of items.length ? headings : []) addElement(heading, "th", text);
  return items.map((item, i) => {
    const line = body.insertRow();
    for (const text of getCells(item, i)) addElement(line, "td", text);
    addActivationListener(line, () => onActivate(item));
    return line;
  });
}

function markCurrent(selector, index) {
  document.querySelectorAll(selector).forEach((element, i) => element.setAttribute("aria-current", i === index));
}

function describeCapture(row) {
  const [worst] = row.hitches;
  return `${formatRate(row.fps)} fps over ${formatCount(row.frames)} frames, with a 1% low of ${formatRate(row.fps_low_1)} fps`
    + (row.latency_p50 == null ? ". " : ` and a median latency of ${formatMs(row.latency_p50)}. `)
    + (worst ? `${formatCount(row.stutters)} ${row.stutters === 1 ? "stutter" : "stutters"}; the worst took ${formatMs(worst.duration)} `
      + `at ${worst.time.toFixed(3)} s and was caused by the ${CAUSES[worst.cause]}.` : "No stutters.");
}

function describeKeptFrames({ frameCount, bucketSize, segments }) {
  if (!bucketSize) return `All ${formatCount(frameCount)} frames are kept in full.`;
  return `To keep this file small, ${formatCount(segments.flat().length)} of ${formatCount(frameCount)} frames are kept in full: those at the start `
    + `and around each listed hitch, marked black on the time axis. The curves show the minimum and maximum of every ${formatCount(bucketSize)} `
    + "frames, so no spike is lost. The table counts every frame.";
}

function describeCoincidentCurves(row) {
  const isClose = (other) => other !== row && other.latency_percentiles.every((seconds, i) => Math.abs(seconds - row.latency_percentiles[i]) < 1e-4);
  const numbers = row.latency_percentiles ? latencyRows.filter(isClose).map((other) => other.number) : [];
  return `The wide curve is ${row.name}.` + (numbers.length ? ` Rows within 0.1 ms of it: ${formatNumbers(numbers)}.` : "");
}

function describeFrame(frame) {
  const spans = [...LANES.map(([name, from, to]) => [name, frame[to] - frame[from]]), ["frame time", frame.frameTime], ["latency", frame.latency]];
  const flags = [frame.isMissed && "missed", frame.isDropped && "dropped", frame.isTorn && "torn"].filter(Boolean);
  return `Frame ${frame.index}: ` + [...spans.filter(([, ms]) => ms >= 0).map(([name, ms]) => `${name} ${formatMs(ms / 1000)}`), ...flags].join(", ");
}

function setRange(center, requestedSpan) {
  const { series } = state.row, span = Math.min(Math.max(requestedSpan, 0.5), 1.1 * series.end + 200);
  const middle = Math.min(Math.max(center, 0.4 * span), Math.max(series.end, 0.4 * span, state.hitch ? state.hitchSpan.max : 0));
  state.range = { min: middle - span / 2, max: middle + span / 2 };
  const frames = state.visibleFrames = getVisibleFrames(series, state.range), isDrawn = frames.length <= MAX_TIMELINE_FRAMES;
  state.vblanks = isDrawn && !report.display.startsWith("variable") ? getVblanks(frames, 1000 / report.hz, state.range) : [];
  setText("range", `${(Math.max(state.range.min, 0) / 1000).toFixed(3)} to ${(state.range.max / 1000).toFixed(3)} s; `
    + (frames.length ? `${formatCount(frames.length)} frames in full, from ${frames[0].index} to ${frames.at(-1).index}. ` : "no frames in full. ")
    + (state.vblanks.length ? "Vertical lines are vblanks." : "No vblanks: the range is long, or its flips are on no fixed grid."));
  for (const chart of timeCharts) chart.update();
}

const getSpan = () => state.range.max - state.range.min;
const getCenter = () => (state.range.min + state.range.max) / 2;
const getDefaultSpan = () => 12 * state.row.series.end / Math.max(state.row.series.frameCount - 1, 1);

function selectHitch(hitch) {
  state.hitch = hitch;
  markCurrent("#hitches tbody tr", state.row.hitches.indexOf(hitch));
  if (!hitch) return setRange(0, getDefaultSpan());
  const { min, max, start } = state.hitchSpan = getHitchSpan(state.row.series, hitch), from = Math.min(min, start);
  setRange((from + max) / 2, Math.max(getDefaultSpan(), 1.6 * (max - from)));
}

function selectRow(row) {
  const { hitches } = state.row = row;
  getElement("policy").selectedIndex = row.number - 1;
  if (rows.length > 1) {
    for (const selector of ["#figures tbody tr", ".strip"]) markCurrent(selector, row.number - 1);
    for (const element of document.querySelectorAll(".selected-name")) element.textContent = ": " + row.name;
    setText("coincident", row.latency_percentiles && describeCoincidentCurves(row));
  }
  setText("kept", describeKeptFrames(row.series));
  setText("hitch-count", hitches.length ? `${hitches.length} of ${formatCount(row.stutters)}, the longest first.` : "None.");
  getElement("frame-details").textContent = "Point at a bar for its frame's times.";
  getElement("run-latency-box").hidden = !row.series.peaks.latency;
  fillTable("hitches", ["Time", "Frame", "Length", "Cause"], hitches,
    (hitch) => [hitch.time.toFixed(3) + " s", hitch.index, formatMs(hitch.duration), CAUSES[hitch.cause]], selectHitch);
  const rowSuffix = row.modelled ? " (modelled)" : "";
  Chart.getChart("run").options.scales.y.title.text = "ms" + rowSuffix;
  Chart.getChart("timeline").options.scales.x.title.text = "seconds" + rowSuffix;
  selectHitch(hitches[0]);
  for (const chart of overviewCharts) chart.update();
}

function fillSummary() {
  const heading = isAnalysis ? "Frame pacing of a capture" : "Presentation policies compared";
  document.title = `${heading}: ${report.workload}`;
  setText("heading", heading);
  setText("workload", `${isAnalysis ? "Capture" : "Workload"}: ${report.workload}`);
  setText("display", `Display: ${report.display}.`);
  setText("method", report.method && report.method + ".");
  setText("verdict", isAnalysis ? describeCapture(rows[0]) : report.verdict);
  const modes = (report.present_modes ?? []).map(({ name, frames }) => `${name} (${formatShare(frames, rows[0])})`).join("; ");
  for (const note of [modes && "Present modes: " + modes, ...report.notes ?? []].filter(Boolean)) addElement(getElement("notes"), "li", note);
  const getLabel = (row) => row.name + (row.isBest ? " ★ best" : row.within_limit === false ? " (over the limit)" : "")
    + (row.is_captured && report.modelled && !row.modelled ? " (measured)" : "");
  fillTable("figures", [isAnalysis ? "" : "Policy" + suffix, ...FIGURES.map(([name]) => name)], rows,
    (row) => [getLabel(row), ...FIGURES.map(([, key, format]) => row[key] == null ? "–" : format(row[key], row))], selectRow)
    .forEach((line, i) => line.classList.toggle("best", rows[i].isBest));
}

function fillStrips() {
  const peak = Math.max(...rows.flatMap(({ series: { peaks } }) => [peaks.frameTime, peaks.displayInterval]));
  setText("strips-scale", `Each strip is a whole run, on one scale from 0 to ${peak.toFixed(1)} ms${suffix}. `
    + "Blue is frame time; orange is the time between displayed frames.");
  for (const row of rows) {
    const strip = Object.assign(addElement(getElement("strips"), "div"), { className: "strip" });
    addElement(strip, "span", row.name);
    drawStrip(addElement(strip, "canvas"), row.series, peak);
    addActivationListener(strip, () => selectRow(row));
    addElement(getElement("policy"), "option", row.name);
  }
}

function addTimelineListeners([run, runLatency, detail, timeline]) {
  const actions = { "zoom-in": [0, 0.5], "zoom-out": [0, 2], earlier: [-0.5, 1], later: [0.5, 1] };
  for (const [id, [shift, factor]] of Object.entries(actions)) {
    getElement(id).addEventListener("click", () => setRange(getCenter() + shift * getSpan(), factor * getSpan()));
  }
  for (const chart of [run, runLatency]) {
    addDragListener(chart, (from, to, { min, max }, isClick) => {
      if (!isClick) return setRange((from + to) / 2, Math.abs(to - from));
      const hitch = state.row.hitches.find(({ time }) => Math.abs(time * 1000 - to) < (max - min) / 200);
      return hitch ? selectHitch(hitch) : setRange(to, getDefaultSpan());
    });
  }
  for (const chart of [detail, timeline]) {
    addDragListener(chart, (from, to, { min, max }) => setRange((min + max) / 2 + from - to, max - min));
    chart.canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const anchor = chart.scales.x.getValueForPixel(event.offsetX), factor = 1.25 ** Math.sign(event.deltaY);
      setRange(anchor + (getCenter() - anchor) * factor, getSpan() * factor);
    }, { passive: false });
  }
  timeline.canvas.addEventListener("pointermove", ({ offsetX: x, offsetY: y }) => {
    const bar = state.bars.find(({ left, top, width, height }) => x >= left - 1 && x <= left + width + 1 && y >= top && y <= top + height);
    if (bar) getElement("frame-details").textContent = describeFrame(bar.frame);
  });
}

const latencyRows = rows.filter((row) => row.latency_percentiles);
fillSummary();
if (rows.length > 1) fillStrips();
for (const id of ["selector", "strips-section", "tradeoff-section"]) getElement(id).hidden = rows.length === 1;
getElement("distribution-section").hidden = !latencyRows.length;
// A capture's frame times matter more than its latency.
if (rows.length === 1) document.querySelector("section.columns").after(getElement("distribution-section"));
const overviewCharts = [createTradeoffChart, createDistributionChart].map((create) => create(state, latencyRows, suffix, selectRow));
const timeCharts = [
  createMetricChart(state, "run", ["displayInterval", "frameTime"], "ms", true),
  createMetricChart(state, "run-latency", ["latency"], "latency, ms", true),
  createMetricChart(state, "detail", ["displayInterval", "frameTime"], "ms", false),
  createTimelineChart(state),
];
addTimelineListeners(timeCharts);
getElement("policy").addEventListener("change", ({ target }) => selectRow(rows[target.selectedIndex]));
selectRow(rows.find((row) => row.isBest) ?? rows[0]);
