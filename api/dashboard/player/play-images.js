/** Plays the daemon's images against a clock. That serves every look, the corrected clip, reverse play and loops.
 *
 * A few requests run ahead of the clock. If they fall behind it, they skip to the frame that is due, so playback keeps
 * its pace and drops frames. Images are kept, so a loop's later passes fill in what the first one dropped. */

/**
 * @typedef {import('./frames.js').Picture} Picture
 *
 * @typedef {object} Run One stretch of playback.
 * @property {import('./frames.js').Frames} frames
 * @property {import('./looks.js').Look} look
 * @property {number} from
 * @property {number} to Before `from` in reverse.
 * @property {number} speed A whole multiple of the clip's rate, and negative in reverse.
 * @property {number} frameRate
 * @property {(picture: Picture) => void} show
 * @property {AbortSignal} signal
 */

/** A browser opens six connections to a host, and the page needs some for the rest of its work. */
const MAX_REQUESTS = 4;
const READ_AHEAD_S = 1;

const nextRefresh = () => new Promise(requestAnimationFrame);

/** @param {Run} run */
export async function playImages({ frames, look, from, to, speed, frameRate, show, signal }) {
  // One step lasts as long as a frame, and moves by `speed` frames.
  const lastStep = Math.ceil((to - from) / speed);
  /** @param {number} step */
  const load = (step) => frames.picture(step === lastStep ? to : from + step * speed, look);

  const loaded = new Map([[0, await load(0)]]);
  const startedAt = performance.now();
  const dueStep = () => Math.floor(((performance.now() - startedAt) * frameRate) / 1000);
  let nextStep = 1;

  async function readAhead() {
    while (nextStep <= lastStep && !signal.aborted) {
      if (nextStep > dueStep() + READ_AHEAD_S * frameRate) {
        await nextRefresh();
        continue;
      }

      const step = Math.min(Math.max(nextStep, dueStep()), lastStep);
      nextStep = step + 1;
      loaded.set(step, await load(step));
    }
  }

  async function present() {
    let shownStep = -1;
    while ((shownStep < lastStep || dueStep() <= lastStep) && !signal.aborted) {
      const due = [...loaded.keys()].filter((step) => step <= dueStep());
      shownStep = Math.max(shownStep, ...due);

      const newest = loaded.get(shownStep);
      if (newest) show(newest);
      for (const step of due) loaded.delete(step);
      await nextRefresh();
    }
  }

  await Promise.all([present(), ...Array.from({ length: MAX_REQUESTS / look.images.length }, readAhead)]);
}
