/** The queue of uploads. It outlives the views, and is shown under all of them. */
import { batchAddress, jobAddress, link } from '../app/address.js';
import { ApiError, upload, url } from '../app/api.js';
import { button, fill, h } from '../ui/dom.js';
import { counted, sentence } from '../ui/format.js';

/**
 * @typedef {object} Request
 * @property {string} path Where it is posted.
 * @property {Record<string, File>} files By the name of their field.
 * @property {import('../types.js').Query} options
 *
 * @typedef {object} Upload
 * @property {Request} request
 * @property {string} key Makes a retry give the same job, if the first try did arrive.
 * @property {'waiting' | 'sending' | 'failed' | 'sent'} state
 * @property {HTMLElement} row
 * @property {AbortController} cancel
 */

/** A browser has six connections to a host, and the page needs the rest. */
const MAX_SENDING = 2;

/** @type {Set<Upload>} */
const uploads = new Set();
const inState = (/** @type {Upload['state'][]} */ ...states) => [...uploads].filter(({ state }) => states.includes(state));

const summary = h('b');
const batchLinks = h('span', { className: 'row grow' });
const rows = h('div', { className: 'rows' });
const retryAll = button('Retry all', () => retry(inState('failed')));
const cancelAll = button('Cancel all', () => remove(inState('waiting', 'sending')));
const close = button('Close', () => remove([...uploads]));

export const queueElement = h('section', { className: 'uploads', ariaLabel: 'Uploads', hidden: true },
  h('div', { className: 'row', role: 'status' }, summary, batchLinks, retryAll, cancelAll, close), rows);

addEventListener('beforeunload', (event) => {
  if (inState('waiting', 'sending').length) event.preventDefault();
});

/** @param {Request} request */
function nameOf({ files, options }) {
  return options.name ?? Object.values(files).map((file) => file.name).join(' + ');
}

/**
 * @param {Upload} item
 * @param {Upload['state']} state
 * @param {import('../ui/dom.js').Child[]} children
 */
function setState(item, state, ...children) {
  item.state = state;
  item.row.className = `row ${state}`;
  fill(item.row, h('span', { className: 'name' }, nameOf(item.request)), ...children);
}

/** Forgets what was sent, unless the count of it still shows how far the rest has come. */
function clearSent() {
  if (!inState('waiting', 'sending').length) remove(inState('sent'));
}

/**
 * A link to what was sent. Following it gives the queue's room back to the picture.
 * @param {() => string} target
 * @param {string} label
 */
function openLink(target, label) {
  const anchor = link(target, label);
  anchor.addEventListener('click', clearSent);
  return anchor;
}

/** Starts what may start, and sums up. */
function advance() {
  for (const item of inState('waiting').slice(0, MAX_SENDING - inState('sending').length)) void send(item);

  const [sent, failed, active] = [inState('sent').length, inState('failed').length, inState('waiting', 'sending').length];
  fill(summary, `${sent} of ${counted(uploads.size, 'upload')} sent`, failed > 0 && h('span', { className: 'failure' }, `, ${failed} failed`));
  const batches = new Set(inState('sent').flatMap(({ request }) => request.options.batch ?? []));
  fill(batchLinks, ...[...batches].map((name) => openLink(() => batchAddress(name), `Open the batch ${name}`)));

  retryAll.hidden = failed < 2;
  cancelAll.hidden = active < 2;
  close.hidden = active > 0;
  rows.hidden = sent > 1 && sent === uploads.size;
  queueElement.hidden = !uploads.size;
}

/**
 * A browser reports a file that has gone just as it does a network that has.
 * @param {Request} request
 * @param {unknown} error
 */
async function causeOf({ files }, error) {
  if (error instanceof ApiError && error.status !== 0) return sentence(error.message);

  for (const file of Object.values(files)) {
    const readable = await file.slice(0, 1).arrayBuffer().catch(() => null);
    if (!readable) return `“${file.name}” has been moved or changed since it was chosen. Drop it again.`;
  }
  return 'The connection was lost before the daemon had answered.';
}

/** @param {Upload} item */
async function send(item) {
  const { request, key, cancel } = item;
  const form = new FormData();
  for (const [name, file] of Object.entries(request.files)) form.append(name, file, file.name);

  const progress = h('progress', { className: 'grow', ariaLabel: `Uploading ${nameOf(request)}`, value: 0 });
  setState(item, 'sending', progress, button('Cancel', () => remove([item])));
  try {
    const job = await upload(url(request.path, request.options), form, key, (fraction) => { progress.value = fraction; }, cancel.signal);
    setState(item, 'sent', h('span', { className: 'dim grow' }, 'sent'), openLink(() => jobAddress(job.id), 'Open'));
  } catch (error) {
    setState(item, 'failed', h('span', { className: 'cause grow', role: 'alert' }, await causeOf(request, error)),
      button('Retry', () => retry([item])), button('Dismiss', () => remove([item])));
  }
  advance();
}

/** @param {Upload[]} items */
function retry(items) {
  for (const item of items) setState(item, 'waiting', h('span', { className: 'dim grow' }, 'waiting'), button('Cancel', () => remove([item])));
  advance();
}

/** @param {Upload[]} items */
function remove(items) {
  for (const item of items) {
    uploads.delete(item);
    item.cancel.abort();
    item.row.remove();
  }
  advance();
}

/** @param {Request[]} requests */
export function enqueue(requests) {
  clearSent();

  /** @type {Upload[]} */
  const items = requests.map((request) => ({
    request,
    key: crypto.getRandomValues(new Uint32Array(4)).join('-'),
    state: 'waiting',
    row: rows.appendChild(h('div')),
    cancel: new AbortController(),
  }));
  for (const item of items) uploads.add(item);
  retry(items);
}

/**
 * How many of a batch's uploads have not arrived.
 * @param {string} batch
 */
export function unsentOf(batch) {
  return inState('waiting', 'sending', 'failed').filter(({ request }) => request.options.batch === batch).length;
}
