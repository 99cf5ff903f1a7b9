/** The dialog that shows what will be measured, and for which screen, before anything is uploaded. */
import { JUDGING, go, judging, pageAddress } from '../app/address.js';
import { openDialog } from '../ui/dialog.js';
import { button, h } from '../ui/dom.js';
import { clipList, requestsFor } from './clip-list.js';
import { filePicker } from './dropped.js';
import { NEW_JOB_OPTIONS, changeNewJobOptions, newJobOptions, optionFields, pathFields } from './fields.js';
import { enqueue } from './queue.js';

/**
 * @typedef {import('../types.js').Query} Query
 * @typedef {import('./dropped.js').Source} Source
 * @typedef {import('./grouping.js').Clip} Clip
 */

const RANGE = ['first_frame', 'last_frame'];
/** What the API takes for the choices that the page leaves empty. */
const DEFAULTS = ['auto', 'none', 'tcp', 'default', 'false'];

/** @type {?(sources: Source[]) => void} Adds files to the dialog, while it is open. */
export let addToDialog = null;

/** @param {Clip[]} clips */
function suggestBatch(clips) {
  const [folder, ...others] = new Set(clips.flatMap(({ eyes }) => eyes.map(({ path }) => /^(.*?)\//.exec(path)?.[1])));
  if (folder && !others.length) return folder;

  // Swedish dates are those of ISO 8601.
  return new Date().toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
}

/** @param {Clip[]} clips */
function startLabel(clips) {
  if (clips.length > 1) return `Measure ${clips.length} clips`;
  return clips[0]?.eyes.length === 2 ? 'Measure this pair' : 'Measure';
}

/**
 * @param {string} title
 * @param {Query} options
 * @param {Source[]} sources
 * @param {string} [note]
 */
function open(title, options, sources, note) {
  const closed = new AbortController();
  const fields = optionFields(() => options, (changes) => Object.assign(options, changes), closed.signal);
  const paths = pathFields();
  const list = clipList(draw);
  const start = h('button', { className: 'primary' });
  const tooMany = h('p', { className: 'cause' }, 'A new version is one clip, or one pair of eyes.');

  function draw() {
    const clips = list.clips();
    if (clips.length > 1 && !options.previous) options.batch ??= suggestBatch(clips);
    fields.draw();

    paths.element.hidden = clips.length > 0;
    tooMany.hidden = !options.previous || clips.length < 2;
    start.disabled = !tooMany.hidden;
    start.textContent = startLabel(clips);
  }

  async function submit() {
    if (!dialog.open || !fields.draw()) return;
    const chosen = Object.fromEntries(Object.entries(options).filter(([, value]) => value));

    if (list.clips().length) enqueue(requestsFor(list.clips(), chosen));
    else if (await paths.submit(chosen)) go(pageAddress('/'));
    else return;

    if (!options.previous) changeNewJobOptions({ screen: chosen.screen, fov_deg: chosen.fov_deg, profile: chosen.profile });
    dialog.close();
  }

  const dialog = openDialog(title, submit, note && h('p', { className: 'dim' }, note), list.element, tooMany,
    h('div', { className: 'row' }, filePicker('Add files', list.add), filePicker('Add an EDL', list.add, { accept: '.edl' }),
      h('span', { className: 'dim' }, 'or drop them here')),
    paths.element, paths.message, fields.element,
    h('div', { className: 'row footer' }, button('Cancel', () => dialog.close()), start));
  dialog.className = 'wide';
  dialog.addEventListener('close', () => {
    closed.abort();
    addToDialog = null;
  });

  addToDialog = list.add;
  list.add(sources);
  if (list.clips().length) start.focus();
}

/**
 * Lays the choices of the page that is open over some options, as the API does: a screen replaces a width and a distance.
 * @param {Query} options
 * @returns {Query}
 */
function forThisPage(options) {
  const chosen = Object.entries(judging()).filter(([name]) => NEW_JOB_OPTIONS.includes(name) && name !== 'shift_percent');
  return { ...options, ...(judging().screen && { screen_width_m: '', viewing_distance_m: '' }), ...Object.fromEntries(chosen) };
}

/**
 * @param {Source[]} sources
 * @param {string} [batch] The batch whose page is open.
 */
export function openNewJobs(sources, batch) {
  open('New jobs', { ...forThisPage(newJobOptions()), ...(batch && { batch }) }, sources);
}

/**
 * The job's own options, but for its range of frames, which another cut need not share.
 * @param {import('../types.js').Job} job
 */
function optionsLike(job) {
  const names = [...NEW_JOB_OPTIONS, ...JUDGING, 'method'].filter((name) => name in job.options && !RANGE.includes(name));
  const entries = names.map((name) => [name, String(job.options[name])]).filter(([, value]) => !DEFAULTS.includes(value));
  return forThisPage(Object.fromEntries(entries));
}

/** @param {import('../types.js').Job} job */
export function openNewVersion(job) {
  const edit = job.edit ? ` Add its EDL too: the last one was ${job.edit}.` : '';

  // In the job's own batch, the old version would go on failing beside the new.
  const options = { ...optionsLike(job), batch: newJobOptions().batch ?? '', previous: job.id };
  open(`New version of ${job.name}`, options, [], `Waivers carry over, and the findings are compared.${edit}`);
}

/** @param {import('../types.js').Job} job One that could not be measured. */
export function openSubmitAgain(job) {
  const options = { ...optionsLike(job), batch: job.batch ?? '', previous: job.previous ?? '' };
  open(`Submit ${job.name} again`, options, [], 'Change the options, and give the footage once more.');
}
