/** The report beside the picture: verdict, findings, advice, shots and exports. */
import { url } from '../app/api.js';
import { adviceSentences, confidenceFigure, confidenceOf, rigFigures, zoneBar } from '../judging/figures.js';
import { badge, button, downloadLink, figure, h, panel, table } from '../ui/dom.js';
import { fixed, signed } from '../ui/format.js';

/**
 * @typedef {import('../types.js').Report} Report
 * @typedef {import('../types.js').Finding} Finding
 */

/** Long lists are cut here, to keep the page quick. The keyboard shortcuts and the exports reach every row. */
const MAX_ROWS = 200;
/** A shift that gains fewer points of score than this is not offered, unless it makes the depth fit. */
const MIN_SCORE_GAIN = 0.5;
const EXPORTS = [['report.html', 'Report'], ['findings.csv', 'Findings CSV'], ['shots.csv', 'Shots CSV'],
  ['frames.csv', 'Frames CSV'], ['markers.edl', 'Marker EDL']];

/** @param {Report} report */
export function verdictPanel({ verdict, reasons, summary }) {
  const depth = summary.disparity_percent;
  return h('section', { className: 'panel verdict', ariaLabel: 'Verdict' },
    h('div', { className: 'figures' }, h('div', {}, badge(verdict)), figure('score', fixed(summary.score, 1), 'clip-score'),
      figure('nearest', signed(depth?.near)), figure('farthest', signed(depth?.far))),
    zoneBar(summary.zones), confidenceFigure(summary),
    ...reasons.filter((reason) => reason.code !== 'findings').map((reason) => h('p', { className: 'cause' }, reason.detail)));
}

/**
 * @param {number} listed
 * @param {number} total
 */
function remainder(listed, total) {
  return total > listed && h('p', { className: 'dim' }, `And ${total - listed} more: see the exports.`);
}

/**
 * @param {Report} report
 * @param {(finding: Finding) => void} onChosen
 */
export function findingsPanel({ findings, counts }, onChosen) {
  const rows = findings.slice(0, MAX_ROWS).map((finding) => h('button', { type: 'button', className: 'finding', onclick: () => onChosen(finding) },
    h('span', { className: 'row' }, badge(finding.severity), h('b', { className: 'grow' }, finding.title),
      h('span', { className: 'dim timecode' }, finding.first_timecode)),
    h('span', {}, finding.detail),
    h('span', { className: 'fix' }, finding.fix)));
  return panel('Findings', !rows.length && h('p', { className: 'dim' }, 'None for this screen and profile.'),
    h('div', { className: 'findings' }, ...rows), remainder(rows.length, counts.findings.total));
}

/**
 * @param {Report} report
 * @param {number} frame
 */
function shotAt(report, frame) {
  return report.shots.find((each) => each.first_frame <= frame && frame <= each.last_frame);
}

/**
 * @param {Report} report
 * @param {number} frame
 */
export function rigPanel(report, frame) {
  const shot = shotAt(report, frame);
  return shot?.rig && panel(`Right eye against left in shot ${shot.number}`, rigFigures(shot.rig, shot.rig.spread));
}

/**
 * @param {Report} report
 * @param {number} frame
 * @param {(percent: number) => void} onShift
 */
export function advicePanel(report, frame, onShift) {
  const shot = shotAt(report, frame);
  const advice = shot ? shot.advice : report.advice;

  const gain = (advice?.score_after_shift ?? 0) - ((shot ?? report.summary).score ?? 0);
  const shift = advice?.fits_after_shift || gain >= MIN_SCORE_GAIN ? advice?.shift_percent : 0;
  const untried = shift && shift !== report.viewing.shift_percent;

  const title = shot && report.counts.shots.total > 1 ? `Advice for shot ${shot.number}` : 'Advice';
  return advice && panel(title, ...adviceSentences(advice), untried ? button(`See the best-scoring shift, ${signed(shift)}`, () => onShift(shift)) : null);
}

/**
 * @param {Report} report
 * @param {(frame: number) => void} onChosen
 */
export function shotsPanel({ shots, counts }, onChosen) {
  const listed = shots.length > MAX_ROWS ? shots.filter((shot) => shot.verdict !== 'pass').slice(0, MAX_ROWS) : shots;
  const rows = listed.map((shot) => h('tr', {}, h('td', {}, String(shot.number)),
    h('td', {}, Object.assign(button(shot.first_timecode, () => onChosen(shot.first_frame)), { className: 'quiet timecode' })),
    ...[fixed(shot.score, 1), signed(shot.disparity_percent?.near, ''), signed(shot.disparity_percent?.far, '')].map((text) => h('td', {}, text)),
    h('td', { className: shot.low_confidence ? 'low' : '' }, confidenceOf(shot)), h('td', {}, badge(shot.verdict))));
  return counts.shots.total > 1 && panel('Shots', table(['', 'From', 'Score', 'Near', 'Far', 'Conf.', ''], h('tbody', {}, ...rows)),
    remainder(rows.length, counts.shots.total));
}

/**
 * @param {string} jobId
 * @param {import('../types.js').Query} query
 */
export function exportsPanel(jobId, query) {
  return panel('Download', h('div', { className: 'row' },
    ...EXPORTS.map(([name, label]) => downloadLink(url(`/v1/jobs/${jobId}/${name}`, query), label))));
}
