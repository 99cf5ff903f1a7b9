/** Reviewing a job: the player, the timeline and the report, for the screen that the user chooses. */
import { JUDGING, changeAddress, changedAddress, judging, link, onAddress, query } from '../app/address.js';
import { describeInput, describeState, hasEnded } from '../jobs/status.js';
import { screenControls } from '../judging/screens.js';
import { depthFigure, depthOf } from '../judging/units.js';
import { bindKeys } from '../player/keys.js';
import { makePlayer } from '../player/player.js';
import { makeTransport } from '../player/transport.js';
import { makeViewer } from '../player/viewer.js';
import { button, figure, fill, h } from '../ui/dom.js';
import { fixed } from '../ui/format.js';
import { correctionControls } from './corrections.js';
import { keyOf } from './findings.js';
import { followJudgement, hasPlan } from './judgement.js';
import { makeLoop } from './loop.js';
import { shotAt } from './shots.js';
import { makeSide } from './side.js';
import { makeTimeline } from './timeline.js';

/**
 * @typedef {import('../types.js').Job} Job
 * @typedef {import('../types.js').Report} Report
 * @typedef {import('../player/frames.js').Picture} Picture
 */

/** As the proxy has it, for a feed that states none. */
const DEFAULT_FRAME_RATE = 25;

/** @param {Picture} picture */
function readout({ frame, viewing }) {
  const depth = depthOf(frame);
  return [figure(`frame ${frame.index}`, frame.timecode, 'timecode'), depthFigure('near', depth?.near, viewing),
    depthFigure('far', depth?.far, viewing), figure('score', fixed(frame.score, 1), 'frame-score')];
}

/**
 * @param {import('../types.js').Page} page
 * @param {Job} job
 * @param {import('../jobs/watch.js').Watch} watch
 */
export function showReview(page, job, watch) {
  const { signal, root } = page;
  const [status, numbers] = ['status', 'figures readout'].map((className) => h('div', { className }));
  const backToLive = link(() => changedAddress({ frame: null, finding: null, loop: null, tab: null }), 'Back to live');

  /** @type {?Report} */
  let report = null;
  /** The frame whose picture is on show, which lags behind the player's position while it loads. */
  let shownFrame = NaN;

  const screens = screenControls(page, job, { offersSecond: true });
  const corrections = correctionControls(page, job);
  const viewer = makeViewer(page, job.id);
  const player = makePlayer(job.id, { look: viewer.look, show: showPicture, onChange: followPlayer }, signal);
  const transport = makeTransport(player);
  const timeline = makeTimeline(page, job.id, player.stopAt);
  const side = makeSide(page, () => job, player, watch.reload);
  const { findings } = side;
  const currentShot = () => (report ? shotAt(report, player.state().position) : undefined);
  const loop = makeLoop(player, { finding: findings.chosen, shot: currentShot }, signal);
  const judge = followJudgement(page, () => job, showJudgement);

  /** @param {Picture} picture */
  function showPicture(picture) {
    viewer.draw(picture);
    fill(numbers, ...readout(picture));
    shownFrame = picture.frame.index;
    root.classList.remove('old-picture');
    markPlace();
  }

  /** A finding's place is known for its worst frame only. */
  function markPlace() {
    const finding = !player.state().speed && findings.chosen();
    viewer.mark(finding && finding.worst_frame === shownFrame ? finding.place : null);
  }

  function followPlayer() {
    const { clip, position, loop: span } = player.state();
    if (!clip || signal.aborted) return;

    transport.update();
    timeline.setPosition(position, span);
    side.setShot(currentShot());
    changeAddress({ frame: position });
    if (query().loop === 'shot') loop.update();
  }

  /** The picture is judged apart from the report, which for a film takes far longer. */
  function judgePictures() {
    root.classList.add('old-picture');
    player.setQuery(judging(['corrected']));
  }

  /**
   * Opens what the address names: a frame, a finding, or both. With neither, that is the worst finding.
   * @param {Report} first
   */
  function openFirst({ findings: all, summary }) {
    const frame = Number.parseInt(query().frame, 10);
    const finding = findings.chosen() ?? all.find((each) => Number.isNaN(frame) || each.worst_frame === frame);

    player.seek(Number.isNaN(frame) ? finding?.worst_frame ?? summary.lowest_frame ?? 0 : frame);
    changeAddress({ finding: finding ? keyOf(finding) : null });

    // The worst heads the list. On a phone, scrolling to it would hide the verdict.
    if (finding !== all[0]) findings.reveal();
  }

  /** @param {import('./judgement.js').Judgement} judgement */
  function showJudgement(judgement) {
    const isFirst = !player.state().clip;
    report = judgement.report;
    screens.show(report.viewing);
    side.show(judgement);

    const { first_frame: first, last_frame: last } = report;
    root.classList.toggle('no-frames', last === null);
    root.classList.toggle('still', first === last && hasEnded(job));
    if (first === null || last === null) return viewer.setNote('There is no frame to show.');

    player.setClip({ first_frame: first, last_frame: last, frameRate: job.input?.frame_rate || DEFAULT_FRAME_RATE, growing: !hasEnded(job) });
    timeline.show(judgement);
    if (isFirst) openFirst(report);
    side.setShot(currentShot());
    loop.update();
    markPlace();
  }

  /** @param {Job} latest */
  function followJob(latest) {
    // The plan of corrections leaves waived findings alone, so a waiver changes corrected pictures.
    if (hasEnded(job) && query().corrected) judgePictures();

    job = latest;
    fill(status, h('span', { className: 'dim' }, describeInput(job)), h('div', {}, ...describeState(job)));
    backToLive.hidden = job.kind !== 'live' || hasEnded(job);
    corrections.hidden = !hasPlan(job) && !query().corrected;
    return judge();
  }

  root.className = 'workspace review';
  viewer.setNote('Loading…');
  fill(page.heading, h('h1', {}, job.name), status, backToLive);
  fill(root,
    h('div', { className: 'desk' },
      h('div', { className: 'bar settings' }, screens.element),
      h('div', { className: 'row bar views' }, viewer.controls, corrections),
      h('div', { className: 'monitor' }, viewer.stage,
        h('div', { className: 'bar transport' }, numbers, h('div', { className: 'row' }, transport.buttons, transport.rate),
          h('div', { className: 'group jumps', role: 'group', ariaLabel: 'Findings' },
            button('‹', () => findings.stepInTime(-1), 'Previous finding (P)'),
            button('Next worst', () => findings.stepBySeverity(1), 'Next worst finding (W)'),
            button('›', () => findings.stepInTime(1), 'Next finding (N)')))),
      h('div', { className: 'tracks' }, h('div', { className: 'row bar' }, loop.controls, timeline.controls), timeline.element)),
    side.element);

  bindKeys({
    ...viewer.keys, ...transport.keys, ...timeline.keys, ...loop.keys,
    p: () => findings.stepInTime(-1),
    n: () => findings.stepInTime(1),
    w: (shifted) => findings.stepBySeverity(shifted ? -1 : 1),
    c: () => corrections.hidden || changeAddress({ corrected: query().corrected ? null : 'true' }),
  }, signal);

  onAddress([...JUDGING, 'corrected'], judgePictures, signal);
  onAddress(['look'], player.restart, signal);
  onAddress(['finding'], markPlace, signal);
  judgePictures();

  watch.onChange(followJob);
  void followJob(job);
}
