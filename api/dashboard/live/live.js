/** Watching a rig. A reading is shown only while it is fresh by this page's own clock, and judged for the choices in the
 * address, so nothing has to go right for a stale one to disappear. */
import { JUDGING, changeAddress, changedAddress, go, judging, onAddress } from '../app/address.js';
import { get } from '../app/api.js';
import { poll } from '../app/tasks.js';
import { describeInput } from '../jobs/status.js';
import { adviceSentences, confidenceFigure, rigFigures, zoneBar } from '../judging/figures.js';
import { screenControls } from '../judging/screens.js';
import { bindKeys } from '../player/keys.js';
import { makeViewer } from '../player/viewer.js';
import { badge, button, fill, h, panel } from '../ui/dom.js';
import { fixed, sentence } from '../ui/format.js';
import { meters } from './meters.js';

/**
 * @typedef {import('../types.js').Frame} Frame
 * @typedef {import('../types.js').Recent} Recent
 */

/**
 * @template Value
 * @typedef {{value: Value, measuredAt: number, judgedFor: import('../types.js').Query}} Reading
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
 * @template Value
 * @param {?Reading<Value>} reading
 * @param {number} freshMs
 */
function ifCurrent(reading, freshMs) {
  if (!reading || performance.now() - reading.measuredAt >= freshMs) return null;

  const chosen = judging();
  return JUDGING.every((name) => reading.judgedFor[name] === chosen[name]) ? reading.value : null;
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
    panel('Baseline', ...(baseline || caution ? advice : [h('p', { className: 'dim' }, 'No advice without a current reading.')])),
    recent?.peak?.advice.text.rig && panel('For the peaks', h('p', { className: 'dim' }, recent.peak.advice.text.rig)),
    panel('Right eye against left', rigFigures(frame?.rig)),
    frame?.zones && panel(`Score ${fixed(frame.score, 1)}`, zoneBar(frame.zones), recent && confidenceFigure(recent.summary)),
    findings.length > 0 && panel('In the last seconds', ...findings.slice(0, MAX_FINDINGS).map((finding) =>
      h('p', {}, badge(finding.severity), ' ', h('b', {}, finding.title), ' ', h('span', { className: 'dim' }, sentence(finding.fix))))),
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

  /** @type {?Reading<Frame>} */
  let newest = null;
  /** @type {?Reading<Recent>} */
  let advice = null;
  let lastReplyAt = performance.now();

  function alarmWords() {
    if (performance.now() - lastReplyAt > FRESH_MS) return ['No answer from the daemon', ''];
    return [ALARMS[job.live?.signal ?? 'connecting'] ?? 'No current reading', job.live?.detail ? sentence(job.live.detail) : ''];
  }

  function draw() {
    const frame = job.live?.signal === 'live' ? ifCurrent(newest, FRESH_MS) : null;
    const recent = ifCurrent(advice, ADVICE_FRESH_MS);

    // A screen reader announces an alert each time that it is written.
    alarmWords().forEach((text, index) => { if (alarm.children[index].textContent !== text) alarm.children[index].textContent = text; });
    alarm.hidden = Boolean(frame);
    page.root.classList.toggle('stale', !frame);

    fill(meterRow, ...meters(frame, recent));
    fill(side, ...panels(frame, recent));
    fill(status, h('span', { className: 'dim' }, describeInput(job)), frame && h('span', { className: 'signal live' }, 'live'),
      frame && h('span', { className: 'dim' }, `${fixed(job.live?.reading_age_s, 1)} s old · ${job.live?.frames_dropped} dropped`));
  }

  const refreshFrame = poll(async () => {
    const requestedAt = performance.now();
    job = await get(`/v1/jobs/${job.id}`);
    lastReplyAt = performance.now();
    if (signal.aborted) return;

    const [age, judgedFor] = [job.live?.reading_age_s, judging()];
    if (job.live?.signal !== 'live' || typeof age !== 'number') return;
    newest = { value: await viewer.show(job.progress.frames_done - 1, judgedFor), measuredAt: requestedAt - 1000 * age, judgedFor };
    draw();
  }, FRAME_POLL_MS, signal);

  const refreshAdvice = poll(async () => {
    const [measuredAt, judgedFor] = [performance.now(), judging(['peak_from'])];
    advice = { value: await get(`/v1/jobs/${job.id}/advice`, judgedFor), measuredAt, judgedFor };
    lastReplyAt = performance.now();
    screens.show(advice.value.viewing);
  }, ADVICE_POLL_MS, signal);

  onAddress([...JUDGING, 'peak_from'], () => {
    draw();
    void refreshFrame();
    void refreshAdvice();
  }, signal);
  bindKeys(viewer.keys, signal);

  const watchdog = setInterval(draw, REDRAW_MS);
  signal.addEventListener('abort', () => clearInterval(watchdog));

  page.root.className = 'workspace live-view';
  viewer.stage.append(alarm);
  fill(page.heading, h('h1', {}, job.name), status);
  fill(page.root,
    h('div', { className: 'desk' }, h('div', { className: 'row bar' }, screens.element, viewer.controls), meterRow, viewer.stage),
    h('aside', {}, h('div', { className: 'panel row' },
      button('Reset peaks', () => changeAddress({ peak_from: job.progress.frames_done })),
      button('Review', () => go(changedAddress({ frame: job.progress.frames_done })))), side));
  draw();
}
