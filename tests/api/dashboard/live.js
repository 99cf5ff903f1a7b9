// Inputs: the URL of a feed that is at -4 % near and +1.5 % far, and its server's process id.
import assert from 'node:assert/strict';
import { base, inputs, sees, token, withPage } from './browser.js';

const [feed, server] = inputs;
const reading = (page) => sees(page, '.meters:has(.badge)', /too near−[34]\.\d\d %peak −.*ok\+1\.[45]\d %.*too deep5\.[3-7]\d %/);

await withPage(async (page) => {
  await page.goto(`${base}/?token=${token}`);
  await page.getByLabel('Path or RTSP URL').fill(feed);
  await page.keyboard.press('Enter');
  await page.locator('tbody a').click();
  await reading(page);
  await sees(page, 'aside', 'Reduce the baseline');

  // The meters grade as the verdict does: in a cinema, +1.5 % diverges by under a degree, and -4 % fails.
  await page.locator('select[name=screen]').selectOption('cinema');
  await sees(page, '.meter.warn', 'diverges');
  await sees(page, '.meter.fail', 'too near');
  await page.locator('select[name=screen]').selectOption('tv');

  const reset = page.waitForRequest(/advice\?.*peak_from=[1-9]/);
  await page.getByRole('button', { name: 'Reset peaks' }).click();
  await reset;

  // Neither a silent camera nor a silent daemon leaves the last good figures on show.
  process.kill(Number(server), 'SIGSTOP');
  await sees(page, '.alarm', /Signal (stalled|lost)/);
  assert.deepEqual(await page.locator('.meter > b').allTextContents(), ['—', '—', '—']);
  process.kill(Number(server), 'SIGCONT');
  await reading(page);
  await page.context().setOffline(true);
  await sees(page, '.alarm', 'No answer from the daemon');
  assert.deepEqual(await page.locator('.meter > b').allTextContents(), ['—', '—', '—']);
  await page.context().setOffline(false);

  await page.getByRole('button', { name: 'Stop' }).click();
  await sees(page, '.finding', 'Too near');
});
