/** The buttons and keys that move the player, and the rate that it reaches. */
import { button, h } from '../ui/dom.js';

const RATE_WINDOW_MS = 1000;
/** Under this share of the clip's rate, frames are being dropped. */
const FULL_RATE = 0.9;
const LONG_STEP_FRAMES = 10;

/**
 * @param {string} icon A class of player.css. Fonts lack the symbols, or draw them as emoji.
 * @param {() => void} onclick
 * @param {string} title
 */
function iconButton(icon, onclick, title) {
  return Object.assign(button('', onclick, title), { className: `icon ${icon}` });
}

/** @param {import('./player.js').Player} player */
export function makeTransport(player) {
  /** @param {number} frames */
  const step = (frames) => player.stopAt(player.state().position + frames);
  const playButton = iconButton('play', player.togglePlay, 'Play (Space)');
  const reverseButton = iconButton('reverse', () => player.shuttle(-1), 'Play in reverse (J)');
  const rate = h('span', { className: 'rate', title: 'Frames shown in a second' });

  let tally = { since: 0, frames: 0, position: NaN, speed: 0 };

  /** Frames are counted over a second of unchanged speed. */
  function countFrame() {
    const { clip, position, speed } = player.state();
    const now = performance.now();
    const speedText = Math.abs(speed) > 1 ? `${Math.abs(speed)}× ` : '';

    if (speed !== tally.speed) {
      Object.assign(rate, { textContent: speedText, className: 'rate' });
      tally = { since: now, frames: 0, position, speed };
    } else if (speed && clip && position !== tally.position) {
      tally = { ...tally, frames: tally.frames + 1, position };
      if (now - tally.since < RATE_WINDOW_MS) return;

      const perSecond = (1000 * tally.frames) / (now - tally.since);
      rate.textContent = `${speedText}${Math.round(perSecond)} fps`;
      rate.classList.toggle('low', perSecond < FULL_RATE * clip.frameRate);
      tally = { ...tally, since: now, frames: 0 };
    }
  }

  return {
    buttons: h('div', { className: 'group play-buttons', role: 'group', ariaLabel: 'Playback' },
      iconButton('step-back', () => step(-1), 'Previous frame (←)'), reverseButton, playButton, iconButton('step', () => step(1), 'Next frame (→)')),
    rate,

    /** @type {import('./keys.js').KeyActions} */
    keys: {
      ' ': player.togglePlay,
      j: () => player.shuttle(-1),
      k: player.pause,
      l: () => player.shuttle(1),
      arrowleft: (shifted) => step(shifted ? -LONG_STEP_FRAMES : -1),
      arrowright: (shifted) => step(shifted ? LONG_STEP_FRAMES : 1),
      home: () => player.stopAt(0),
      end: () => player.stopAt(Infinity),
    },

    update() {
      const { speed } = player.state();
      const title = speed ? 'Pause (Space)' : 'Play (Space)';
      if (playButton.title !== title) Object.assign(playButton, { className: `icon ${speed ? 'pause' : 'play'}`, title, ariaLabel: title });
      reverseButton.ariaPressed = String(speed < 0);
      countFrame();
    },
  };
}
