// Input: a clip in the daemon's media root. Its workers measure nothing, so jobs wait until they are stopped.
import assert from 'node:assert/strict';
import { api, inputs, open, sees, until, withPage } from './browser.js';

const [clip] = inputs;
const submit = (name) => api('/v1/jobs', { clip, name });
const stateOf = async (job) => (await api(`/v1/jobs/${job.id}`)).state;

await withPage(async (page) => {
  const row = (name) => page.locator('tbody tr', { hasText: name });
  const names = (...expected) => until(page,
    (wanted) => [...document.querySelectorAll('tbody .name > a')].map((each) => each.textContent).join() === wanted, expected.join());

  const [oldest, middle, newest] = [await submit('oldest'), await submit('Café take 2'), await submit('newest')];
  await page.route('**/v1/jobs*', (route) => {
    const url = new URL(route.request().url());
    url.searchParams.set('limit', '2');
    return route.continue({ url: url.href });
  });
  await open(page);
  await names('newest', 'Café take 2');

  // The search and the page outlast a reload, and a visit to a job.
  await page.getByLabel('Search names').fill('TAKE cafe ');
  await names('Café take 2');
  await page.reload();
  await names('Café take 2');
  await page.getByLabel('Search names').clear();
  await page.getByRole('button', { name: 'Older' }).click();
  await page.getByRole('link', { name: 'oldest' }).click();
  await sees(page, '#heading h1', 'oldest');
  await page.goBack();
  await names('oldest');

  // Deleting a page's last row turns back a page.
  await row(oldest.name).getByRole('button', { name: 'Delete' }).click();
  await page.getByRole('button', { name: 'Delete the job' }).click();
  await names('newest', 'Café take 2');

  // Stop asks first, and names the job.
  await row(middle.name).getByRole('button', { name: 'Stop' }).click();
  await page.getByRole('dialog', { name: 'Stop Café take 2?' }).getByRole('button', { name: 'Cancel' }).click();
  await row(newest.name).getByRole('button', { name: 'Stop' }).click();
  await page.getByRole('button', { name: 'Stop the job' }).click();
  await sees(page, 'tbody .state', 'cancelled');
  assert.deepEqual([await stateOf(middle) === 'cancelled', await stateOf(newest)], [false, 'cancelled']);

  // An error stays while its cause does, and no longer.
  await page.context().setOffline(true);
  await sees(page, '#errors', 'The daemon cannot be reached');
  await page.getByRole('link', { name: 'newest' }).click();
  await page.locator('tbody').waitFor({ state: 'detached' });
  await sees(page, '#errors', 'The daemon cannot be reached');
  await page.context().setOffline(false);
  await sees(page, '#heading h1', 'newest');
  await sees(page, '.job-state', 'cancelled');
  await until(page, () => !document.querySelector('#errors').textContent);

  // On a phone, a name has the width of the page, and nothing scrolls sideways.
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goBack();
  await names('newest', 'Café take 2');
  assert.ok((await page.locator('tbody .name').first().boundingBox()).width > 300);
  assert.equal(await page.evaluate(() => document.querySelector('main').scrollWidth), 390);
});
