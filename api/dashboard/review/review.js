/** Reviewing a job: the picture, the timeline and the report, for the screen that the user chooses. */
import { changeAddress, changedAddress, judging, link, query } from '../app/address.js';
import { conditionalGetter, get } from '../app/api.js';
import { button, figure, fill, h } from '../ui/dom.js';
import { clamp, fixed, signed } from '../ui/format.js';
import { describeInput, describeState, hasEnded } from '../jobs/status.js';
import { correctionsPanel } from './render-panel.js';
import { advicePanel, exportsPanel, findingsPanel, rigPanel, shotsPanel, verdictPanel } from './report-panels.js';
import { followJudging } from '../judging/follow.js';
import { screenControls } from '../judging/screens.js';
import { coalesce, poll } from '../app/tasks.js';
import { makeTimeline } from './timeline.js';
import { makeViewer } from './viewer.js';

/** @typedef {import('../types.js').Finding} Finding */

const POLL_MS = 2000;

/** @param {import('../types.js').Frame} frame */
function readout({ index, timecode, score, disparity_percent: depth }) {
  return [figure(`frame ${index}`, timecode, 'timecode'), figure('score', fixed(score, 1), 'frame-score'),
    figure('near', signed(depth?.near)), figure('far', signed(depth?.far))];
}

/**
 * @param {Record<string, (event: KeyboardEvent) => void>} actions By the key's name.
 * @param {AbortSignal} signal
 */
function bindKeys(actions, signal) {
  addEventListener('keydown', (event) => {
    const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key](event);
  }, { signal });
}

/**
 * @param {import('../types.js').Page} page
 * @param {import('../types.js').Job} job
 */
export function showReview(page, job) {
  const { signal } = page;
  const [state, numbers, verdict, findings, advice, rest] = ['status', 'figures grow', '', '', '', ''].map((className) => h('div', { className }));

  /** @type {?import('../types.js').Report} */
  let report = null;
  /** @type {Finding | undefined} */
  let chosen;
  let frame = Number.parseInt(query().frame, 10);

  const screens = screenControls(page, job);
  const viewer = makeViewer(page, job.id, () => showFrame());
  const timeline = makeTimeline(page, job.id, judging, goTo);

  const showFrame = coalesce(async () => {
    if (!report || report.last_frame === null) return;
    const shown = await viewer.show(frame, judging());
    fill(numbers, ...readout(shown));
    viewer.mark(chosen?.worst_frame === shown.index ? chosen.place : null);
    if (!signal.aborted) changeAddress({ frame: shown.index, look: viewer.look() });
  }, signal);

  /** @param {number} wanted */
  function goTo(wanted) {
    if (!report) return;
    frame = clamp(wanted, report.first_frame ?? 0, report.last_frame ?? 0);
    timeline.setFrame(frame);
    fill(advice, advicePanel(report, frame, (percent) => changeAddress({ shift_percent: percent })), rigPanel(report, frame));
    void showFrame();
  }

  /** @param {Finding | undefined} finding */
  function choose(finding) {
    chosen = finding;
    findings.querySelectorAll('.finding').forEach((row, index) => { row.ariaCurrent = String(report?.findings[index] === finding); });
  }

  /** @param {Finding | undefined} finding */
  function open(finding) {
    if (!finding) return;
    choose(finding);
    goTo(finding.worst_frame);
  }

  /** @param {number} direction 1 for the next finding in time, and -1 for the one before. */
  function jump(direction) {
    const inOrder = [...report?.findings ?? []].sort((a, b) => a.worst_frame - b.worst_frame);
    if (direction < 0) inOrder.reverse();
    open(chosen?.worst_frame === frame
      ? inOrder[inOrder.indexOf(chosen) + 1]
      : inOrder.find((each) => direction * (each.worst_frame - frame) >= 0));
  }

  const judge = followJudging(page, (judgedFor) => get(`/v1/jobs/${job.id}/report`, judgedFor), (/** @type {import('../types.js').Report} */ loaded, judgedFor) => {
    report = loaded;
    screens.show(loaded.viewing);
    fill(verdict, verdictPanel(loaded), correctionsPanel(page, job, judgedFor));
    fill(findings, findingsPanel(loaded, open));
    fill(rest, shotsPanel(loaded, goTo), exportsPanel(job.id, judgedFor));
    if (loaded.last_frame === null) return viewer.setNote(hasEnded(job) ? 'No frame was measured.' : 'Waiting for the first frame…');
    timeline.setReport(loaded);

    // With no frame in the address, start at the worst.
    if (Number.isNaN(frame)) frame = loaded.findings[0]?.worst_frame ?? loaded.summary.lowest_frame ?? 0;
    const here = loaded.findings.filter((each) => each.worst_frame === frame);
    choose(here.find((each) => each.type === chosen?.type) ?? here[0]);
    goTo(frame);
  });

  const read = conditionalGetter();
  let judgedOnce = false;
  poll(async () => {
    if (hasEnded(job) && judgedOnce) return;
    const changed = judgedOnce ? await read(`/v1/jobs/${job.id}`) : job;
    if (!changed) return;

    job = changed;
    judgedOnce = true;
    fill(state, h('span', { className: 'dim' }, describeInput(job)), h('div', {}, ...describeState(job)));
    await judge();
  }, POLL_MS, signal);

  bindKeys({
    ArrowLeft: (event) => goTo(frame - (event.shiftKey ? 10 : 1)),
    ArrowRight: (event) => goTo(frame + (event.shiftKey ? 10 : 1)),
    Home: () => goTo(0), End: () => goTo(Infinity),
    p: () => jump(-1), n: () => jump(1), w: () => open(report?.findings[0]),
    '+': () => timeline.zoom(0.5), '=': () => timeline.zoom(0.5), '-': () => timeline.zoom(2), 0: timeline.fit,
    ...Object.fromEntries([1, 2, 3, 4].map((key) => [key, () => viewer.selectMode(key - 1)])),
  }, signal);

  page.root.className = 'review';
  fill(page.heading, h('h1', {}, job.name), state, job.kind === 'live' && !hasEnded(job) && link(() => changedAddress({ frame: null }), 'Back to live'));
  fill(page.root,
    h('div', { className: 'desk' }, h('div', { className: 'row bar' }, screens.element, viewer.controls), viewer.stage,
      h('div', { className: 'row bar' }, numbers,
        h('div', { className: 'group', role: 'group', ariaLabel: 'Move' },
          button('‹ Finding', () => jump(-1), 'Previous finding (P)'), button('‹', () => goTo(frame - 1), 'Previous frame (←)'),
          button('›', () => goTo(frame + 1), 'Next frame (→)'), button('Finding ›', () => jump(1), 'Next finding (N)')),
        timeline.controls),
      timeline.element),
    h('aside', { className: 'judged' }, verdict, findings, advice, rest));
}
