/** The controls that say what a result is judged for. Each is the name in the address, and the option, that it is named after. */
import { JUDGING, changeAddress, onAddress, query } from '../app/address.js';
import { get } from '../app/api.js';
import { coalesce } from '../app/tasks.js';
import { isVr180 } from '../jobs/status.js';
import { choiceControl, optionControl, showValues } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { OPTIONS, SCREENS } from '../ui/options.js';

/**
 * @typedef {import('../types.js').Viewing} Viewing
 * @typedef {import('../ui/controls.js').Control} Control
 */

const NUMBERS = ['screen_width_m', 'viewing_distance_m', 'fov_deg', 'shift_percent', 'baseline_mm'];

/** @param {Viewing} viewing */
export function screenName({ screen, screen_width_m: width, viewing_distance_m: distance }) {
  return SCREENS.find(([name]) => name === screen)?.[1] ?? `${width} m screen at ${distance} m`;
}

/**
 * The changes that choose a preset. As in the API, it replaces any width and distance.
 * @param {?string} screen
 */
export function choosingScreen(screen) {
  return { screen: screen ?? '', screen_width_m: '', viewing_distance_m: '' };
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
 * @param {{offersSecond?: boolean}} [view] Whether it can show a second screen.
 */
export function screenControls(page, job, { offersSecond = false } = {}) {
  const isFlat = !job || !isVr180(job);
  const ownScreen = ['', job?.viewing ? `${screenName(job.viewing)} (as submitted)` : 'As submitted'];
  const ownProfile = job ? `${job.options.profile ?? 'default'} (as submitted)` : 'As submitted';

  const screen = choiceControl('screen', 'Screen', isFlat ? [ownScreen, ...SCREENS] : [ownScreen],
    (value) => changeAddress(choosingScreen(value)));
  const second = optionControl('second_screen', (value) => changeAddress({ second_screen: value }));
  const profile = profileControl(ownProfile, (value) => changeAddress({ profile: value }), page.signal);
  const numbers = NUMBERS.map((name) => optionControl(name, (value) => changeAddress({ [name]: value })));
  const [width, distance, fov, shift, baseline] = numbers;
  const controls = [screen, ...(offersSecond ? [second] : []), ...numbers, profile];
  const message = h('p', { className: 'cause', role: 'alert' });

  function draw() {
    showValues(controls, query(), message);

    // A control that does not apply is hidden, unless it has a value that the user may need to take back.
    const offer = (/** @type {Control} */ control, /** @type {boolean} */ applies) => { control.element.hidden = !applies && !query()[control.name]; };
    const inHeadset = (query().screen ?? job?.viewing?.screen) === 'headset';
    offer(second, isFlat);
    offer(width, !inHeadset);
    offer(distance, !inHeadset);
    offer(fov, isFlat && (inHeadset || query().second_screen === 'headset'));
    offer(shift, Boolean(job));
    offer(baseline, Boolean(job));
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
