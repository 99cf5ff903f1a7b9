/** Loads a job's frames. A frame's numbers and images travel as one value, so that they are never shown apart. */
import { ApiError, call, get, url } from '../app/api.js';

/**
 * @typedef {import('./looks.js').Look} Look
 * @typedef {{frame: import('../types.js').Frame, viewing: import('../types.js').Viewing}} Numbers
 * @typedef {Numbers & {look: Look, images: ImageBitmap[], missing?: string}} Picture `missing` says why it has no images.
 * @typedef {ReturnType<typeof makeFrames>} Frames
 */

/** A paused frame is painted at twice its stored size, for clean hatching. */
export const STILL = { width: 960, pageFrames: 1 };
/** A page's length divides an archive segment's, so that no page begins among a live job's expired frames. */
export const MOVING = { width: 480, pageFrames: 64 };

/** Enough to loop a minute at 24 frames a second, in about 50 MB. */
const MAX_KEPT_REPLIES = 1500;

/**
 * @param {string} jobId
 * @param {import('../types.js').Query} query What the frames are judged for.
 * @param {typeof STILL} size
 */
export function makeFrames(jobId, query, { width, pageFrames }) {
  const path = `/v1/jobs/${jobId}/frames`;
  /** @type {Map<string, Promise<any>>} By address, oldest first. */
  const replies = new Map();

  /**
   * @param {string} address
   * @param {(address: string) => Promise<any>} load
   */
  function loadOnce(address, load) {
    const reply = replies.get(address) ?? load(address);
    replies.set(address, reply);
    reply.catch(() => replies.delete(address));

    const [oldest] = replies.keys();
    if (replies.size > MAX_KEPT_REPLIES) replies.delete(oldest);
    return reply;
  }

  /**
   * @param {number} index
   * @returns {Promise<Numbers>}
   */
  async function numbers(index) {
    const offset = index % pageFrames;
    const address = url(path, { ...query, from: index - offset, limit: pageFrames });
    let page = await loadOnce(address, get);

    // A running job's last page grows.
    if (!page.frames[offset]) {
      replies.delete(address);
      page = await loadOnce(address, get);
    }
    if (!page.frames[offset]) throw new ApiError(404, `the job has no frame ${index}`);
    return { frame: page.frames[offset], viewing: page.viewing };
  }

  /**
   * @param {number} index
   * @param {Look} look
   * @returns {Promise<Pick<Picture, 'images' | 'missing'>>}
   */
  async function images(index, look) {
    const addresses = look.images.map((name) => url(`${path}/${index}/${name}.jpg`, { ...query, width, hatch: 'true' }));
    try {
      const files = await Promise.all(addresses.map((address) => loadOnce(address, async () => (await call(address)).blob())));
      return { images: await Promise.all(files.map((file) => createImageBitmap(file))) };
    } catch (error) {
      // A live job keeps its numbers for longer than its pictures.
      if (error instanceof ApiError && error.status) return { images: [], missing: error.message };
      throw error;
    }
  }

  return {
    jobId,
    numbers,
    /**
     * @param {number} index
     * @param {Look} look
     * @returns {Promise<Picture>}
     */
    async picture(index, look) {
      const [judged, drawn] = await Promise.all([numbers(index), images(index, look)]);
      return { ...judged, ...drawn, look };
    },
  };
}
