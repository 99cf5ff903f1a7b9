/** What becomes of files that the user drops or chooses, on whichever page. */
import { Refusal } from '../app/tasks.js';
import { requestsFor } from './clip-list.js';
import { addToDialog, openNewJobs } from './dialog.js';
import { changeNewJobOptions, newJobOptions } from './fields.js';
import { asVerification, isNamedAsEye, sortByKind } from './grouping.js';
import { enqueue } from './queue.js';

/**
 * One clip starts at once where its options are in view. Anything else is confirmed first.
 * @param {import('./dropped.js').Source[]} sources
 * @param {import('../types.js').Page} page
 */
export async function takeFiles(sources, page) {
  if (page.readOnly) throw new Refusal('To start jobs, sign in with a token that is not read-only.');
  if (!sources.length) throw new Refusal('That folder is empty.');
  if (addToDialog) return addToDialog(sources);

  const verification = asVerification(sources);
  if (verification) return enqueue([{ path: '/v1/verifications', files: verification, options: {} }]);

  const isOneClip = sources.length === 1 && sortByKind(sources).footage.length === 1 && !isNamedAsEye(sources[0]);
  if (isOneClip && page.showsNewJobOptions?.()) enqueue(requestsFor([{ eyes: sources }], newJobOptions()));
  else await openNewJobs(sources, page.batch);

  // A range of frames is one clip's own. Left in place, it would hide part of the next.
  changeNewJobOptions({ first_frame: null, last_frame: null });
}
