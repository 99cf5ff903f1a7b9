// Inputs: a folder that holds sh010_L.y4m, sh010_R.y4m and sh020.mkv, which pass on a television and fail in a cinema; an EDL
// that fits them; and a clip that is not stereo.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { api, base, drop, inputs, sees, token, withPage } from './browser.js';

const [folder, edl, flat] = inputs;
const [left, right, packed] = ['sh010_L.y4m', 'sh010_R.y4m', 'sh020.mkv'].map((name) => `${folder}/${name}`);
const NAME = '<img src=x onerror=alert(1)> "take" 2.mkv';
const jobs = async (query = '') => (await api(`/v1/jobs?${query}`)).jobs;

await withPage(async (page) => {
  const dialog = page.getByRole('dialog');
  const row = (name) => page.locator('tbody tr', { hasText: name }).first();
  const verdictOf = (name, pattern) => row(name).locator('.outcome', { hasText: pattern }).waitFor();

  await page.goto(base);
  await page.getByLabel('Token').fill('wrong');
  await page.keyboard.press('Enter');
  await sees(page, '.cause', 'not known');
  await page.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
  await sees(page, '.empty', 'No jobs yet');

  // A screen that is chosen after the drop is the one that the pair is judged for, and replaces a width from before.
  await page.getByText('More options').click();
  await page.getByLabel('Width').fill('0.5');
  await page.waitForURL(/new_screen_width_m=0\.5/);
  await drop(page, right, left);
  await sees(page, '.eyes', 'Leftsh010_L.y4mRightsh010_R.y4m');
  await dialog.locator('[name=screen]').selectOption('cinema');
  await dialog.getByRole('button', { name: 'Measure this pair' }).click();
  await verdictOf('sh010_L.y4m + sh010_R.y4m', 'failCinema');

  // It is kept through a visit to a job, whichever way the user comes back. A name stays text.
  await row('sh010_L').getByRole('link').click();
  await sees(page, '#heading h1', 'sh010_L');
  await page.getByRole('link', { name: 'Vergence' }).click();
  await sees(page, '.submit');
  await page.setInputFiles('input[type=file]', { name: NAME, mimeType: 'video/x-matroska', buffer: await readFile(packed) });
  await verdictOf(NAME, 'failCinema');
  await row(NAME).getByRole('link').click();
  await sees(page, '#heading h1', NAME);
  await page.goBack();
  await sees(page, '.submit');
  assert.equal(await page.locator('.submit [name=screen]').inputValue(), 'cinema');

  // A remedy names the page's own control.
  await drop(page, flat);
  await sees(page, 'tbody .cause', /set “Layout/);
  await row('flat').getByRole('link').click();
  await sees(page, '.job-state', /^failed.*set “Layout/);
  await page.goBack();

  // A new version is judged as its job was, and takes an EDL.
  await row('sh010_L').getByRole('button', { name: 'New version' }).click();
  await drop(page, packed, edl);
  await dialog.getByLabel('EDL', { exact: true }).waitFor();
  await dialog.getByRole('button', { name: 'Measure', exact: true }).click();
  await verdictOf(/180new version/, 'failCinema');
  const [[version], [original]] = [await jobs(), await jobs('search=sh010_L')];
  assert.equal(version.previous, original.id);
  assert.equal((await api(`/v1/jobs/${version.id}/report`)).shots[0].name, 'bank_010');

  // A folder can be dropped on any page. Uploads that fail are shown there, and can be sent again.
  await row(NAME).getByRole('link').click();
  await sees(page, '#heading h1', NAME);
  await page.route('**/v1/jobs?*batch*', (route) => route.abort(), { times: 2 });
  await drop(page, folder);
  await sees(page, 'dialog', 'Left out, as not footage: night 1/notes.txt');
  await dialog.locator('[name=screen]').selectOption('tv');
  await dialog.getByRole('button', { name: 'Measure 2 clips' }).click();
  await sees(page, '.uploads', '0 of 2 uploads sent, 2 failed');
  await page.getByRole('link', { name: 'Batches' }).click();
  await page.getByRole('button', { name: 'Retry all' }).click();
  await sees(page, '.uploads', '2 of 2 uploads sent');
  await page.getByRole('link', { name: 'Open the batch night 1' }).click();
  await sees(page, '.totals', /^passTelevision.*2 pass$/);

  // A double click on Start makes one job.
  await page.getByRole('link', { name: 'Jobs' }).click();
  await page.getByLabel('Path or RTSP URL').fill(packed);
  await page.getByLabel('Batch', { exact: true }).fill('by path');
  await page.getByRole('button', { name: 'Start' }).dblclick();
  await verdictOf('by path', 'passTelevision');
  assert.equal((await jobs('batch=by path')).length, 1);
});
