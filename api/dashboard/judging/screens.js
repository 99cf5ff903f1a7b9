/** The controls that say what a result is judged for. Each is the name in the address, and the option, that it is named after. */
import { JUDGING, changeAddress, onAddress, query } from '../app/address.js';
import { get } from '../app/api.js';
import { coalesce } from '../app/tasks.js';
import { choiceControl, optionControl, showValues } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { OPTIONS, SCREENS } from '../ui/options.js';

/** @typedef {import('../types.js').Viewing} Viewing */

const NUMBERS = ['screen_width_m', 'viewing_distance_m', 'fov_deg', 'shift_percent', 'baseline_mm'];

/** @param {Viewing} viewing */
export function screenName({ screen, screen_width_m: width, viewing_distance_m: distance }) {
  return SCREENS.find(([name]) => name === screen)?.[1] ?? `${width} m screen at ${distance} m`;
}

/**
 * A choice among the daemon's profiles.
 * @param {string} unchosen The label of the empty choice.
 * @param {(value: string) => void} onChosen
 * @param {AbortSignal} signal
 */
export function profileControl(unchosen, onChosen, signal) {
  const control = choiceControl('profile', OPTIONS.profile.label, [['', unchosen]], onChosen);
  void coalesce(async () => {
    /** @type {{profiles: {name: string}[]}} */
    const { profiles } = await get('/v1/profiles');
    control.setChoices([['', unchosen], ...profiles.filter(({ name }) => name !== unchosen).map(({ name }) => [name, name])]);
  }, signal)();
  return control;
}

/**
 * An empty control leaves the choice to the job, and shows what that is.
 * @param {import('../types.js').Page} page
 * @param {import('../types.js').Job} [job] None for a batch, whose jobs each have their own choices.
 */
export function screenControls(page, job) {
  const isVr180 = job?.input?.projection === 'equirect180';
  const ownScreen = ['', job?.viewing ? `${screenName(job.viewing)} (as submitted)` : 'As submitted'];
  const ownProfile = job ? `${job.options.profile ?? 'default'} (as submitted)` : 'As submitted';

  const screen = choiceControl('screen', 'Screen', isVr180 ? [ownScreen] : [ownScreen, ...SCREENS],
    (value) => changeAddress({ screen: value, screen_width_m: null, viewing_distance_m: null }));
  const profile = profileControl(ownProfile, (value) => changeAddress({ profile: value }), page.signal);
  const numbers = NUMBERS.map((name) => optionControl(name, (value) => changeAddress({ [name]: value })));
  const [width, distance, fov, shift, baseline] = numbers;
  const controls = [screen, ...numbers, profile];
  const message = h('p', { className: 'cause', role: 'alert' });

  function draw() {
    showValues(controls, query(), message);

    // A control that does not apply is hidden, unless it has a value that the user may need to take back.
    const inHeadset = (query().screen ?? job?.viewing?.screen) === 'headset';
    for (const each of [width, distance]) each.element.hidden = inHeadset && !query()[each.name];
    const needsFov = (inHeadset || query().second_screen === 'headset') && !isVr180;
    fov.element.hidden = !needsFov && !query().fov_deg;
    for (const each of [shift, baseline]) each.element.hidden = !job && !query()[each.name];
  }

  draw();
  onAddress([...JUDGING, 'second_screen'], draw, page.signal);
  baseline.input.setAttribute('placeholder', String(job?.options.baseline_mm ?? job?.input?.baseline_mm ?? ''));

  return {
    element: h('form', { className: 'row screens', ariaLabel: 'Judge for', onsubmit: () => false }, ...controls.map((each) => each.element), message),
    /** @param {Viewing} viewing What the daemon made of the choices. */
    show(viewing) {
      for (const { name, input } of [width, distance, fov, shift]) {
        input.setAttribute('placeholder', String(viewing[/** @type {keyof Viewing} */ (name)] ?? ''));
      }
    },
  };
}
