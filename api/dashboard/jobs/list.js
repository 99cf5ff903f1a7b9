/** The list of jobs. Its search, filters and page live in the address. */
import { changeAddress, onAddress, query } from '../app/address.js';
import { conditionalGetter, url } from '../app/api.js';
import { poll } from '../app/tasks.js';
import { submitPanel } from '../submit/panel.js';
import { arrange, fill, h, select, table } from '../ui/dom.js';
import { makePager } from './pager.js';
import { HEADINGS, NOT_MEASURED, makeRow } from './row.js';

const POLL_MS = 1000;
/** Rows stay where they are for this long after the pointer has moved over them. */
const HOLD_MS = 1500;
const FILTERS = ['search', 'state', 'verdict'];

/**
 * @param {string} name
 * @param {string[]} values
 */
function filter(name, values) {
  const control = select(name, [['', `Any ${name}`], ...values.map((value) => [value, value])]);
  return Object.assign(control, { ariaLabel: `Filter by ${name}` });
}

function filterControls() {
  const controls = [h('input', { type: 'search', name: 'search', placeholder: 'Search names', ariaLabel: 'Search names' }),
    filter('state', ['queued', 'running', 'done', 'failed', 'cancelled']), filter('verdict', ['pass', 'warn', 'fail', NOT_MEASURED])];

  for (const control of controls) {
    control.value = query()[control.name] ?? '';
    control.oninput = () => changeAddress({ [control.name]: control.value, pages: null });
  }
  return controls;
}

/** A job that measured nothing has the verdict "fail" too, but the list shows it apart. */
function filterQuery() {
  const { search = '', state = '', verdict = '' } = query();
  const outcome = verdict === NOT_MEASURED ? { verdict: '', measured: 'false' } : { verdict, measured: verdict && 'true' };
  return { search: search.trim(), state, ...outcome };
}

/** @param {import('../types.js').Page} page */
export function showJobs(page) {
  let heldUntil = 0;
  const body = h('tbody', { onpointermove: () => { heldUntil = performance.now() + HOLD_MS; } });
  const list = Object.assign(table(HEADINGS, body), { className: 'cards', hidden: true });
  const empty = h('p', { className: 'empty', hidden: true });
  const pager = makePager();

  /** @type {Map<string, ReturnType<typeof makeRow>>} */
  let rows = new Map();

  /** @param {import('../types.js').Job[]} jobs */
  function draw(jobs) {
    rows = new Map(jobs.map((job) => [job.id, rows.get(job.id) ?? makeRow(job, page, refresh)]));
    for (const job of jobs) rows.get(job.id)?.update(job);
    arrange(body, [...rows.values()].map(({ element }) => element));

    list.hidden = !jobs.length;
    empty.hidden = !list.hidden;
    const hint = page.readOnly ? '' : ' Drop a stereo clip, or a folder of them, to see where it would hurt.';
    empty.textContent = FILTERS.some((name) => query()[name]) ? 'No job matches.' : `No jobs yet.${hint}`;
  }

  const read = conditionalGetter();
  const wanted = () => url('/v1/jobs', { ...filterQuery(), from: pager.from() });
  /** @type {?{jobs: import('../types.js').Job[], next: ?number}} */
  let undrawn = null;

  const load = poll(async () => {
    const address = wanted();
    undrawn = await read(address) ?? undrawn;
    if (!undrawn || address !== wanted() || performance.now() < heldUntil || page.signal.aborted) return;

    if (pager.show(undrawn.jobs.length, undrawn.next)) draw(undrawn.jobs);
    undrawn = null;
  }, POLL_MS, page.signal);

  function refresh() {
    heldUntil = 0;
    void load();
  }

  onAddress([...FILTERS, 'pages'], refresh, page.signal);
  page.root.className = 'sheet jobs';
  fill(page.root, !page.readOnly && submitPanel(page),
    h('section', { className: 'panel', ariaLabel: 'Jobs' },
      h('div', { className: 'row filters' }, h('h1', { className: 'grow' }, 'Jobs'), ...filterControls()), list, empty, pager.element));
}
