/** A batch's totals. */
import { badge, h } from '../ui/dom.js';

/** @typedef {{pass: number, warn: number, fail: number, pending: number}} Counts */

const KINDS = /** @type {const} */ (['fail', 'warn', 'pass', 'pending']);

/** @param {Counts} counts */
export function countsBar(counts) {
  const present = KINDS.filter((kind) => counts[kind] > 0);
  const bar = h('div', { className: 'counts-bar' });
  for (const kind of present) bar.appendChild(h('i', { className: kind })).style.flexGrow = String(counts[kind]);

  const words = present.map((kind) => {
    const text = `${counts[kind]} ${kind}`;
    return kind === 'pending' ? h('span', { className: 'badge dim' }, text) : badge(kind, text);
  });
  return h('div', { className: 'counts' }, bar, h('div', { className: 'row' }, ...words));
}
