/** Sorts files into jobs by their names: which are two eyes of one shot, which EDL goes with which, and what is no clip. */

/**
 * @typedef {import('./dropped.js').Source} Source
 * @typedef {{eyes: Source[], edit?: Source}} Clip One file that holds both eyes, or the left and the right.
 */

const HIDDEN = /(^|\/)(\.|__MACOSX\/|Thumbs\.db$|desktop\.ini$)/i;
const EDL = /\.edl$/i;
/** What travels with footage. Any other file is submitted, so that an unknown format is refused aloud. */
const SIDECAR = /\.(txt|md|rtf|pdf|docx?|xlsx?|csv|tsv|ale|xml|xmp|json|html?|log|md5|mhl|sha\d*|srt|vtt|wav|aiff?|mp3|cube|cdl|nk|obj|zip)$/i;
const NUMBERED_FRAME = /^(.*?)(\d+)\.(dpx|exr|tiff?|png)$/i;
/** Fewer numbered pictures than a second's worth are taken as stills. */
const MIN_SEQUENCE_FRAMES = 24;

/** Words end at whatever is no letter, and where the case changes: sh010L, shotLeft. */
const WORD = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})/gu;
const EYE_WORDS = [/^(l|le|lt|left|lefteye)$/i, /^(r|re|rt|right|righteye)$/i];

/** @type {(a: Source, b: Source) => number} */
const byPath = (a, b) => a.path.localeCompare(b.path, undefined, { numeric: true });

/**
 * The patterns that a file would share with its other eye: its path with the word for this eye blanked. That word may stand
 * in several places (left/sh010_L.mov), or in one that matters and one that does not (turn_left_L.mov).
 * @param {string} path
 * @param {number} eye 0 for the left and 1 for the right.
 */
function patternsOf(path, eye) {
  const text = path.normalize();
  const places = [...text.matchAll(WORD)].filter(([word]) => EYE_WORDS[eye].test(word)).map(({ index }) => index);
  if (!places.length) return [];

  const blanking = (/** @type {number[]} */ chosen) => text.replace(WORD, (word, index) => (chosen.includes(index) ? '\0' : word)).toLowerCase();
  return [blanking(places), ...places.reverse().map((place) => blanking([place]))];
}

/**
 * @param {Source[]} sources
 * @returns {Clip[]} In the order of their paths.
 */
export function pairEyes(sources) {
  const rights = new Map(sources.flatMap((source) => patternsOf(source.path, 1).map((pattern) => [pattern, source])));
  const unpaired = new Set(sources);
  const clips = [];

  for (const left of sources) {
    const right = patternsOf(left.path, 0).map((pattern) => rights.get(pattern)).find((each) => each && unpaired.has(each));
    if (!right || !unpaired.has(left)) continue;

    unpaired.delete(left);
    unpaired.delete(right);
    clips.push({ eyes: [left, right] });
  }
  return [...clips, ...[...unpaired].map((source) => ({ eyes: [source] }))].sort((a, b) => byPath(a.eyes[0], b.eyes[0]));
}

/**
 * Whether a file's name ends by saying that it is one eye.
 * @param {Source} source
 */
export function isNamedAsEye({ path }) {
  const last = stemOf(path).match(WORD)?.at(-1) ?? '';
  return stemOf(path).endsWith(last) && EYE_WORDS.some((words) => words.test(last));
}

/** @param {string} path */
function stemOf(path) {
  return path.normalize().replace(/^.*\//, '').replace(/\.[^.]*$/, '');
}

/** @param {string} path */
function folderOf(path) {
  return path.replace(/[^/]*$/, '');
}

/**
 * @param {Source[]} sources
 * @param {(source: Source) => string} keyOf
 */
function groupBy(sources, keyOf) {
  /** @type {Map<string, Source[]>} */
  const groups = new Map(sources.map((source) => [keyOf(source), []]));
  for (const source of sources) groups.get(keyOf(source))?.push(source);
  return groups;
}

/**
 * Gives each clip that has no EDL the one whose name begins its own: reel1.edl goes with reel1_L.mov, but not reel10.mov.
 * Of several with that name, it is the one in the clip's folder. A lone clip takes a lone EDL of any name.
 * @param {Clip[]} clips
 * @param {Source[]} edits
 */
export function matchEdits(clips, edits) {
  const byStem = groupBy(edits, ({ path }) => stemOf(path).toLowerCase());
  for (const clip of clips) {
    const [{ path }] = clip.eyes;
    const stem = stemOf(path).toLowerCase();
    const beginnings = [...stem.matchAll(/[^\p{L}\p{N}]|$/gu)].map(({ index }) => stem.slice(0, index));
    const named = beginnings.reverse().map((each) => byStem.get(each)).find(Boolean) ?? [];
    clip.edit ??= named.length === 1 ? named[0] : named.find((edit) => folderOf(edit.path) === folderOf(path));
  }
  if (clips.length === 1 && edits.length === 1) clips[0].edit = edits[0];
}

/**
 * @param {Source[]} sources
 * @returns {Set<Source>} Those that are frames of an image sequence.
 */
function sequenceFrames(sources) {
  const sequences = groupBy(sources.filter(({ path }) => NUMBERED_FRAME.test(path)), ({ path }) => path.replace(NUMBERED_FRAME, '$1#.$3'));
  return new Set([...sequences.values()].filter((frames) => frames.length >= MIN_SEQUENCE_FRAMES).flat());
}

/** @param {Source[]} sources */
export function sortByKind(sources) {
  const visible = sources.filter(({ path }) => !HIDDEN.test(path)).sort(byPath);
  const frames = sequenceFrames(visible);
  return {
    footage: visible.filter((source) => !EDL.test(source.path) && !SIDECAR.test(source.path) && !frames.has(source)),
    edits: visible.filter(({ path }) => EDL.test(path)),
    sidecars: visible.filter(({ path }) => SIDECAR.test(path)),
    frames: [...frames],
  };
}

/**
 * @param {Source[]} sources
 * @returns {?Record<string, File>} The fields of a verification, if these are just a view, its model and its cameras.
 */
export function asVerification(sources) {
  const { footage: [image, ...others], sidecars } = sortByKind(sources);
  const [model, cameras] = [/\.obj$/i, /\.json$/i].map((ending) => sidecars.find(({ path }) => ending.test(path)));
  if (!image || !model || !cameras || others.length || sidecars.length > 2) return null;
  return { image: image.file, model: model.file, cameras: cameras.file };
}
