/** Plays the eyes as shot from the proxy video, which costs the daemon no painting and the network a fraction as much. */
import { call, url } from '../app/api.js';
import { h } from '../ui/dom.js';
import { MOVING } from './frames.js';

/** @typedef {import('./play-images.js').Run} Run */

/** The API's largest `limit`. */
export const MAX_PROXY_FRAMES = 10_000;

/** From left to right in the proxy's picture. */
const EYES = ['left', 'right'];

/** @param {import('./looks.js').Look} look */
export function proxyCanShow(look) {
  return 'VideoFrame' in window && look.images.every((name) => EYES.includes(name));
}

/**
 * A VideoFrame holds pixels and their time together. The video element's own time may already be the next frame's.
 * @param {HTMLVideoElement} video
 * @param {string[]} eyes
 */
async function capture(video, eyes) {
  const frame = new VideoFrame(video);
  const [width, height] = [frame.displayWidth / EYES.length, frame.displayHeight];
  try {
    const images = await Promise.all(eyes.map((eye) => createImageBitmap(frame, EYES.indexOf(eye) * width, 0, width, height)));
    return { seconds: frame.timestamp / 1e6, images };
  } finally {
    frame.close();
  }
}

/**
 * Resolves with true at the video's next frame, and with false once there will be none.
 * @param {HTMLVideoElement} video
 * @returns {Promise<boolean>}
 */
function nextVideoFrame(video) {
  return new Promise((resolve) => {
    if (video.ended || video.error || !video.src) resolve(false);
    video.onended = video.onerror = video.onemptied = () => resolve(false);
    video.requestVideoFrameCallback(() => resolve(true));
  });
}

/**
 * Plays forward for as long as the proxy does. That is not at all if the job has none, or the browser cannot decode it.
 * @param {Run} run
 */
export async function playProxy({ frames, look, from, to, speed, frameRate, show, signal }) {
  // With both ends given, the file stays the same while the job runs.
  const address = url(`/v1/jobs/${frames.jobId}/proxy.webm`, { from, limit: to - from + 1 });
  const [reply] = await Promise.all([call(address, { method: 'HEAD' }).catch(() => null), frames.numbers(from)]);
  if (!reply || signal.aborted) return;

  const keyFrame = Number(reply.headers.get('Vergence-First-Frame'));
  const video = h('video', { muted: true, playsInline: true, src: address, currentTime: Math.max(from - keyFrame + 0.5, 0) / frameRate });
  const unload = () => { video.removeAttribute('src'); video.load(); };
  signal.addEventListener('abort', unload);
  video.playbackRate = speed;
  video.play().catch(unload);

  try {
    while (await nextVideoFrame(video) && !signal.aborted) {
      // The key frame may be presented while the video still seeks past it.
      if (video.readyState < video.HAVE_CURRENT_DATA) continue;

      const { seconds, images } = await capture(video, look.images);
      const index = keyFrame + Math.round(seconds * frameRate);
      if (index < from) continue;

      // A failure to read ahead is met again when those numbers are due.
      frames.numbers(Math.min(index + MOVING.pageFrames, to)).catch(() => {});
      show({ ...await frames.numbers(index), images, look });
    }
  } finally {
    signal.removeEventListener('abort', unload);
    unload();
  }
}
