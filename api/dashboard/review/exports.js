/** The downloads. Their addresses follow the page's, so they are for the screen that its controls show. */
import { judging, link } from '../app/address.js';
import { url } from '../app/api.js';
import { isVr180 } from '../jobs/status.js';
import { screenName } from '../judging/screens.js';
import { h, panel } from '../ui/dom.js';

const LISTS = [['findings.csv', 'Findings CSV'], ['shots.csv', 'Shots CSV'], ['frames.csv', 'Frames CSV'], ['markers.edl', 'Marker EDL']];
const PLANS = [['corrections', 'Plan JSON'], ['corrections.csv', 'Plan CSV']];
/** It shifts a flat picture, and VR180 is corrected by rotations. */
const NUKE_SCRIPT = ['corrections.nk', 'Nuke script'];

/**
 * @param {import('../types.js').Job} job
 * @param {import('./judgement.js').Judgement} judgement
 */
export function exportsParts(job, { report: { viewing, profile }, plan }) {
  const plans = isVr180(job) ? PLANS : [...PLANS, NUKE_SCRIPT];

  /**
   * @param {string[]} download Its name in the API, and its label.
   * @param {string[]} more The names in the address that it takes besides the options for judging.
   */
  const download = ([name, label], more) =>
    Object.assign(link(() => url(`/v1/jobs/${job.id}/${name}`, judging(more)), label), { className: 'button', download: '' });

  return [
    panel('Results',
      h('p', { className: 'dim' }, `For ${screenName(viewing)}, by the profile ${profile.name}${viewing.corrected ? ', as if corrected' : ''}.`),
      h('div', { className: 'row' }, download(['report.html', 'Report'], ['corrected', 'second_screen']),
        ...LISTS.map((each) => download(each, ['corrected'])))),
    plan && panel('Plan of corrections', h('div', { className: 'row' }, ...plans.map((each) => download(each, [])))),
  ];
}
