/** What the timeline draws besides its curves: lanes of shots, findings and corrections, the limits, and outages. */
import { boundsOf, depthBounds } from '../judging/limits.js';
import { screenName } from '../judging/screens.js';
import { distanceText, isHeadset, limitsOf } from '../judging/units.js';
import { clamp, shotName } from '../ui/format.js';
import { describeCorrection } from './corrections.js';

/**
 * @typedef {import('../types.js').Report} Report
 * @typedef {import('../types.js').Span} Span
 * @typedef {import('./judgement.js').Judgement} Judgement
 * @typedef {import('chart.js').Chart<'line', {x: number, y: number}[]>} LineChart
 * @typedef {{label: string, draw: (chart: LineChart, top: number) => void}} Lane
 */

export const LANE_PX = 17;
const BAR_PX = 14;
const MIN_LABEL_PX = 44;
const OUTAGE_PX = 10;

/** @type {Map<string, string>} */
const colours = new Map();

/** @param {string} name Of a custom property in base.css. */
export function colour(name) {
  if (!colours.has(name)) colours.set(name, getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim());
  return colours.get(name) ?? '';
}

/**
 * The left edge and the width of the part of a span that is in view.
 * @param {LineChart} chart
 * @param {Span} span
 */
function pixelsOf({ chartArea, scales: { x } }, span) {
  const start = Math.max(x.getPixelForValue(span.first_frame - 0.5), chartArea.left);
  return [start, Math.min(x.getPixelForValue(span.last_frame + 0.5), chartArea.right) - start];
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {string} text
 * @param {number} widthPx
 */
function shortened(ctx, text, widthPx) {
  if (ctx.measureText(text).width <= widthPx) return text;

  const letters = [...text];
  while (letters.length && ctx.measureText(`${letters.join('')}…`).width > widthPx) letters.pop();
  return `${letters.join('')}…`;
}

/**
 * A bar with as much of its text as fits.
 * @param {LineChart} chart
 * @param {Span} span
 * @param {{top: number, fill: string, text: string}} bar
 */
function drawBar(chart, span, { top, fill, text }) {
  const { ctx } = chart;
  const [start, length] = pixelsOf(chart, span);
  if (length <= 0) return;

  ctx.fillStyle = fill;
  ctx.fillRect(start, top, Math.max(length - 1, 1), BAR_PX);
  if (length < MIN_LABEL_PX) return;

  ctx.fillStyle = colour('text');
  ctx.fillText(shortened(ctx, text, length - 8), start + 4, top + BAR_PX - 3);
}

/**
 * @param {Report} report
 * @returns {Lane}
 */
function shotLane({ shots }) {
  return {
    label: 'Shots',
    draw(chart, top) {
      for (const shot of shots) {
        drawBar(chart, shot, { top, fill: colour('line'), text: shotName(shot) });
        const [start, length] = pixelsOf(chart, shot);
        chart.ctx.fillStyle = colour('raised');
        if (length >= 4) chart.ctx.fillRect(start - 1, chart.chartArea.top, 1, chart.chartArea.height);
      }
    },
  };
}

/**
 * Failures are drawn last and twice as tall, so they differ without colour. What is waived is grey.
 * @param {string} label
 * @param {import('../types.js').Finding[]} findings Worst first.
 * @returns {Lane}
 */
function findingLane(label, findings) {
  return {
    label,
    draw(chart, top) {
      for (const finding of [...findings].reverse()) {
        const [start, length] = pixelsOf(chart, finding);
        const height = finding.severity === 'fail' ? 12 : 6;
        chart.ctx.fillStyle = colour(finding.waiver ? 'dim' : finding.severity);
        if (length > 0) chart.ctx.fillRect(start, top + (BAR_PX - height) / 2, Math.max(length, 3), height);
      }
    },
  };
}

/**
 * @param {import('../types.js').Plan} plan
 * @param {import('../types.js').Viewing} viewing
 * @returns {Lane}
 */
function planLane({ shots }, viewing) {
  return {
    label: 'Plan',
    draw(chart, top) {
      for (const shot of shots) {
        const text = describeCorrection(shot, viewing);
        if (text) drawBar(chart, shot, { top, fill: `${colour('accent')}55`, text });
      }
    },
  };
}

/** @param {Judgement} judgement */
export function lanesOf({ report, plan }) {
  const { second, viewing } = report;
  const findings = second
    ? [findingLane(screenName(viewing), report.findings), findingLane(screenName(second.viewing), second.findings)]
    : [findingLane('Findings', report.findings)];
  return [shotLane(report), ...findings, ...(plan ? [planLane(plan, viewing)] : [])];
}

/**
 * @param {LineChart} chart
 * @param {Lane[]} lanes
 */
export function drawLanes(chart, lanes) {
  for (const [index, { label, draw }] of lanes.entries()) {
    chart.ctx.fillStyle = colour('dim');
    chart.ctx.fillText(label, 8, index * LANE_PX + BAR_PX - 3, chart.chartArea.left - 12);
    draw(chart, index * LANE_PX);
  }
}

/**
 * @param {LineChart} chart
 * @param {number} disparity Off the scale, it is taken as the scale's end.
 */
function depthPixel({ scales: { depth } }, disparity) {
  return depth.getPixelForValue(clamp(disparity, depth.min, depth.max));
}

/**
 * The bands are coloured by what the profile makes of a depth.
 * @param {LineChart} chart
 * @param {Report} report
 */
export function drawBands(chart, { profile }) {
  const { ctx, chartArea: { left, width } } = chart;
  const { near, far } = depthBounds(profile);
  const edges = [-Infinity, -near.fail, -near.warn, far.warn, far.fail, Infinity].map((disparity) => depthPixel(chart, disparity));

  ctx.globalAlpha = 0.1;
  for (const [index, grade] of ['fail', 'warn', 'pass', 'warn', 'fail'].entries()) {
    ctx.fillStyle = colour(grade);
    ctx.fillRect(left, edges[index + 1], width, edges[index] - edges[index + 1]);
  }
  ctx.globalAlpha = 1;
}

/**
 * The lines mark the screen's own limits. Each label has an outline, which keeps it legible over the curves.
 * @param {LineChart} chart
 * @param {Report} report
 */
export function drawLimits(chart, { viewing, profile }) {
  const { ctx, chartArea: { left, width, bottom }, scales: { depth } } = chart;
  const { near, far, divergence } = limitsOf(viewing);
  const lines = [
    { disparity: near, label: isHeadset(viewing) ? `near limit, ${distanceText(near, viewing)}` : 'near limit', grade: 'warn' },
    ...(far < divergence ? [{ disparity: far, label: 'far limit', grade: 'warn' }] : []),
    { disparity: divergence, label: 'divergence', grade: boundsOf(profile, 'divergence').fail > divergence ? 'warn' : 'fail' },
  ];

  Object.assign(ctx, { strokeStyle: colour('ground'), lineWidth: 4, lineJoin: 'round' });
  for (const [index, { disparity, label, grade }] of lines.filter((line) => line.disparity <= depth.max).entries()) {
    const y = depthPixel(chart, disparity);
    ctx.fillStyle = colour(grade);
    ctx.globalAlpha = 0.6;
    ctx.fillRect(left, Math.round(y), width, 1);
    ctx.globalAlpha = 1;

    // A third line can lie just above the second, so its label stands further along.
    const labelLeft = left + (index === 2 ? 64 : 6);
    const baseline = Math.min(y + (disparity < 0 ? 11 : -3), bottom - 2);
    ctx.strokeText(label, labelLeft, baseline);
    ctx.fillText(label, labelLeft, baseline);
  }
}

/**
 * @param {LineChart} chart
 * @param {import('../types.js').Bucket[]} buckets
 */
export function drawUnmeasured(chart, buckets) {
  chart.ctx.fillStyle = colour('line');
  for (const bucket of buckets.filter((each) => !each.frames_scored)) {
    const [start, length] = pixelsOf(chart, bucket);
    chart.ctx.fillRect(start, chart.chartArea.top, length, chart.chartArea.height);
  }
}

/**
 * The axis counts frames, and an outage has none. So it is cut out of the drawing at a fixed width, with its length.
 * @param {LineChart} chart
 * @param {Report} report
 */
export function drawOutages({ ctx, chartArea: { left, right, bottom }, scales: { x } }, { outages }) {
  let labelsEnd = left;
  for (const { before_frame: frame, seconds } of outages) {
    const start = Math.round(x.getPixelForValue(frame - 0.5) - OUTAGE_PX / 2);
    if (start < left || start > right) continue;

    ctx.clearRect(start, 0, OUTAGE_PX, bottom);
    ctx.fillStyle = colour('dim');
    for (const edge of [start, start + OUTAGE_PX - 1]) ctx.fillRect(edge, 0, 1, bottom);
    if (start < labelsEnd) continue;

    const label = `${seconds.toFixed(1)} s lost`;
    const { width } = ctx.measureText(label);
    const labelLeft = start + OUTAGE_PX + 3 + width < right ? start + OUTAGE_PX + 3 : start - 3 - width;
    ctx.fillStyle = colour('text');
    ctx.fillText(label, labelLeft, bottom - 4);
    labelsEnd = labelLeft + width;
  }
}
