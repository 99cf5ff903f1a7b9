// The modules that need no browser: typed numbers, sorting files by their names, and the wording of remedies.
import assert from 'node:assert/strict';
import { asVerification, matchEdits, pairEyes, sortByKind } from '../../../api/dashboard/submit/grouping.js';
import { parseNumber } from '../../../api/dashboard/ui/numbers.js';
import { namingControls } from '../../../api/dashboard/ui/options.js';

// Park and Miller's generator, seeded.
let seed = 17;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const oneOf = (...choices) => choices[below(choices.length)];
const shuffled = (items) => items.map((item) => [below(1e6), item]).sort((a, b) => a[0] - b[0]).map(([, item]) => item);

const sourcesOf = (paths) => paths.map((path) => ({ path, file: path }));
const pairs = (...paths) => pairEyes(sourcesOf(paths)).map(({ eyes }) => eyes.map(({ path }) => path));

// A number means the same however it is typed.
const shift = { label: 'Shift', unit: '%', min: -70, max: 70 };
for (let round = 0; round < 500; round++) {
  const hundredths = below(14000) - 7000;
  const sign = hundredths < 0 ? oneOf('-', '−', '–', '- ') : oneOf('', '+');
  const text = oneOf('', ' ') + sign + (Math.abs(hundredths) / 100).toFixed(2).replace('.', oneOf('.', ',')) + oneOf('', '%', ' %', '\u00a0% ');
  assert.equal(parseNumber(text, shift).value, hundredths / 100, text);
}
assert.equal(parseNumber('0,125', shift).value, 0.125);
assert.match(parseNumber('1,500', shift).problem, /1500 or 1\.500/);
assert.match(parseNumber('70.1', shift).problem, /from -70 to 70 %/);
for (const text of ['-', '1.2.3', '1,2,3', '0x10', '1 5', '2 m', 'Infinity']) assert.match(parseNumber(text, shift).problem, /not a number/);

// Each shot's eyes find each other, left first, in any order and under any of the usual names.
const NAMINGS = [['#_L.mov', '#_R.mov'], ['#.left.MOV', '#.Right.mov'], ['#L.mp4', '#R.mp4'], ['L_#.mxf', 'R_#.mxf'], ['#_le_v2.mov', '#_re_v2.mov'],
  ['left/#.mov', 'right/#.mov'], ['#/left.mov', '#/right.mov'], ['Left/#_L.mov', 'Right/#_R.mov'], ['#LeftEye.mov', '#RightEye.mov'],
  ['#_turn_left_L.mov', '#_turn_left_R.mov'], ['R1/#_L.mov', 'R1/#_R.mov'], ['caf\u00e9 # (L).mov', 'cafe\u0301 # (R).mov'], ['#_sbs.mov'], ['#_LR.mov']];
for (let round = 0; round < 50; round++) {
  const shots = Array.from({ length: 12 }, (_, shot) => oneOf(...NAMINGS).map((naming) => naming.replace('#', `sh${shot}0`)));
  assert.deepEqual(pairs(...shuffled(shots.flat())).sort(), shots.sort());
}
assert.deepEqual(pairs('pool.mov', 'poor.mov'), [['pool.mov'], ['poor.mov']]);
assert.deepEqual(pairs('a_L.mov', 'b_R.mov'), [['a_L.mov'], ['b_R.mov']]);
assert.deepEqual(pairs('day1/a_L.mov', 'day2/a_R.mov'), [['day1/a_L.mov'], ['day2/a_R.mov']]);

const reels = pairEyes(sourcesOf(['reel1_L.mov', 'reel1_R.mov', 'Reel2.mov', 'reel10.mov']));
matchEdits(reels, sourcesOf(['edls/reel1.edl', 'reel2.EDL']));
assert.deepEqual(reels.map(({ edit }) => edit?.path), ['edls/reel1.edl', 'reel2.EDL', undefined]);

const versions = pairEyes(sourcesOf(['v1/reel.mov', 'v2/reel.mov', 'v3/reel.mov']));
matchEdits(versions, sourcesOf(['v1/reel.edl', 'v2/reel.edl']));
assert.deepEqual(versions.map(({ edit }) => edit?.path), ['v1/reel.edl', 'v2/reel.edl', undefined]);

const frames = Array.from({ length: 30 }, (_, frame) => `d/plate.${1001 + frame}.dpx`);
const kinds = sortByKind(sourcesOf(['d/.DS_Store', 'd/._a.mov', 'd/a.mov', 'd/b.r3d', 'd/still1.png', 'd/notes.TXT', ...frames]));
assert.deepEqual(kinds.footage.map(({ path }) => path), ['d/a.mov', 'd/b.r3d', 'd/still1.png']);
assert.deepEqual([kinds.sidecars.length, kinds.frames.length], [1, 30]);
assert.deepEqual(asVerification(sourcesOf(['c.JSON', 'v.png', 'm.obj'])), { image: 'v.png', model: 'm.obj', cameras: 'c.JSON' });
assert.equal(asVerification(sourcesOf(['c.json', 'v.png'])), null);

assert.equal(namingControls('no stereo layout fits; give layout=sbs or tb.'), 'no stereo layout fits; set “Layout: Side by side” or “Top and bottom”.');
assert.equal(namingControls('to judge it so, set swap_eyes.'), 'to judge it so, tick “Swap eyes”.');
assert.equal(namingControls('4.1 with pixel_aspect=0.5; give pixel_aspect.'), '4.1 with “Pixel aspect: 0.5”; set “Pixel aspect”.');
for (const text of ['swap_eyes.mov is cut short', 'take_sbs.mov, a.sbs and /tb/x']) assert.equal(namingControls(text), text);
