/** Labelled controls for options. Each tells what the user chose, and shows what it is given. */
import { field, fill, h, select } from './dom.js';
import { parseNumber } from './numbers.js';
import { OPTIONS } from './options.js';

/**
 * @typedef {object} Control
 * @property {string} name
 * @property {HTMLElement} element
 * @property {HTMLInputElement | HTMLSelectElement} input
 * @property {(value: string) => void} show
 * @property {() => string | undefined} [problem] What is wrong with the value that it shows.
 *
 * @typedef {(value: string) => void} OnChosen
 */

/** Typing counts after this pause, so that "-" and "0" on the way to -0.5 are not judged. */
const TYPING_PAUSE_MS = 500;

/**
 * @param {string} name
 * @param {string} label
 * @param {string[][]} choices Each a value and its label.
 * @param {OnChosen} onChosen
 */
export function choiceControl(name, label, choices, onChosen) {
  const input = select(name, choices);
  input.onchange = () => onChosen(input.value);

  /** @param {string} value One that is not among the choices is added, so that the control never shows another. */
  function show(value) {
    if (![...input.options].some((option) => option.value === value)) input.append(h('option', { value }, value));
    input.value = value;
  }

  /** @param {string[][]} others */
  function setChoices(others) {
    const { value } = input;
    fill(input, ...select(name, others).options);
    show(value);
  }
  return { name, element: field(label, input), input, show, setChoices };
}

/**
 * @param {import('./numbers.js').Quantity} quantity
 * @param {HTMLInputElement} input
 */
export function quantityField({ label, unit }, input) {
  return field(unit ? `${label}, ${unit}` : label, input);
}

/**
 * @param {string} name
 * @param {import('./numbers.js').Quantity} quantity
 * @param {OnChosen} onChosen Gets the number in the API's form or, if it is none or out of range, the text as typed.
 */
export function numberControl(name, quantity, onChosen) {
  // A phone's decimal keypad has no minus.
  const input = h('input', { name, autocomplete: 'off', inputMode: quantity.min < 0 ? 'text' : 'decimal' });
  const typed = () => String(parseNumber(input.value, quantity).value ?? input.value.trim());
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let pause;
  let shown = '';

  input.onchange = () => {
    clearTimeout(pause);
    if (input.isConnected) onChosen(typed());
  };
  input.oninput = () => {
    clearTimeout(pause);
    pause = setTimeout(() => input.dispatchEvent(new Event('change')), TYPING_PAUSE_MS);
  };

  const problem = () => (shown ? parseNumber(shown, quantity).problem : undefined);

  /** @param {string} value */
  function show(value) {
    if (value !== shown && value !== typed()) input.value = value;
    shown = value;
    input.ariaInvalid = String(Boolean(problem()));
  }
  return { name, element: quantityField(quantity, input), input, show, problem };
}

/**
 * The control that suits one of the API's options.
 * @param {string} name
 * @param {OnChosen} onChosen
 * @returns {Control}
 */
export function optionControl(name, onChosen) {
  const { label, choices, range, isSwitch, hint = '' } = OPTIONS[name];
  if (choices) return choiceControl(name, label, choices, onChosen);
  if (range) return numberControl(name, { label, ...range }, onChosen);

  if (isSwitch) {
    const input = h('input', { name, type: 'checkbox', onchange: () => onChosen(input.checked ? 'true' : '') });
    return { name, element: h('label', { className: 'switch' }, input, label), input, show: (value) => { input.checked = value === 'true'; } };
  }

  const input = h('input', { name, autocomplete: 'off', placeholder: hint, oninput: () => onChosen(input.value.trim()) });
  return { name, element: field(label, input), input, show: (value) => { if (value !== input.value.trim()) input.value = value; } };
}

/**
 * Shows each control its value, and writes what is wrong with them into `message`. Returns whether all are right.
 * @param {Control[]} controls
 * @param {Readonly<import('../types.js').Query>} values
 * @param {HTMLElement} message
 */
export function showValues(controls, values, message) {
  for (const control of controls) control.show(values[control.name] ?? '');

  message.textContent = controls.flatMap((control) => control.problem?.() ?? []).join(' ');
  message.hidden = !message.textContent;
  return message.hidden;
}
