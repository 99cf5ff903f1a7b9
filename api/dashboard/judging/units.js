/** Depth in the display's own unit: percent of the width on a flat screen, and degrees and metres in a headset. */
import { figure, h } from '../ui/dom.js';
import { counted, signed } from '../ui/format.js';

/**
 * @typedef {import('../types.js').Viewing} Viewing
 * @typedef {Pick<import('../types.js').Summary, 'disparity_percent' | 'disparity_deg'>} Measured A frame, a shot or a clip.
 */

/** @type {Record<string, string>} By the API's name for the unit. The others are percentages. */
const SYMBOLS = { degrees: '°', 'degrees-per-second': '°/s', 'percent-per-second': ' %/s', frames: ' frames' };

/** @param {Viewing} viewing */
export const isHeadset = (viewing) => viewing.screen === 'headset';

/** @param {Viewing} viewing */
export const depthSymbol = (viewing) => (isHeadset(viewing) ? '°' : ' %');

/** @param {string} unit A finding's. */
export const symbolOf = (unit) => SYMBOLS[unit] ?? ' %';

/** @param {Viewing} viewing */
export const limitsOf = (viewing) => viewing.limits_deg ?? viewing.limits_percent;

/** @param {Measured} measured */
export const depthOf = (measured) => measured.disparity_deg ?? measured.disparity_percent;

/**
 * How far away a disparity appears in a headset: the two rays meet at eyes / (2 tan(angle / 2)).
 * @param {number} degrees
 * @param {Viewing} viewing
 */
export function distanceText(degrees, viewing) {
  const metres = viewing.eye_separation_mm / 1000 / (2 * Math.tan((-degrees * Math.PI) / 360));
  return metres > 0 && metres < 100 ? `${metres.toPrecision(2)} m` : '∞';
}

/**
 * @param {string} label
 * @param {number | undefined} disparity In the display's unit.
 * @param {Viewing} viewing
 */
export function depthFigure(label, disparity, viewing) {
  const element = figure(label, signed(disparity, depthSymbol(viewing)), 'depth');
  if (isHeadset(viewing) && disparity !== undefined) element.lastElementChild?.append(h('small', {}, ` ${distanceText(disparity, viewing)}`));
  return element;
}

/**
 * A finding's value, or a waiver's.
 * @param {?number | undefined} value
 * @param {?string | undefined} unit
 */
export function valueText(value, unit) {
  if (!unit || typeof value !== 'number') return '';
  if (unit === 'frames' && Number.isInteger(value)) return (value < 0 ? '−' : '+') + counted(Math.abs(value), 'frame');
  return signed(value, symbolOf(unit));
}
