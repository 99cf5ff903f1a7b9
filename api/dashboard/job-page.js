/** A job's page: the view that suits the job, for as long as it does. */
import { query } from './app/address.js';
import { get } from './app/api.js';
import { showJobActions } from './jobs/actions.js';
import { describeInput, describeState, hasEnded } from './jobs/status.js';
import { watchJob } from './jobs/watch.js';
import { showLive } from './live/live.js';
import { showReview } from './review/review.js';
import { fill, h } from './ui/dom.js';
import { showVerification } from './verification/verification.js';

/**
 * @typedef {import('./types.js').Job} Job
 * @typedef {import('./types.js').Page} Page
 */

const POLL_MS = 500;
/** Each change has a review judge the whole clip again. */
const REVIEW_POLL_MS = 2000;

/**
 * For a job that has no result, or none yet.
 * @param {Page} page
 * @param {Job} first
 * @param {import('./jobs/watch.js').Watch} watch
 */
function showState(page, first, watch) {
  /** @param {Job} job */
  function draw(job) {
    fill(page.heading, h('h1', {}, job.name), h('span', { className: 'dim' }, describeInput(job)));
    fill(page.root, h('div', { className: 'empty job-state' }, ...describeState(job)));
  }
  draw(first);
  watch.onChange(draw);
}

/** @param {Job} job */
function viewOf(job) {
  if (job.kind === 'verification') return job.state === 'done' ? showVerification : showState;

  const hasFrames = job.progress.frames_done > 0;
  if (job.kind === 'live' && !hasEnded(job) && !(hasFrames && query().frame)) return showLive;
  return hasFrames ? showReview : showState;
}

/**
 * @param {Page} page
 * @param {string} id
 */
export async function showJob(page, id) {
  /** @type {Job} */
  const job = await get(`/v1/jobs/${id}`);
  if (page.signal.aborted) return;

  const view = viewOf(job);
  const watch = watchJob(job, view === showReview || hasEnded(job) ? REVIEW_POLL_MS : POLL_MS, page.signal);
  watch.onChange((latest, before) => {
    const wasRetried = hasEnded(before) && !hasEnded(latest);
    if (wasRetried || viewOf(latest) !== view) page.reopen();
  });

  document.title = `${job.name} · Vergence`;
  showJobActions(page, job, watch);
  view(page, job, watch);
}
