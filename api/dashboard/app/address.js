/**
 * The page's state, which lives in its address: #/jobs/ID?frame=12&screen=cinema. Controls write to it, and views and
 * requests read from it. None keeps a copy, so what is shown is what was judged, and Back, a reload and a link all
 * give the same page.
 */
import { h } from '../ui/dom.js';
import { url } from './api.js';

/**
 * @typedef {import('../types.js').Query} Query
 * @typedef {Record<string, ?(string | number)>} Changes Null or '' removes a name.
 */

/** The API's options for judging, which have the same names here. */
export const JUDGING = ['screen', 'screen_width_m', 'viewing_distance_m', 'fov_deg', 'eye_separation_mm', 'k', 'shift_percent',
  'baseline_mm', 'focal_length_mm', 'sensor_width_mm', 'convergence_distance_m', 'profile'];

/** Marks the options for new jobs, such as new_screen. They follow the user from page to page. */
export const NEW_JOB_PREFIX = 'new_';

/** Playback changes the frame more often than browsers let a page write its address: Safari allows 100 times in 30 s. */
const FRAME_WRITE_MS = 400;

const announcer = new EventTarget();
/** @type {WeakMap<HTMLAnchorElement, () => string>} */
const linkTargets = new WeakMap();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let pendingWrite;
let state = read();

function read() {
  const [, pathPart, search] = /^#?([^?]*)(.*)$/.exec(location.hash) ?? [];
  return { hash: location.hash, path: pathPart || '/', query: Object.fromEntries(new URLSearchParams(search)) };
}

function write() {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;

  // The user has just gone elsewhere, and the event that says so is on its way.
  if (location.hash !== state.hash) return;
  history.replaceState(null, '', changedAddress({}));
  state.hash = location.hash;
}

/** @param {string[]} names Those that changed. */
function announce(names) {
  for (const anchor of document.querySelectorAll('a')) {
    const target = linkTargets.get(anchor);
    if (target) anchor.href = target();
  }
  announcer.dispatchEvent(new CustomEvent('change', { detail: names }));
}

/**
 * @param {Query} base
 * @param {Changes} changes
 * @returns {Query}
 */
function merge(base, changes) {
  const entries = Object.entries({ ...base, ...changes }).map(([name, value]) => [name, String(value ?? '')]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

export function path() {
  return state.path;
}

/** @returns {Readonly<Query>} */
export function query() {
  return state.query;
}

/**
 * The options for judging that the user has chosen. The rest is left to the job.
 * @param {string[]} [more] Other names to include.
 * @returns {Query}
 */
export function judging(more = []) {
  return Object.fromEntries([...JUDGING, ...more].filter((name) => state.query[name]).map((name) => [name, state.query[name]]));
}

/**
 * Changes this page's state, without adding to the history. Listeners are called before it returns.
 * @param {Changes} changes
 */
export function changeAddress(changes) {
  const before = state.query;
  state.query = merge(before, changes);
  const names = Object.keys(changes).filter((name) => before[name] !== state.query[name]);
  if (!names.length) return;

  if (names.every((name) => name === 'frame')) pendingWrite ??= setTimeout(write, FRAME_WRITE_MS);
  else write();
  announce(names);
}

/**
 * @param {string[]} names
 * @param {() => void} listener Called when any of them changes.
 * @param {AbortSignal} signal
 */
export function onAddress(names, listener, signal) {
  announcer.addEventListener('change', (event) => {
    const changed = /** @type {CustomEvent<string[]>} */ (event).detail;
    if (names.some((name) => changed.includes(name))) listener();
  }, { signal });
}

/**
 * This page's address, with some changes.
 * @param {Changes} changes
 */
export function changedAddress(changes) {
  return `#${url(state.path, merge(state.query, changes))}`;
}

/**
 * Another page's address.
 * @param {string} pagePath
 * @param {Changes} [pageQuery]
 */
export function pageAddress(pagePath, pageQuery = {}) {
  const carried = Object.entries(state.query).filter(([name]) => name.startsWith(NEW_JOB_PREFIX));
  return `#${url(pagePath, merge(Object.fromEntries(carried), pageQuery))}`;
}

/**
 * @param {string} id
 * @param {Changes} [pageQuery]
 */
export function jobAddress(id, pageQuery) {
  return pageAddress(`/jobs/${id}`, pageQuery);
}

/**
 * @param {string} name
 * @param {Changes} [pageQuery]
 */
export function batchAddress(name, pageQuery) {
  return pageAddress(`/batches/${encodeURIComponent(name)}`, pageQuery);
}

/**
 * A link whose target is worked out again whenever the address changes.
 * @param {() => string} target
 * @param {import('../ui/dom.js').Child[]} children
 */
export function link(target, ...children) {
  const anchor = h('a', { href: target(), onclick: write }, ...children);
  linkTargets.set(anchor, target);
  return anchor;
}

/**
 * Shows a button as pressed for as long as a name in the address has a value that suits it.
 * @param {HTMLElement} button
 * @param {string} name
 * @param {(value: string | undefined) => boolean} suits
 * @param {AbortSignal} signal
 */
export function pressWhile(button, name, suits, signal) {
  const show = () => { button.ariaPressed = String(suits(state.query[name])); };
  onAddress([name], show, signal);
  show();
}

/** @param {string} address Opened as a link would open it. */
export function go(address) {
  write();
  location.hash = address;
}

/** @param {() => void} listener Called when a link, Back or Forward has replaced the whole address. */
export function onNavigation(listener) {
  addEventListener('hashchange', () => {
    state = read();
    listener();
    announce([]);
  });
}
