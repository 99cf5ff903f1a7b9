/** The review page's keyboard. */

/** @typedef {Record<string, (shifted: boolean) => void>} KeyActions By the key's name, in lower case. */

/** These act again while they are held down. */
const REPEATING = ['arrowleft', 'arrowright', 'n', 'p', 'w'];

/** @param {KeyboardEvent} event */
function belongsToControl({ target, key }) {
  if (!(target instanceof Element)) return false;

  // A menu keeps the focus after a choice. It has no use for Space once it is closed, as the arrows open it too.
  return Boolean(target.closest('input, dialog')) || (target.matches('select') && key !== ' ');
}

/**
 * Space plays whatever has the focus, as in an editing system. Enter presses a button.
 * @param {KeyActions} actions
 * @param {AbortSignal} signal
 */
export function bindKeys(actions, signal) {
  addEventListener('keydown', (event) => {
    const key = event.key.toLowerCase();
    if (belongsToControl(event) || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, key)) return;

    event.preventDefault();
    if (!event.repeat || REPEATING.includes(key)) actions[key](event.shiftKey);
  }, { signal });

  // Firefox presses the focused button when Space comes up, even if its going down was handled.
  addEventListener('keyup', (event) => {
    if (event.key === ' ' && !belongsToControl(event)) event.preventDefault();
  }, { signal });
}
