// Prints the seconds that each job takes to show its picture and its timeline. Arguments: the URL, a token, and job ids.
import { base, inputs, sees, token, until, withPage } from '../../tests/api/dashboard/browser.js';

/** Runs in the page. A still has no timeline. */
function isDrawn() {
  const canvas = document.querySelector('.timeline canvas');
  const hasTimeline = !canvas || window.Chart.getChart(canvas)?.data.datasets.some((line) => line.data.length);
  return hasTimeline && Boolean(document.querySelector('.picture canvas:not([hidden])'));
}

await withPage(async (page) => {
  await page.goto(base);
  await page.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
  await sees(page, 'tbody tr');

  for (const job of inputs) {
    await page.goto('about:blank');
    const start = performance.now();
    await page.goto(`${base}/#/jobs/${job}`);
    await until(page, isDrawn);
    console.log((performance.now() - start) / 1000);
  }
});
