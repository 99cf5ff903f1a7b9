/** Keyboard shortcuts for a page with a picture. */

/** @typedef {Record<string, (shifted: boolean) => void>} KeyActions By the key's name, in lower case. */

/** These act again while they are held down. */
const REPEATING = ['arrowleft', 'arrowright', 'n', 'p', 'w'];

/** @param {KeyboardEvent} event */
function belongsToControl({ target }) {
  return target instanceof Element && Boolean(target.closest('input, select, dialog'));
}

/**
 * A menu that kept the focus after a click would take the next shortcut as a choice: C for Cinema.
 * @param {AbortSignal} signal
 */
function releaseClickedMenus(signal) {
  let byPointer = false;
  addEventListener('pointerdown', () => { byPointer = true; }, { signal });
  addEventListener('keydown', () => { byPointer = false; }, { signal });
  addEventListener('change', ({ target }) => {
    if (byPointer && target instanceof HTMLSelectElement) target.blur();
  }, { signal });
}

/**
 * Space plays whatever has the focus, as in an editing system. Enter presses a button.
 * @param {KeyActions} actions
 * @param {AbortSignal} signal
 */
export function bindKeys(actions, signal) {
  releaseClickedMenus(signal);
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
