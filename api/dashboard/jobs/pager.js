/** Paging through a list of the API. The address's `pages` holds where each page after the first starts, up to this one. */
import { changeAddress, query } from '../app/address.js';
import { button, h } from '../ui/dom.js';

const starts = () => query().pages?.split(',') ?? [];

export function makePager() {
  let next = '';
  const goBack = () => changeAddress({ pages: starts().slice(0, -1).join() });
  const newer = button('Newer', goBack);
  const older = button('Older', () => {
    if (starts().at(-1) !== next) changeAddress({ pages: [...starts(), next].join() });
  });
  newer.hidden = older.hidden = true;

  return {
    element: h('div', { className: 'row pager' }, newer, older),
    from: () => starts().at(-1) ?? '',

    /**
     * Takes in a page of the list. One whose last row has gone gives way to the page before, and false is returned.
     * @param {number} rows
     * @param {?number} nextStart
     */
    show(rows, nextStart) {
      if (!rows && starts().length) {
        goBack();
        return false;
      }
      next = String(nextStart ?? '');
      newer.hidden = !starts().length;
      older.hidden = !next;
      return true;
    },
  };
}
