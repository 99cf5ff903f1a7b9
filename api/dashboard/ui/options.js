/** The API's options as the page names them, for its controls and for the messages that point to those controls. */

/**
 * @typedef {object} Option It is a choice, a number, a switch, or else text.
 * @property {string} label
 * @property {string[][]} [choices] Each a value and its label.
 * @property {{unit: string, min: number, max: number}} [range]
 * @property {boolean} [isSwitch]
 * @property {string} [hint] Shown while it is empty.
 */

export const SCREENS = [['tv', 'Television'], ['monitor', 'Monitor'], ['cinema', 'Cinema'], ['giant', 'Giant screen'], ['headset', 'Headset']];

const AUTOMATIC = ['', 'Automatic'];
const FLIPS = [['', 'None'], ['horizontal', 'Horizontal'], ['vertical', 'Vertical'], ['both', 'Both ways']];

/** @type {Record<string, Option>} */
export const OPTIONS = {
  screen: { label: 'Screen', choices: [['', 'TV (VR180: headset)'], ...SCREENS] },
  second_screen: { label: 'Second screen', choices: [['', 'None'], ...SCREENS] },
  screen_width_m: { label: 'Width', range: { unit: 'm', min: 0.01, max: 200 } },
  viewing_distance_m: { label: 'Distance', range: { unit: 'm', min: 0.05, max: 500 } },
  fov_deg: { label: 'Field of view', range: { unit: '°', min: 1, max: 170 } },
  shift_percent: { label: 'Shift', range: { unit: '%', min: -70, max: 70 } },
  baseline_mm: { label: 'Baseline', range: { unit: 'mm', min: 0.1, max: 1e6 } },
  profile: { label: 'Profile' },

  batch: { label: 'Batch', hint: 'none' },
  keep_source: { label: 'Keep uploads', isSwitch: true },

  layout: {
    label: 'Layout',
    choices: [AUTOMATIC, ['sbs', 'Side by side'], ['tb', 'Top and bottom'], ['frame-packed', 'Frame-packed'],
      ['frame-alternate', 'Frame-alternate'], ['row-interleaved', 'Row-interleaved'], ['column-interleaved', 'Column-interleaved']],
  },
  projection: { label: 'Projection', choices: [AUTOMATIC, ['flat', 'Flat'], ['equirect180', 'VR180']] },
  swap_eyes: { label: 'Swap eyes', isSwitch: true },
  flip_left: { label: 'Flip left', choices: FLIPS },
  flip_right: { label: 'Flip right', choices: FLIPS },
  pixel_aspect: { label: 'Pixel aspect', range: { unit: '', min: 0.2, max: 5 } },
  right_offset_frames: { label: 'Right offset', range: { unit: 'frames', min: -1e6, max: 1e6 } },
  first_frame: { label: 'First frame', hint: 'or timecode' },
  last_frame: { label: 'Last frame', hint: 'or timecode' },
  frame_rate: { label: 'Frame rate', range: { unit: 'fps', min: 1, max: 240 } },
  rtsp_transport: { label: 'RTSP transport', choices: [['', 'TCP'], ['udp', 'UDP']] },
};

/** A word, with the verb before it and a value after it, unless it is part of a file's name or a path. */
const MENTION = /(give |set )?(?<![\w./\\"-])([a-z_]+(?:-[a-z]+)?)(?:=([\w-]+(?:\.\d+)?))?(?![\w/\\"-]|\.\w)/g;

/**
 * Rewrites a message of the API so that it names the page's controls: "give layout=sbs" becomes "set “Layout: Side by side”".
 * @param {string} text
 */
export function namingControls(text) {
  /** @type {(mention: string, verb: string | undefined, name: string, value: string | undefined) => string} */
  const rename = (mention, verb, name, value) => {
    const layout = OPTIONS.layout.choices?.find(([each]) => each === name);
    if (layout) return `${verb ?? ''}“${layout[1]}”`;

    // Names such as "layout" and "screen" are plain words too.
    const isOption = Object.hasOwn(OPTIONS, name) && (verb || value || name.includes('_'));
    if (!isOption) return mention;

    const { label, choices, isSwitch } = OPTIONS[name];
    if (isSwitch) return `${verb ? 'tick ' : ''}“${label}”`;
    const chosen = choices?.find(([each]) => each === value)?.[1] ?? value;
    return `${verb ? 'set ' : ''}“${chosen ? `${label}: ${chosen}` : label}”`;
  };
  return text.replace(MENTION, rename).replace('give left and right', 'give both eyes together');
}
