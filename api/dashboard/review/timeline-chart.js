/** Draws the timeline with Chart.js: the score above, depth against the comfort limits below, shots and findings on top. */
import { boundsOf, depthBounds } from '../judging/limits.js';

/**
 * @typedef {import('../types.js').Bucket} Bucket
 * @typedef {import('../types.js').Report} Report
 * @typedef {import('chart.js').Chart<'line', {x: number, y: number}[]>} LineChart
 */

const { Chart } = /** @type {{Chart: typeof import('chart.js').Chart}} */ (/** @type {unknown} */ (window));
const LANE_PX = 14;

/** @param {string} name Of a custom property in base.css. */
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/**
 * Each bucket is a level step, from half a frame before its first to half a frame after its last.
 * @param {Bucket[]} buckets
 * @param {(bucket: Bucket) => ?number | undefined} valueOf
 */
function steps(buckets, valueOf) {
  return buckets.flatMap((bucket) => [bucket.first_frame - 0.5, bucket.last_frame + 0.5].map((x) => ({ x, y: valueOf(bucket) ?? NaN })));
}

/**
 * The bands are coloured by what the profile makes of a depth, and the lines mark the screen's own limits.
 * @param {LineChart} chart
 * @param {Report} report
 */
function drawLimits({ ctx, chartArea: { left, width }, scales: { depth } }, report) {
  /** @param {number} percent */
  const y = (percent) => depth.getPixelForValue(Math.min(Math.max(percent, depth.min), depth.max));
  const limits = report.viewing.limits_percent;
  const { near, far } = depthBounds(report.profile);
  const bands = [[depth.min, -near.fail, 'fail'], [-near.fail, -near.warn, 'warn'], [-near.warn, far.warn, 'pass'], [far.warn, far.fail, 'warn'],
    [far.fail, depth.max, 'fail']];

  ctx.globalAlpha = 0.1;
  for (const [low, high, grade] of /** @type {[number, number, string][]} */ (bands)) {
    ctx.fillStyle = colour(grade);
    ctx.fillRect(left, y(high), width, y(low) - y(high));
  }

  const divergenceGrade = boundsOf(report.profile, 'divergence').fail > limits.divergence ? 'warn' : 'fail';
  const lines = [[limits.near, 'near limit', 'warn'], [limits.far, 'far limit', 'warn'], [limits.divergence, 'divergence', divergenceGrade]];
  for (const [percent, label, grade] of /** @type {[number, string, string][]} */ (lines)) {
    if (percent > depth.max || (label === 'far limit' && percent >= limits.divergence)) continue;
    ctx.fillStyle = colour(grade);
    ctx.globalAlpha = 0.6;
    ctx.fillRect(left, Math.round(y(percent)), width, 1);
    ctx.globalAlpha = 1;
    // The divergence's label stands further along, since its line can lie just above the far limit's.
    ctx.fillText(label, left + (label === 'divergence' ? 64 : 6), y(percent) + (percent < 0 ? 11 : -3));
  }
}

/**
 * @param {LineChart} chart
 * @param {Report} report
 * @param {Bucket[]} buckets
 */
function drawEvents({ ctx, chartArea: { left, top, width, height }, scales: { x } }, report, buckets) {
  /** @param {{first_frame: number, last_frame: number}} span @returns {[number, number]} */
  const pixels = (span) => {
    const start = x.getPixelForValue(span.first_frame - 0.5);
    return [start, x.getPixelForValue(span.last_frame + 0.5) - start];
  };

  ctx.beginPath();
  ctx.rect(left, 0, width, top + height);
  ctx.clip();
  ctx.globalAlpha = 1;
  ctx.fillStyle = colour('line');
  for (const [start, length] of buckets.filter((bucket) => !bucket.frames_scored).map(pixels)) ctx.fillRect(start, top, length, height);

  for (const shot of report.shots) {
    const [start, length] = pixels(shot);
    if (length < 4) continue;
    ctx.fillStyle = colour('raised');
    ctx.fillRect(start + 1, 0, length - 1, LANE_PX);
    ctx.fillStyle = colour('line');
    ctx.fillRect(start, 0, 1, top + height);
    ctx.fillStyle = colour('dim');
    const textLeft = Math.max(start, left) + 6;
    if (start + length - textLeft > 56) ctx.fillText(`Shot ${shot.number}`, textLeft, LANE_PX - 3);
  }

  // Failures are drawn last and twice as tall, so they differ without colour.
  for (const finding of [...report.findings].reverse()) {
    const [start, length] = pixels(finding);
    ctx.fillStyle = colour(finding.severity);
    ctx.fillRect(start, LANE_PX + 3, Math.max(length, 3), finding.severity === 'fail' ? 10 : 5);
  }
}

/** @param {HTMLCanvasElement} canvas */
export function makeChart(canvas) {
  /** @type {?{report: Report, buckets: Bucket[]}} */
  let shown = null;
  let scoreFloor = 0;
  Object.assign(Chart.defaults, { color: colour('dim'), borderColor: 'transparent' });
  Object.assign(Chart.defaults.font, { family: getComputedStyle(document.body).fontFamily, size: 11 });

  /** @param {string | number} frame */
  const timecodeAt = (frame) => shown?.buckets.find((bucket) => bucket.first_frame === frame)?.timecode;
  /** @param {import('chart.js').Scale} axis Ticks go on buckets' first frames, whose timecodes are known. */
  const placeTicks = (axis) => {
    const buckets = shown?.buckets ?? [];
    const every = Math.ceil(buckets.length / Math.max(canvas.clientWidth / 150, 1));
    const labelled = buckets.filter((_, index) => index % every === 0 && index + 0.7 * every <= buckets.length);
    axis.ticks = labelled.map((bucket) => ({ value: bucket.first_frame }));
  };

  /** @type {LineChart} */
  const chart = new Chart(canvas, {
    type: 'line',
    data: {
      datasets: [
        { yAxisID: 'score', data: [], borderColor: colour('text') },
        { yAxisID: 'depth', data: [], borderColor: colour('behind') },
        { yAxisID: 'depth', data: [], borderColor: colour('front'), fill: '-1', backgroundColor: '#b8c4d422' },
      ],
    },
    options: {
      animation: false, maintainAspectRatio: false, parsing: false, events: [],
      layout: { padding: { top: 2 * LANE_PX + 4 }, autoPadding: false },
      elements: { point: { radius: 0 }, line: { borderWidth: 1.5 } },
      plugins: { legend: { display: false }, tooltip: { enabled: false } },
      scales: {
        x: { type: 'linear', afterBuildTicks: placeTicks, grid: { display: false }, ticks: { align: 'start', maxRotation: 0, callback: timecodeAt } },
        depth: { type: 'linear', axis: 'y', position: 'left', stack: 'rows', stackWeight: 3, title: { display: true, text: 'Depth, %' },
          grid: { color: ({ tick }) => (tick?.value === 0 ? colour('line') : 'transparent') }, ticks: { includeBounds: false, maxTicksLimit: 7 } },
        score: { type: 'linear', axis: 'y', position: 'left', stack: 'rows', stackWeight: 1, title: { display: true, text: 'Score' },
          afterBuildTicks: (axis) => { axis.ticks = [{ value: scoreFloor }, { value: 100 }]; },
          grid: { color: colour('line'), tickLength: 0 }, ticks: { padding: 8 } },
      },
    },
    plugins: [{
      id: 'report',
      beforeDatasetsDraw({ ctx }) {
        if (!shown) return;
        ctx.save();
        ctx.font = `11px ${Chart.defaults.font.family}`;
        drawLimits(chart, shown.report);
        drawEvents(chart, shown.report, shown.buckets);
        ctx.restore();
      },
    }],
  });

  return {
    chart,
    /**
     * @param {Report} report
     * @param {Bucket[]} buckets
     * @param {{from: number, to: number}} span
     */
    draw(report, buckets, span) {
      shown = { report, buckets };
      const [score, far, near] = chart.data.datasets;
      score.data = steps(buckets, (bucket) => bucket.lowest_score);
      far.data = steps(buckets, (bucket) => bucket.disparity_percent?.far);
      near.data = steps(buckets, (bucket) => bucket.disparity_percent?.near);

      const limits = report.viewing.limits_percent;
      const depth = report.summary.disparity_percent ?? limits;
      const [low, high] = [Math.min(limits.near, depth.near), Math.max(limits.far, depth.far)];
      const margin = 0.14 * (high - low);
      Object.assign(chart.options.scales?.depth ?? {}, { min: low - margin, max: high + margin });

      scoreFloor = Math.min(75, 25 * Math.floor((report.summary.lowest_score ?? 0) / 25));
      Object.assign(chart.options.scales?.score ?? {}, { min: scoreFloor - 0.25 * (100 - scoreFloor), max: 100 + 0.05 * (100 - scoreFloor) });
      Object.assign(chart.options.scales?.x ?? {}, { min: span.from - 0.5, max: span.to + 0.5 });
      chart.update();
    },
  };
}
