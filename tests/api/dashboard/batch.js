// Inputs: a clip at -1 %, one at -2.37 % and an EDL that fits them. A television is comfortable to -2.48 %. A cinema is to
// -1.51 %, and fails from -2.27 %.
import assert from 'node:assert/strict';
import { api, base, drop, inputs, measure, open, sees, token, withPage } from './browser.js';

const [calm, near, edit] = inputs;
const BATCH = 'night 1/2 <b>é?';

await measure({ clip: calm }, { batch: BATCH });
const job = await measure({ clip: near, edit }, { batch: BATCH });

await withPage(async (page) => {
  const control = (name) => page.locator(`[name=${name}]`);
  await open(page, '/batches');
  await page.getByRole('link', { name: BATCH }).click();
  await sees(page, '.totals', /^passTelevision.*2 pass$/);

  // A second screen stands beside the first. What fails comes first, with the shot's name and its reason.
  await control('second_screen').selectOption('cinema');
  await sees(page, '.totals', /^failCinema.*1 fail/);
  await sees(page, '.batch-job:first-child', /near\.mkvfailCinema.*bank_010.*Too near.*passTelevision/);
  const report = await page.getByRole('link', { name: 'Producer’s page' }).getAttribute('href');
  assert.match(await (await fetch(base + report, { headers: { Authorization: `Bearer ${token}` } })).text(), /bank_010/);

  await page.getByRole('link', { name: 'bank_010' }).click();
  await sees(page, '#heading h1', 'near.mkv');
  assert.equal(await control('screen').inputValue(), 'cinema');

  // A width that is out of range gets a message, and no verdict for some other screen.
  await sees(page, '.verdict .badge.fail');
  await control('screen_width_m').fill('300');
  await sees(page, '.screens .cause', 'Width must be from 0.01 to 200 m');
  await page.locator('.verdict .badge').first().waitFor({ state: 'hidden' });
  await control('screen_width_m').clear();
  await sees(page, '.verdict .badge.fail');

  // A decimal comma is a decimal point: -1.5 % takes the box past a television's -3.71 %.
  await open(page, `/jobs/${job.id}`);
  await sees(page, '.verdict .badge.pass');
  const asked = page.waitForRequest(/\/report\?.*shift_percent=-1\.5(&|$)/);
  await control('shift_percent').fill('-1,5');
  await asked;
  await sees(page, '.verdict .badge.fail');

  // In a headset, zero is infinity. With 90° of view, the backdrop's +1.5 % is 1.7° beyond it.
  await open(page, `/batches/${encodeURIComponent(BATCH)}`);
  await sees(page, '.totals', '2 pass');
  await control('screen').selectOption('headset');
  await sees(page, '.batch-job', /field of view/i);
  assert.equal(await page.locator('.batch .badge.pass').count(), 0);
  await control('fov_deg').fill('90°');
  await sees(page, '.batch-job', /failHeadset.*diverg/i);

  // The page follows a waiver that someone else signs.
  await control('screen').selectOption('cinema');
  await sees(page, '.totals', /Cinema.*1 fail/);
  await api(`/v1/jobs/${job.id}/waivers?screen=cinema`, { type: 'too-near', first_frame: 0, last_frame: 5, up_to: -3, note: 'meant' });
  await sees(page, '.totals', /^warnCinema.*2 warn$/);

  // A daemon that hangs leaves no verdict under another screen's name.
  await page.route('**/v1/batches/*screen=giant*', () => {});
  await control('screen').selectOption('giant');
  await page.locator('.no-verdict').waitFor();
  await page.locator('.totals').waitFor({ state: 'hidden' });

  // A headset as the second screen can be given its field of view.
  await open(page, `/jobs/${job.id}?second_screen=headset`);
  await sees(page, '#errors', 'Field of view');
  await control('fov_deg').fill('90');
  await sees(page, '.screen-verdict', /^failHeadset/);

  // A clip that joins a batch is judged for that batch's screen. On a television it would pass.
  await measure({ clip: calm }, { batch: 'feature', screen: 'cinema' });
  await open(page, '/batches/feature');
  await sees(page, '.totals', /^warnCinema.*1 warn$/);
  await drop(page, near);
  await page.getByRole('button', { name: 'Measure', exact: true }).click();
  await sees(page, '.totals', /^failCinema.*1 fail1 warn$/);

  // Its new version takes its place there, and is judged for the screen that the dialog shows.
  await page.getByRole('link', { name: 'near.mkv', exact: true }).click();
  await page.getByRole('button', { name: 'Close' }).click();
  await page.getByRole('button', { name: 'New version' }).click();
  await drop(page, near);
  await page.locator('dialog [name=screen]').selectOption('');
  await page.getByRole('button', { name: 'Measure', exact: true }).click();
  await page.getByRole('link', { name: 'Open the batch feature' }).click();
  await sees(page, '.totals', /^warnCinema, Television.*1 warn1 pass$/);
});
