/** A job's row in the list. It is changed in place, so that polling never takes the focus or swallows a click. */
import { batchAddress, jobAddress, link } from '../app/address.js';
import { screenName } from '../judging/screens.js';
import { badge, fill, h } from '../ui/dom.js';
import { dateAndTime, fixed, sentence } from '../ui/format.js';
import { deleteButton, resubmitButton, stopButton } from './actions.js';
import { describeInput, describeState, hasEnded } from './status.js';

/** @typedef {import('../types.js').Job} Job */

export const NOT_MEASURED = 'not measured';
export const HEADINGS = ['Verdict', 'Name', 'State', 'Score', 'Submitted', ''];

/** @param {Job} job */
function outcome(job) {
  if (job.kind === 'verification') return [job.state === 'done' && (job.best ? badge('pass', 'verified') : badge('fail', 'not verified'))];
  if (job.measured === false) return [h('span', { className: 'dim' }, NOT_MEASURED)];

  const { profile = 'default' } = job.options;
  const judgedFor = [job.viewing && screenName(job.viewing), profile !== 'default' && profile].filter(Boolean).join(' · ');
  return [badge(job.verdict), h('p', { className: 'dim' }, judgedFor)];
}

/** @param {Job} job */
function mainReason({ verdict, reasons }) {
  const reason = reasons?.find(({ severity }) => severity === verdict);
  return reason && h('p', { className: 'reason', title: sentence(reason.detail) }, sentence(reason.detail));
}

/**
 * @param {Job} first
 * @param {import('../types.js').Page} page
 * @param {() => void} refresh
 */
export function makeRow(first, page, refresh) {
  const { batch, files } = first;
  const input = h('span');
  const [verdict, state, score, actions] = ['outcome', 'state', 'score', 'actions'].map((className) => h('td', { className }));

  const element = h('tr', {}, verdict,
    h('td', { className: 'name' }, link(() => jobAddress(first.id), first.name), files?.right && h('span', { className: 'dim' }, ` + ${files.right}`),
      h('p', { className: 'dim facts' }, input, first.previous && h('span', {}, 'new version'), batch && link(() => batchAddress(batch), batch))),
    state, score, h('td', { className: 'dim when' }, dateAndTime(first.created_at)), actions);

  /** @type {?boolean} */
  let ended = null;

  /** @param {Job} job */
  function update(job) {
    fill(verdict, ...outcome(job));
    input.textContent = describeInput(job);
    fill(state, ...describeState(job), !job.error && mainReason(job));
    score.textContent = fixed(job.summary?.score, 1);

    if (page.readOnly || ended === hasEnded(job)) return;
    ended = hasEnded(job);
    fill(actions, ended ? resubmitButton(job) : stopButton(job, refresh, page.signal), deleteButton(job, refresh, page.signal));
  }
  return { element, update };
}
