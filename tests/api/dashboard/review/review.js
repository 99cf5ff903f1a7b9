// Input: a clip of 20 frames whose box is too near on frames 12 to 15.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { api, inputs, measure, numberIn, open, sees, until, withPage } from '../browser.js';

const NAME = '<img src=x onerror=alert(1)> take 2';

// Runs in the page: whether an element's middle is in the window, with nothing over it.
function isInSight(selector) {
  const element = document.querySelector(selector);
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}

// Runs in the page: whether the lane of shots is drawn on a frame, but not just before it.
function isCutBefore(frame) {
  const canvas = document.querySelector('.timeline canvas');
  const chart = canvas && window.Chart.getChart(canvas);
  const isDrawn = (at) => chart.ctx.getImageData(chart.scales.x.getPixelForValue(at), 1, 1, 1).data[3] > 0;
  return chart?.data.datasets[0].data.length > 0 && isDrawn(frame) && !isDrawn(frame - 0.5);
}

await withPage(async (page) => {
  const { id } = await measure({ clip: inputs[0] }, { name: NAME, keep_source: true });
  const atFrame = (pattern) => sees(page, '.figure.timecode span', new RegExp(`^frame ${pattern}$`));
  const chosen = (text) => sees(page, '.finding[aria-current]', text);
  const screen = page.locator('select[name=screen]');

  // It opens on the worst frame, with the place marked.
  await open(page, `/jobs/${id}`);
  await atFrame('1[2-5]');
  await sees(page, '.screen-verdict', /^failTelevision.*too near/);
  assert.equal(await page.locator('#heading h1').textContent(), NAME);
  await page.locator('.finding', { hasText: 'Too near' }).locator('.entry').click();
  await page.locator('.mark').waitFor();
  const [picture, mark] = await Promise.all(['.picture', '.mark'].map((each) => page.locator(each).boundingBox()));
  const centre = (mark.x + mark.width / 2 - picture.x) / picture.width;
  assert.ok(centre > 0.3 && centre < 0.7, `the mark is at ${centre}`);
  const drawn = await until(page, () => window.Chart.getChart(document.querySelector('.timeline canvas')).getDatasetMeta(2).data
    .filter((point) => Number.isFinite(point.y)).length);
  assert.equal(drawn, 40, 'the near line has two points for each frame');

  // Scrub, step, and go to the next finding.
  await page.locator('.timeline').hover();
  await page.mouse.down();
  await page.mouse.move(1, 800, { steps: 4 });
  await page.mouse.up();
  await atFrame('0');
  for (const key of ['ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
  await atFrame('2');
  assert.equal(await numberIn(page, '.frame-score b'), 100);
  assert.ok(await page.locator('.mark').isHidden());
  await page.keyboard.press('n');
  await atFrame('1[1-6]');
  const zoomed = page.waitForRequest(/timeline\?.*from=[1-9]/);
  await page.keyboard.press('+');
  await zoomed;

  // In a cinema the backdrop diverges. That verdict stands beside the first, and then takes its place.
  await page.locator('select[name=second_screen]').selectOption('cinema');
  await page.getByRole('button', { name: 'Review for Cinema' }).click();
  await sees(page, '.finding:has(.badge.warn)', 'Divergence');
  await page.getByRole('button', { name: 'Review for Television' }).waitFor();
  await page.locator('select[name=second_screen]').selectOption('');

  // W goes down the list from the worst, and each finding has its own link, even on another's frame.
  const { findings } = await api(`/v1/jobs/${id}/report?screen=cinema`);
  await page.locator('.finding .entry').first().click();
  await page.keyboard.press('w');
  await chosen(findings[1].detail);
  await page.waitForURL(new RegExp(`finding=${findings[1].type}`));
  await page.goto(page.url().replace(/frame=\d+/, `frame=${findings[0].worst_frame}`));
  await page.reload();
  await atFrame(findings[0].worst_frame);
  await chosen(findings[1].detail);

  // With the daemon away, a new screen shows no verdict and no downloads, whatever is pressed. It recovers by itself.
  await page.getByRole('tab', { name: 'Export' }).click();
  await page.context().setOffline(true);
  await screen.selectOption('monitor');
  await page.locator('.no-verdict').waitFor();
  await page.getByRole('button', { name: 'Next worst finding' }).click();
  await sees(page, '#errors', 'cannot be reached');
  for (const each of ['.verdict .badge', '.finding', '.tab-body', '.readout']) {
    await page.locator(each).first().waitFor({ state: 'attached' });
    await page.locator(each).first().waitFor({ state: 'hidden' });
  }
  await page.context().setOffline(false);
  await sees(page, '.screen-verdict', 'Monitor');
  await page.getByRole('tab', { name: 'Export' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Findings CSV' }).click();
  assert.match(await readFile(await (await download).path(), 'utf8'), /,0\.531,0\.7,/);

  // On a tablet and a phone, the picture and the chosen finding are in sight together, even if that is the list's last.
  await page.getByRole('tab', { name: 'Findings' }).click();
  for (const size of [{ width: 820, height: 1024 }, { width: 390, height: 844 }]) {
    await page.setViewportSize(size);
    await until(page, (width) => document.querySelector('main').scrollWidth <= width, size.width);
    await page.locator('.finding .entry').first().evaluate((entry) => entry.click());
    await page.keyboard.press('Shift+W');
    await chosen((await api(`/v1/jobs/${id}/report?screen=monitor`)).findings.at(-1).detail);
    for (const each of ['.stage', '.finding[aria-current] .entry']) await until(page, isInSight, each);
  }

  // A recording's outage is a gap through the timeline's lanes.
  await page.setViewportSize({ width: 1440, height: 900 });
  await page.route('**/report', async (route) => {
    await route.fulfill({ json: { ...await (await route.fetch()).json(), outages: [{ before_frame: 5, seconds: 8.5 }] } });
  });
  await open(page, `/jobs/${id}?frame=0`);
  await until(page, isCutBefore, 5);
  await page.unrouteAll({ behavior: 'wait' });

  // With 90° of view, -5 % is 5.7°, where eyes 63 mm apart meet at 0.63 m.
  await open(page, `/jobs/${id}?frame=13&screen=headset&fov_deg=90`);
  await sees(page, '.readout', /near−5\.[5-9]\d° 0\.6[0-6] m/);

  // The plan takes the box back from -5 %. The upload was kept, so that can be rendered.
  await open(page, `/jobs/${id}?frame=13&tab=fix`);
  await sees(page, '.tab-body', /In this shot: shift \+/);
  await sees(page, '.readout', /near−[45]\.\d\d %/);
  await page.keyboard.press('c');
  await sees(page, '.screen-verdict', 'predicted');
  await sees(page, '.caption', 'Corrected');
  assert.ok(await numberIn(page, '.readout .depth b') > -4.6);

  await page.getByRole('button', { name: 'Render', exact: true }).click();
  await sees(page, '#heading .status', /render.*done/);
  const corrected = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Corrected clip' }).click();
  assert.match((await corrected).suggestedFilename(), /corrected.*\.mov$/);
});
