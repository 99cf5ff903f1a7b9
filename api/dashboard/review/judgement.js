/** Loads all that the review page shows of a job, for the options in the address. */
import { judging } from '../app/address.js';
import { ApiError, get, url } from '../app/api.js';
import { coalesce } from '../app/tasks.js';
import { hasEnded } from '../jobs/status.js';
import { followJudging } from '../judging/follow.js';

/**
 * @typedef {import('../types.js').Job} Job
 *
 * @typedef {object} Judgement
 * @property {import('../types.js').Query} query What frames and timelines are to be judged for.
 * @property {import('../types.js').Report} report
 * @property {import('../types.js').Plan} [plan]
 * @property {import('../types.js').Comparison | string} [comparison] Or why there is none.
 */

/** @param {Job} job */
export const hasPlan = (job) => job.state === 'done' && job.kind !== 'render';

/** @param {unknown} error Such as that the previous version was deleted. */
function refusalOf(error) {
  if (error instanceof ApiError && !error.isTemporary) return error.message;
  throw error;
}

/**
 * The plan and the comparison each take as long again as the report, so a film's verdict does not wait for them.
 * Returns a trigger, for the first time and for when the job or its waivers have changed.
 * @param {import('../types.js').Page} page
 * @param {() => Job} currentJob
 * @param {(judgement: Judgement) => void} draw
 */
export function followJudgement(page, currentJob, draw) {
  const path = `/v1/jobs/${currentJob().id}`;
  /** @type {?Judgement} */
  let latest = null;
  let detailsAddress = '';

  const loadDetails = coalesce(async () => {
    const [job, options, judgement] = [currentJob(), judging(), latest];
    if (!judgement || !hasEnded(job) || judgement.report.last_frame === null) return;

    const [plan, comparison] = await Promise.all([
      hasPlan(job) ? get(`${path}/corrections`, options) : undefined,
      job.previous ? get(`${path}/comparison`, options).catch(refusalOf) : undefined,
    ]);
    if (judgement !== latest || url(path, judging()) !== detailsAddress || page.signal.aborted) return;
    draw(latest = { ...judgement, plan, comparison });
  }, page.signal);

  return followJudging(page, (judgedFor) => get(`${path}/report`, judgedFor), (report) => {
    // The details stay on show while they are loaded again, unless they are of another screen.
    const { plan, comparison } = (url(path, judging()) === detailsAddress && latest) || {};
    detailsAddress = url(path, judging());

    draw(latest = { query: judging(['corrected']), report, plan, comparison });
    void loadDetails();
  }, ['corrected', 'second_screen']);
}
