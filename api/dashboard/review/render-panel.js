/** The panel for corrections: a clip's plan and its exports, or a render's output. */
import { jobAddress } from '../app/address.js';
import { call, url } from '../app/api.js';
import { badge, button, downloadLink, h, panel } from '../ui/dom.js';
import { sentence } from '../ui/format.js';
import { attempt } from '../app/tasks.js';

const PLAN_EXPORTS = [['corrections', 'Plan JSON'], ['corrections.csv', 'Plan CSV'], ['corrections.nk', 'Nuke script']];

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
 * @param {string} id
 * @param {import('../types.js').Render} render
 */
function renderPanel(id, { source_job: source, predicted_verdict: predicted, as_predicted: asPredicted, output }) {
  return panel('Render',
    h('div', { className: 'row' }, h('a', { className: 'grow', href: jobAddress(source) }, 'The clip before'), 'Predicted', badge(predicted)),
    asPredicted === false && h('p', {}, 'What was written measures otherwise.'),
    ...(output?.notes ?? []).map((note) => h('p', { className: 'dim' }, sentence(note.detail))),
    h('div', { className: 'row' }, ...(output ? outputLinks(`/v1/jobs/${id}/output`, output) : []),
      downloadLink(`/v1/jobs/${id}/applied-corrections`, 'Applied plan')));
}

/**
 * @param {import('../types.js').Page} page
 * @param {import('../types.js').Job} job
 * @param {import('../types.js').Query} query
 */
export function correctionsPanel(page, job, query) {
  if (job.render) return renderPanel(job.id, job.render);
  if (job.kind !== 'file' || job.state !== 'done') return null;

  const start = button('Render', async () => {
    start.disabled = true;
    await attempt(async () => {
      const reply = await call(url(`/v1/jobs/${job.id}/renders`, query), { method: 'POST' });
      location.hash = jobAddress((await reply.json()).id);
    }, page.signal);
    start.disabled = false;
  });

  return panel('Corrections', h('div', { className: 'row' },
    ...PLAN_EXPORTS.map(([name, label]) => downloadLink(url(`/v1/jobs/${job.id}/${name}`, query), label)), !page.readOnly && start));
}
