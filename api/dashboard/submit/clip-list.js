/** The clips that are about to be uploaded. Names are only a hint of which eye is which, so the user can put that right. */
import { button, fill, h, select } from '../ui/dom.js';
import { counted } from '../ui/format.js';
import { isNamedAsEye, matchEdits, pairEyes, sortByKind } from './grouping.js';

/**
 * @typedef {import('./dropped.js').Source} Source
 * @typedef {import('./grouping.js').Clip} Clip
 */

const MAX_NAMES = 3;

/** @param {Source[]} sources */
function someNames(sources) {
  const names = sources.slice(0, MAX_NAMES).map(({ path }) => path).join(', ');
  return sources.length > MAX_NAMES ? `${names} and ${sources.length - MAX_NAMES} more` : names;
}

/** @param {Source[]} eyes */
function describeEyes(eyes) {
  const labels = eyes.length === 2 ? ['Left', 'Right'] : ['Both'];
  return h('div', { className: 'eyes grow' },
    ...eyes.flatMap(({ path }, eye) => [h('span', { className: 'dim' }, labels[eye]), h('b', {}, path)]));
}

/** @param {() => void} onChange */
export function clipList(onChange) {
  const element = h('div', { className: 'clip-list' });
  /** @type {Source[]} */
  let sources = [];
  /** @type {Clip[]} */
  let clips = [];

  /**
   * @param {Clip} clip
   * @param {number} index
   * @param {Source[]} edits
   */
  function row(clip, index, edits) {
    /** @type {(label: string, count: number, replacements: Clip[]) => HTMLElement} */
    const action = (label, count, replacements) => button(label, () => {
      clips.splice(index, count, ...replacements);
      draw();
    });

    const edit = Object.assign(select('edit', [['', 'No EDL'], ...edits.map(({ path }, place) => [String(place), path])]), { ariaLabel: 'EDL' });
    edit.value = clip.edit ? String(edits.indexOf(clip.edit)) : '';
    edit.onchange = () => {
      clip.edit = edit.value ? edits[Number(edit.value)] : undefined;
      draw();
    };

    const [first, second] = clip.eyes;
    const next = clips[index + 1]?.eyes;
    return h('div', { className: 'row clip' }, describeEyes(clip.eyes), edits.length > 0 && edit,
      second && action('Swap', 1, [{ ...clip, eyes: [second, first] }]),
      second && action('Split', 1, [{ eyes: [first] }, { eyes: [second] }]),
      !second && next?.length === 1 && action('Pair with next', 2, [{ ...clip, eyes: [first, next[0]] }]),
      action('Remove', 1, []));
  }

  function draw() {
    const { edits, sidecars, frames } = sortByKind(sources);
    const used = new Set(clips.map(({ edit }) => edit));
    const unused = edits.filter((edit) => !used.has(edit));
    const lone = clips.flatMap(({ eyes }) => (eyes.length === 1 && isNamedAsEye(eyes[0]) ? eyes : []));

    const rows = h('div', { className: 'rows' }, ...clips.map((clip, index) => row(clip, index, edits)));
    const scrolled = element.firstElementChild?.scrollTop ?? 0;
    fill(element, rows,
      lone.length > 0 && h('p', { className: 'cause' }, `Named as one eye, but the other is not here: ${someNames(lone)}.`),
      unused.length > 0 && h('p', { className: 'cause' }, `No clip has the EDL ${someNames(unused)}.`),
      frames.length > 0 && h('p', { className: 'cause' }, `Left out: ${counted(frames.length, 'frame')} of image sequences, such as ${frames[0].path}. `,
        'A sequence cannot be uploaded: type its path on the daemon’s machine.'),
      sidecars.length > 0 && h('p', { className: 'dim' }, `Left out, as not footage: ${someNames(sidecars)}.`));
    rows.scrollTop = scrolled;
    onChange();
  }

  return {
    element,
    clips: () => clips,

    /** @param {Source[]} added Pairs that are already made stay as they are. */
    add(added) {
      sources = [...sources, ...added];
      const singles = new Map(clips.filter(({ eyes }) => eyes.length === 1).map((clip) => [clip.eyes[0], clip]));
      const regrouped = pairEyes([...singles.keys(), ...sortByKind(added).footage]);
      clips = [...clips.filter(({ eyes }) => eyes.length === 2), ...regrouped.map(({ eyes }) => ({ eyes, edit: singles.get(eyes[0])?.edit }))];

      matchEdits(clips, sortByKind(sources).edits);
      draw();
    },
  };
}

/**
 * @param {Clip[]} clips
 * @param {import('../types.js').Query} options
 * @returns {import('./queue.js').Request[]}
 */
export function requestsFor(clips, options) {
  // Where files share a name, as with sh010/left.mov and sh020/left.mov, only their paths tell the jobs apart.
  const namesDiffer = new Set(clips.map(({ eyes }) => eyes[0].file.name)).size === clips.length;

  return clips.map(({ eyes: [first, second], edit }) => {
    /** @type {Record<string, File>} */
    const files = second ? { left: first.file, right: second.file } : { clip: first.file };
    if (edit) files.edit = edit.file;
    return { path: '/v1/jobs', files, options: namesDiffer ? options : { ...options, name: first.path } };
  });
}
