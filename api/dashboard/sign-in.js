/** The form that asks for a token. */
import { call } from './app/api.js';
import { field, fill, h } from './ui/dom.js';

const UNKNOWN = 'That token is not known here.';

/**
 * @param {import('./types.js').Page} page
 * @param {() => void} onSignedIn
 */
export function showSignIn(page, onSignedIn) {
  const token = h('input', { type: 'password', name: 'token', required: true, autocomplete: 'current-password' });
  const message = h('p', { className: 'cause', role: 'alert' }, location.search === '?sign_in=failed' && UNKNOWN);
  history.replaceState(null, '', `/${location.hash}`);

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const headers = { Authorization: `Bearer ${encodeURIComponent(token.value.trim())}` };
    call('/v1/session', { method: 'POST', headers }).then(onSignedIn, (error) => {
      message.textContent = error.status === 401 ? UNKNOWN : error.message;
    });
  }

  fill(page.root, h('form', { className: 'sign-in panel', onsubmit },
    h('h1', {}, 'Sign in'),
    h('p', { className: 'dim' }, 'The token is in the file ', h('code', {}, 'token'),
      ' in the daemon’s state directory. Your admin can make you one of your own.'),
    field('Token', token),
    h('button', { className: 'primary' }, 'Sign in'),
    message));
  token.focus();
}
