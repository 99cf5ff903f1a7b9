/** The ways to look at a frame: which of the daemon's images each needs, and how it draws them. */

/**
 * @typedef {CanvasRenderingContext2D} Context
 * @typedef {(context: Context, eyes: ImageBitmap[], shiftPx: number) => void} Combine Draws both eyes as one picture.
 *
 * @typedef {object} Look
 * @property {string} name In the address.
 * @property {string} label
 * @property {string} title
 * @property {string[]} images
 * @property {Combine} [combine]
 * @property {boolean} [alternates] Shows its two images in turn.
 */

const scratch = /** @type {Context} */ (document.createElement('canvas').getContext('2d'));

/**
 * @param {Context} context
 * @param {GlobalCompositeOperation} operation
 * @param {string} colour
 */
function wash(context, operation, colour) {
  context.globalCompositeOperation = operation;
  context.fillStyle = colour;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
}

/**
 * Red carries the left eye's luma, not its red, which would vanish on blue and green things.
 * @type {Combine}
 */
function drawAnaglyph(context, [left, right], shiftPx) {
  context.drawImage(left, 0, 0);
  wash(context, 'saturation', '#000');
  wash(context, 'multiply', '#f00');

  Object.assign(scratch.canvas, { width: right.width, height: right.height });
  scratch.drawImage(right, 0, 0);
  wash(scratch, 'multiply', '#0ff');

  context.globalCompositeOperation = 'lighter';
  context.drawImage(scratch.canvas, shiftPx, 0);
}

/**
 * (left + inverted right) / 2, as on a rig's monitor: mid grey where the eyes agree, and embossed by the disparity.
 * @type {Combine}
 */
function drawDifference(context, [left, right], shiftPx) {
  context.drawImage(left, 0, 0);
  context.drawImage(right, shiftPx, 0);
  wash(context, 'difference', '#fff');

  context.globalCompositeOperation = 'source-over';
  context.globalAlpha = 0.5;
  context.drawImage(left, 0, 0);
}

/** @type {Look[]} */
export const LOOKS = [
  { name: 'zones', label: 'Zones', title: 'Comfort zones', images: ['zones'] },
  { name: 'depth', label: 'Depth', title: 'Depth map', images: ['depth'] },
  { name: 'anaglyph', label: 'Anaglyph', title: 'Red and cyan anaglyph', images: ['left', 'right'], combine: drawAnaglyph },
  { name: 'left', label: 'Left', title: 'Left eye', images: ['left'] },
  { name: 'right', label: 'Right', title: 'Right eye', images: ['right'] },
  { name: 'toggle', label: 'L/R', title: 'Left and right eye in turn', images: ['left', 'right'], alternates: true },
  { name: 'difference', label: 'Diff', title: 'Difference between the eyes', images: ['left', 'right'], combine: drawDifference },
];
