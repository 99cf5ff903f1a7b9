/** The head of the review page: the verdict and its reasons, for one screen or two, and what qualifies them. */
import { changeAddress } from '../app/address.js';
import { confidenceFigure } from '../judging/figures.js';
import { screenName } from '../judging/screens.js';
import { depthFigure, depthOf, isHeadset } from '../judging/units.js';
import { badge, button, figure, h } from '../ui/dom.js';
import { counted, fixed, signed } from '../ui/format.js';
import { namingControls } from '../ui/options.js';

/**
 * @typedef {import('../types.js').Report} Report
 * @typedef {Pick<Report, 'verdict' | 'reasons' | 'viewing'>} Judged
 * @typedef {import('./judgement.js').Judgement} Judgement
 */

/**
 * @param {Judged} judged
 * @param {import('../ui/dom.js').Child} [action]
 */
function screenVerdict({ verdict, reasons, viewing }, action) {
  return h('div', { className: 'screen-verdict' },
    h('div', { className: 'row' }, badge(verdict), h('b', {}, screenName(viewing)),
      viewing.corrected && h('span', { className: 'tag predicted' }, 'predicted, if corrected')),
    ...reasons.map(({ code, detail }) => h('p', { className: code === 'findings' ? '' : 'cause' }, namingControls(detail))),
    !reasons.length && h('p', { className: 'dim' }, 'No finding counts against it.'),
    action);
}

/**
 * Half the width leaves room only for the reasons that decide the verdict.
 * @param {Judged} judged
 */
function decidedBy(judged) {
  return { ...judged, reasons: judged.reasons.filter(({ severity }) => severity === judged.verdict) };
}

/**
 * The worse screen comes first.
 * @param {Report} report
 */
function screenVerdicts(report) {
  const { second, viewing } = report;
  if (!second) return [screenVerdict(report)];

  const exchange = button(`Review for ${screenName(second.viewing)}`, () => changeAddress({
    screen: second.viewing.screen, second_screen: viewing.screen, screen_width_m: null, viewing_distance_m: null,
  }));
  const both = [screenVerdict(decidedBy(report)), screenVerdict(decidedBy(second), Object.assign(exchange, { className: 'link' }))];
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

  const subject = `The file's disparity adjustment of ${signed(percent)}`;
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
    h('div', { className: 'screen-verdicts' }, ...screenVerdicts(judgement.report)),
    h('div', { className: 'row qualifiers' }, ...qualifiers(judgement), shift && h('p', { className: 'dim' }, shift)),
    h('div', { className: 'figures' }, depthFigure('nearest', depth?.near, viewing), depthFigure('farthest', depth?.far, viewing),
      figure(second ? `score, ${screenName(viewing)}` : 'score', fixed(summary.score, 1), 'clip-score'), confidenceFigure(summary)),
  ];
}
