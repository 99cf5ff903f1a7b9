/** Parts of a report that both the review and the live page show. */
import { figure, h } from '../ui/dom.js';
import { fixed, share, signed } from '../ui/format.js';

/** @typedef {import('../types.js').Rig} Rig */

/** @type {[keyof import('../types.js').Zones, string][]} */
export const ZONES = [['cvr', 'comfortable'], ['ncvr', 'uncomfortable'], ['div', 'divergent']];

/** @param {?import('../types.js').Zones} zones */
export function zoneBar(zones) {
  if (!zones) return null;

  const bar = h('div', { className: 'zone-bar' });
  for (const [zone] of ZONES.filter(([each]) => zones[each] > 0)) {
    bar.appendChild(h('i', { className: `swatch ${zone}` })).style.flexGrow = String(1000 * zones[zone]);
  }
  return h('div', {}, bar, h('div', { className: 'figures' }, ...ZONES.map(([zone, label]) => figure(label, share(zones[zone])))));
}

/** @param {import('../types.js').Summary} summary */
export function confidenceFigure({ confidence, low_confidence: low }) {
  return low ? figure('confidence', `${fixed(confidence, 2)} low`, 'low') : figure('confidence', fixed(confidence, 2));
}

/**
 * The right eye against the left.
 * @param {?Rig | undefined} rig
 * @param {Rig} [spread] Of a shot's frames.
 */
export function rigFigures(rig, spread) {
  /** @type {[keyof Rig, string, string][]} */
  const axes = [rig && 'vertical_deg' in rig ? ['vertical_deg', 'lower', '°'] : ['vertical_percent', 'lower', ' %'],
    ['rotation_deg', 'clockwise', '°'], ['zoom_percent', 'larger', ' %'], ['keystone_percent', 'keystone', ' %']];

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
