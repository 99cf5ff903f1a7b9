// Inputs: a clip of 20 frames whose box is too near on frames 12 to 15, and a file that is no video.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { base, inputs, numberIn, sees, token, until, withPage } from '../browser.js';

const [clip, notes] = inputs;
const NAME = '<img src=x onerror=alert(1)> take 2.mp4';
const atFrame = (page, pattern) => sees(page, '.figure.timecode span', new RegExp(`^frame ${pattern}$`));

await withPage(async (page) => {
  await page.goto(base);
  await page.getByLabel('Token').fill('wrong');
  await page.keyboard.press('Enter');
  await sees(page, '.cause', 'not known');
  await page.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
  await sees(page, '.empty', 'Drop a stereo clip');

  // Upload and watch. A failure shows its cause, and a name stays text.
  await page.setInputFiles('input[type=file]', notes);
  await sees(page, 'tbody .cause', 'notes.mp4');
  await page.getByLabel('Keep uploads').check();
  await page.setInputFiles('input[type=file]', { name: NAME, mimeType: 'video/mp4', buffer: await readFile(clip) });
  await sees(page, 'tbody tr:has(.badge.fail)', '20 frames');
  await page.waitForResponse((reply) => reply.url().includes('/v1/jobs') && reply.status() === 304);
  await page.getByLabel('Search names').fill('take');
  await page.getByRole('link', { name: 'notes.mp4' }).waitFor({ state: 'detached' });
  await page.getByRole('link', { name: NAME }).click();

  // It opens on the worst frame, with the place marked.
  await atFrame(page, '1[2-5]');
  assert.equal(await page.locator('#heading h1').textContent(), NAME);
  const [picture, mark] = await Promise.all(['.picture', '.mark'].map((each) => page.locator(each).boundingBox()));
  const centre = (mark.x + mark.width / 2 - picture.x) / picture.width;
  assert.ok(centre > 0.3 && centre < 0.7, `the mark is at ${centre}`);
  const drawn = await until(page, () => window.Chart.getChart(document.querySelector('canvas')).getDatasetMeta(2).data
    .filter((point) => Number.isFinite(point.y)).length);
  assert.equal(drawn, 40, 'the near line has two points for each frame');

  // Scrub, step, and open the finding again.
  await page.locator('.timeline').hover();
  await page.mouse.down();
  await page.mouse.move(1, 800, { steps: 8 });
  await page.mouse.up();
  await atFrame(page, '0');
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('ArrowRight');
  await atFrame(page, '2');
  assert.equal(await numberIn(page, '.frame-score b'), 100);
  assert.ok(await page.locator('.mark').isHidden());
  await page.locator('.finding', { hasText: 'Too near' }).click();
  await atFrame(page, '1[2-5]');
  await page.keyboard.press('Home');
  await atFrame(page, '0');
  await page.keyboard.press('n');
  await atFrame(page, '1[1-6]');
  const zoomed = page.waitForRequest(/timeline\?.*from=[1-9]/);
  await page.keyboard.press('+');
  await zoomed;

  // In a cinema the backdrop, four fifths of the picture, diverges. The address carries all that to a colleague.
  await page.keyboard.press('Home');
  await page.getByRole('button', { name: 'Depth', exact: true }).click();
  await page.locator('select[name=screen]').selectOption('cinema');
  await sees(page, '.finding:has(.badge.warn)', 'Divergence');
  await sees(page, '.verdict .confidence', /(0\.[5-9]\d|1\.00)$/);
  await sees(page, '.rig', /clockwise.*± 0\.0/);
  await page.waitForURL(/(?=.*frame=0)(?=.*screen=cinema)(?=.*look=depth)/);
  await page.reload();
  await atFrame(page, '0');
  const score = await numberIn(page, '.frame-score b');
  assert.ok(Math.abs(score - 20) < 3, `the cinema's score is ${score}`);

  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Findings CSV' }).click();
  assert.match(await readFile(await (await download).path(), 'utf8'), /divergence/);

  await page.setViewportSize({ width: 768, height: 1024 });
  await until(page, () => document.querySelector('main').scrollWidth <= 768);

  // The upload was kept, so it can be rendered.
  await page.getByRole('button', { name: 'Render', exact: true }).click();
  await sees(page, '#heading .status', /render.*done/);
  const corrected = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Corrected clip' }).click();
  assert.match((await corrected).suggestedFilename(), /corrected.*\.mov$/);

  await page.getByRole('link', { name: 'Vergence' }).click();
  const source = page.getByRole('link', { name: NAME, exact: true });
  page.once('dialog', (dialog) => dialog.accept());
  await page.locator('tr', { has: source }).getByRole('button', { name: 'Delete' }).click();
  await source.waitFor({ state: 'detached' });
});
