// Input: a clip of 60 frames at 24000/1001. Frame n's left eye has the luma 30 + 3n, and its right eye is orange.
// A loaded machine drops frames, so nothing here counts on a frame in the middle being shown, or on one coming soon.
import assert from 'node:assert/strict';
import { inputs, measure, open, sees, until, withPage } from '../browser.js';

const FRAME_MS = 1001 / 24;
const LAST = 59;
const ORANGE = [224, 128, 32];

const greyOf = (frame) => ((30 + 3 * frame - 16) * 255) / 219;

// Runs in the page. Notes each frame's number with the picture's middle pixel at that moment.
function record() {
  const canvas = document.querySelector('.picture canvas');
  const readout = document.querySelector('.readout');
  window.pixel = () => [...canvas.getContext('2d').getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data.slice(0, 3)];
  window.shown = [];
  new MutationObserver(() => {
    window.shown.push({ frame: Number(/\d+/.exec(readout.querySelector('span').textContent)), pixel: window.pixel() });
  }).observe(readout, { childList: true });
}

// Runs in the page. Between two of Playwright's own presses, a loaded machine could play the whole clip.
function pressAtOnce(keys) {
  for (const key of keys) document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
}

function assertColour(pixel, expected, what) {
  // One frame differs from the next by 3.5 levels. VP8 and JPEG keep colours less well than greys.
  const tolerance = expected.every((level) => level === expected[0]) ? 2.5 : 10;
  assert.ok(expected.every((level, channel) => Math.abs(pixel[channel] - level) < tolerance), `${what} shows ${pixel}, not ${expected}`);
}

await withPage(async (page) => {
  const { id } = await measure({ clip: inputs[0] });
  const atRest = (frame, look) => page.locator(`.review:has(.icon.play) canvas[aria-label^="${look}"][aria-label$="frame ${frame}"]`).waitFor();

  // Presses the keys, and checks what is shown until playback ends on the last frame given.
  async function play(keys, look, [first, last], speed, colourOf) {
    await atRest(first, look);
    await page.evaluate(() => { window.shown = []; });
    const startedAt = Date.now();
    await page.evaluate(pressAtOnce, keys);
    await atRest(last, look);
    assert.ok(Date.now() - startedAt > ((Math.abs(last - first) - 2) * FRAME_MS) / speed, 'it played too fast');

    const shown = await page.evaluate(() => window.shown);
    const frames = shown.map(({ frame }) => frame);
    assert.equal(frames.at(-1), last);
    assert.deepEqual(frames, frames.toSorted((a, b) => (a - b) * (last - first)));
    for (const { frame, pixel } of shown) assertColour(pixel, colourOf(frame), `frame ${frame} in ${look}`);
  }
  const grey = (frame) => Array(3).fill(greyOf(frame));

  // The eyes come from the proxy, here from the middle of a group of pictures.
  await open(page, `/jobs/${id}?frame=30&look=left`);
  await atRest(30, 'Left');
  await page.evaluate(record);
  const proxy = page.waitForResponse((reply) => reply.url().includes('proxy.webm') && reply.status() === 206);
  await play([' '], 'Left', [30, LAST], 1, grey);
  await proxy;

  // Nothing can be measured in a blank picture, so its zones are the plain left eye.
  await page.keyboard.press('1');
  await play(['j', 'j'], 'Comfort', [LAST, 0], 2, grey);
  await page.keyboard.press('3');
  await play(['l', 'l'], 'Red and cyan', [0, LAST], 2, (frame) => [greyOf(frame), ORANGE[1], ORANGE[2]]);

  // The other views of the eyes.
  await page.keyboard.press('7');
  await atRest(LAST, 'Difference');
  assertColour(await page.evaluate(() => window.pixel()), ORANGE.map((level) => (greyOf(LAST) + 255 - level) / 2), 'the difference');
  await page.keyboard.press('6');
  for (const [eye, colour] of [['Right eye', ORANGE], ['Left eye', grey(LAST)]]) {
    assertColour(await until(page, (caption) => document.querySelector('.caption').textContent === caption && window.pixel(), eye), colour, eye);
  }

  // A loop comes round again, and K stops it on a frame that the address then names.
  await page.keyboard.press('4');
  await page.evaluate(() => { window.shown = []; });
  await page.keyboard.press('s');
  for (const key of ['l', 'l']) await page.keyboard.press(key);
  await until(page, () => window.shown.filter(({ frame }, index) => frame < window.shown[index - 1]?.frame).length >= 2);
  await page.keyboard.press('k');
  await page.locator('.icon.play').waitFor();
  const paused = await page.locator('.timeline').getAttribute('aria-valuenow');
  await atRest(paused, 'Left');
  await page.waitForURL(new RegExp(`frame=${paused}&.*loop=shot`));

  // Zoom is about the pointer, and a drag pans no further than the picture's edge.
  const [stage, fitted] = await Promise.all(['.stage', '.picture'].map((each) => page.locator(each).boundingBox()));
  const pointer = { x: Math.round(fitted.x + 0.4 * fitted.width), y: stage.y + stage.height / 2 };
  await page.mouse.dblclick(pointer.x, pointer.y);
  await sees(page, '.zoom', '3.0×');
  const zoomed = await page.locator('.picture').boundingBox();
  assert.ok(Math.abs(zoomed.width - 3 * fitted.width) < 1 && Math.abs(zoomed.x + 0.4 * zoomed.width - pointer.x) < 3, JSON.stringify(zoomed));
  await page.mouse.down();
  await page.mouse.move(1439, pointer.y);
  await page.mouse.up();
  assert.ok(Math.abs((await page.locator('.picture').boundingBox()).x - stage.x) < 1);
});
