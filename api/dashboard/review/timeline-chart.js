/** Draws the timeline with Chart.js: lanes on top, then the score, then depth and the plan's shift against the limits. */
import { depthOf, depthSymbol, distanceText, isHeadset, limitsOf } from '../judging/units.js';
import { plannedShift } from './corrections.js';
import { LANE_PX, colour, drawBands, drawLanes, drawLimits, drawOutages, drawUnmeasured, lanesOf } from './timeline-lanes.js';

/**
 * @typedef {import('../types.js').Bucket} Bucket
 * @typedef {import('./judgement.js').Judgement} Judgement
 * @typedef {import('./timeline-lanes.js').LineChart} LineChart
 */

const { Chart } = /** @type {{Chart: typeof import('chart.js').Chart}} */ (/** @type {unknown} */ (window));
const AXIS_PX = 68;
const PIXELS_PER_TIMECODE = 150;
/** Of the height below the lanes, which the depth shares with the score and the timecodes. */
const PIXELS_PER_DEPTH_TICK = 28;
const DEPTH_STEPS = [0.25, 0.5, 1, 2, 3, 5, 10, 20];

/**
 * Each bucket is a level step, from half a frame before its first to half a frame after its last.
 * @param {Bucket[]} buckets
 * @param {(bucket: Bucket) => ?number | undefined} valueOf
 */
function steps(buckets, valueOf) {
  return buckets.flatMap((bucket) => [bucket.first_frame - 0.5, bucket.last_frame + 0.5].map((x) => ({ x, y: valueOf(bucket) ?? NaN })));
}

/**
 * The shift runs from key to key, and is held beyond them. The line breaks after each shot.
 * @param {Judgement} judgement
 */
function shiftLine({ plan, report }) {
  const shifted = plan?.shots.filter(({ keys }) => keys.some((key) => key.shift_percent)) ?? [];
  return shifted.flatMap(({ first_frame: first, last_frame: last, keys }) => {
    const points = keys.map((key) => ({ x: key.frame, y: plannedShift(key.shift_percent, report.viewing) }));
    return [{ ...points[0], x: first - 0.5 }, ...points, { ...points[points.length - 1], x: last + 0.5 }, { x: last + 0.5, y: NaN }];
  });
}

/**
 * Wide enough for the limits, the clip's depth and the plan's shifts.
 * @param {import('../types.js').Report} report
 * @param {{y: number}[]} shifts
 */
function depthRange({ viewing, summary }, shifts) {
  const limits = limitsOf(viewing);
  const depth = depthOf(summary) ?? limits;
  const values = [limits.near, limits.far, depth.near, depth.far, ...shifts.map(({ y }) => y || 0)];

  const [low, high] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const margin = 0.16 * (high - low);
  return { min: low - margin, max: high + margin };
}

/** @param {HTMLCanvasElement} canvas */
export function makeChart(canvas) {
  /** @type {?{report: import('../types.js').Report, buckets: Bucket[], lanes: import('./timeline-lanes.js').Lane[]}} */
  let shown = null;
  Object.assign(Chart.defaults, { color: colour('dim'), borderColor: 'transparent' });
  Object.assign(Chart.defaults.font, { family: getComputedStyle(document.body).fontFamily, size: 11 });

  /** @param {string | number} frame */
  const timecodeAt = (frame) => shown?.buckets.find((bucket) => bucket.first_frame === frame)?.timecode;
  /** @param {import('chart.js').Scale} axis Ticks go on buckets' first frames, whose timecodes are known. */
  const placeTicks = (axis) => {
    const buckets = shown?.buckets ?? [];
    const every = Math.ceil(buckets.length / Math.max(canvas.clientWidth / PIXELS_PER_TIMECODE, 1));
    const labelled = buckets.filter((_, index) => index % every === 0 && index + 0.7 * every <= buckets.length);
    axis.ticks = labelled.map((bucket) => ({ value: bucket.first_frame }));
  };

  /** @param {import('chart.js').Scale} axis Chart.js leaves a stacked axis with too few. */
  const placeDepthTicks = (axis) => {
    const most = Math.max((canvas.clientHeight - (shown?.lanes.length ?? 0) * LANE_PX) / PIXELS_PER_DEPTH_TICK, 2);
    const step = DEPTH_STEPS.find((each) => (axis.max - axis.min) / each <= most) ?? axis.max - axis.min;
    const first = Math.ceil(axis.min / step);
    axis.ticks = Array.from({ length: Math.floor(axis.max / step) - first + 1 }, (_, index) => ({ value: (first + index) * step }));
  };

  /** @param {string | number} disparity */
  const depthLabel = (disparity) => {
    if (!shown) return '';
    const { viewing } = shown.report;
    const text = `${Number(Number(disparity).toFixed(2))}${depthSymbol(viewing)}`.replace('-', '−');
    return isHeadset(viewing) && Number(disparity) <= 0 ? `${distanceText(Number(disparity), viewing)}  ${text}` : text;
  };
  /** @param {import('chart.js').Scale} axis The lanes' labels need its room. */
  const widen = (axis) => { axis.width = Math.max(axis.width, AXIS_PX); };

  /** @param {(drawn: NonNullable<typeof shown>) => void} paint */
  const layer = (paint) => () => {
    if (!shown) return;
    chart.ctx.save();
    chart.ctx.font = `11px ${Chart.defaults.font.family}`;
    paint(shown);
    chart.ctx.restore();
  };

  /** @type {LineChart} */
  const chart = new Chart(canvas, {
    type: 'line',
    data: {
      datasets: [
        { yAxisID: 'score', data: [], borderColor: colour('text') },
        { yAxisID: 'depth', data: [], borderColor: colour('behind') },
        { yAxisID: 'depth', data: [], borderColor: colour('front'), fill: '-1', backgroundColor: '#b8c4d422' },
        { yAxisID: 'depth', data: [], borderColor: colour('text'), borderDash: [4, 3], borderWidth: 1 },
      ],
    },
    options: {
      animation: false, maintainAspectRatio: false, parsing: false, events: [],
      layout: { padding: { top: 0 }, autoPadding: false },
      elements: { point: { radius: 0 }, line: { borderWidth: 1.5 } },
      plugins: { legend: { display: false }, tooltip: { enabled: false } },
      scales: {
        x: { type: 'linear', afterBuildTicks: placeTicks, grid: { display: false, tickLength: 0 },
          ticks: { align: 'start', maxRotation: 0, callback: timecodeAt } },
        depth: { type: 'linear', axis: 'y', position: 'left', stack: 'rows', stackWeight: 4, afterFit: widen, afterBuildTicks: placeDepthTicks,
          grid: { color: ({ tick }) => (tick?.value === 0 ? colour('line') : 'transparent') },
          ticks: { autoSkip: false, callback: depthLabel } },
        score: { type: 'linear', axis: 'y', position: 'left', stack: 'rows', stackWeight: 1, afterFit: widen,
          afterBuildTicks: (axis) => { axis.ticks = [{ value: 100 }]; },
          grid: { color: colour('line'), tickLength: 0 }, ticks: { padding: 8, callback: (score) => `Score ${score}` } },
      },
    },
    plugins: [{
      id: 'report',
      beforeDatasetsDraw: layer(({ report, buckets, lanes }) => {
        drawBands(chart, report);
        drawUnmeasured(chart, buckets);
        drawLanes(chart, lanes);
      }),
      afterDatasetsDraw: layer(({ report }) => {
        drawLimits(chart, report);
        drawOutages(chart, report);
      }),
    }],
  });

  return {
    chart,
    /**
     * @param {Judgement} judgement
     * @param {Bucket[]} buckets
     * @param {{from: number, to: number}} span
     */
    draw(judgement, buckets, span) {
      const { report } = judgement;
      shown = { report, buckets, lanes: lanesOf(judgement) };

      const [score, far, near, shift] = chart.data.datasets;
      score.data = steps(buckets, (bucket) => bucket.lowest_score);
      far.data = steps(buckets, (bucket) => depthOf(bucket)?.far);
      near.data = steps(buckets, (bucket) => depthOf(bucket)?.near);
      shift.data = shiftLine(judgement);

      const { layout, scales } = chart.options;
      const scoreFloor = Math.min(75, 25 * Math.floor((report.summary.lowest_score ?? 0) / 25));
      Object.assign(layout ?? {}, { padding: { top: shown.lanes.length * LANE_PX + 6 } });
      Object.assign(scales?.depth ?? {}, depthRange(report, shift.data));
      Object.assign(scales?.score ?? {}, { min: scoreFloor - 0.25 * (100 - scoreFloor), max: 100 + 0.05 * (100 - scoreFloor) });
      Object.assign(scales?.x ?? {}, { min: span.from - 0.5, max: span.to + 0.5 });
      chart.update();
    },
  };
}
