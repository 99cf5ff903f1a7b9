/** What can be done to a job as a whole. */
import { batchAddress, judging, link } from '../app/address.js';
import { call } from '../app/api.js';
import { attempt } from '../app/tasks.js';
import { openNewVersion, openSubmitAgain } from '../submit/dialog.js';
import { confirmDialog } from '../ui/dialog.js';
import { button, fill } from '../ui/dom.js';
import { hasEnded } from './status.js';

/** @typedef {import('../types.js').Job} Job */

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
 * @param {import('./watch.js').Watch} watch
 */
export function showJobActions(page, job, watch) {
  const { batch } = job;
  const batchLink = batch && link(() => batchAddress(batch, judging(['second_screen'])), `Batch ${batch}`);
  const stop = stopButton(job, watch.reload, page.signal);

  /** @param {Job} latest */
  const draw = (latest) => fill(page.actions, batchLink, !page.readOnly && (hasEnded(latest) ? resubmitButton(latest) : stop));
  draw(job);
  watch.onChange((latest, before) => hasEnded(latest) !== hasEnded(before) && draw(latest));
}
