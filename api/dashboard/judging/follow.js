/** Keeps a view's results in step with the options for judging in the address. */
import { JUDGING, judging, onAddress } from '../app/address.js';
import { coalesce } from '../app/tasks.js';

/**
 * Loads and draws again whenever those options change. A reply for options that have changed since is never drawn. Until
 * the right one is, elements of the class `judged` fade, and if it cannot be had they are hidden.
 * Returns a trigger, for the first time and for when the job itself has changed.
 * @template Result
 * @param {import('../types.js').Page} page
 * @param {(judgedFor: import('../types.js').Query) => Promise<Result>} load
 * @param {(result: Result, judgedFor: import('../types.js').Query) => void} draw
 * @param {string[]} [more] Other names in the address that the result depends on, such as `corrected`.
 */
export function followJudging(page, load, draw, more = []) {
  const { classList } = page.root;
  let changes = 0;

  const trigger = coalesce(async () => {
    const [judgedFor, changesBefore] = [judging(more), changes];
    const result = await load(judgedFor).catch((error) => {
      if (classList.contains('outdated')) classList.add('unjudged');
      throw error;
    });
    if (page.signal.aborted || changes !== changesBefore) return;

    classList.remove('outdated', 'unjudged');
    draw(result, judgedFor);
  }, page.signal);

  onAddress([...JUDGING, ...more], () => {
    changes++;
    classList.add('outdated');
    void trigger();
  }, page.signal);
  return trigger;
}
