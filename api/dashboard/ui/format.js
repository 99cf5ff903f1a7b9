/** Numbers as people read them. A missing one is a dash, never a zero. */
import { namingControls } from './options.js';

export const MISSING = '—';

const DATE_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** @param {string} time As the API gives it. */
export function dateAndTime(time) {
  return DATE_FORMAT.format(new Date(time));
}

/**
 * @param {?number | undefined} value
 * @param {number} decimals
 */
export function fixed(value, decimals) {
  return typeof value === 'number' ? value.toFixed(decimals) : MISSING;
}

/**
 * @param {?number | undefined} value
 * @param {string} [unit]
 */
export function signed(value, unit = ' %') {
  if (typeof value !== 'number') return MISSING;
  const size = Math.abs(value).toFixed(2);
  if (Number(size) === 0) return `${size}${unit}`;
  return `${value < 0 ? '−' : '+'}${size}${unit}`;
}

/** @param {?number | undefined} fraction From 0 to 1. */
export function share(fraction) {
  if (typeof fraction !== 'number') return MISSING;
  return fraction > 0 && fraction < 0.001 ? '< 0.1 %' : `${(100 * fraction).toFixed(1)} %`;
}

/**
 * @param {number} count
 * @param {string} noun One whose plural ends in s.
 */
export function counted(count, noun) {
  return `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @param {string} text A clause from the API. */
export function sentence(text) {
  // A file's or an option's name keeps its case.
  const capitalised = namingControls(text).replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());

  // No line ends between a number and its unit.
  return capitalised.replace(/(?<=\d) (?=(%|mm?|px|s)(?!\p{L}))/gu, '\u00a0') + (text.endsWith('.') ? '' : '.');
}

/** @param {{number: ?number, name: ?string}} shot It has a name if the job has an edit. */
export function shotName({ number, name }) {
  return name ?? `Shot ${number}`;
}

/** @param {string} reason Why a frame has no score. */
export function unmeasured(reason) {
  return `Not measured: ${reason.replaceAll('-', ' ')}`;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
