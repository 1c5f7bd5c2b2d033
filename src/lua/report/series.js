"use strict";
// Reads the text of series_encode (core/series.h). All times become milliseconds from the first frame's start.
const METRICS = ["frameTime", "displayInterval", "latency"];

function createNumberReader(text) {
  const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", previous = {};
  let position = 0;
  function readNumber() {
    let code = 0, digit = 32;
    for (let scale = 1; digit >= 32; scale *= 32) {
      digit = digits.indexOf(text[position++]);
      code += digit % 32 * scale;
    }
    return code === 0 ? NaN : code % 2 ? (code - 1) / 2 : -code / 2;
  }
  function readTime(column) {
    const difference = readNumber();
    return Number.isNaN(difference) ? NaN : (previous[column] = (previous[column] ?? 0) + difference) / 1000;
  }
  return { readNumber, readTime, hasMore: () => position < text.length };
}

// A segment is a list of consecutive frames. `buckets` is empty if every frame is kept.
function decodeSeries(text) {
  const { readNumber, readTime, hasMore } = createNumberReader(text);
  const series = { frameCount: readNumber(), end: readTime("end"), bucketSize: readNumber(), buckets: [], segments: [] };
  while (series.bucketSize && series.buckets.length * series.bucketSize < series.frameCount) {
    const bucket = { start: readTime("bucket"), min: {}, max: {} };
    for (const metric of METRICS) for (const bound of ["min", "max"]) bucket[bound][metric] = readTime(bound + metric);
    series.buckets.push(bucket);
  }
  for (let index = 0, lastPresent, lastShown; hasMore();) {
    const code = readNumber(), skipped = Math.floor(code / 8), start = readTime("start");
    if (skipped || !index) {
      series.segments.push([]);
      lastPresent = lastShown = undefined;
    }
    index += skipped + 1;
    const frame = {
      index, start, isDropped: code & 1, isMissed: code & 2, isTorn: code & 4, present: start + readTime("present"),
      gpuStart: start + readTime("gpuStart"), gpuDone: start + readTime("gpuDone"), shown: start + readTime("shown"),
    };
    frame.frameTime = frame.present - lastPresent;
    frame.displayInterval = frame.shown - lastShown?.shown;
    frame.latency = frame.shown - start;
    lastPresent = frame.present;
    if (!frame.isDropped) {
      if (lastShown) lastShown.replaced = frame.shown;
      lastShown = frame;
    }
    series.segments.at(-1).push(frame);
  }
  series.end = Math.max(series.end, 1);
  series.peaks = {};
  for (const metric of METRICS) {
    series.peaks[metric] = getSamples(series).reduce((peak, sample) => Math.max(peak, (sample.max ?? sample)[metric] || 0), 0);
  }
  return series;
}

// Frames if one segment covers `range`, else buckets. Without `range`, for the whole run.
function getSamples(series, range) {
  if (!series.bucketSize) return series.segments[0] ?? [];
  const isCovering = (frames) => (frames[0].index === 1 || frames[0].start <= range.min)
    && (frames.at(-1).index === series.frameCount || frames.at(-1).start >= range.max);
  return range && series.segments.find(isCovering) || series.buckets;
}

// Reduces samples to one { x, min, max } for each pixel column, so that a spike of one frame stays visible.
function reduceToColumns(samples, metric, getX, left, right) {
  const columns = [];
  for (const sample of samples) {
    const min = (sample.min ?? sample)[metric], max = (sample.max ?? sample)[metric];
    if (Number.isNaN(max)) continue;
    const x = Math.round(getX(sample.start)), last = columns.at(-1);
    if (x < left) columns.length = 0;
    if (x >= left && last?.x === x) Object.assign(last, { min: Math.min(last.min, min), max: Math.max(last.max, max) });
    else columns.push({ x, min, max });
    if (x > right) break;
  }
  return columns;
}
