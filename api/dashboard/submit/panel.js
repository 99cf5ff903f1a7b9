/** The panel above the list that starts jobs. Its options live in the address. */
import { NEW_JOB_PREFIX, onAddress } from '../app/address.js';
import { attempt } from '../app/tasks.js';
import { button, h } from '../ui/dom.js';
import { openNewJobs } from './dialog.js';
import { filePicker } from './dropped.js';
import { NEW_JOB_OPTIONS, changeNewJobOptions, newJobOptions, optionFields, pathFields } from './fields.js';
import { takeFiles } from './intake.js';

/** @param {import('../types.js').Page} page */
export function submitPanel(page) {
  const fields = optionFields(newJobOptions, changeNewJobOptions, page.signal);
  const paths = pathFields();
  onAddress(NEW_JOB_OPTIONS.map((name) => NEW_JOB_PREFIX + name), fields.draw, page.signal);

  /** @param {import('./dropped.js').Source[]} sources */
  const onChosen = (sources) => attempt(() => takeFiles(sources, page), page.signal);

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (fields.draw() && await paths.submit(newJobOptions())) changeNewJobOptions({ first_frame: null, last_frame: null });
  }

  const form = h('form', { onsubmit }, fields.element,
    h('div', { className: 'start' }, paths.element, h('button', { className: 'primary' }, 'Start')), paths.message);

  // A phone has no room for the form, and uses the dialog.
  page.showsNewJobOptions = () => form.offsetParent !== null && fields.draw();
  const byPath = Object.assign(button('Path or feed', () => openNewJobs([])), { className: 'by-path' });

  return h('section', { className: 'panel submit', ariaLabel: 'New job' },
    h('div', { className: 'drop' },
      h('b', {}, 'Drop clips or folders anywhere'),
      h('span', { className: 'dim' }, 'Eyes are paired by name, and an EDL names the shots. To verify a view, add its model and cameras.'),
      h('div', { className: 'row' }, filePicker('Choose files', onChosen), filePicker('Choose a folder', onChosen, { webkitdirectory: true }), byPath)),
    form);
}
