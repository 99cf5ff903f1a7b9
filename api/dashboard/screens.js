/** The controls that say what a job is judged for. Each maps to the query parameter of its name. */
import { get } from './api.js';
import { field, fill, h, select } from './dom.js';
import { attempt } from './tasks.js';

export const SCREENS = [['tv', 'Television'], ['monitor', 'Monitor'], ['cinema', 'Cinema'], ['giant', 'Giant screen']];

/**
 * @param {string} name
 * @param {number} min
 * @param {number} max
 */
function numberInput(name, min, max) {
  return h('input', { name, type: 'number', step: 'any', min: String(min), max: String(max) });
}

/**
 * @param {import('./types.js').Page} page
 * @param {import('./types.js').Job} job
 * @param {() => void} onChange
 */
export function screenControls(page, job, onChange) {
  const screen = select('screen', SCREENS);
  const width = numberInput('screen_width_m', 0.01, 200);
  const distance = numberInput('viewing_distance_m', 0.05, 500);
  const shift = Object.assign(numberInput('shift_percent', -70, 70), { placeholder: '0' });
  const baseline = numberInput('baseline_mm', 0.1, 1e6);
  const initialProfile = String(page.query.profile ?? job.options.profile ?? 'default');
  const profile = select('profile', [[initialProfile, initialProfile]]);
  const controls = [screen, width, distance, shift, baseline, profile];

  // As in the API, a screen in the address replaces the job's own width and distance.
  const jobOptions = { screen: 'tv', ...job.options, ...(page.query.screen && { screen_width_m: '', viewing_distance_m: '' }) };
  /** @type {Record<string, unknown>} */
  const given = { ...jobOptions, ...page.query, profile: initialProfile };
  for (const control of controls) control.value = String(given[control.name] ?? '');

  void attempt(async () => {
    /** @type {{profiles: {name: string}[]}} */
    const { profiles } = await get('/v1/profiles');
    fill(profile, ...profiles.map(({ name }) => h('option', { value: name, selected: name === initialProfile }, name)));
  }, page.signal);

  screen.addEventListener('input', () => { width.value = distance.value = ''; });
  const element = h('form', { className: 'row screens', ariaLabel: 'Judge for', oninput: onChange, onsubmit: () => false },
    field('Screen', screen), field('Width, m', width), field('Distance, m', distance), field('Shift, %', shift),
    field('Baseline, mm', baseline), field('Profile', profile));

  return {
    element,
    /** @returns {import('./types.js').Query} A half-typed number is left out. */
    query() {
      const query = Object.fromEntries(controls.filter((each) => each.validity.valid).map((each) => [each.name, each.value]));
      if (job.options.shift_percent) query.shift_percent ||= '0';
      return query;
    },
    /** @param {import('./types.js').Viewing} viewing What the daemon made of the query. */
    show(viewing) {
      width.placeholder = String(viewing.screen_width_m);
      distance.placeholder = String(viewing.viewing_distance_m);
    },
    /** @param {number} percent */
    setShift(percent) {
      shift.value = String(percent);
      onChange();
    },
  };
}
