/** Zooming and panning the picture by wheel, drag and pinch. The style sheet places it by --zoom, --pan-x and --pan-y. */
import { button, h } from '../ui/dom.js';
import { clamp } from '../ui/format.js';

/** @typedef {{x: number, y: number}} Point In the window's pixels. */

const MAX_ZOOM = 8;
const DOUBLE_CLICK_ZOOM = 3;

/** @param {MouseEvent} event */
const pointOf = (event) => ({ x: event.clientX, y: event.clientY });

/** @param {Element} element */
function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * The middle of one or two fingers, and how far apart they are.
 * @param {Point[]} points
 */
function gripOf([first, second = first]) {
  return { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, spread: Math.hypot(first.x - second.x, first.y - second.y) };
}

/**
 * @param {HTMLElement} stage
 * @param {HTMLElement} picture
 */
export function makeZoom(stage, picture) {
  let zoom = 1;
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  const fitButton = button('Fit', () => scale(0), 'Fit the picture');

  /**
   * Scales the picture, and brings the part of it that was at `from` to `to`. No edge comes further in than it must.
   * @param {number} factor
   * @param {Point} [from]
   * @param {Point} [to]
   */
  function scale(factor, from = centreOf(stage), to = from) {
    const [centre, middle, box] = [centreOf(picture), centreOf(stage), picture.getBoundingClientRect()];
    const next = clamp(zoom * factor, 1, MAX_ZOOM);
    const growth = next / zoom;
    zoom = next;

    for (const [axis, size, room] of /** @type {const} */ ([['x', box.width, stage.clientWidth], ['y', box.height, stage.clientHeight]])) {
      const slack = Math.max(size * growth - room, 0) / 2;
      const pan = clamp(to[axis] + (centre[axis] - from[axis]) * growth - middle[axis], -slack, slack);
      picture.style.setProperty(`--pan-${axis}`, `${(100 * pan) / (size * growth)}%`);
    }

    picture.style.setProperty('--zoom', String(zoom));
    stage.classList.toggle('zoomed', zoom > 1);
    fitButton.textContent = zoom > 1 ? `${zoom.toFixed(1)}×` : 'Fit';
  }

  stage.addEventListener('wheel', (event) => {
    event.preventDefault();
    scale(2 ** clamp(-event.deltaY / 300, -1, 1), pointOf(event));
  }, { passive: false });
  stage.ondblclick = (event) => scale(zoom > 1 ? 0 : DOUBLE_CLICK_ZOOM, pointOf(event));

  stage.onpointerdown = (event) => {
    if (event.button !== 0 || (event.target instanceof Element && event.target.closest('button'))) return;
    stage.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
  };
  stage.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = gripOf([...pointers.values()]);
    pointers.set(event.pointerId, pointOf(event));
    const after = gripOf([...pointers.values()]);
    scale(before.spread ? after.spread / before.spread : 1, before, after);
  };
  stage.onlostpointercapture = (event) => pointers.delete(event.pointerId);

  return {
    scale,
    controls: h('div', { className: 'group zoom', role: 'group', ariaLabel: 'Zoom the picture', ondblclick: (event) => event.stopPropagation() },
      button('−', () => scale(0.5), 'Zoom the picture out (Shift Z)'), fitButton, button('+', () => scale(2), 'Zoom the picture in (Z)')),
  };
}
