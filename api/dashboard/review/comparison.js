/** This version against the one before: that one's verdict, and the findings as new, remaining and fixed. */
import { jobAddress, judging, link } from '../app/address.js';
import { valueText } from '../judging/units.js';
import { reasonLines } from '../judging/verdicts.js';
import { badge, h, panel } from '../ui/dom.js';
import { sentence } from '../ui/format.js';
import { findingSummary, keyOf } from './findings.js';

/**
 * @typedef {import('../types.js').Finding} Finding
 * @typedef {import('../types.js').Comparison} Comparison
 */

/**
 * @param {string} title
 * @param {Finding[]} findings
 * @param {(finding: Finding) => HTMLElement} entry
 */
function section(title, findings, entry) {
  return findings.length > 0 && h('section', { ariaLabel: title }, h('h2', { className: 'list-note' }, `${title} · ${findings.length}`),
    h('ul', {}, ...findings.map((finding) => h('li', {}, entry(finding)))));
}

/**
 * @param {Comparison | string | undefined} comparison Or why there is none.
 * @param {(finding: Finding) => void} onChosen
 */
export function comparisonParts(comparison, onChosen) {
  if (typeof comparison !== 'object') {
    return [h('p', { className: 'dim list-note' }, comparison ? sentence(comparison) : 'The comparison is not ready yet.')];
  }
  const { previous } = comparison;

  /** @param {Finding} finding */
  const here = (finding) => {
    const values = [finding.previous_value, finding.value].map((value) => valueText(value, finding.unit));
    return h('button', { type: 'button', className: 'entry', onclick: () => onChosen(finding) },
      ...findingSummary(finding, values.filter(Boolean).join(' → ')));
  };

  /** @param {Finding} finding Its frames are the previous version's, so it opens there. */
  const there = (finding) => {
    const anchor = link(() => jobAddress(previous.id, { ...judging(), finding: keyOf(finding) }), ...findingSummary(finding));
    return Object.assign(anchor, { className: 'entry', title: 'Open in the previous version' });
  };

  return [
    panel('Previous version',
      h('div', { className: 'row' }, badge(previous.verdict), link(() => jobAddress(previous.id, judging()), previous.name)),
      h('div', { className: 'dim' }, ...reasonLines(previous))),
    section('New', comparison.new, here),
    section('Remaining', comparison.remaining, here),
    section('Fixed', comparison.fixed, there),
    section('Not measured in this version', comparison.unchecked, there),
  ];
}
