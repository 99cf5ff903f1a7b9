/** Watching a rig. A reading is shown only while it is fresh by this page's own clock, so nothing has to go right for
 * a stale one to disappear. */
import { jobAddress, keepAddress } from './address.js';
import { get } from './api.js';
import { badge, button, figure, fill, h, panel } from './dom.js';
import { NOTHING, fixed, sentence, signed } from './format.js';
import { describeInput, hasEnded, stopButton } from './job-status.js';
import { adviceSentences, zoneBar } from './report-panels.js';
import { screenControls } from './screens.js';
import { poll } from './tasks.js';
import { makeViewer } from './viewer.js';

/**
 * @typedef {import('./types.js').Frame} Frame
 * @typedef {import('./types.js').Recent} Recent
 */

const FRESH_MS = 1500;
const ADVICE_FRESH_MS = 5000;

/** @type {Record<string, string>} */
const ALARMS = { connecting: 'Connecting', stalled: 'Signal stalled', lost: 'Signal lost' };

/**
 * @param {string} label
 * @param {string} value
 * @param {string} peak
 * @param {?[import('./types.js').Grade, string]} state
 */
function meter(label, value, peak, state) {
  return h('div', { className: `meter ${state?.[0] ?? ''}` },
    h('div', { className: 'row' }, h('span', { className: 'grow' }, label), state && badge(...state)),
    h('b', { className: label.toLowerCase() }, value), h('span', { className: 'peak' }, `peak ${peak}`));
}

/**
 * @param {?Frame} frame
 * @param {?Recent} recent
 */
function meters(frame, recent) {
  const [depth, limits, peak] = [frame?.disparity_percent, recent?.viewing.limits_percent, recent?.peak];
  /** @type {?[import('./types.js').Grade, string][]} */
  const states = depth && limits ? [
    depth.near > limits.near ? ['pass', 'ok'] : ['warn', 'too near'],
    depth.far >= limits.divergence ? ['fail', 'diverges'] : depth.far < limits.far ? ['pass', 'ok'] : ['warn', 'too far'],
    depth.far - depth.near < limits.far - limits.near ? ['pass', 'fits'] : ['warn', 'too deep'],
  ] : null;
  /** @param {number | undefined} percent */
  const size = (percent) => (percent === undefined ? NOTHING : `${fixed(percent, 2)} %`);
  return [meter('Near', signed(depth?.near), signed(peak?.near_percent), states?.[0] ?? null),
    meter('Far', signed(depth?.far), signed(peak?.far_percent), states?.[1] ?? null),
    meter('Range', size(depth ? depth.far - depth.near : undefined), size(peak?.range_percent), states?.[2] ?? null)];
}

/**
 * @param {?Frame} frame
 * @param {?Recent} recent
 */
function panels(frame, recent) {
  const rig = frame?.rig;
  const { caution = null, rig: baseline = null, convergence = null } = (frame && recent?.advice?.text) || {};
  const advice = adviceSentences({ text: { caution, baseline, convergence } });
  // Findings come worst first, and the worst of each type is enough to act on.
  const findings = (frame ? recent?.findings ?? [] : []).filter((each, place, all) => all.findIndex(({ type }) => type === each.type) === place);
  return [
    panel('Baseline', ...(baseline ? advice : [h('p', { className: 'dim' }, 'No advice without a current reading.')]),
      recent?.peak && h('p', { className: 'dim' }, recent.peak.advice.text.rig)),
    panel('Right eye against left', h('div', { className: 'figures' }, figure('lower', signed(rig?.vertical_percent)),
      figure('clockwise', signed(rig?.rotation_deg, '°')), figure('larger', signed(rig?.zoom_percent)))),
    frame?.zones && panel(`Score ${fixed(frame.score, 1)}`, zoneBar(frame.zones)),
    findings.length > 0 && panel('In the last seconds', ...findings.slice(0, 5).map((finding) =>
      h('p', {}, badge(finding.severity), ' ', h('b', {}, finding.title), ' ', h('span', { className: 'dim' }, finding.fix)))),
  ];
}

/**
 * @param {import('./types.js').Page} page
 * @param {import('./types.js').Job} job
 */
export function showLive(page, job) {
  const { signal } = page;
  const [status, big, side] = ['status', 'meters', ''].map((className) => h('div', { className }));
  const alarm = h('div', { className: 'alarm', role: 'alert' }, h('b'), h('p'));
  const remember = () => keepAddress(jobAddress(job.id, { ...screens.query(), look: viewer.look() }), signal);
  const screens = screenControls(page, job, () => { remember(); void advise(); });
  const viewer = makeViewer(page, job.id, remember);
  /** @type {?{frame: Frame, takenAt: number}} */
  let reading = null;
  /** @type {?{recent: Recent, takenAt: number}} */
  let advised = null;
  let heardAt = performance.now();
  let peakFrom = 0;

  function draw() {
    const now = performance.now();
    const frame = reading && job.live?.signal === 'live' && now - reading.takenAt < FRESH_MS ? reading.frame : null;
    const recent = advised && now - advised.takenAt < ADVICE_FRESH_MS ? advised.recent : null;
    const silent = now - heardAt > FRESH_MS;
    const words = [silent ? 'No answer from the daemon' : ALARMS[job.live?.signal ?? 'connecting'] ?? 'No current reading',
      job.live?.detail && !silent ? sentence(job.live.detail) : ''];
    words.forEach((text, place) => { if (alarm.children[place].textContent !== text) alarm.children[place].textContent = text; });
    alarm.hidden = Boolean(frame);
    page.root.classList.toggle('stale', !frame);
    fill(big, ...meters(frame, recent));
    fill(side, ...panels(frame, recent));
    fill(status, h('span', { className: 'dim' }, describeInput(job)), frame && h('span', { className: 'signal live' }, 'live'),
      frame && h('span', { className: 'dim' }, `${fixed(job.live?.reading_age_s, 1)} s old · ${job.live?.frames_dropped} dropped`));
  }

  poll(async () => {
    const askedAt = performance.now();
    job = await get(`/v1/jobs/${job.id}`);
    heardAt = performance.now();
    if (signal.aborted) return;
    if (hasEnded(job)) dispatchEvent(new Event('job-changed'));
    const age = job.live?.reading_age_s;
    if (job.live?.signal !== 'live' || typeof age !== 'number') return;
    reading = { frame: await viewer.show(job.progress.frames_done - 1, screens.query()), takenAt: askedAt - 1000 * age };
    draw();
  }, 100, signal);

  const advise = poll(async () => {
    const takenAt = performance.now();
    advised = { recent: await get(`/v1/jobs/${job.id}/advice`, { ...screens.query(), peak_from: peakFrom }), takenAt };
    screens.show(advised.recent.viewing);
  }, 700, signal);

  const watchdog = setInterval(draw, 250);
  signal.addEventListener('abort', () => clearInterval(watchdog));

  page.root.className = 'review live-view';
  viewer.stage.append(alarm);
  fill(page.heading, h('h1', {}, job.name), status);
  fill(page.root,
    h('div', { className: 'desk' }, h('div', { className: 'row bar' }, screens.element, viewer.controls), big, viewer.stage),
    h('aside', {}, h('div', { className: 'panel row' },
      button('Reset peaks', () => { peakFrom = job.progress.frames_done; void advise(); }),
      button('Review', () => { location.hash = jobAddress(job.id, { frame: job.progress.frames_done, ...screens.query() }); }),
      !page.readOnly && stopButton(job, () => {}, signal)), side));
  draw();
}
