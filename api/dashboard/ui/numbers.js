/** Numbers as people type them. A browser's own number field drops what it does not expect, so that -1,5 becomes -15. */

/** @typedef {{label: string, unit: string, min: number, max: number}} Quantity */

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** In 1,500 the comma may mark the decimals or the thousands. */
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/**
 * Takes a decimal point or comma, any dash as a minus, and the unit after the number.
 * @param {string} text
 * @param {Quantity} quantity
 * @returns {{value: number, problem?: undefined} | {value?: undefined, problem: string}}
 */
export function parseNumber(text, { label, unit, min, max }) {
  let typed = text.normalize('NFKC').replace(/[−‐–—]/g, '-').trim().replace(/^([+-])\s+/, '$1');
  if (unit && typed.toLowerCase().endsWith(unit)) typed = typed.slice(0, -unit.length).trimEnd();

  if (AMBIGUOUS.test(typed)) return { problem: `${label}: write ${typed.replace(',', '')} or ${typed.replace(',', '.')}.` };
  const decimal = typed.replace(',', '.');
  if (!DECIMAL.test(decimal)) return { problem: `${label}: “${text.trim()}” is not a number.` };

  const value = Number(decimal);
  if (value < min || value > max) return { problem: `${label} must be from ${min} to ${`${max} ${unit}`.trim()}.` };
  return { value };
}
