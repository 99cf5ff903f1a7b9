/** Starting a job: dropped files, a path on the daemon's machine, or an RTSP URL. */
import { call, upload, url } from '../app/api.js';
import { button, field, fill, h, select } from '../ui/dom.js';
import { sentence } from '../ui/format.js';
import { SCREENS } from '../judging/screens.js';

const LAYOUTS = [['auto', 'Find it'], ['sbs', 'Side by side'], ['tb', 'Top and bottom'], ['frame-packed', 'Frame-packed'],
  ['frame-alternate', 'Frame-alternate'], ['row-interleaved', 'Row-interleaved'], ['column-interleaved', 'Column-interleaved']];

/** Uploads outlive the view, so that the user can review one clip while another is uploaded. */
const uploads = h('div', { className: 'uploads' });
addEventListener('beforeunload', (event) => { if (uploads.querySelector('progress')) event.preventDefault(); });

/**
 * @param {string} name
 * @param {string} detail
 */
function showError(name, detail) {
  const row = h('div', { className: 'row', role: 'alert' }, h('span', {}, name),
    h('span', { className: 'cause grow' }, sentence(detail)), button('Dismiss', () => row.remove()));
  uploads.append(row);
}

/**
 * @param {string} address
 * @param {Record<string, File>} files By the name of their field.
 */
async function send(address, files) {
  const form = new FormData();
  for (const [name, file] of Object.entries(files)) form.append(name, file);
  const name = Object.values(files).map((file) => file.name).join(' + ');

  const progress = h('progress', { className: 'grow', ariaLabel: `Uploading ${name}`, value: 0 });
  const cancel = new AbortController();
  const row = h('div', { className: 'row' }, h('span', {}, name), progress, button('Cancel', () => cancel.abort()));
  uploads.append(row);

  await upload(address, form, (fraction) => { progress.value = fraction; }, cancel.signal).catch((error) => showError(name, error.message));
  row.remove();
}

/**
 * File names are only a hint of which eye is which, so the user confirms it.
 * @param {File[]} files
 * @param {(left: File, right: File) => void} onConfirmed
 */
function confirmEyes(files, onConfirmed) {
  const eyes = [...files].sort((a, b) => a.name.localeCompare(b.name));
  const names = h('span', { className: 'grow' });
  const draw = () => fill(names, 'Left eye ', h('b', {}, eyes[0].name), ', right eye ', h('b', {}, eyes[1].name));
  const start = button('Measure this pair', () => { row.remove(); onConfirmed(eyes[0], eyes[1]); });
  const row = h('div', { className: 'row' }, names, button('Swap', () => { eyes.reverse(); draw(); }),
    button('Cancel', () => row.remove()), Object.assign(start, { className: 'primary' }));

  draw();
  uploads.append(row);
  start.focus();
}

/**
 * @param {File[]} files
 * @param {import('../types.js').Query} options
 */
function submitFiles(files, options) {
  const model = files.find((file) => /\.obj$/i.test(file.name));
  const cameras = files.find((file) => /\.json$/i.test(file.name));
  const image = files.find((file) => file !== model && file !== cameras);
  const address = url('/v1/jobs', options);

  if (files.length === 3 && model && cameras && image) void send('/v1/verifications', { image, model, cameras });
  else if (model || cameras || files.length > 2) {
    showError(`${files.length} files`, 'give one clip, two eyes, or a view with its model (.obj) and cameras (.json)');
  } else if (files.length === 2) confirmEyes(files, (left, right) => send(address, { left, right }));
  else if (files.length === 1) void send(address, { clip: files[0] });
}

/**
 * @param {(files: File[]) => void} onFiles
 * @param {AbortSignal} signal
 */
function dropZone(onFiles, signal) {
  const picker = h('input', { type: 'file', multiple: true, className: 'visually-hidden' });
  picker.onchange = () => {
    onFiles([...picker.files ?? []]);
    picker.value = '';
  };

  const zone = h('label', { className: 'drop' }, picker, h('b', {}, 'Drop a stereo clip here, or choose files'),
    h('span', { className: 'dim' }, 'One packed clip, or a left and a right. To verify a view, add its .obj and cameras .json.'));

  // The whole window takes drops, since a near miss would make the browser open the file.
  addEventListener('dragover', (event) => { event.preventDefault(); zone.classList.add('over'); }, { signal });
  addEventListener('dragleave', () => zone.classList.remove('over'), { signal });
  addEventListener('drop', (event) => {
    event.preventDefault();
    zone.classList.remove('over');
    onFiles([...event.dataTransfer?.files ?? []]);
  }, { signal });
  return zone;
}

/** @param {AbortSignal} signal */
export function submitPanel(signal) {
  const screen = select('screen', SCREENS);
  const layout = select('layout', LAYOUTS);
  const keep = h('input', { type: 'checkbox', name: 'keep_source' });
  const options = () => ({ screen: screen.value, layout: layout.value });
  const clip = h('input', { name: 'clip', required: true, autocomplete: 'off', placeholder: '/show/film.mov or rtsp://rig/3d' });
  const right = h('input', { name: 'right', autocomplete: 'off', placeholder: 'if the eyes are apart' });

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const [first, second] = [clip.value.trim(), right.value.trim()];
    const body = JSON.stringify({ ...options(), ...(second ? { left: first, right: second } : { clip: first }) });
    call('/v1/jobs', { method: 'POST', headers: { 'Content-Type': 'application/json' }, body })
      .then(() => { clip.value = right.value = ''; }, (error) => showError('Not started', error.message));
  }

  return h('section', { className: 'panel submit', ariaLabel: 'New job' },
    dropZone((files) => submitFiles(files, { ...options(), keep_source: keep.checked ? 'true' : '' }), signal),
    h('form', { onsubmit }, field('Screen', screen), field('Layout', layout), field('Path or RTSP URL', clip),
      field('Right eye', right), h('button', { className: 'primary' }, 'Start')),
    h('label', { className: 'keep dim' }, keep, 'Keep uploads until their jobs are deleted, so that they can be rendered'),
    uploads);
}
