/** Background tasks, and the lines that show their errors. An error stays until its own task succeeds. */
import { button, fill, h } from '../ui/dom.js';
import { sentence } from '../ui/format.js';
import { ApiError } from './api.js';

/** @typedef {() => Promise<unknown>} Task */

/** Something that the user cannot do, as against a fault of ours. */
export class Refusal extends Error {}

const RETRY_MS = 1000;

const lines = /** @type {HTMLElement} */ (document.getElementById('errors'));

/** @type {Map<Task, {text: string, dismissible: boolean}>} */
const failures = new Map();

function drawErrors() {
  // Tasks that fail for one cause share a line.
  const byText = new Map([...failures].map(([task, failure]) => [failure.text, { task, ...failure }]));
  fill(lines, ...[...byText.values()].map(({ task, text, dismissible }) =>
    h('div', { className: 'row' }, h('p', { className: 'grow' }, text), dismissible && button('Dismiss', () => clearError(task)))));
}

/** @param {Task} task */
function clearError(task) {
  if (failures.delete(task)) drawErrors();
}

export function clearErrors() {
  failures.clear();
  drawErrors();
}

/**
 * @param {Task} task
 * @param {unknown} error
 * @param {boolean} isAction Whether the user asked for it once. Nothing will try it again, so its error is history.
 */
function showError(task, error, isAction) {
  if (error instanceof ApiError && error.status === 401) return void dispatchEvent(new Event('signed-out'));
  if (!(error instanceof ApiError || error instanceof Refusal)) reportError(error);

  const unanswered = isAction && error instanceof ApiError && error.status === 0;
  const text = unanswered ? 'The daemon did not answer, so that may not have been done.' : sentence(/** @type {Error} */ (error).message);
  if (failures.get(task)?.text === text) return;

  failures.set(task, { text, dismissible: isAction });
  drawErrors();
}

/**
 * Runs something that the user asked for, once.
 * @param {Task} task
 * @param {AbortSignal} signal
 */
export async function attempt(task, signal) {
  for (const [earlier, { dismissible }] of failures) if (dismissible) clearError(earlier);
  try {
    await task();
  } catch (error) {
    if (!signal.aborted) showError(task, error, true);
  }
}

/**
 * Returns a trigger that runs the task one at a time. However often it is called meanwhile, the task runs once more, so
 * scrubbing goes as fast as the replies come and ends on the last place asked for. While the daemon is away or busy, the
 * task is tried again.
 * @param {Task} task
 * @param {AbortSignal} signal
 */
export function coalesce(task, signal) {
  let running = false;
  let wanted = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let retry;

  async function run() {
    clearTimeout(retry);
    try {
      await task();
      clearError(task);
    } catch (error) {
      if (signal.aborted) return;
      showError(task, error, false);
      if (error instanceof ApiError && error.isTemporary) retry = setTimeout(trigger, RETRY_MS);
    }
  }

  async function trigger() {
    wanted = true;
    if (running) return;

    running = true;
    while (wanted && !signal.aborted) {
      wanted = false;
      await run();
    }
    running = false;
  }
  return trigger;
}

/**
 * Runs the task now, and again after each pause while the tab is visible. Returns a trigger to run it sooner.
 * @param {Task} task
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
