/** The report beside the picture: the verdict, and a tab for each list. */
import { changeAddress } from '../app/address.js';
import { noVerdict } from '../judging/verdicts.js';
import { fill, h } from '../ui/dom.js';
import { comparisonParts } from './comparison.js';
import { planPanel, renderParts } from './corrections.js';
import { exportsParts } from './exports.js';
import { keyOf, makeFindings } from './findings.js';
import { adviceParts, shotsParts } from './shots.js';
import { makeTabs } from './tabs.js';
import { verdictParts } from './verdict.js';
import { makeWaivers } from './waivers.js';

/** @typedef {import('./judgement.js').Judgement} Judgement */

/**
 * @param {import('../types.js').Page} page
 * @param {() => import('../types.js').Job} currentJob
 * @param {import('../player/player.js').Player} player
 * @param {() => void} onWaiversChanged
 */
export function makeSide(page, currentJob, player, onWaiversChanged) {
  const verdict = h('section', { className: 'panel verdict judged', ariaLabel: 'Verdict' });
  const render = h('div', { className: 'render' });

  /** @type {Judgement} Nothing is drawn before there is one. */
  let judgement;
  /** @type {import('../types.js').Shot | undefined} */
  let shot;

  const waivers = makeWaivers(page, currentJob().id, () => judgement, onWaiversChanged);
  const findings = makeFindings(page, player, waivers.signOff);

  /** @param {import('../types.js').Finding} finding */
  function openInPlace(finding) {
    player.seek(finding.worst_frame);
    changeAddress({ finding: keyOf(finding) });
  }

  function fixParts() {
    const { plan, report } = judgement;
    return [plan && planPanel(plan, report.viewing, shot), ...adviceParts(report, shot)];
  }

  function markShot() {
    for (const row of tabs.element.querySelectorAll('tr')) row.ariaCurrent = shot && row.dataset.shot === String(shot.number) ? 'true' : null;
  }

  const tabs = makeTabs([
    { name: 'findings', label: 'Findings', count: () => judgement.report.counts.findings.total, parts: () => [findings.element] },
    { name: 'shots', label: 'Shots', count: () => judgement.report.counts.shots.total, parts: () => shotsParts(judgement.report, player.seek) },
    { name: 'fix', label: 'Fix', parts: fixParts },
    { name: 'waivers', label: 'Waivers', isOffered: () => judgement.report.waivers.length > 0, parts: () => waivers.list(player.seek) },
    { name: 'changes', label: 'Changes', isOffered: () => Boolean(currentJob().previous), parts: () => comparisonParts(judgement.comparison, openInPlace) },
    { name: 'export', label: 'Export', parts: () => exportsParts(currentJob(), judgement) },
  ], markShot, page.signal);

  return {
    element: h('aside', {}, h('div', { className: 'lead' }, verdict, noVerdict()), render, tabs.element),
    findings,

    /** @param {Judgement} next */
    show(next) {
      const job = currentJob();
      judgement = next;
      fill(verdict, ...verdictParts(job, judgement));
      if (job.render) fill(render, ...renderParts(job, job.render));
      findings.show(judgement.report);
      tabs.draw();
      markShot();
    },

    /** @param {import('../types.js').Shot | undefined} next The one on show. */
    setShot(next) {
      if (next === shot) return;
      shot = next;
      if (tabs.openName() === 'fix') tabs.draw();
      markShot();
    },
  };
}
