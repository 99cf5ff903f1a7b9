/** Watching a rig. A reading is shown only while it is fresh by this page's own clock, so nothing has to go right for
 * a stale one to disappear. */
import { changedAddress, go, judging } from '../app/address.js';
import { get } from '../app/api.js';
import { badge, button, fill, h, panel } from '../ui/dom.js';
import { MISSING, fixed, sentence, signed } from '../ui/format.js';
import { describeInput, hasEnded } from '../jobs/status.js';
import { depthBounds } from '../judging/limits.js';
import { adviceSentences, confidenceFigure, rigFigures, zoneBar } from '../judging/figures.js';
import { screenControls } from '../judging/screens.js';
import { poll } from '../app/tasks.js';
import { makeViewer } from '../player/viewer.js';

/**
 * @typedef {import('../types.js').Frame} Frame
 * @typedef {import('../types.js').Grade} Grade
 * @typedef {import('../types.js').Recent} Recent
 */

const FRESH_MS = 1500;
const ADVICE_FRESH_MS = 5000;
const FRAME_POLL_MS = 100;
const ADVICE_POLL_MS = 700;
const REDRAW_MS = 250;
const MAX_FINDINGS = 5;

/** @type {Record<string, string>} */
const ALARMS = { connecting: 'Connecting', stalled: 'Signal stalled', lost: 'Signal lost' };

/**
 * @param {string} label
 * @param {string} value
 * @param {string} peak
 * @param {?[Grade, string]} state
 */
function meter(label, value, peak, state) {
  return h('div', { className: `meter ${state?.[0] ?? ''}` },
    h('div', { className: 'row' }, h('span', { className: 'grow' }, label), state && badge(...state)),
    h('b', { className: label.toLowerCase() }, value), h('span', { className: 'peak' }, `peak ${peak}`));
}

/**
 * A reading that only warns by its size fails once it has lasted longer than the profile allows.
 * @param {number} size How far it lies from the screen.
 * @param {{warn: number, fail: number}} bounds
 * @param {string[]} types Of the findings that it can raise.
 * @param {Recent} recent
 * @returns {Grade}
 */
function gradeOf(size, bounds, types, recent) {
  if (size < bounds.warn) return 'pass';
  const sustained = recent.findings.some((each) => each.sustained && types.includes(each.type) && each.last_frame === recent.last_frame);
  return size >= bounds.fail || sustained ? 'fail' : 'warn';
}

/**
 * @param {import('../types.js').Depth} depth
 * @param {Recent} recent
 * @returns {[Grade, string][]} For near, far and the range.
 */
function statesOf(depth, recent) {
  const [bounds, limits] = [depthBounds(recent.profile), recent.viewing.limits_percent];
  const near = gradeOf(-depth.near, bounds.near, ['too-near'], recent);
  const far = gradeOf(depth.far, bounds.far, ['too-far', 'divergence'], recent);
  const farFault = depth.far >= limits.divergence ? 'diverges' : 'too far';
  const allowed = Math.min(bounds.near.warn, -limits.near) + Math.min(bounds.far.warn, limits.far);

  return [[near, near === 'pass' ? 'ok' : 'too near'], [far, far === 'pass' ? 'ok' : farFault],
    depth.far - depth.near < allowed ? ['pass', 'fits'] : ['warn', 'too deep']];
}

/**
 * @param {?Frame} frame
 * @param {?Recent} recent
 */
function meters(frame, recent) {
  const [depth, peak] = [frame?.disparity_percent, recent?.peak];
  const states = depth && recent ? statesOf(depth, recent) : null;

  /** @param {number | undefined} percent */
  const size = (percent) => (percent === undefined ? MISSING : `${fixed(percent, 2)} %`);
  return [meter('Near', signed(depth?.near), signed(peak?.near_percent), states?.[0] ?? null),
    meter('Far', signed(depth?.far), signed(peak?.far_percent), states?.[1] ?? null),
    meter('Range', size(depth ? depth.far - depth.near : undefined), size(peak?.range_percent), states?.[2] ?? null)];
}

/**
 * @param {?Frame} frame
 * @param {?Recent} recent
 */
function panels(frame, recent) {
  const { caution = null, rig: baseline = null, convergence = null } = (frame && recent?.advice?.text) || {};
  const advice = adviceSentences({ text: { caution, baseline, convergence } });

  // Findings come worst first, and the worst of each type is enough to act on.
  const findings = (frame ? recent?.findings ?? [] : []).filter((each, index, all) => all.findIndex(({ type }) => type === each.type) === index);
  return [
    panel('Baseline', ...(baseline || caution ? advice : [h('p', { className: 'dim' }, 'No advice without a current reading.')]),
      recent?.peak?.advice.text.rig && h('p', { className: 'dim' }, recent.peak.advice.text.rig)),
    panel('Right eye against left', rigFigures(frame?.rig)),
    frame?.zones && panel(`Score ${fixed(frame.score, 1)}`, zoneBar(frame.zones), recent && confidenceFigure(recent.summary)),
    findings.length > 0 && panel('In the last seconds', ...findings.slice(0, MAX_FINDINGS).map((finding) =>
      h('p', {}, badge(finding.severity), ' ', h('b', {}, finding.title), ' ', h('span', { className: 'dim' }, finding.fix)))),
  ];
}

/**
 * @param {import('../types.js').Page} page
 * @param {import('../types.js').Job} job
 */
export function showLive(page, job) {
  const { signal } = page;
  const [status, meterRow, side] = ['status', 'meters', ''].map((className) => h('div', { className }));
  const alarm = h('div', { className: 'alarm', role: 'alert' }, h('b'), h('p'));
  const screens = screenControls(page, job);
  const viewer = makeViewer(page, job.id);

  /** @type {?{frame: Frame, measuredAt: number}} */
  let reading = null;
  /** @type {?{recent: Recent, measuredAt: number}} */
  let latestAdvice = null;
  let lastReplyAt = performance.now();
  let peakFrom = 0;

  function draw() {
    const now = performance.now();
    const frame = reading && job.live?.signal === 'live' && now - reading.measuredAt < FRESH_MS ? reading.frame : null;
    const recent = latestAdvice && now - latestAdvice.measuredAt < ADVICE_FRESH_MS ? latestAdvice.recent : null;

    const silent = now - lastReplyAt > FRESH_MS;
    const words = [silent ? 'No answer from the daemon' : ALARMS[job.live?.signal ?? 'connecting'] ?? 'No current reading',
      job.live?.detail && !silent ? sentence(job.live.detail) : ''];
    words.forEach((text, index) => { if (alarm.children[index].textContent !== text) alarm.children[index].textContent = text; });
    alarm.hidden = Boolean(frame);
    page.root.classList.toggle('stale', !frame);

    fill(meterRow, ...meters(frame, recent));
    fill(side, ...panels(frame, recent));
    fill(status, h('span', { className: 'dim' }, describeInput(job)), frame && h('span', { className: 'signal live' }, 'live'),
      frame && h('span', { className: 'dim' }, `${fixed(job.live?.reading_age_s, 1)} s old · ${job.live?.frames_dropped} dropped`));
  }

  poll(async () => {
    const requestedAt = performance.now();
    job = await get(`/v1/jobs/${job.id}`);
    lastReplyAt = performance.now();
    if (signal.aborted) return;
    if (hasEnded(job)) dispatchEvent(new Event('job-changed'));

    const age = job.live?.reading_age_s;
    if (job.live?.signal !== 'live' || typeof age !== 'number') return;
    reading = { frame: await viewer.show(job.progress.frames_done - 1, judging()), measuredAt: requestedAt - 1000 * age };
    draw();
  }, FRAME_POLL_MS, signal);

  const refreshAdvice = poll(async () => {
    const measuredAt = performance.now();
    latestAdvice = { recent: await get(`/v1/jobs/${job.id}/advice`, { ...judging(), peak_from: peakFrom }), measuredAt };
    screens.show(latestAdvice.recent.viewing);
  }, ADVICE_POLL_MS, signal);

  const watchdog = setInterval(draw, REDRAW_MS);
  signal.addEventListener('abort', () => clearInterval(watchdog));

  page.root.className = 'review live-view';
  viewer.stage.append(alarm);
  fill(page.heading, h('h1', {}, job.name), status);
  fill(page.root,
    h('div', { className: 'desk' }, h('div', { className: 'row bar' }, screens.element, viewer.controls), meterRow, viewer.stage),
    h('aside', {}, h('div', { className: 'panel row' },
      button('Reset peaks', () => { peakFrom = job.progress.frames_done; void refreshAdvice(); }),
      button('Review', () => { go(changedAddress({ frame: job.progress.frames_done })); })), side));
  draw();
}
