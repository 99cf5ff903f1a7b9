/** A batch, judged for one screen or two: its totals, and why each failing shot fails. */
import { jobAddress, link } from '../app/address.js';
import { get, url } from '../app/api.js';
import { poll } from '../app/tasks.js';
import { followJudging } from '../judging/follow.js';
import { choosingScreen, screenControls, screenName } from '../judging/screens.js';
import { noVerdict, reasonLines, verdictBadge } from '../judging/verdicts.js';
import { unsentOf } from '../submit/queue.js';
import { badge, downloadLink, fill, h } from '../ui/dom.js';
import { counted, sentence, shotName } from '../ui/format.js';
import { countsBar } from './counts.js';

/**
 * @typedef {import('../types.js').Grade} Grade
 * @typedef {import('../types.js').Message} Message
 * @typedef {import('../types.js').Query} Query
 * @typedef {{number: number, name: ?string, first_timecode: string, last_timecode: string, first_frame: number,
 *   verdict: Grade, reasons: string[]}} FailingShot
 * @typedef {{verdict: ?Grade, viewing: ?import('../types.js').Viewing, reasons: Message[], failing_shots: FailingShot[]}} Judgement
 * @typedef {Judgement & {id: string, name: string, state: string, second?: Judgement}} Row
 * @typedef {{verdict: ?Grade, reasons: Message[], counts: import('./counts.js').Counts}} Totals
 * @typedef {Totals & {jobs: Row[], second?: Totals}} Batch
 */

const POLL_MS = 2000;
/** Judging a large batch is slow, so the page rests this many times as long as that took before it asks again. */
const REST_FACTOR = 10;
const MAX_SHOTS = 20;
/** What needs attention comes first. Null is a job that has not ended. */
const ORDER = ['fail', 'warn', null, 'pass'];

/** @param {Row} row */
function urgencyOf({ verdict, second }) {
  return Math.min(ORDER.indexOf(verdict), ORDER.indexOf(second ? second.verdict : verdict));
}

/**
 * Puts what is of the first screen and of the second in order: the screen with the worse verdict leads.
 * @param {Batch} batch
 * @param {import('../ui/dom.js').Child[]} both
 */
function worseFirst({ verdict, second }, both) {
  return second && ORDER.indexOf(second.verdict) < ORDER.indexOf(verdict) ? both.reverse() : both;
}

/**
 * @param {Totals} totals
 * @param {(Judgement | undefined)[]} judgements Of its jobs.
 * @param {number} unsent How many uploads have not arrived.
 */
function totalsPanel({ verdict, reasons, counts }, judgements, unsent) {
  const screens = new Set(judgements.flatMap((each) => (each?.viewing ? [screenName(each.viewing)] : [])));

  return h('section', { className: 'panel verdict totals' },
    h('div', { className: 'row' }, verdictBadge(verdict, !unsent && !counts.pending), h('b', {}, [...screens].join(', '))),
    h('div', {}, ...reasons.map(({ detail }) => h('p', {}, sentence(detail))),
      unsent > 0 && h('p', { className: 'cause' }, `Not counted: ${counted(unsent, 'upload')} still to arrive.`)),
    countsBar(counts));
}

/** @param {string} reason Its first sentence is the finding's title. */
function findingLine(reason) {
  const [title, ...rest] = sentence(reason).split(/(?<=\.) /);
  return h('p', {}, h('b', {}, title), ' ', rest.join(' '));
}

/**
 * @param {Row} row
 * @param {Judgement} judgement
 * @param {Query} judgedFor
 */
function judgementCell({ id, state }, { verdict, viewing, reasons, failing_shots: shots }, judgedFor) {
  const listed = shots.slice(0, MAX_SHOTS).map((shot) => h('li', {},
    link(() => jobAddress(id, { ...judgedFor, frame: shot.first_frame }), shotName(shot)),
    h('span', { className: 'dim' }, ` ${shot.first_timecode} to ${shot.last_timecode}`),
    ...shot.reasons.map(findingLine)));

  // The shots say in full what the reason "findings" sums up.
  const others = reasons.filter(({ code }) => code !== 'findings' || !shots.length);
  return h('div', { className: 'judgement' },
    h('div', { className: 'row' }, badge(verdict) || h('span', { className: 'badge dim' }, state),
      viewing && link(() => jobAddress(id, judgedFor), screenName(viewing))),
    ...reasonLines({ verdict, reasons: others }),
    shots.length > 0 && h('ul', {}, ...listed),
    shots.length > MAX_SHOTS && h('p', { className: 'dim' }, `And ${shots.length - MAX_SHOTS} more: see the producer’s page.`));
}

/**
 * @param {Batch} batch
 * @param {Row} row
 * @param {Query} judgedFor
 */
function jobRow(batch, row, { second_screen: secondScreen, ...first }) {
  const second = { ...first, ...choosingScreen(secondScreen) };
  return h('div', { className: 'batch-job' }, h('div', { className: 'name' }, link(() => jobAddress(row.id, first), row.name)),
    ...worseFirst(batch, [judgementCell(row, row, first), row.second && judgementCell(row, row.second, second)]));
}

/**
 * @param {import('../types.js').Page} page
 * @param {string} name
 */
export function showBatch(page, name) {
  const path = `/v1/batches/${encodeURIComponent(name)}`;
  const [downloads, totals, jobs] = ['row judged', 'side-by-side judged', 'panel judged'].map((className) => h('div', { className }));
  const screens = screenControls(page, undefined, { offersSecond: true });

  let drawn = '';
  let restUntil = 0;

  /** @param {Query} judgedFor */
  async function load(judgedFor) {
    const startedAt = performance.now();
    const unsent = unsentOf(name);
    /** @type {Batch} */
    const batch = await get(path, judgedFor);
    restUntil = performance.now() + REST_FACTOR * (performance.now() - startedAt);
    return { batch, unsent };
  }

  const judge = followJudging(page, load, ({ batch, unsent }, judgedFor) => {
    // Drawing the same again would take the focus, and any selection.
    const content = JSON.stringify([batch, unsent, judgedFor]);
    if (content === drawn) return;
    drawn = content;

    const report = url(`${path}/report.html`, judgedFor);
    fill(downloads, h('a', { className: 'button primary', href: report, target: '_blank' }, 'Producer’s page'), downloadLink(report, 'Download'));
    fill(totals, ...worseFirst(batch, [totalsPanel(batch, batch.jobs, unsent),
      batch.second && totalsPanel(batch.second, batch.jobs.map((row) => row.second), unsent)]));
    fill(jobs, ...[...batch.jobs].sort((a, b) => urgencyOf(a) - urgencyOf(b)).map((row) => jobRow(batch, row, judgedFor)));
  }, ['second_screen']);

  poll(async () => performance.now() >= restUntil && judge(), POLL_MS, page.signal);

  page.batch = name;
  page.root.className = 'sheet batch';
  document.title = `${name} · Vergence`;
  fill(page.heading, h('h1', {}, name));
  fill(page.root, h('div', { className: 'row judge-for' }, screens.element, downloads),
    h('div', { className: 'verdicts' }, totals, noVerdict()), jobs);
}
