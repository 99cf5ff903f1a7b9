/** The profile's limits on depth, as the daemon echoes them, so that colours agree with the verdict. */

/** @typedef {import('../types.js').Profile} Profile */

/**
 * The sizes from which a type of finding warns and fails. One that never does is Infinity.
 * @param {Profile} profile
 * @param {string} type
 */
export function boundsOf(profile, type) {
  const rule = profile.rules.find((each) => each.type === type);
  return { warn: Math.abs(rule?.warn ?? Infinity), fail: Math.abs(rule?.fail ?? Infinity) };
}

/**
 * The sizes from which the nearest and the farthest part raise any warning and any failure.
 * @param {Profile} profile
 */
export function depthBounds(profile) {
  const [tooFar, divergence] = [boundsOf(profile, 'too-far'), boundsOf(profile, 'divergence')];
  return { near: boundsOf(profile, 'too-near'), far: { warn: Math.min(tooFar.warn, divergence.warn), fail: Math.min(tooFar.fail, divergence.fail) } };
}
