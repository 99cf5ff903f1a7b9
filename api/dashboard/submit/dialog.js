/** The dialog that shows what will be measured, and for which screen, before anything is uploaded. */
import { JUDGING, go, judging, pageAddress } from '../app/address.js';
import { get } from '../app/api.js';
import { choosingScreen } from '../judging/screens.js';
import { openDialog } from '../ui/dialog.js';
import { button, h } from '../ui/dom.js';
import { clipList, requestsFor } from './clip-list.js';
import { filePicker } from './dropped.js';
import { NEW_JOB_OPTIONS, changeNewJobOptions, newJobOptions, optionFields, pathFields } from './fields.js';
import { enqueue } from './queue.js';

/**
 * @typedef {import('../types.js').Job} Job
 * @typedef {import('../types.js').Query} Query
 * @typedef {import('./dropped.js').Source} Source
 * @typedef {import('./grouping.js').Clip} Clip
 */

const RANGE = ['first_frame', 'last_frame'];
/** What a verdict is for. These go from one job to the next. */
const JUDGED_FOR = ['screen', 'screen_width_m', 'viewing_distance_m', 'fov_deg', 'profile'];
/** What the API takes for the choices that the page leaves empty. */
const DEFAULTS = ['auto', 'none', 'tcp', 'default', 'false'];

/** @type {?(sources: Source[]) => void} Adds files to the dialog, while it is open. */
export let addToDialog = null;

/**
 * @param {Query} options
 * @returns {Query} Empty where the options leave the default.
 */
function judgedFor(options) {
  return Object.fromEntries(JUDGED_FOR.map((name) => [name, options[name] ?? '']));
}

/**
 * The daemon gives a version the earlier job's options where it has none, so a choice that the user empties is spelled out.
 * @param {Query} options As the dialog opens with them.
 * @returns {Query}
 */
function defaultsOfVersion({ screen, screen_width_m: width, viewing_distance_m: distance }) {
  return { profile: 'default', ...((screen || width || distance) && { screen: 'tv' }) };
}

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
  const defaults = options.previous ? defaultsOfVersion(options) : {};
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
    const chosen = { ...defaults, ...Object.fromEntries(Object.entries(options).filter(([, value]) => value)) };

    if (list.clips().length) enqueue(requestsFor(list.clips(), chosen));
    else if (await paths.submit(chosen)) go(pageAddress('/'));
    else return;

    if (!options.previous) changeNewJobOptions(judgedFor(chosen));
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
 * Lays the choices of the page that is open over some options.
 * @param {Query} options
 * @returns {Query}
 */
function forThisPage(options) {
  const { screen } = judging();
  const chosen = Object.entries(judging()).filter(([name]) => JUDGED_FOR.includes(name));
  return { ...options, ...(screen && choosingScreen(screen)), ...Object.fromEntries(chosen) };
}

/**
 * The job's own options, but for its range of frames, which another cut need not share.
 * @param {Job} job
 * @returns {Query}
 */
function optionsLike(job) {
  const names = [...NEW_JOB_OPTIONS, ...JUDGING, 'method'].filter((name) => name in job.options && !RANGE.includes(name));
  const entries = names.map((name) => [name, String(job.options[name])]).filter(([, value]) => !DEFAULTS.includes(value));
  return { ...Object.fromEntries(entries), batch: job.batch ?? '' };
}

/**
 * Clips that join a batch are judged as its newest job was.
 * @param {string} batch
 */
async function optionsJoining(batch) {
  /** @type {{jobs: Job[]}} */
  const { jobs: [newest] } = await get('/v1/jobs', { batch, limit: 1 });
  return { ...(newest && judgedFor(optionsLike(newest))), batch };
}

/**
 * @param {Source[]} sources
 * @param {string} [batch] The batch whose page is open.
 */
export async function openNewJobs(sources, batch) {
  const options = { ...newJobOptions(), ...(batch && await optionsJoining(batch)) };
  open('New jobs', forThisPage(options), sources);
}

/** @param {Job} job */
export function openNewVersion(job) {
  const notes = ['Waivers carry over, and the findings are compared.', job.batch && 'It takes the last version’s place in the batch.',
    job.edit && `Add its EDL too: the last one was ${job.edit}.`];

  // The new footage may have the old one's shift in it.
  const options = forThisPage({ ...optionsLike(job), shift_percent: '', previous: job.id });
  open(`New version of ${job.name}`, options, [], notes.filter(Boolean).join(' '));
}

/** @param {Job} job One that could not be measured. */
export function openSubmitAgain(job) {
  const options = forThisPage({ ...optionsLike(job), previous: job.previous ?? '' });
  open(`Submit ${job.name} again`, options, [], 'Change the options, and give the footage once more.');
}
