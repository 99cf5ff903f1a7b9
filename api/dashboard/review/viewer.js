/** The picture of one frame, the choice of what it shows, and the mark on a finding's place. */
import { query } from '../app/address.js';
import { ApiError, call, get, url } from '../app/api.js';
import { button, fill, h, legendEntries } from '../ui/dom.js';
import { sentence, unmeasured } from '../ui/format.js';

const MODES = [['zones', 'Zones'], ['depth', 'Depth'], ['anaglyph', 'Anaglyph'], ['left', 'Plain']];

/** @type {Record<string, string[][]>} A swatch's class and its meaning. */
const LEGENDS = {
  zones: [['cvr', 'comfortable'], ['ncvr', 'uncomfortable'], ['div', 'divergent']],
  depth: [['front', 'in front'], ['on-screen', 'on the screen'], ['behind', 'behind']],
};

/**
 * @param {import('../types.js').Page} page
 * @param {string} jobId
 * @param {() => void} onModeChanged
 */
export function makeViewer(page, jobId, onModeChanged) {
  const image = h('img', { alt: '', hidden: true, draggable: false });
  const mark = h('div', { className: 'mark', hidden: true });
  const picture = h('div', { className: 'picture' }, image, mark);
  const note = h('p', { className: 'note', hidden: true });
  const legend = h('div', { className: 'legend' });
  const buttons = MODES.map(([name, label]) => button(label, () => { choose(name); onModeChanged(); }));
  const stage = h('div', { className: 'stage' }, picture, note, legend);
  let look = '';

  /** @param {string} name */
  function choose(name) {
    look = name;
    buttons.forEach((each, index) => { each.ariaPressed = String(MODES[index][0] === name); });
    fill(legend, ...legendEntries(LEGENDS[name] ?? []));
  }

  /** @param {?string} text */
  function setNote(text) {
    note.hidden = !text;
    note.textContent = text;
  }

  /** @param {Blob | ApiError} reply */
  async function setPicture(reply) {
    const previous = image.src;
    if (reply instanceof Blob) {
      image.src = URL.createObjectURL(reply);
      await image.decode();
      stage.style.setProperty('--shape', String(image.naturalWidth / image.naturalHeight));
    }
    image.hidden = reply instanceof ApiError;
    if (image.src !== previous) URL.revokeObjectURL(previous);
  }

  choose(MODES.some(([name]) => name === query().look) ? query().look : 'zones');
  page.signal.addEventListener('abort', () => URL.revokeObjectURL(image.src));
  return {
    stage,
    controls: h('div', { className: 'group', role: 'group', ariaLabel: 'Show' }, ...buttons),
    look: () => look,
    /** @param {number} index */
    selectMode: (index) => buttons[index]?.click(),
    setNote,

    /**
     * Shows a frame, and returns its numbers at the same moment, so that the two never disagree.
     * @param {number} index
     * @param {import('../types.js').Query} judgedFor
     * @returns {Promise<import('../types.js').Frame>}
     */
    async show(index, judgedFor) {
      const path = `/v1/jobs/${jobId}/frames`;
      const [{ frames: [frame] }, reply] = await Promise.all([
        get(path, { ...judgedFor, from: index, limit: 1 }),
        call(url(`${path}/${index}/${look}.jpg`, { ...judgedFor, hatch: 'true' })).then((response) => response.blob(), (error) => error),
      ]);

      await setPicture(reply);
      image.alt = `Frame ${index}`;
      if (reply instanceof ApiError) setNote(sentence(reply.message));
      else setNote(frame.reason ? unmeasured(frame.reason) : null);
      return frame;
    },

    /** @param {?import('../types.js').Place | undefined} place */
    mark(place) {
      mark.hidden = !place;
      if (!place) return;
      const [left, top, width, height] = [place.x, place.y, place.width, place.height].map((part) => `${100 * part}%`);
      Object.assign(mark.style, { left, top, width, height });
    },
  };
}
