/** A verification: the model over the view, and the competing cameras, best first. */
import { conditionalGetter, get } from '../app/api.js';
import { badge, button, fill, h, legendEntries, panel, table } from '../ui/dom.js';
import { share } from '../ui/format.js';
import { describeState, hasEnded } from '../jobs/status.js';
import { attempt, poll } from '../app/tasks.js';

/** The daemon draws this many hypotheses, and the first-ranked one wherever it is. */
const MAX_OVERLAYS = 16;
const LEGEND = [['found', 'found'], ['missing', 'missing'], ['absent', 'hidden, as expected'], ['unexpected', 'seen, though hidden']];

/**
 * @param {import('../types.js').Page} page
 * @param {string} jobId
 */
async function showResult(page, jobId) {
  /** @type {import('../types.js').Verification} */
  const { best, hypotheses } = await get(`/v1/jobs/${jobId}/report`);
  const ranked = [...hypotheses].sort((a, b) => a.rank - b.rank);
  const image = h('img', { className: 'whole' });

  /** @type {HTMLButtonElement[]} */
  const choices = [];
  /**
   * @param {string} label
   * @param {string} file
   */
  function choice(label, file) {
    const control = button(label, () => {
      Object.assign(image, { src: `/v1/jobs/${jobId}/${file}`, alt: label });
      for (const each of choices) each.ariaPressed = String(each === control);
    });
    choices.push(control);
    return control;
  }

  const rows = ranked.map((hypothesis, position) => {
    const index = hypotheses.indexOf(hypothesis);
    const file = position === 0 ? 'overlay.png' : index < MAX_OVERLAYS && `overlay-${index}.png`;
    return h('tr', {}, h('td', {}, String(hypothesis.rank)), h('td', {}, file ? choice(hypothesis.name, file) : hypothesis.name),
      h('td', {}, share(hypothesis.pass_share)), h('td', {}, `${hypothesis.features_present} of ${hypothesis.features_expected}`),
      h('td', {}, hypothesis.verified ? badge('pass', 'verified') : badge('fail', 'no')));
  });

  page.root.className = 'review verification';
  fill(page.root,
    h('div', { className: 'desk' },
      h('div', { className: 'row bar' }, h('div', { className: 'legend' }, ...legendEntries(LEGEND)), choice('View alone', 'view.png')),
      h('div', { className: 'stage' }, image)),
    h('aside', {},
      h('section', { className: 'panel verdict' }, h('div', {}, best ? badge('pass', 'verified') : badge('fail', 'not verified')),
        best ? h('p', {}, 'The view confirms the camera ', h('b', {}, best), '.') : h('p', {}, 'The view confirms none of the cameras.')),
      panel('Cameras', table(['', 'Name', 'Points', 'Features', ''], h('tbody', {}, ...rows)))));
  choices[0].click();
}

/**
 * @param {import('../types.js').Page} page
 * @param {import('../types.js').Job} job
 */
export function showVerification(page, job) {
  fill(page.heading, h('h1', {}, job.name));
  if (job.state === 'done') return void attempt(() => showResult(page, job.id), page.signal);
  fill(page.root, h('div', { className: 'empty' }, ...describeState(job)));
  const read = conditionalGetter();
  if (hasEnded(job)) return;
  poll(async () => {
    const changed = await read(`/v1/jobs/${job.id}`);
    if (changed && changed.state !== job.state && !page.signal.aborted) dispatchEvent(new Event('job-changed'));
  }, 500, page.signal);
}
