/** The list of batches. */
import { batchAddress, link, onAddress } from '../app/address.js';
import { conditionalGetter, url } from '../app/api.js';
import { poll } from '../app/tasks.js';
import { makePager } from '../jobs/pager.js';
import { fill, h, table } from '../ui/dom.js';
import { counted, dateAndTime } from '../ui/format.js';
import { countsBar } from './counts.js';

/** @typedef {{name: string, jobs: number, counts: import('./counts.js').Counts, updated_at: string}} ListedBatch */

const POLL_MS = 2000;

/** @param {ListedBatch} batch */
function row({ name, jobs, counts, updated_at: updated }) {
  return h('tr', {},
    h('td', { className: 'name' }, link(() => batchAddress(name), name), h('p', { className: 'dim' }, counted(jobs, 'job'))),
    h('td', { className: 'state' }, countsBar(counts)), h('td', { className: 'dim when' }, dateAndTime(updated)));
}

/** @param {import('../types.js').Page} page */
export function showBatches(page) {
  const list = h('div');
  const pager = makePager();
  const read = conditionalGetter();

  const refresh = poll(async () => {
    /** @type {?{batches: ListedBatch[], next: ?number}} */
    const listing = await read(url('/v1/batches', { from: pager.from() }));
    if (!listing || page.signal.aborted || !pager.show(listing.batches.length, listing.next)) return;

    const rows = h('tbody', {}, ...listing.batches.map(row));
    fill(list, listing.batches.length
      ? Object.assign(table(['Name', 'Verdicts, each for its job’s own screen', 'Changed'], rows), { className: 'cards' })
      : h('p', { className: 'empty' }, 'No batches yet. Clips that are dropped together make one.'));
  }, POLL_MS, page.signal);

  onAddress(['pages'], refresh, page.signal);
  page.root.className = 'sheet batches';
  fill(page.root, h('section', { className: 'panel', ariaLabel: 'Batches' }, h('h1', {}, 'Batches'), list, pager.element));
}
