// Inputs: the URL of a feed that is at -1.8 % near and +1.5 % far, and its server's process id.
import assert from 'node:assert/strict';
import { api, inputs, open, sees, until, withPage } from './browser.js';

const [feed, server] = inputs;
const reading = (page) => sees(page, '.meters:has(.badge)', /Nearok−1\.[6-9]\d %peak −.*Farok\+1\.[45]\d %.*fits3\.[1-5]\d %/);

// A loaded machine takes longer over a frame than the page lets a reading age. So the page's clock stands until the test
// moves it, and while the camera sends, the newest frame counts as fresh.
let isSending = true;

function holdClock() {
  window.clockMs = 0;
  performance.now = () => window.clockMs;
}

async function keepFresh(route) {
  const job = await api(new URL(route.request().url()).pathname);
  if (isSending && job.state === 'running' && job.progress.frames_done) Object.assign(job.live, { signal: 'live', reading_age_s: 0 });
  await route.fulfill({ json: job });
}

await withPage(async (page) => {
  const control = (name) => page.locator(`.screens [name=${name}]`);
  const alarm = (text) => page.locator('.live-view', { hasText: /Near—.*Far—.*Range—/ }).locator('.alarm', { hasText: text }).waitFor();
  await page.addInitScript(holdClock);
  await page.route('**/v1/jobs/*', keepFresh);
  await open(page);
  await page.getByLabel('Path or RTSP URL').fill(feed);
  await page.keyboard.press('Enter');
  await page.locator('tbody a').click();
  await reading(page);
  await sees(page, 'aside', /baseline/);

  // The meters grade as the verdict does. For broadcast, -1.8 % fails once it has lasted 3 s.
  await control('profile').selectOption('broadcast');
  await sees(page, '.live-view:has(.meter.fail:first-child) aside p', /^fail Too near/);

  // In a cinema, +1.5 % diverges by under a degree. A visit to the review changes neither that nor the peaks.
  await control('profile').selectOption('');
  await control('screen').selectOption('cinema');
  await sees(page, '.meter.warn', 'diverges');
  const reset = page.waitForRequest(/advice\?.*peak_from=[1-9]/);
  await page.getByRole('button', { name: 'Reset peaks' }).click();
  const { search } = new URL((await reset).url());

  await page.getByRole('button', { name: 'Review' }).click();
  await sees(page, '.screen-verdict', /^(pending|fail)Cinema/);
  const resumed = page.waitForRequest(/advice\?/);
  await page.getByRole('link', { name: 'Back to live' }).click();
  assert.equal(new URL((await resumed).url()).search, search);
  await sees(page, '.meter.warn', 'diverges');

  // With 90° of view, -1.8 % is 2.06°, where eyes 63 mm apart meet at 1.75 m.
  await control('screen').selectOption('headset');
  await control('fov_deg').fill('90');
  await sees(page, '.meter', /^Near at 1\.[6-9] mok−(1\.9|2\.[012])\d°/);
  await control('screen').selectOption('tv');
  await reading(page);

  // Neither a silent camera nor a silent daemon leaves the last good figures on show.
  process.kill(Number(server), 'SIGSTOP');
  isSending = false;
  await alarm(/Signal (stalled|lost)/);
  process.kill(Number(server), 'SIGCONT');
  isSending = true;
  await reading(page);
  await page.unrouteAll({ behavior: 'wait' });
  await page.context().setOffline(true);
  await until(page, () => {
    window.clockMs += 2000;
    return document.querySelector('.alarm').textContent === 'No answer from the daemon';
  });
  await alarm('No answer from the daemon');
  await page.context().setOffline(false);

  await page.getByRole('button', { name: 'Stop' }).click();
  await page.getByRole('button', { name: 'Stop the job' }).click();
  await sees(page, '.review:not(:has(.badge.dim)) .verdict .badge');
});
