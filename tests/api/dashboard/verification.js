// Inputs: a view of a square, its model, and 20 cameras. Only the one numbered 18 is true.
import assert from 'node:assert/strict';
import { inputs, open, sees, token, until, withPage } from './browser.js';

// Runs in the page. Gives the colour that the overlay has on the square's top edge, once it shows the file.
function edgeColour(file) {
  const image = document.querySelector('.overlay');
  if (!image.src.endsWith(file) || !image.naturalWidth) return null;

  const context = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext('2d');
  context.drawImage(image, 0, 0);
  const [red, green] = context.getImageData(120, 69, 1, 1).data;
  return green > red + 50 ? 'green' : 'plain';
}

await withPage(async (page) => {
  // A camera can have the most points that pass, and still too few whole features.
  await page.route('**/report', async (route) => {
    const report = await (await route.fetch()).json();
    const [first, second] = [1, 2].map((rank) => report.hypotheses.find((each) => each.rank === rank));
    [first.rank, second.rank, second.name] = [2, 1, 'first-ranked'];
    await route.fulfill({ json: report });
  });

  await open(page);
  assert.ok(!page.url().includes(token));
  await page.setInputFiles('input[type=file]', inputs);
  await page.getByRole('link', { name: 'view.png' }).click();
  await sees(page, '.verdict', 'confirms the camera camera 18');
  assert.deepEqual((await page.locator('button[name=camera]').allTextContents()).slice(0, 2), ['first-ranked', 'camera 18']);
  await sees(page, '[aria-pressed=true]', 'camera 18');
  assert.equal(await until(page, edgeColour, 'overlay-18.png'), 'green');

  // Each button shows its own camera, and lists the edges that it misses.
  const wrong = page.getByRole('button', { name: 'first-ranked' });
  await wrong.click();
  assert.equal(await until(page, edgeColour, `overlay-${await wrong.getAttribute('value')}.png`), 'plain');
  await sees(page, 'aside', '4 for the camera “first-ranked”');
  await page.getByRole('button', { name: 'Vertices 1 to 2' }).click();
  await page.reload();
  await sees(page, '[aria-pressed=true]', 'Vertices 1 to 2');
  assert.ok((await page.locator('.highlight path').boundingBox()).width > 100);
});
