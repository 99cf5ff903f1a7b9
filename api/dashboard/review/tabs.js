/** Panels of which one shows at a time. The address names it, unless it is the first. */
import { changeAddress, onAddress, query } from '../app/address.js';
import { fill, h } from '../ui/dom.js';

/**
 * @typedef {object} Tab
 * @property {string} name
 * @property {string} label
 * @property {() => import('../ui/dom.js').Child[]} parts Called only while the tab is open.
 * @property {() => number} [count]
 * @property {() => boolean} [isOffered]
 */

/**
 * @param {Tab[]} tabs
 * @param {() => void} onOpened
 * @param {AbortSignal} signal
 */
export function makeTabs(tabs, onOpened, signal) {
  const buttons = tabs.map(({ name, label }, index) =>
    h('button', { type: 'button', role: 'tab', onclick: () => changeAddress({ tab: index ? name : null }) }, label, h('span', { className: 'count' })));
  const body = h('div', { className: 'tab-body', role: 'tabpanel' });
  const element = h('div', { className: 'tabs judged', hidden: true }, h('div', { className: 'tab-list', role: 'tablist' }, ...buttons), body);

  const openTab = () => tabs.find((tab) => tab.name === query().tab && tab.isOffered?.() !== false) ?? tabs[0];

  function draw() {
    const open = openTab();
    for (const [index, tab] of tabs.entries()) {
      Object.assign(buttons[index], { hidden: tab.isOffered?.() === false, ariaSelected: String(tab === open) });
      buttons[index].children[0].textContent = tab.count ? ` ${tab.count()}` : '';
    }

    // A list that keeps itself up to date stays where it is, since putting it back would lose its place.
    const parts = open.parts();
    if (parts[0] !== body.firstChild) fill(body, ...parts);
    body.ariaLabel = open.label;
    element.hidden = false;
  }

  onAddress(['tab'], () => {
    if (element.hidden) return;
    draw();
    body.scrollTop = 0;
    onOpened();
  }, signal);
  return { element, draw, openName: () => openTab().name };
}
