/** The timeline's behaviour: which frames it spans, scrubbing, and zooming. */
import { get } from '../app/api.js';
import { coalesce } from '../app/tasks.js';
import { button, h } from '../ui/dom.js';
import { clamp } from '../ui/format.js';
import { makeChart } from './timeline-chart.js';

const MIN_FRAMES = 12;
const PIXELS_PER_BUCKET = 2;

/**
 * @param {import('../types.js').Page} page
 * @param {string} jobId
 * @param {(frame: number) => void} onScrub
 */
export function makeTimeline(page, jobId, onScrub) {
  const canvas = h('canvas');
  const [looped, playhead] = ['looped', 'playhead'].map((className) => h('div', { className, hidden: true }));
  const element = h('div', { className: 'timeline judged', tabIndex: 0, role: 'slider', ariaLabel: 'Frame' }, canvas, looped, playhead);
  const { chart, draw } = makeChart(canvas);

  /** @type {?import('./judgement.js').Judgement} */
  let judgement = null;
  /** @type {?{from: number, to: number}} Null while the whole clip is shown, however long that grows. */
  let zoomed = null;
  /** @type {?import('../types.js').Span} */
  let loop = null;
  let frame = 0;

  const fullSpan = () => ({ from: judgement?.report.first_frame ?? 0, to: judgement?.report.last_frame ?? 0 });
  const span = () => zoomed ?? fullSpan();

  function placeMarkers() {
    const { chartArea: { left, right }, scales } = chart;
    const x = scales.x.getPixelForValue(frame);
    playhead.hidden = !judgement || x < left || x > right;
    playhead.style.translate = `${x}px`;

    looped.hidden = !loop;
    if (!loop) return;
    const [start, end] = [loop.first_frame - 0.5, loop.last_frame + 0.5].map((edge) => clamp(scales.x.getPixelForValue(edge), left, right));
    Object.assign(looped.style, { left: `${start}px`, width: `${end - start}px` });
  }

  const refresh = coalesce(async () => {
    const [judged, requested] = [judgement, span()];
    if (!judged) return;

    const count = Math.ceil(clamp(element.clientWidth / PIXELS_PER_BUCKET, 100, 2000));
    const { buckets } = await get(`/v1/jobs/${jobId}/timeline`, { ...judged.query, ...requested, buckets: count });
    if (page.signal.aborted) return;

    draw(judged, buckets, requested);
    element.classList.toggle('old', JSON.stringify(judged.query) !== JSON.stringify(judgement?.query));
    placeMarkers();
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

  const resizes = new ResizeObserver(() => { chart.resize(); placeMarkers(); });
  resizes.observe(element);
  page.signal.addEventListener('abort', () => { resizes.disconnect(); chart.destroy(); });
  const fit = () => setSpan(0, Infinity);

  return {
    element,
    controls: h('div', { className: 'group', role: 'group', ariaLabel: 'Zoom the timeline' }, button('−', () => zoom(2), 'Zoom the timeline out (−)'),
      button('Fit', fit, 'Fit the whole clip (0)'), button('+', () => zoom(0.5), 'Zoom the timeline in (+)')),
    keys: { '+': () => zoom(0.5), '=': () => zoom(0.5), '-': () => zoom(2), 0: fit },

    /** @param {import('./judgement.js').Judgement} next */
    show(next) {
      if (JSON.stringify(next.query) !== JSON.stringify(judgement?.query)) element.classList.add('old');
      judgement = next;
      Object.assign(element, { ariaValueMin: fullSpan().from, ariaValueMax: fullSpan().to });
      void refresh();
    },

    /**
     * @param {number} nextFrame
     * @param {?import('../types.js').Span} nextLoop
     */
    setPosition(nextFrame, nextLoop) {
      [frame, loop] = [nextFrame, nextLoop];
      element.ariaValueNow = String(frame);
      const { from, to } = span();
      if (frame < from || frame > to) setSpan(frame - (to - from) / 2, to - from);
      placeMarkers();
    },
  };
}
