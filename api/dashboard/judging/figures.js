/** Parts of a report that both the review and the live page show. */
import { figure, h } from '../ui/dom.js';
import { fixed, share, signed } from '../ui/format.js';

/** @typedef {import('../types.js').Rig} Rig */

/** @param {?import('../types.js').Zones} zones */
export function zoneBar(zones) {
  if (!zones) return null;
  const parts = /** @type {const} */ ([['cvr', 'comfortable'], ['ncvr', 'uncomfortable'], ['div', 'divergent']]);

  const bar = h('div', { className: 'zone-bar' });
  for (const [zone] of parts.filter(([each]) => zones[each] > 0)) {
    bar.appendChild(h('i', { className: `swatch ${zone}` })).style.flexGrow = String(1000 * zones[zone]);
  }
  return h('div', {}, bar, h('div', { className: 'figures' }, ...parts.map(([zone, label]) => figure(label, share(zones[zone])))));
}

/** @param {import('../types.js').Summary} summary */
export function confidenceOf({ confidence, low_confidence: low }) {
  return `${fixed(confidence, 2)}${low ? ' low' : ''}`;
}

/** @param {import('../types.js').Summary} summary */
export function confidenceFigure(summary) {
  return figure('confidence', confidenceOf(summary), summary.low_confidence ? 'confidence low' : 'confidence');
}

/**
 * The right eye against the left.
 * @param {?Rig | undefined} rig
 * @param {Rig} [spread] Of a shot's frames.
 */
export function rigFigures(rig, spread) {
  const vertical = /** @type {const} */ ({ flat: ['vertical_percent', 'lower', ' %'], headset: ['vertical_deg', 'lower', '°'] });
  const axes = /** @type {const} */ ([rig && 'vertical_deg' in rig ? vertical.headset : vertical.flat, ['rotation_deg', 'clockwise', '°'],
    ['zoom_percent', 'larger', ' %'], ['keystone_percent', 'keystone', ' %']]);

  return h('div', { className: 'figures rig' }, ...axes.map(([axis, label, unit]) => {
    const element = figure(label, signed(rig?.[axis], unit));
    if (typeof spread?.[axis] === 'number') element.append(h('span', {}, `± ${fixed(spread[axis], 2)}`));
    return element;
  }));
}

/** @param {?import('../types.js').Advice | undefined} advice */
export function adviceSentences(advice) {
  return Object.entries(advice?.text ?? {}).map(([topic, text]) => text && h('p', { className: topic === 'caution' ? 'cause' : '' }, text));
}
