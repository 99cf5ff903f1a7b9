/** Signs in, and shows the view that the address names. */
import { link, onNavigation, pageAddress, path } from './app/address.js';
import { call, get } from './app/api.js';
import { attempt, clearErrors, coalesce } from './app/tasks.js';
import { showBatch } from './batches/batch.js';
import { showBatches } from './batches/list.js';
import { showJob } from './job-page.js';
import { showJobs } from './jobs/list.js';
import { showSignIn } from './sign-in.js';
import { acceptDrops, droppedSources } from './submit/dropped.js';
import { takeFiles } from './submit/intake.js';
import { queueElement } from './submit/queue.js';
import { fill, h } from './ui/dom.js';

/** @typedef {import('./types.js').Page} Page */

/** @type {[RegExp, (page: Page, name: string) => unknown][]} */
const ROUTES = [[/^\/jobs\/([\w-]+)$/, showJob], [/^\/batches\/(.+)$/, showBatch], [/^\/batches$/, showBatches], [/^/, showJobs]];

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

let navigation = new AbortController();
/** As the daemon last said, for a drop on a page that is still loading. */
let readOnly = true;
/** @type {Page} */
let current;

/** Each view gets elements of its own, so that a late reply to one that was left cannot draw over the next. */
function newPage() {
  navigation.abort();
  navigation = new AbortController();
  const [root, heading, actions] = [h('div'), h('div'), h('div', { className: 'row' })];
  current = { root, heading, actions, readOnly, signal: navigation.signal, reopen: route };

  fill(element('page'), current.root);
  fill(element('heading'), current.heading);
  fill(element('actions'), current.actions);
  document.title = 'Vergence';
  clearErrors();
  return current;
}

/** @param {boolean} signedIn */
function drawNavigation(signedIn) {
  /** @type {(target: string, label: string) => HTMLElement} */
  const tab = (target, label) => Object.assign(link(() => pageAddress(target), label), { ariaCurrent: path() === target ? 'page' : null });
  const brand = link(() => pageAddress('/'), h('img', { src: '/assets/icon.svg', alt: '' }), h('span', {}, 'Vergence'));

  fill(element('navigation'), Object.assign(brand, { className: 'brand' }), ...(signedIn ? [tab('/', 'Jobs'), tab('/batches', 'Batches')] : []));
  element('sign-out').hidden = !signedIn;
}

/** @param {Page} page */
async function show(page) {
  page.readOnly = readOnly = (await get('/v1/session')).read_only;
  if (page.signal.aborted) return;
  drawNavigation(true);

  for (const [pattern, view] of ROUTES) {
    const match = pattern.exec(path());
    if (match) return view(page, decodeURIComponent(match[1] ?? ''));
  }
}

function route() {
  const page = newPage();
  void coalesce(() => show(page), page.signal)();
}

function askForToken() {
  readOnly = true;
  drawNavigation(false);
  showSignIn(newPage(), route);
}

document.body.append(queueElement);
acceptDrops((transfer) => attempt(async () => takeFiles(await droppedSources(transfer), current), navigation.signal));
element('sign-out').onclick = () => attempt(() => call('/v1/session', { method: 'DELETE' }).then(askForToken), navigation.signal);
addEventListener('signed-out', askForToken);
onNavigation(route);
route();
