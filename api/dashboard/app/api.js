/** Calls to the public API, authenticated by the session cookie. */

export class ApiError extends Error {
  /**
   * @param {number} status 0 if the daemon could not be reached.
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }

  /** Whether the same request may succeed later. */
  get isTemporary() {
    return [0, 429, 502, 503, 504].includes(this.status);
  }
}

const UNREACHABLE = 'the daemon cannot be reached';
const TIMEOUT_MS = 60_000;

/**
 * @param {string} path
 * @param {Record<string, string | number>} [query] Empty values are left out.
 */
export function url(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value === '' ? [] : [[name, String(value)]]));
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** @returns {never} */
function failUnreachable() {
  throw new ApiError(0, UNREACHABLE);
}

/** @param {Response} reply */
async function bodyOf(reply) {
  return JSON.parse(await reply.text().catch(failUnreachable));
}

/**
 * @param {string} address
 * @param {RequestInit} [init]
 */
export async function call(address, init) {
  const reply = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS), ...init }).catch(failUnreachable);
  if (reply.ok || reply.status === 304) return reply;

  const problem = await reply.json().catch(() => ({ detail: reply.statusText }));
  throw new ApiError(reply.status, problem.detail);
}

/**
 * @param {string} path
 * @param {Record<string, string | number>} [query]
 * @returns {Promise<any>}
 */
export async function get(path, query) {
  return bodyOf(await call(url(path, query)));
}

/**
 * @param {string} address
 * @param {object} body Sent as JSON.
 * @returns {Promise<any>}
 */
export async function post(address, body) {
  return bodyOf(await call(address, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) }));
}

/**
 * Makes a function that gets JSON, and returns null while the reply is unchanged, at the cost of a 304.
 * @returns {(address: string) => Promise<any>}
 */
export function conditionalGetter() {
  let last = { address: '', tag: '' };
  return async (address) => {
    /** @type {Record<string, string>} */
    const headers = last.address === address && last.tag ? { 'If-None-Match': last.tag } : {};
    const reply = await call(address, { headers, cache: 'no-store' });
    if (reply.status === 304) return null;

    const body = await bodyOf(reply);
    last = { address, tag: reply.headers.get('ETag') ?? '' };
    return body;
  };
}

/**
 * Posts a form. Unlike fetch, XMLHttpRequest reports an upload's progress.
 * @param {string} address
 * @param {FormData} form
 * @param {string} key The same key again gives the same job.
 * @param {(fraction: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<import('../types.js').Job>}
 */
export function upload(address, form, key, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: 'json' });
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onloadend = () => {
      if (request.status === 202 && request.response) resolve(request.response);
      else reject(new ApiError(request.status, request.response?.detail ?? `the upload was answered with ${request.status} ${request.statusText}`));
    };

    signal.addEventListener('abort', () => request.abort());
    request.open('POST', address);
    request.setRequestHeader('Idempotency-Key', key);
    request.send(form);
  });
}
