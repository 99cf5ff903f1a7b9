/** What can be done to a job as a whole. */
import { batchAddress, judging, link } from '../app/address.js';
import { call, conditionalGetter } from '../app/api.js';
import { attempt, poll } from '../app/tasks.js';
import { openNewVersion, openSubmitAgain } from '../submit/dialog.js';
import { confirmDialog } from '../ui/dialog.js';
import { button, fill } from '../ui/dom.js';
import { hasEnded } from './status.js';

/** @typedef {import('../types.js').Job} Job */

const POLL_MS = 2000;

/**
 * @param {Job} job
 * @param {() => void} onDone
 * @param {AbortSignal} signal
 */
export function stopButton(job, onDone, signal) {
  return button('Stop', async () => {
    if (!await confirmDialog(`Stop ${job.name}?`, 'What has been measured is kept, but the job cannot go on from there.', 'Stop the job')) return;
    await attempt(() => call(`/v1/jobs/${job.id}/stop`, { method: 'POST' }).then(onDone), signal);
  });
}

/**
 * @param {Job} job
 * @param {() => void} onDone
 * @param {AbortSignal} signal
 */
export function deleteButton(job, onDone, signal) {
  return button('Delete', async () => {
    if (!await confirmDialog(`Delete ${job.name}?`, 'Its results and its waivers go with it.', 'Delete the job')) return;
    await attempt(() => call(`/v1/jobs/${job.id}`, { method: 'DELETE' }).then(onDone), signal);
  });
}

/** @param {Job} job */
export function resubmitButton(job) {
  if (job.kind !== 'file' || !hasEnded(job)) return null;
  return job.measured === false ? button('Submit again', () => openSubmitAgain(job)) : button('New version', () => openNewVersion(job));
}

/**
 * Fills the header of a job's page, whichever view it has.
 * @param {import('../types.js').Page} page
 * @param {Job} job
 */
export function showJobActions(page, job) {
  const { batch } = job;
  const batchLink = batch && link(() => batchAddress(batch, judging(['second_screen'])), `Batch ${batch}`);
  const stop = stopButton(job, () => {}, page.signal);
  const draw = () => fill(page.actions, batchLink, !page.readOnly && (hasEnded(job) ? resubmitButton(job) : stop));
  draw();

  const read = conditionalGetter();
  poll(async () => {
    if (hasEnded(job)) return;
    job = await read(`/v1/jobs/${job.id}`) ?? job;
    if (hasEnded(job)) draw();
  }, POLL_MS, page.signal);
}
