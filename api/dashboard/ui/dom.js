/** Elements are built from nodes and text, never from markup, so users' words stay text. */

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], 'style'>>} [properties]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * As fill, but a child that is already in its place stays there, so the browser keeps the focus and the scroll position.
 * @param {Element} element
 * @param {Element[]} children
 */
export function arrange(element, children) {
  const wanted = new Set(children);
  for (const child of [...element.children]) if (!wanted.has(child)) child.remove();

  let place = element.firstElementChild;
  for (const child of children) {
    if (child === place) place = place.nextElementSibling;
    else element.insertBefore(child, place);
  }
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return h('label', { className: 'field' }, h('span', {}, label), control);
}

/**
 * @param {string} name
 * @param {string[][]} choices Each a value and its label.
 */
export function select(name, choices) {
  return h('select', { name }, ...choices.map(([value, label]) => h('option', { value }, label)));
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {string} [title] For a label that does not explain itself.
 */
export function button(label, onclick, title) {
  return h('button', { type: 'button', onclick, ...(title && { title, ariaLabel: title }) }, label);
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function panel(title, ...children) {
  return h('section', { className: 'panel', ariaLabel: title }, h('h2', {}, title), ...children);
}

/**
 * @param {string[]} headings
 * @param {HTMLElement} body
 */
export function table(headings, body) {
  return h('table', {}, h('thead', {}, h('tr', {}, ...headings.map((text) => h('th', {}, text)))), body);
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} [className]
 */
export function figure(label, value, className = '') {
  return h('div', { className: `figure ${className}` }, h('span', {}, label), h('b', {}, value));
}

/**
 * A grade has a shape and a word as well as a colour.
 * @param {?import('../types.js').Grade | undefined} grade
 * @param {string} [word]
 */
export function badge(grade, word) {
  return grade && h('span', { className: `badge ${grade}` }, word ?? grade);
}

/**
 * @param {string} href
 * @param {string} label
 */
export function downloadLink(href, label) {
  return h('a', { className: 'button', href, download: '' }, label);
}

/** @param {string[][]} entries Each a swatch's class and its meaning. */
export function legendEntries(entries) {
  return entries.map(([swatch, text]) => h('span', {}, h('i', { className: `swatch ${swatch}` }), text));
}
