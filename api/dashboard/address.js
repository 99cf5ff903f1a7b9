/** The address holds the job, the frame and the screen, as #/jobs/ID?frame=12&screen=cinema, so it can be shared. */
import { url } from './api.js';

const DEBOUNCE_MS = 150;

export function readAddress() {
  const [path, search] = location.hash.slice(1).split('?');
  const id = /^\/jobs\/([\w-]+)$/.exec(path)?.[1];
  return { id, query: Object.fromEntries(new URLSearchParams(search)) };
}

/**
 * @param {string} id
 * @param {Record<string, string | number>} [query]
 */
export function jobAddress(id, query) {
  return `#${url(`/jobs/${id}`, query)}`;
}

/** @type {ReturnType<typeof setTimeout> | undefined} */
let pending;

/**
 * Changes the address without adding to the history. Browsers limit how often that may happen, so it is debounced.
 * @param {string} address
 * @param {AbortSignal} signal
 */
export function replaceAddress(address, signal) {
  clearTimeout(pending);
  const before = location.hash;
  pending = setTimeout(() => {
    if (!signal.aborted && location.hash === before) history.replaceState(null, '', address);
  }, DEBOUNCE_MS);
}
