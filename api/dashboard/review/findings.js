/** The list of findings, which one is chosen, and stepping from one to another. */
import { changeAddress, onAddress, query } from '../app/address.js';
import { valueText } from '../judging/units.js';
import { arrange, badge, fill, h } from '../ui/dom.js';
import { sentence, shotName } from '../ui/format.js';

/** @typedef {import('../types.js').Finding} Finding */

/**
 * Names a finding in the address. Its frames alone would not, since findings overlap.
 * @param {Finding} finding
 */
export function keyOf({ type, first_frame: frame, part }) {
  return [type, frame, part].filter((each) => each !== null).join('.');
}

/** @param {Finding} finding */
export function shotOf({ shot: number, shot_name: name }) {
  return shotName({ number, name });
}

/**
 * @param {Finding} finding
 * @param {string} [value] In place of the finding's own.
 */
export function findingSummary(finding, value = valueText(finding.value, finding.unit)) {
  const { first_timecode: first, last_timecode: last } = finding;
  return [
    h('span', { className: 'row' }, badge(finding.severity), h('b', {}, finding.title), finding.waiver && h('span', { className: 'tag' }, 'waived'),
      h('span', { className: 'value' }, value)),
    h('span', { className: 'row dim' }, h('span', { className: 'shot-name' }, shotOf(finding)), first === last ? first : `${first} – ${last}`),
  ];
}

/**
 * @param {import('../types.js').Page} page
 * @param {import('../player/player.js').Player} player
 * @param {(finding: Finding) => import('../ui/dom.js').Child[]} signOff What is said and offered of a finding's waiver.
 */
export function makeFindings(page, player, signOff) {
  const list = h('ul', { className: 'findings' });
  const footer = h('p', { className: 'dim list-note' });

  /** @type {Finding[]} Worst first. */
  let findings = [];
  /** @type {Map<string, {finding: Finding, element: HTMLElement, contents: string}>} By the finding's key. */
  let rows = new Map();

  const chosen = () => rows.get(query().finding)?.finding;

  /** @param {Finding | undefined} finding */
  function open(finding) {
    if (!finding) return;
    player.seek(finding.worst_frame);
    changeAddress({ finding: keyOf(finding), tab: null });
    reveal();
  }

  function markChosen() {
    for (const [key, { element }] of rows) element.ariaCurrent = key === query().finding ? 'true' : null;
  }

  function reveal() {
    rows.get(query().finding)?.element.scrollIntoView({ block: 'nearest' });
  }

  /** @param {number} direction 1 for the next finding in time, and -1 for the one before. */
  function stepInTime(direction) {
    const inOrder = [...findings].sort((a, b) => a.worst_frame - b.worst_frame);
    if (direction < 0) inOrder.reverse();

    const [current, { position, loop }] = [chosen(), player.state()];
    const onCurrent = current && (current.worst_frame === position || (loop && query().loop === 'finding'));
    open(onCurrent ? inOrder[inOrder.indexOf(current) + 1] : inOrder.find((each) => direction * (each.worst_frame - position) >= 0));
  }

  /** @param {number} direction 1 for the next worst, and -1 for a worse one. After the mildest comes the worst again. */
  function stepBySeverity(direction) {
    const current = chosen();
    open(current ? findings.at((findings.indexOf(current) + direction) % findings.length) : findings[0]);
  }

  /**
   * A row keeps its element for as long as its finding lasts, so that the browser holds the list's place and the focus.
   * @param {Finding} finding
   * @param {string} context What else the row's words depend on.
   */
  function rowFor(finding, context) {
    const earlier = rows.get(keyOf(finding));
    const row = { finding, element: earlier?.element ?? h('li', { className: 'finding' }), contents: JSON.stringify(finding) + context };
    if (row.contents === earlier?.contents) return row;

    fill(row.element,
      h('button', { type: 'button', className: 'entry', onclick: () => open(finding) }, ...findingSummary(finding),
        h('span', {}, sentence(finding.detail))),
      h('p', { className: 'fix when-chosen' }, sentence(finding.fix)), ...signOff(finding));
    row.element.classList.toggle('waived', Boolean(finding.waiver));
    return row;
  }

  /** @param {import('../types.js').Report} report */
  function show(report) {
    const context = JSON.stringify([report.viewing.corrected, report.waivers.filter(({ state }) => state === 'lapsed').map(({ id }) => id)]);
    findings = report.findings;
    rows = new Map(findings.map((finding) => [keyOf(finding), rowFor(finding, context)]));
    arrange(list, [...rows.values()].map(({ element }) => element));
    markChosen();

    const unlisted = report.counts.findings.total - findings.length;
    footer.textContent = findings.length ? `And ${unlisted} milder ones: see the exports.` : 'None for this screen and profile.';
    footer.hidden = findings.length > 0 && unlisted <= 0;
  }

  onAddress(['finding'], markChosen, page.signal);
  return { element: h('div', {}, list, footer), show, chosen, open, reveal, stepInTime, stepBySeverity };
}
