/** The head of the review page: the verdict and its reasons, for one screen or two, and what qualifies them. */
import { changeAddress } from '../app/address.js';
import { hasEnded } from '../jobs/status.js';
import { confidenceFigure } from '../judging/figures.js';
import { choosingScreen, screenName } from '../judging/screens.js';
import { depthFigure, depthOf, isHeadset } from '../judging/units.js';
import { reasonLines, verdictBadge } from '../judging/verdicts.js';
import { button, figure, h } from '../ui/dom.js';
import { counted, fixed, signed } from '../ui/format.js';

/**
 * @typedef {import('../types.js').Report} Report
 * @typedef {Pick<Report, 'verdict' | 'reasons' | 'viewing'>} Judged
 * @typedef {import('./judgement.js').Judgement} Judgement
 */

/**
 * @param {Judged} judged
 * @param {boolean} isComplete
 * @param {import('../ui/dom.js').Child} [action]
 */
function screenVerdict({ verdict, reasons, viewing }, isComplete, action) {
  return h('div', { className: 'screen-verdict' },
    h('div', { className: 'row' }, verdictBadge(verdict, isComplete), h('b', {}, screenName(viewing)),
      viewing.corrected && h('span', { className: 'tag predicted' }, 'predicted, if corrected')),
    ...reasonLines({ verdict, reasons }),
    !reasons.length && h('p', { className: 'dim' }, 'No finding counts against it.'),
    action);
}

/**
 * The worse screen comes first.
 * @param {Report} report
 * @param {boolean} isComplete
 */
function screenVerdicts(report, isComplete) {
  const { second, viewing } = report;
  if (!second) return [screenVerdict(report, isComplete)];

  const exchange = button(`Review for ${screenName(second.viewing)}`,
    () => changeAddress({ ...choosingScreen(second.viewing.screen), second_screen: viewing.screen }));
  const both = [screenVerdict(report, isComplete), screenVerdict(second, isComplete, Object.assign(exchange, { className: 'link' }))];
  return report.overall_verdict === report.verdict ? both : both.reverse();
}

/**
 * Says so if the verdict is of the clip with a shift, or without the one that its file asks for.
 * @param {import('../types.js').Job} job
 * @param {import('../types.js').Viewing} viewing
 */
function shiftNote(job, viewing) {
  const percent = job.input?.disparity_adjustment_percent;
  if (!percent) return viewing.shift_percent ? `Judged with a shift of ${signed(viewing.shift_percent)}.` : null;

  const subject = `The file’s disparity adjustment of ${signed(percent)}`;
  if (isHeadset(viewing)) return `${subject} plays no part in a headset.`;
  if (viewing.corrected) return `${subject} is replaced by the corrections.`;
  return viewing.shift_from === 'file' ? `${subject} is applied.` : `${subject} is replaced by a shift of ${signed(viewing.shift_percent)}.`;
}

/**
 * @param {string} tab
 * @param {string} text
 */
function tabLink(tab, text, className = '') {
  return Object.assign(button(text, () => changeAddress({ tab })), { className: `link ${className}` });
}

/** @param {Judgement} judgement */
function qualifiers({ report, comparison }) {
  const lapsed = report.waivers.filter(({ state }) => state === 'lapsed').length;
  const changes = !report.viewing.corrected && typeof comparison === 'object' && comparison;
  return [
    report.counts.waived > 0 && tabLink('waivers', `${counted(report.counts.waived, 'finding')} waived`),
    lapsed > 0 && tabLink('waivers', `${counted(lapsed, 'waiver')} lapsed`, 'low'),
    changes && tabLink('changes', `Since the last version: ${changes.fixed.length} fixed, ${changes.new.length} new`),
  ];
}

/**
 * @param {import('../types.js').Job} job
 * @param {Judgement} judgement
 */
export function verdictParts(job, judgement) {
  const { summary, viewing, second } = judgement.report;
  const depth = depthOf(summary);
  const shift = shiftNote(job, viewing);

  return [
    h('div', { className: 'screen-verdicts' }, ...screenVerdicts(judgement.report, hasEnded(job))),
    h('div', { className: 'row qualifiers' }, ...qualifiers(judgement), shift && h('p', { className: 'dim' }, shift)),
    h('div', { className: 'figures' }, depthFigure('nearest', depth?.near, viewing), depthFigure('farthest', depth?.far, viewing),
      figure(second ? `score, ${screenName(viewing)}` : 'score', fixed(summary.score, 1), 'clip-score'), confidenceFigure(summary)),
  ];
}
