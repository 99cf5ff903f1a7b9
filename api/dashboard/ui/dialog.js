/** Modal dialogs. */
import { button, h } from './dom.js';

/**
 * Shows a form over the page. Escape closes it, and it is removed once closed.
 * @param {string} title
 * @param {() => void} onSubmit
 * @param {import('./dom.js').Child[]} children
 */
export function openDialog(title, onSubmit, ...children) {
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    onSubmit();
  }

  // The page behind must not take the keys as its shortcuts.
  const dialog = h('dialog', { ariaLabel: title, onclose: () => dialog.remove(), onkeydown: (event) => event.stopPropagation() },
    h('form', { className: 'panel', onsubmit }, h('h1', {}, title), ...children));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before something that cannot be undone.
 * @param {string} title
 * @param {string} text
 * @param {string} verb The label of the button that goes ahead.
 * @returns {Promise<boolean>}
 */
export function confirmDialog(title, text, verb) {
  const dialog = openDialog(title, () => dialog.close(verb), h('p', {}, text),
    h('div', { className: 'row footer' }, button('Cancel', () => dialog.close()), h('button', { className: 'danger' }, verb)));
  return new Promise((resolve) => dialog.addEventListener('close', () => resolve(dialog.returnValue === verb)));
}
