/** The fields of a new job, which the list's panel and the dialog share. */
import { NEW_JOB_PREFIX, changeAddress, query } from '../app/address.js';
import { post } from '../app/api.js';
import { choosingScreen, profileControl } from '../judging/screens.js';
import { optionControl, showValues } from '../ui/controls.js';
import { field, h } from '../ui/dom.js';
import { sentence } from '../ui/format.js';

/** @typedef {import('../types.js').Query} Query */

const USUAL = ['screen', 'fov_deg', 'profile', 'batch', 'layout', 'projection'];
const SWITCHES = ['swap_eyes', 'keep_source'];
const RARE = ['screen_width_m', 'viewing_distance_m', 'shift_percent', 'flip_left', 'flip_right', 'pixel_aspect', 'right_offset_frames',
  'first_frame', 'last_frame', 'frame_rate', 'rtsp_transport'];
export const NEW_JOB_OPTIONS = [...USUAL, ...SWITCHES, ...RARE];

/** @returns {Query} The options for new jobs that the address holds. */
export function newJobOptions() {
  const entries = NEW_JOB_OPTIONS.map((name) => [name, query()[NEW_JOB_PREFIX + name]]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

/** @param {import('../app/address.js').Changes} changes */
export function changeNewJobOptions(changes) {
  changeAddress(Object.fromEntries(Object.entries(changes).map(([name, value]) => [NEW_JOB_PREFIX + name, value])));
}

/**
 * @param {() => Query} read Gives the options.
 * @param {(changes: Query) => void} write
 * @param {AbortSignal} signal
 */
export function optionFields(read, write, signal) {
  /** @param {string} name */
  function controlFor(name) {
    /** @param {string} value */
    function onChosen(value) {
      // A field of view that stayed would replace the next file's own.
      write(name === 'screen' ? { ...choosingScreen(value), fov_deg: '' } : { [name]: value });
      draw();
    }
    return name === 'profile' ? profileControl('default', onChosen, signal) : optionControl(name, onChosen);
  }

  const [usual, switches, rare] = [USUAL, SWITCHES, RARE].map((names) => names.map(controlFor));
  const grid = (/** @type {typeof usual} */ controls) => h('div', { className: 'fields' }, ...controls.map((each) => each.element));
  const more = h('details', {}, h('summary', {}, 'More options'), grid(rare));
  const message = h('p', { className: 'cause', role: 'alert' });

  /** Returns whether the options are valid. */
  function draw() {
    const options = read();
    usual[USUAL.indexOf('fov_deg')].element.hidden = options.screen !== 'headset' && !options.fov_deg;
    more.open ||= RARE.some((name) => options[name]);
    return showValues([...usual, ...switches, ...rare], options, message);
  }

  draw();
  const others = h('div', { className: 'row others' }, ...switches.map((each) => each.element), more);
  return { element: h('div', { className: 'options' }, grid(usual), others, message), draw };
}

/** The fields for footage that is not uploaded: a path on the daemon's machine, or a feed. */
export function pathFields() {
  const [clip, right, edit] = ['/show/film.mov or rtsp://rig/3d', 'if the eyes are apart', 'to name the shots']
    .map((placeholder) => h('input', { autocomplete: 'off', spellcheck: false, placeholder }));
  const message = h('p', { className: 'cause', role: 'alert', hidden: true });
  let busy = false;

  return {
    element: h('div', { className: 'paths' }, field('Path or RTSP URL', clip), field('Right eye', right), field('EDL’s path', edit)),
    message,

    /**
     * Returns whether a job was made. A second click, while the first is on its way or just after, finds nothing to do.
     * @param {Query} options
     */
    async submit(options) {
      const [first, second] = [clip.value.trim(), right.value.trim()];
      if (!first) clip.focus();
      if (busy || !first) return false;

      const source = second ? { left: first, right: second } : { clip: first };
      const given = Object.entries({ ...options, ...source, edit: edit.value.trim(), keep_source: '' }).filter(([, value]) => value);
      busy = true;
      message.hidden = true;
      try {
        await post('/v1/jobs', Object.fromEntries(given));
        clip.value = right.value = edit.value = '';
      } catch (error) {
        const { status, message: detail } = /** @type {import('../app/api.js').ApiError} */ (error);
        message.textContent = status ? sentence(detail) : 'The daemon did not answer, so the job may not have started.';
        message.hidden = false;
      }
      busy = false;
      return message.hidden;
    },
  };
}
