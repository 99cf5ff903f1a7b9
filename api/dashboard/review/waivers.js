/** Signing a finding off: the form, who signed and when, and withdrawing. A read-only token is only told. */
import { ApiError, call, post, url } from '../app/api.js';
import { attempt } from '../app/tasks.js';
import { symbolOf, valueText } from '../judging/units.js';
import { quantityField } from '../ui/controls.js';
import { confirmDialog, openDialog } from '../ui/dialog.js';
import { button, field, h } from '../ui/dom.js';
import { dateAndTime, sentence } from '../ui/format.js';
import { parseNumber } from '../ui/numbers.js';
import { shotOf } from './findings.js';

/**
 * @typedef {import('../types.js').Finding} Finding
 * @typedef {import('../types.js').Waiver} Waiver
 * @typedef {import('./judgement.js').Judgement} Judgement
 */

const MAX_NOTE_LENGTH = 2000;
const MAX_VALUE = 1e6;

const STATE_NOTES = {
  applied: '',
  lapsed: 'The finding has gone beyond what was signed, so it counts again.',
  unused: 'There is no such finding for this screen.',
  withdrawn: '',
};

/**
 * @param {string} deed
 * @param {?string} who
 * @param {string} when
 */
function signature(deed, who, when) {
  return `${deed} by ${who} on ${dateAndTime(when)}`;
}

/** @param {Waiver} waiver */
function signedText(waiver) {
  const limit = valueText(waiver.up_to, waiver.unit);
  const deed = limit ? `Waived up to ${limit}` : 'Waived';
  return `${signature(deed, waiver.by, waiver.created_at)}${waiver.carried_from ? ', in an earlier version' : ''}.`;
}

/**
 * The fields that say how much a waiver covers. Each begins as the finding has it.
 * @param {Finding} finding
 * @param {import('../types.js').Report} report
 */
function extentFields(finding, report) {
  const frames = { unit: '', min: report.first_frame ?? 0, max: report.last_frame ?? 0 };
  const fields = [
    { name: 'first_frame', value: finding.first_frame, ...frames, label: 'First frame' },
    { name: 'last_frame', value: finding.last_frame, ...frames, label: 'Last frame' },
  ];
  if (finding.unit && finding.value !== null) {
    fields.push({ name: 'up_to', value: finding.value, label: 'Up to', unit: symbolOf(finding.unit).trim(), min: -MAX_VALUE, max: MAX_VALUE });
  }
  return fields.map((each) => ({ ...each, input: h('input', { name: each.name, value: String(each.value), autocomplete: 'off', required: true }) }));
}

/**
 * @param {Finding} finding
 * @param {import('../types.js').Report} report
 * @param {(waiver: object) => Promise<void>} submit Its refusal is shown in the form, which keeps what was typed.
 */
function openWaiverDialog(finding, report, submit) {
  const fields = extentFields(finding, report);
  const note = h('textarea', { name: 'note', rows: 3, required: true, maxLength: MAX_NOTE_LENGTH, autofocus: true });
  const message = h('p', { className: 'cause', role: 'alert' });
  const confirm = h('button', { className: 'primary' }, 'Waive');

  async function sign() {
    const numbers = fields.map((each) => ({ name: each.name, ...parseNumber(each.input.value, each) }));
    message.textContent = numbers.flatMap(({ problem }) => problem ?? []).join(' ');
    if (message.textContent) return;

    confirm.disabled = true;
    try {
      await submit({ type: finding.type, ...Object.fromEntries(numbers.map(({ name, value }) => [name, value])), note: note.value });
      dialog.close();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      message.textContent = sentence(error.message);
    } finally {
      confirm.disabled = false;
    }
  }

  const dialog = openDialog(`Waive “${finding.title}” in ${shotOf(finding)}`, sign,
    h('p', {}, `${finding.first_timecode} – ${finding.last_timecode}. ${finding.detail}`),
    h('p', { className: 'dim' }, 'It stays listed, but no longer counts in the verdict. It counts again if it gets worse, or outlasts these frames.'),
    h('div', { className: 'waiver-extent' }, ...fields.map((each) => quantityField(each, each.input))),
    field('Why it is allowed', note), message,
    h('div', { className: 'row footer' }, button('Cancel', () => dialog.close()), confirm));
  return dialog;
}

/**
 * @param {import('../types.js').Page} page
 * @param {string} jobId
 * @param {() => Judgement} current
 * @param {() => void} onChanged
 */
export function makeWaivers(page, jobId, current, onChanged) {
  const path = `/v1/jobs/${jobId}/waivers`;

  /** @param {Finding} finding */
  function waive(finding) {
    const { report, query } = current();
    const dialog = openWaiverDialog(finding, report, (waiver) => post(url(path, query), waiver).then(onChanged));
    page.signal.addEventListener('abort', () => dialog.close());
  }

  /** @param {Waiver} waiver */
  function withdrawButton(waiver) {
    return !page.readOnly && !waiver.withdrawn_at && button('Withdraw', async () => {
      const consequence = 'What it covers counts again, in later versions too. The record of it stays.';
      if (!await confirmDialog('Withdraw this waiver?', consequence, 'Withdraw')) return;
      await attempt(() => call(`${path}/${waiver.id}`, { method: 'DELETE' }).then(onChanged), page.signal);
    });
  }

  /**
   * What a finding's row says and offers.
   * @param {Finding} finding
   */
  function signOff(finding) {
    const { waiver } = finding;
    if (waiver) {
      return [h('blockquote', {}, waiver.note), h('p', { className: 'dim' }, signedText(waiver)),
        h('div', { className: 'row when-chosen' }, withdrawButton(waiver))];
    }

    const { report } = current();
    const lapsed = report.waivers.filter((each) => each.state === 'lapsed' && each.type === finding.type
      && Number(each.first_frame) <= finding.last_frame && finding.first_frame <= Number(each.last_frame));

    // A corrected clip's findings are only predicted, so there is nothing to sign.
    const canWaive = !page.readOnly && !report.viewing.corrected;
    return [...lapsed.map((each) => h('p', { className: 'cause' }, `Its waiver has lapsed. ${signedText(each)}`)),
      canWaive && h('div', { className: 'row when-chosen' }, button('Waive…', () => waive(finding)))];
  }

  /**
   * @param {Waiver} waiver
   * @param {(frame: number) => void} goTo
   */
  function entry(waiver, goTo) {
    const title = current().report.profile.rules.find(({ type }) => type === waiver.type)?.title ?? waiver.type;
    const { state, first_frame: frame, withdrawn_at: withdrawnAt } = waiver;

    return h('li', { className: `waiver ${state}` },
      h('button', { type: 'button', className: 'entry', disabled: frame === null, onclick: () => goTo(frame ?? 0) },
        h('span', { className: 'row' }, h('b', {}, title), h('span', { className: `tag ${state}` }, state)),
        h('span', { className: 'row dim' }, waiver.shot_name && h('span', { className: 'shot-name' }, waiver.shot_name),
          frame === null ? 'not in this version' : `${waiver.first_timecode} – ${waiver.last_timecode}`)),
      h('blockquote', {}, waiver.note),
      h('p', { className: 'dim' }, signedText(waiver), withdrawnAt && ` ${signature('Withdrawn', waiver.withdrawn_by, withdrawnAt)}.`),
      STATE_NOTES[state] && h('p', { className: state === 'lapsed' ? 'cause' : 'dim' }, STATE_NOTES[state]),
      h('div', { className: 'row' }, withdrawButton(waiver)));
  }

  return {
    signOff,
    /** @param {(frame: number) => void} goTo */
    list: (goTo) => [h('ul', {}, ...current().report.waivers.map((waiver) => entry(waiver, goTo)))],
  };
}
