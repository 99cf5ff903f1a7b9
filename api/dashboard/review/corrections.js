/** The plan of corrections in words, the switch that previews it and the button that renders it; or a render's output. */
import { changeAddress, go, jobAddress, judging, link, pressWhile } from '../app/address.js';
import { post, url } from '../app/api.js';
import { attempt } from '../app/tasks.js';
import { screenName } from '../judging/screens.js';
import { depthSymbol, limitsOf } from '../judging/units.js';
import { reasonLines } from '../judging/verdicts.js';
import { badge, button, downloadLink, h, panel } from '../ui/dom.js';
import { counted, sentence, signed } from '../ui/format.js';

/**
 * @typedef {import('../types.js').PlannedShot} PlannedShot
 * @typedef {import('../types.js').Viewing} Viewing
 */

/**
 * A plan is in percent of the width for any display. Over the few degrees of a shift, a headset's angle is proportional.
 * @param {number} percent
 * @param {Viewing} viewing
 */
export function plannedShift(percent, viewing) {
  return (percent * limitsOf(viewing).near) / viewing.limits_percent.near;
}

/**
 * What the plan does to a shot, such as "shift −0.88 %, floating window". It is empty for a shot that is left alone.
 * @param {PlannedShot} shot
 * @param {Viewing} viewing
 */
export function describeCorrection(shot, viewing) {
  const shifts = shot.keys.map((key) => plannedShift(key.shift_percent, viewing));
  const extremes = new Set([Math.min(...shifts), Math.max(...shifts)].map((shift) => signed(shift, depthSymbol(viewing))));

  return [
    shot.swap_eyes && 'swap eyes',
    shot.right_offset_frames && 'sync',
    shifts.some(Boolean) && `shift ${[...extremes].join(' to ')}`,
    shot.keys.some((key) => key.mask_left_percent || key.mask_right_percent) && 'floating window',
    Object.values(shot.rig).some(Boolean) && 'alignment',
    Object.values(shot.gain).some((gain) => gain !== 1) && 'colour',
  ].filter(Boolean).join(', ');
}

/**
 * @param {import('../types.js').Plan} plan
 * @param {Viewing} viewing
 * @param {import('../types.js').Shot | undefined} shot The one on show.
 */
export function planPanel({ shots, predicted }, viewing, shot) {
  const changed = shots.filter((each) => describeCorrection(each, viewing));
  if (!changed.length) return panel('Corrections', h('p', { className: 'dim' }, 'The plan changes nothing.'));

  const here = changed.filter((each) => each.shot === shot?.number).map((each) => describeCorrection(each, viewing));
  return panel('Corrections',
    h('div', { className: 'row' }, `The plan changes ${counted(new Set(changed.map((each) => each.shot)).size, 'shot')}. Predicted:`, badge(predicted.verdict)),
    h('div', { className: 'dim' }, ...reasonLines(predicted)),
    h('p', {}, h('b', {}, 'In this shot: '), `${here.join('; then ') || 'nothing'}.`));
}

/**
 * @param {import('../types.js').Page} page
 * @param {string} jobId
 */
function renderButton(page, jobId) {
  const start = button('Render', async () => {
    start.disabled = true;
    await attempt(async () => {
      const render = await post(`/v1/jobs/${jobId}/renders`, judging());
      if (!page.signal.aborted) go(jobAddress(render.id));
    }, page.signal);
    start.disabled = false;
  });
  return Object.assign(start, { className: 'judged', title: 'Write the corrected clip, and measure it' });
}

/**
 * @param {import('../types.js').Page} page
 * @param {import('../types.js').Job} job
 */
export function correctionControls(page, job) {
  const asShot = Object.assign(button('As shot', () => changeAddress({ corrected: null })), { title: 'The clip as it is (C)' });
  const corrected = Object.assign(button('Corrected', () => changeAddress({ corrected: 'true' })), { title: 'As the plan would leave it (C)' });

  pressWhile(asShot, 'corrected', (value) => !value, page.signal);
  pressWhile(corrected, 'corrected', Boolean, page.signal);

  return h('div', { className: 'row correction' }, h('div', { className: 'group', role: 'group', ariaLabel: 'Corrections' }, asShot, corrected),
    job.kind === 'file' && !page.readOnly && renderButton(page, job.id));
}

/**
 * @param {string} address
 * @param {NonNullable<import('../types.js').Render['output']>} output
 */
function outputLinks(address, { files, count }) {
  if (count && count > 1) {
    return [h('p', { className: 'dim' }, `An image sequence. Fetch each file from ${address}?frame=0 to ${count - 1}.`)];
  }
  if (files.length === 1) return [downloadLink(address, 'Corrected clip')];
  return ['left', 'right'].map((eye) => downloadLink(url(address, { eye }), `Corrected ${eye} eye`));
}

/**
 * The prediction is for the render's own screen, whichever it is reviewed for.
 * @param {import('../types.js').Job} job
 * @param {import('../types.js').Render} render
 */
export function renderParts({ id, viewing }, { source_job: source, predicted_verdict: predicted, as_predicted: asPredicted, output }) {
  return [
    h('div', { className: 'row' }, link(() => jobAddress(source, judging()), 'The clip before'),
      predicted && viewing && h('span', {}, `Predicted for ${screenName(viewing)}: `, badge(predicted))),
    asPredicted === false && h('p', { className: 'cause' }, 'What was written measures otherwise.'),
    ...(output?.notes ?? []).map((note) => h('p', { className: 'dim' }, sentence(note.detail))),
    h('div', { className: 'row' }, ...(output ? outputLinks(`/v1/jobs/${id}/output`, output) : []),
      downloadLink(`/v1/jobs/${id}/applied-corrections`, 'Applied plan')),
  ];
}
