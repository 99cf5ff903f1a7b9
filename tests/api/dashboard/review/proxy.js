// Input: a clip of 60 frames at 24000/1001. Frame n's left eye has the luma 30 + 3n, and its right eye is orange.
import assert from 'node:assert/strict';
import { inputs, measure, open, withPage } from '../browser.js';

const FRAME_RATE = 24000 / 1001;
const ORANGE = [224, 128, 32];

// Runs in the page. Seeks to each time, then plays to the end, and gives the middle pixel of both eyes at each stop.
async function watch({ url, times }) {
  const { document } = globalThis;
  const video = Object.assign(document.createElement('video'), { muted: true, src: url });
  const next = (name) => new Promise((resolve, reject) => {
    video.addEventListener(name, resolve, { once: true });
    video.onerror = () => reject(new Error(video.error.message));
  });
  const eyes = () => {
    const context = new globalThis.OffscreenCanvas(video.videoWidth, video.videoHeight).getContext('2d');
    context.drawImage(video, 0, 0);
    return [1, 3].map((quarters) => [...context.getImageData(video.videoWidth * quarters / 4, 45, 1, 1).data]);
  };

  // The frame from before a seek may still be presented after it has begun.
  const frameAfter = async (shown) => {
    const { mediaTime } = await new Promise((resolve) => video.requestVideoFrameCallback((_, frame) => resolve(frame)));
    return mediaTime === shown ? frameAfter(shown) : mediaTime;
  };
  await next('loadeddata');

  const stops = [];
  for (const time of times) {
    const presented = frameAfter(stops.at(-1)?.mediaTime ?? 0);
    video.currentTime = time;
    await next('seeked');
    stops.push({ mediaTime: await presented, eyes: eyes() });
  }

  await Promise.all([video.play(), next('ended')]);
  return { duration: video.duration, size: [video.videoWidth, video.videoHeight], stops };
}

await withPage(async (page) => {
  const { id } = await measure({ clip: inputs[0] });
  await open(page);

  const frames = [49, 3, 25, 24, 55];
  const times = frames.map((frame) => (frame + 0.5) / FRAME_RATE);
  const { duration, size, stops } = await page.evaluate(watch, { url: `/v1/jobs/${id}/proxy.webm`, times });
  assert.deepEqual(size, [320, 90]);
  assert.equal(Math.round(duration * FRAME_RATE), 60);

  for (const [stop, frame] of frames.entries()) {
    const { mediaTime, eyes: [left, right] } = stops[stop];
    assert.equal(Math.round(mediaTime * FRAME_RATE), frame);
    assert.ok(Math.abs(left[1] - (30 + 3 * frame - 16) * 255 / 219) < 3, `frame ${frame} shows ${left}`);
    assert.ok(ORANGE.every((level, channel) => Math.abs(right[channel] - level) < 5), `orange shows as ${right}`);
  }
});
