/** A verdict and its reasons, as every page gives them. */
import { badge, h } from '../ui/dom.js';
import { sentence } from '../ui/format.js';

/** @typedef {import('../types.js').Grade} Grade */

/**
 * What is still to come can only make a verdict worse, so until then only a failure is sure.
 * @param {?Grade} verdict
 * @param {boolean} isComplete
 */
export function verdictBadge(verdict, isComplete) {
  return (isComplete || verdict === 'fail') && verdict ? badge(verdict) : h('span', { className: 'badge dim' }, 'pending');
}

/**
 * Under a failure, the shots that only warn are left to the lists.
 * @param {{verdict: ?Grade, reasons: import('../types.js').Message[]}} judged
 */
export function reasonLines({ verdict, reasons }) {
  return reasons.filter(({ code, severity }) => code !== 'findings' || severity === verdict)
    .map(({ code, detail }) => h('p', { className: code === 'findings' ? '' : 'cause' }, sentence(detail)));
}

/** Lies over a verdict, and shows while that is hidden as outdated. */
export function noVerdict() {
  return h('p', { className: 'no-verdict dim' }, 'No verdict for these choices yet.');
}
