/** The list of jobs. Rows are changed in place, so that polling never takes the focus or swallows a click. */
import { jobAddress } from '../app/address.js';
import { conditionalGetter, url } from '../app/api.js';
import { badge, button, fill, h, select, table } from '../ui/dom.js';
import { fixed } from '../ui/format.js';
import { deleteButton, describeInput, describeState, hasEnded, stopButton } from './status.js';
import { submitPanel } from '../submit/panel.js';
import { poll } from '../app/tasks.js';

/** @typedef {import('../types.js').Job} Job */

const POLL_MS = 1000;
const NOT_MEASURED = 'not measured';
const DATE_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** @param {Job} job */
function outcome(job) {
  if (job.measured === false) return h('span', { className: 'dim' }, NOT_MEASURED);
  if (job.kind !== 'verification') return badge(job.verdict);
  return job.state === 'done' && (job.best ? badge('pass', 'verified') : badge('fail', 'not verified'));
}

/**
 * @param {Job} first
 * @param {import('../types.js').Page} page
 * @param {() => void} refresh
 */
function makeRow(first, page, refresh) {
  const input = h('p', { className: 'dim' });
  const [state, score, verdict] = [h('td', { className: 'state' }), h('td', { className: 'score' }), h('td')];
  const stop = stopButton(first, refresh, page.signal);
  const element = h('tr', {},
    h('td', { className: 'name' }, h('a', { href: jobAddress(first.id) }, first.name), input),
    state, score, verdict,
    h('td', { className: 'dim when' }, DATE_FORMAT.format(new Date(first.created_at))),
    h('td', { className: 'actions' }, ...(page.readOnly ? [] : [stop, deleteButton(first, refresh, page.signal)])));

  /** @param {Job} job */
  function update(job) {
    input.textContent = describeInput(job);
    fill(state, ...describeState(job));
    score.textContent = fixed(job.summary?.score, 1);
    fill(verdict, outcome(job));
    stop.hidden = hasEnded(job);
  }
  return { element, update };
}

/**
 * @param {string} name
 * @param {string[]} values
 */
function filter(name, values) {
  const control = select(name, [['', `Any ${name}`], ...values.map((value) => [value, value])]);
  return Object.assign(control, { ariaLabel: `Filter by ${name}` });
}

/**
 * A job that measured nothing has the verdict "fail" too, but the list shows it apart.
 * @param {string} choice
 */
function outcomeQuery(choice) {
  if (choice === NOT_MEASURED) return { verdict: '', measured: 'false' };
  return { verdict: choice, measured: choice && 'true' };
}

/** @param {import('../types.js').Page} page */
export function showJobs(page) {
  const search = h('input', { type: 'search', placeholder: 'Search names', ariaLabel: 'Search names' });
  const state = filter('state', ['queued', 'running', 'done', 'failed', 'cancelled']);
  const verdict = filter('verdict', ['pass', 'warn', 'fail', NOT_MEASURED]);
  const body = h('tbody');
  const list = table(['Name', 'State', 'Score', 'Verdict', 'Submitted', ''], body);
  const empty = h('p', { className: 'empty', hidden: true });

  const read = conditionalGetter();
  /** @type {Map<string, ReturnType<typeof makeRow>>} */
  let rows = new Map();
  /** @type {string[]} Where each page after the first starts, up to the current one. */
  const starts = [];
  let next = '';

  const newer = button('Newer', () => { starts.pop(); void refresh(); });
  const older = button('Older', () => { starts.push(next); older.hidden = true; void refresh(); });

  /** @param {Job[]} jobs */
  function draw(jobs) {
    const current = new Map(jobs.map((job) => [job.id, rows.get(job.id) ?? makeRow(job, page, refresh)]));
    for (const [id, row] of rows) if (!current.has(id)) row.element.remove();
    rows = current;
    [...rows.values()].forEach((row, index) => {
      row.update(jobs[index]);
      if (body.children[index] !== row.element) body.insertBefore(row.element, body.children[index] ?? null);
    });

    list.hidden = !jobs.length;
    empty.hidden = !list.hidden;
    const hint = page.readOnly ? '' : ' Drop a stereo clip above, or the two eyes’ files, to see where it would hurt.';
    empty.textContent = search.value || state.value || verdict.value ? 'No job matches.' : `No jobs yet.${hint}`;
  }

  const refresh = poll(async () => {
    const query = { search: search.value, state: state.value, ...outcomeQuery(verdict.value), from: starts.at(-1) ?? '' };
    const listing = await read(url('/v1/jobs', query));
    if (!listing) return;

    draw(listing.jobs);
    next = String(listing.next ?? '');
    newer.hidden = !starts.length;
    older.hidden = !next;
  }, POLL_MS, page.signal);

  const oninput = () => { starts.length = 0; void refresh(); };
  newer.hidden = older.hidden = list.hidden = true;

  page.root.className = 'jobs';
  fill(page.root, !page.readOnly && submitPanel(page.signal),
    h('section', { className: 'panel', ariaLabel: 'Jobs' },
      h('div', { className: 'row', oninput }, h('h1', { className: 'grow' }, 'Jobs'), search, state, verdict),
      list, empty, h('div', { className: 'row pager' }, newer, older)));
}
