/** Follows the job of a page, for all that shows it. One that has ended still changes when a colleague waives a finding. */
import { get } from '../app/api.js';
import { poll } from '../app/tasks.js';

/**
 * @typedef {import('../types.js').Job} Job
 * @typedef {(job: Job, before: Job) => unknown} Listener The job is not read again until it has finished.
 * @typedef {ReturnType<typeof watchJob>} Watch
 */

/**
 * @param {Job} job
 * @param {number} pauseMs
 * @param {AbortSignal} signal
 */
export function watchJob(job, pauseMs, signal) {
  /** @type {Listener[]} */
  const listeners = [];
  let seen = JSON.stringify(job);

  const read = poll(async () => {
    /** @type {Job} */
    const latest = await get(`/v1/jobs/${job.id}`);
    if (JSON.stringify(latest) === seen) return;

    const before = job;
    job = latest;
    seen = JSON.stringify(latest);
    for (const listener of listeners) if (!signal.aborted) await listener(job, before);
  }, pauseMs, signal);

  return {
    /** @param {Listener} listener */
    onChange(listener) {
      listeners.push(listener);
    },

    /** Reads the job now, and calls the listeners even if it is the same. */
    reload() {
      seen = '';
      void read();
    },
  };
}
