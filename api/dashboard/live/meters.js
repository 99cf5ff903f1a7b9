/** The meters of a live rig: near, far and range, graded by the profile as the verdict is. */
import { depthBounds } from '../judging/limits.js';
import { depthOf, depthSymbol, distanceText, isHeadset, limitsOf } from '../judging/units.js';
import { badge, h } from '../ui/dom.js';
import { MISSING, fixed, signed } from '../ui/format.js';

/**
 * @typedef {import('../types.js').Grade} Grade
 * @typedef {import('../types.js').Recent} Recent
 * @typedef {{near: number, far: number}} Span
 */

/**
 * The worse of what the reading's size gives, and of any finding that still goes on. A finding can be the worse: a warning
 * fails once it has lasted longer than the profile allows.
 * @param {number} size How far the reading lies from the screen.
 * @param {{warn: number, fail: number}} bounds
 * @param {string[]} types Of the findings that it can raise.
 * @param {Recent} recent
 * @returns {Grade}
 */
function gradeOf(size, bounds, types, recent) {
  const ongoing = recent.findings.filter((each) => types.includes(each.type) && each.last_frame === recent.last_frame && !each.waiver);
  if (size >= bounds.fail || ongoing.some(({ severity }) => severity === 'fail')) return 'fail';
  return size >= bounds.warn || ongoing.length ? 'warn' : 'pass';
}

/**
 * @param {Span} depth
 * @param {Recent} recent
 * @returns {[Grade, string][]} For near, far and the range.
 */
function statesOf(depth, recent) {
  const [bounds, limits] = [depthBounds(recent.profile), limitsOf(recent.viewing)];
  const near = gradeOf(-depth.near, bounds.near, ['too-near'], recent);
  const far = gradeOf(depth.far, bounds.far, ['too-far', 'divergence'], recent);
  const farFault = depth.far >= limits.divergence ? 'diverges' : 'too far';
  const allowed = Math.min(bounds.near.warn, -limits.near) + Math.min(bounds.far.warn, limits.far);

  return [[near, near === 'pass' ? 'ok' : 'too near'], [far, far === 'pass' ? 'ok' : farFault],
    depth.far - depth.near < allowed ? ['pass', 'fits'] : ['warn', 'too deep']];
}

/**
 * @param {Recent} recent
 * @returns {?Span}
 */
function peakOf({ peak }) {
  return peak && { near: peak.near_deg ?? peak.near_percent, far: peak.far_deg ?? peak.far_percent };
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} peak
 * @param {[Grade, string]} [state]
 */
function meter(label, value, peak, state) {
  return h('div', { className: `meter ${state?.[0] ?? ''}` },
    h('div', { className: 'row' }, h('span', { className: 'grow' }, label), state && badge(...state)),
    h('b', {}, value), h('span', { className: 'peak' }, `peak ${peak}`));
}

/**
 * @param {?import('../types.js').Frame} frame
 * @param {?Recent} recent
 */
export function meters(frame, recent) {
  const depth = frame && depthOf(frame);
  const peak = recent && peakOf(recent);
  const [near, far, range] = depth && recent ? statesOf(depth, recent) : [];

  // A frame can come before the first advice, and must then tell its unit itself.
  const symbolOfFrame = frame?.disparity_deg ? '°' : ' %';
  const symbol = recent ? depthSymbol(recent.viewing) : symbolOfFrame;
  const size = (/** @type {?Span} */ span) => (span ? fixed(span.far - span.near, 2) + symbol : MISSING);
  const at = (/** @type {number | undefined} */ degrees) =>
    (recent && isHeadset(recent.viewing) && degrees !== undefined ? ` at ${distanceText(degrees, recent.viewing)}` : '');

  return [meter(`Near${at(depth?.near)}`, signed(depth?.near, symbol), signed(peak?.near, symbol) + at(peak?.near), near),
    meter(`Far${at(depth?.far)}`, signed(depth?.far, symbol), signed(peak?.far, symbol), far),
    meter('Range', size(depth), size(peak), range)];
}
