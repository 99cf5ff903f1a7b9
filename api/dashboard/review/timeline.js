/** The timeline's behaviour: which frames it spans, scrubbing, and zooming. */
import { get } from '../app/api.js';
import { button, h } from '../ui/dom.js';
import { clamp } from '../ui/format.js';
import { coalesce } from '../app/tasks.js';
import { makeChart } from './timeline-chart.js';

const MIN_FRAMES = 12;
const PIXELS_PER_BUCKET = 2;

/**
 * @param {import('../types.js').Page} page
 * @param {string} jobId
 * @param {() => import('../types.js').Query} judgedFor
 * @param {(frame: number) => void} onScrub
 */
export function makeTimeline(page, jobId, judgedFor, onScrub) {
  const canvas = h('canvas');
  const playhead = h('div', { className: 'playhead', hidden: true });
  const element = h('div', { className: 'timeline', tabIndex: 0, role: 'slider', ariaLabel: 'Frame' }, canvas, playhead);
  const { chart, draw } = makeChart(canvas);

  /** @type {?import('../types.js').Report} */
  let report = null;
  /** @type {?{from: number, to: number}} Null while the whole clip is shown, however long that grows. */
  let zoomed = null;
  let frame = 0;

  const fullSpan = () => ({ from: report?.first_frame ?? 0, to: report?.last_frame ?? 0 });
  const span = () => zoomed ?? fullSpan();

  function placePlayhead() {
    const x = chart.scales.x.getPixelForValue(frame);
    playhead.hidden = !report || x < chart.chartArea.left || x > chart.chartArea.right;
    playhead.style.left = `${x}px`;
  }

  const refresh = coalesce(async () => {
    const requested = span();
    const count = Math.ceil(clamp(element.clientWidth / PIXELS_PER_BUCKET, 100, 2000));
    const { buckets } = await get(`/v1/jobs/${jobId}/timeline`, { ...judgedFor(), ...requested, buckets: count });
    if (!report || page.signal.aborted) return;
    draw(report, buckets, requested);
    placePlayhead();
  }, page.signal);

  /**
   * @param {number} from
   * @param {number} length
   */
  function setSpan(from, length) {
    const { from: first, to: last } = fullSpan();
    const start = Math.round(clamp(from, first, last - length));
    zoomed = length < last - first ? { from: start, to: start + length } : null;
    void refresh();
  }

  /**
   * @param {number} factor Over 1 shows more frames.
   * @param {number} [about] The frame that stays where it is.
   */
  function zoom(factor, about = frame) {
    const { from, to } = span();
    const length = Math.max(Math.round((to - from) * factor), MIN_FRAMES);
    setSpan(about - ((about - from) * length) / Math.max(to - from, 1), length);
  }

  /** @param {MouseEvent} event */
  const frameAt = (event) => Math.round(chart.scales.x.getValueForPixel(event.clientX - canvas.getBoundingClientRect().left) ?? 0);

  /** @param {PointerEvent} event */
  const scrub = (event) => onScrub(clamp(frameAt(event), span().from, span().to));
  element.onpointerdown = (event) => { element.setPointerCapture(event.pointerId); scrub(event); };
  element.onpointermove = (event) => { if (element.hasPointerCapture(event.pointerId)) scrub(event); };

  element.addEventListener('wheel', (event) => {
    event.preventDefault();
    const { from, to } = span();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) setSpan(from + (event.deltaX * (to - from)) / element.clientWidth, to - from);
    else zoom(2 ** clamp(event.deltaY / 200, -1, 1), frameAt(event));
  }, { passive: false });

  const resizes = new ResizeObserver(() => { chart.resize(); placePlayhead(); });
  resizes.observe(element);
  page.signal.addEventListener('abort', () => { resizes.disconnect(); chart.destroy(); });
  const fit = () => setSpan(0, Infinity);

  return {
    element,
    controls: h('div', { className: 'group', role: 'group', ariaLabel: 'Zoom' }, button('−', () => zoom(2), 'Zoom out (−)'),
      button('+', () => zoom(0.5), 'Zoom in (+)'), button('Fit', fit, 'Fit the whole clip (0)')),
    zoom,
    fit,
    /** @param {import('../types.js').Report} next */
    setReport(next) {
      report = next;
      Object.assign(element, { ariaValueMin: fullSpan().from, ariaValueMax: fullSpan().to });
      void refresh();
    },
    /** @param {number} next */
    setFrame(next) {
      frame = next;
      element.ariaValueNow = String(frame);
      const { from, to } = span();
      if (frame < from || frame > to) setSpan(frame - (to - from) / 2, to - from);
      placePlayhead();
    },
  };
}
