/** Work that goes on in the background, and the line that tells when it fails. */
import { Refusal } from './api.js';
import { sentence } from './format.js';

const line = /** @type {HTMLElement} */ (document.getElementById('trouble'));

/** @type {?object} The task whose failure is on show; only its success takes the line away. */
let troubled = null;

export function clearTrouble() {
  line.hidden = true;
}

/**
 * @param {() => Promise<unknown>} task
 * @param {AbortSignal} signal
 */
export async function attempt(task, signal) {
  try {
    await task();
    if (troubled === task) clearTrouble();
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Refusal)) reportError(error);
    else if (error.status === 401) dispatchEvent(new Event('signed-out'));
    troubled = task;
    line.textContent = sentence(error instanceof Error ? error.message : String(error));
    line.hidden = error instanceof Refusal && error.status === 401;
  }
}

/**
 * Returns a trigger that runs the task one at a time. However often it is pulled meanwhile, the task runs once more, so
 * scrubbing goes as fast as the replies come and ends on the last place asked for.
 * @param {() => Promise<unknown>} task
 * @param {AbortSignal} signal
 */
export function latest(task, signal) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted && !signal.aborted) {
      wanted = false;
      await attempt(task, signal);
    }
    running = false;
  };
}

/**
 * Runs the task now, and again after each pause while the tab is on show. Returns a trigger to run it sooner.
 * @param {() => Promise<unknown>} task
 * @param {number} pauseMs
 * @param {AbortSignal} signal
 */
export function poll(task, pauseMs, signal) {
  const trigger = latest(task, signal);
  const loop = async () => {
    if (!document.hidden) await trigger();
    if (!signal.aborted) setTimeout(loop, pauseMs);
  };
  void loop();
  return trigger;
}
