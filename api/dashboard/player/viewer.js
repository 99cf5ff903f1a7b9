/** The picture of one frame, the choice of how to look at it, and the mark on a finding's place. */
import { changeAddress, pressWhile, query } from '../app/address.js';
import { ZONES } from '../judging/figures.js';
import { isHeadset } from '../judging/units.js';
import { button, fill, h, legendEntries } from '../ui/dom.js';
import { sentence, unmeasured } from '../ui/format.js';
import { STILL, makeFrames } from './frames.js';
import { LOOKS } from './looks.js';
import { makeZoom } from './zoom.js';

/** @typedef {import('./frames.js').Picture} Picture */

/** Slow enough to stay under three flashes a second. */
const ALTERNATION_MS = 350;

/** @type {Record<string, string>} */
const EYE_LABELS = { left: 'Left eye', right: 'Right eye' };

/**
 * @param {Picture} picture
 * @returns {string[][]} Each a swatch's class and its meaning.
 */
function legendOf({ look, viewing }) {
  if (look.name === 'zones') return ZONES;
  if (look.name !== 'depth') return [];
  if (isHeadset(viewing)) return [['front', 'near'], ['on-screen', 'at infinity'], ['behind', 'beyond it']];
  return [['front', 'in front'], ['on-screen', 'on the screen'], ['behind', 'behind']];
}

/** @param {Picture} picture */
function noteOf({ missing, frame }) {
  if (missing) return sentence(missing);
  return frame.reason ? unmeasured(frame.reason) : null;
}

const chosenLook = () => LOOKS.find(({ name }) => name === query().look) ?? LOOKS[0];

/**
 * @param {import('../types.js').Page} page
 * @param {string} jobId
 */
export function makeViewer(page, jobId) {
  const canvas = h('canvas', { role: 'img', hidden: true });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { alpha: false }));
  const mark = h('div', { className: 'mark', hidden: true });
  const frameBox = h('div', { className: 'picture' }, canvas, mark);
  const note = h('p', { className: 'note', hidden: true });
  const [caption, legend] = ['caption', 'legend'].map((className) => h('div', { className }));
  const stage = h('div', { className: 'stage viewer' }, frameBox, note, caption, legend);
  const zoom = makeZoom(stage, frameBox);
  const buttons = LOOKS.map(({ name, label, title }, index) =>
    Object.assign(button(label, () => changeAddress({ look: name })), { title: `${title} (${index + 1})` }));

  /** @type {?Picture} */
  let shown = null;
  let turn = 0;

  /** @param {Picture} picture */
  function paint({ look, images, viewing }) {
    const eye = look.alternates ? turn : 0;
    const captions = [!look.combine && EYE_LABELS[look.images[eye]], viewing.corrected && 'Corrected'];
    caption.textContent = captions.filter(Boolean).join(' · ');
    canvas.hidden = !images.length;
    if (canvas.hidden) return;

    const { width, height } = images[0];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.save();
    if (look.combine) look.combine(context, images, Math.round((viewing.shift_percent * width) / 100));
    else context.drawImage(images[eye], 0, 0);
    context.restore();
  }

  /** @param {?string} text */
  function setNote(text) {
    note.hidden = !text;
    note.textContent = text;
  }

  /** @param {Picture} picture */
  function draw(picture) {
    const [image] = picture.images;
    if (image?.width === STILL.width) stage.style.setProperty('--shape', String(image.width / image.height));
    if (picture.look !== shown?.look || picture.viewing !== shown.viewing) fill(legend, ...legendEntries(legendOf(picture)));

    for (const earlier of shown?.images ?? []) earlier.close();
    shown = picture;
    paint(picture);
    canvas.ariaLabel = `${picture.look.title}, frame ${picture.frame.index}`;
    setNote(noteOf(picture));
  }

  const alternation = setInterval(() => {
    turn = 1 - turn;
    if (shown?.look.alternates) paint(shown);
  }, ALTERNATION_MS);
  page.signal.addEventListener('abort', () => clearInterval(alternation));
  buttons.forEach((each, index) => pressWhile(each, 'look', () => LOOKS[index] === chosenLook(), page.signal));
  stage.append(zoom.controls);

  return {
    stage,
    controls: h('div', { className: 'group looks', role: 'group', ariaLabel: 'Show' }, ...buttons),
    look: chosenLook,
    draw,
    setNote,

    /** @type {import('./keys.js').KeyActions} */
    keys: {
      ...Object.fromEntries(LOOKS.map(({ name }, index) => [index + 1, () => changeAddress({ look: name })])),
      e: () => changeAddress({ look: chosenLook().name === 'left' ? 'right' : 'left' }),
      z: (shifted) => zoom.scale(shifted ? 0.5 : 2),
    },

    /**
     * Loads and draws a frame, and returns its numbers at the same moment, so that the two never disagree.
     * @param {number} index
     * @param {import('../types.js').Query} judgedFor
     */
    async show(index, judgedFor) {
      const picture = await makeFrames(jobId, judgedFor, STILL).picture(index, chosenLook());
      draw(picture);
      return picture.frame;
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
