/** Getting files from the user: dropped anywhere, or chosen, with the contents of folders. */
import { Refusal } from '../app/tasks.js';
import { h } from '../ui/dom.js';

/** @typedef {{path: string, file: File}} Source A file, and its path from what was dropped. */

/** A full batch of pairs, with as many other files among them. The limit also ends a loop of links. */
const MAX_ENTRIES = 20_000;

/**
 * A reader gives a folder's entries a hundred at a time.
 * @param {FileSystemDirectoryEntry} folder
 */
async function entriesOf(folder) {
  const reader = folder.createReader();
  const entries = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const more = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    entries.push(...more);
    if (!more.length || entries.length > MAX_ENTRIES) return entries;
  }
}

/** @param {DataTransfer} transfer Its items can be read only until the first await. */
export async function droppedSources(transfer) {
  /** @type {Source[]} */
  const sources = [];
  /** @type {FileSystemEntry[]} */
  const entries = [];
  for (const item of transfer.items) {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) entries.push(entry);
    else if (file) sources.push({ path: file.name, file });
  }

  for (const entry of entries) {
    if (entries.length > MAX_ENTRIES) throw new Refusal(`That is over ${MAX_ENTRIES.toLocaleString()} files. Drop fewer folders at once.`);
    const path = entry.fullPath.slice(1);
    try {
      if (entry.isDirectory) entries.push(...await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry)));
      else sources.push({ path, file: await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject)) });
    } catch {
      throw new Refusal(`The browser could not read “${path}”, so nothing was uploaded.`);
    }
  }
  return sources;
}

/**
 * Makes the whole window take drops, since a near miss would make the browser open the file.
 * @param {(transfer: DataTransfer) => void} onDrop
 */
export function acceptDrops(onDrop) {
  const { classList } = document.body;

  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    classList.add('dragging');
  });
  addEventListener('dragleave', () => classList.remove('dragging'));
  addEventListener('drop', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    classList.remove('dragging');
    onDrop(event.dataTransfer);
  });
}

/**
 * @param {string} label
 * @param {(sources: Source[]) => void} onChosen
 * @param {{webkitdirectory?: boolean, accept?: string}} [properties]
 */
export function filePicker(label, onChosen, properties = {}) {
  const input = h('input', { type: 'file', multiple: true, className: 'visually-hidden', ...properties });
  input.onchange = () => {
    onChosen([...input.files ?? []].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
    input.value = '';
  };
  return h('label', { className: 'button picker' }, input, label);
}
