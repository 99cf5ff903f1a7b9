/** Background tasks, and the line that shows their errors. */
import { ApiError } from './api.js';
import { sentence } from './format.js';

const line = /** @type {HTMLElement} */ (document.getElementById('error'));

/** @type {?object} The task whose failure is shown; only its success hides the line. */
let failedTask = null;

export function clearError() {
  line.hidden = true;
}

/**
 * @param {() => Promise<unknown>} task
 * @param {AbortSignal} signal
 */
export async function attempt(task, signal) {
  try {
    await task();
    if (failedTask === task) clearError();
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof ApiError)) reportError(error);
    else if (error.status === 401) dispatchEvent(new Event('signed-out'));

    failedTask = task;
    line.textContent = sentence(error instanceof Error ? error.message : String(error));
    line.hidden = error instanceof ApiError && error.status === 401;
  }
}

/**
 * Returns a trigger that runs the task one at a time. However often it is called meanwhile, the task runs once more, so
 * scrubbing goes as fast as the replies come and ends on the last place asked for.
 * @param {() => Promise<unknown>} task
 * @param {AbortSignal} signal
 */
export function coalesce(task, signal) {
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
 * Runs the task now, and again after each pause while the tab is visible. Returns a trigger to run it sooner.
 * @param {() => Promise<unknown>} task
 * @param {number} pauseMs
 * @param {AbortSignal} signal
 */
export function poll(task, pauseMs, signal) {
  const trigger = coalesce(task, signal);
  const loop = async () => {
    if (!document.hidden) await trigger();
    if (!signal.aborted) setTimeout(loop, pauseMs);
  };
  void loop();
  return trigger;
}
