/** Where playback stands, and how it moves: paused on a frame, playing at some speed, or looping. */
import { ApiError } from '../app/api.js';
import { coalesce } from '../app/tasks.js';
import { clamp } from '../ui/format.js';
import { MOVING, STILL, makeFrames } from './frames.js';
import { playImages } from './play-images.js';
import { MAX_PROXY_FRAMES, playProxy, proxyCanShow } from './play-proxy.js';

/**
 * @typedef {import('./frames.js').Picture} Picture
 * @typedef {import('../types.js').Span} Span
 * @typedef {Span & {frameRate: number, growing: boolean}} Clip
 * @typedef {ReturnType<typeof makePlayer>} Player
 */

const MAX_SPEED = 8;
const GROWTH_POLL_MS = 200;

/**
 * @param {string} jobId
 * @param {object} screen
 * @param {() => import('./looks.js').Look} screen.look
 * @param {(picture: Picture) => void} screen.show
 * @param {() => void} screen.onChange Called after the position, the speed or the loop has changed.
 * @param {AbortSignal} signal
 */
export function makePlayer(jobId, { look, show, onChange }, signal) {
  /** @type {?Clip} */
  let clip = null;
  /** @type {?{query: import('../types.js').Query, frames: import('./frames.js').Frames}} */
  let source = null;
  /** @type {?Span} */
  let loop = null;
  let position = 0;
  let speed = 0;
  let playback = new AbortController();

  const showStill = coalesce(async () => {
    const wanted = source;
    if (!wanted || speed) return;

    const picture = await makeFrames(jobId, wanted.query, STILL).picture(position, look());
    if (source === wanted && !speed && !signal.aborted) show(picture);
  }, signal);

  /**
   * Plays from the position towards a frame, as far as one file of the proxy goes.
   * @param {number} to
   * @param {AbortSignal} stopped
   */
  async function playTowards(to, stopped) {
    if (!source || !clip) return;
    const run = { frames: source.frames, look: look(), to, speed, frameRate: clip.frameRate, signal: stopped,
      /** @param {Picture} picture */
      show(picture) {
        if (stopped.aborted) return;
        position = picture.frame.index;
        show(picture);
        onChange();
      } };

    // A video stalls at each seek, so a loop is played from images. They also finish what the proxy could not.
    if (speed > 0 && !loop && !source.query.corrected && proxyCanShow(run.look)) {
      run.to = Math.min(to, position + MAX_PROXY_FRAMES - 1);
      await playProxy({ ...run, from: position });
    }
    if (!stopped.aborted) await playImages({ ...run, from: position });
  }

  /**
   * The frames at which a pass begins and ends, in the direction of play.
   * @param {Span} span
   */
  function endsOf({ first_frame: first, last_frame: last }) {
    return speed > 0 ? [first, last] : [last, first];
  }

  /** @param {AbortSignal} stopped */
  async function play(stopped) {
    while (clip && !stopped.aborted) {
      const [start, end] = endsOf(loop ?? clip);
      if (loop && (position === end || position < loop.first_frame || position > loop.last_frame)) position = start;

      if (loop || position !== end) await playTowards(end, stopped);
      else if (clip.growing && speed > 0) await new Promise((resolve) => { setTimeout(resolve, GROWTH_POLL_MS); });
      else return;
    }
  }

  /** Begins again from the present state, after any change to it. */
  function restart() {
    onChange();
    playback.abort();
    playback = new AbortController();
    if (!clip || !source) return;
    if (!speed) return void showStill();

    // Playback pauses if the daemon fails it. Loading the paused frame then reports the cause, and tries again.
    const stopped = playback.signal;
    play(stopped).catch((error) => error instanceof ApiError || reportError(error)).then(() => stopped.aborted || setSpeed(0));
  }

  /** @param {number} next */
  function setSpeed(next) {
    speed = clamp(next, -MAX_SPEED, MAX_SPEED);
    restart();
  }

  /** @param {number} frame */
  function seek(frame) {
    if (clip) position = clamp(frame, clip.first_frame, clip.last_frame);
    restart();
  }

  /** @param {number} direction 1 or -1. Asked again, it doubles the speed. At the clip's end, it starts over. */
  function shuttle(direction) {
    speed = Math.sign(speed) === direction ? 2 * speed : direction;
    if (clip && !clip.growing && position === endsOf(clip)[1]) [position] = endsOf(clip);
    setSpeed(speed);
  }

  signal.addEventListener('abort', () => playback.abort());
  return {
    state: () => ({ clip, position, speed, loop }),
    restart,
    seek,
    shuttle,
    pause: () => setSpeed(0),
    togglePlay: () => (speed ? setSpeed(0) : shuttle(1)),

    /** @param {number} frame */
    stopAt(frame) {
      speed = 0;
      seek(frame);
    },

    /** @param {import('../types.js').Query} query What the frames are judged for. */
    setQuery(query) {
      source = { query, frames: makeFrames(jobId, query, MOVING) };
      restart();
    },

    /** @param {Clip} next A running job's clip grows, and a live job's also loses its oldest frames. */
    setClip(next) {
      clip = next;
      if (position < clip.first_frame) seek(position);
    },

    /** @param {?Span} span */
    setLoop(span) {
      loop = span;
      restart();
    },
  };
}
