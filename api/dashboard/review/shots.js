/** The table of shots, and the advice for one of them. */
import { adviceSentences, rigFigures, zoneBar } from '../judging/figures.js';
import { depthOf, depthSymbol } from '../judging/units.js';
import { badge, button, h, panel, table } from '../ui/dom.js';
import { fixed, shotName, signed } from '../ui/format.js';

/**
 * @typedef {import('../types.js').Report} Report
 * @typedef {import('../types.js').Shot} Shot
 */

/** A longer table is cut to the shots that do not pass, to keep the page quick. */
const MAX_ROWS = 500;

/**
 * @param {Report} report
 * @param {number} frame
 */
export function shotAt(report, frame) {
  return report.shots.find((shot) => shot.first_frame <= frame && frame <= shot.last_frame);
}

/**
 * @param {Shot} shot
 * @param {(frame: number) => void} goTo
 */
function shotRow(shot, goTo) {
  const depth = depthOf(shot);
  const name = Object.assign(button(shotName(shot), () => goTo(shot.first_frame)), { className: 'link shot-name', title: shotName(shot) });
  const row = h('tr', {},
    h('td', {}, name, h('div', { className: 'dim' }, shot.first_timecode, shot.low_confidence && h('span', { className: 'low' }, ' low confidence'))),
    h('td', {}, badge(shot.verdict)),
    ...[signed(depth?.near, ''), signed(depth?.far, ''), fixed(shot.score, 1)].map((text) => h('td', {}, text)));

  row.dataset.shot = String(shot.number);
  return row;
}

/**
 * @param {Report} report
 * @param {(frame: number) => void} goTo
 */
export function shotsParts({ shots, counts, summary, viewing }, goTo) {
  const listed = shots.length > MAX_ROWS ? shots.filter((shot) => shot.verdict !== 'pass').slice(0, MAX_ROWS) : shots;
  const unit = depthSymbol(viewing).trim();
  const unlisted = counts.shots.total - listed.length;

  return [
    summary.zones && panel('The whole clip', zoneBar(summary.zones)),
    h('div', { className: 'shots' },
      table(['Shot', '', `Near, ${unit}`, `Far, ${unit}`, 'Score'], h('tbody', {}, ...listed.map((shot) => shotRow(shot, goTo))))),
    unlisted > 0 && h('p', { className: 'dim list-note' }, `And ${unlisted} more: see the exports.`),
  ];
}

/**
 * @param {Report} report
 * @param {Shot | undefined} shot
 */
export function adviceParts(report, shot) {
  const advice = shot ? shot.advice : report.advice;

  // A file has one adjustment for all its shots.
  const adjustment = shot && report.advice?.text.adjustment;
  return [
    adjustment && panel('Disparity adjustment', h('p', {}, adjustment)),
    advice && panel('Advice', shot && h('b', {}, shotName(shot)), ...adviceSentences(advice)),
    shot?.rig && panel('Right eye against left', rigFigures(shot.rig, shot.rig.spread)),
  ];
}
