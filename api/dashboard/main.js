/** Signs in, and shows the view that the address names. */
import { onNavigation, path, query } from './app/address.js';
import { call, get } from './app/api.js';
import { fill, h } from './ui/dom.js';
import { showJobs } from './jobs/list.js';
import { showLive } from './live/live.js';
import { showReview } from './review/review.js';
import { showSignIn } from './sign-in.js';
import { attempt, clearErrors, coalesce } from './app/tasks.js';
import { showVerification } from './verification/verification.js';

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

let navigation = new AbortController();

/**
 * Each view gets elements of its own, so that a late reply to one that was left cannot draw over the next.
 * @returns {import('./types.js').Page}
 */
function newPage() {
  navigation.abort();
  navigation = new AbortController();
  const page = { root: h('div'), heading: h('div'), readOnly: true, signal: navigation.signal };

  fill(element('page'), page.root);
  fill(element('heading'), page.heading);
  document.title = 'Vergence';
  clearErrors();
  return page;
}

/** @param {import('./types.js').Page} page */
async function show(page) {
  const id = /^\/jobs\/([\w-]+)$/.exec(path())?.[1];
  page.readOnly = (await get('/v1/session')).read_only;
  element('sign-out').hidden = false;
  if (!id) return showJobs(page);

  /** @type {import('./types.js').Job} */
  const job = await get(`/v1/jobs/${id}`);
  if (page.signal.aborted) return;
  document.title = `${job.name} · Vergence`;

  if (job.kind === 'verification') return showVerification(page, job);
  const isLive = job.kind === 'live' && ['queued', 'running'].includes(job.state);
  return isLive && !('frame' in query()) ? showLive(page, job) : showReview(page, job);
}

function route() {
  const page = newPage();
  void coalesce(() => show(page), page.signal)();
}

function askForToken() {
  element('sign-out').hidden = true;
  showSignIn(newPage(), route);
}

element('sign-out').onclick = () => attempt(() => call('/v1/session', { method: 'DELETE' }).then(askForToken), navigation.signal);
addEventListener('signed-out', askForToken);
onNavigation(route);
addEventListener('job-changed', route);
route();
