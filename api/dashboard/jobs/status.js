/** A job's status in words. */
import { h } from '../ui/dom.js';
import { counted, duration, sentence } from '../ui/format.js';

/** @typedef {import('../types.js').Job} Job */

/** @param {Job} job */
export function hasEnded(job) {
  return job.state !== 'queued' && job.state !== 'running';
}

/** @param {Job} job */
export function isVr180(job) {
  return job.input?.projection === 'equirect180';
}

/** @param {Job} job */
export function describeInput(job) {
  const { kind, input } = job;
  if (kind === 'verification') return 'verification';
  const layout = input?.layout ? [input.layout, `${input.source_eye_width ?? input.eye_width} × ${input.source_eye_height ?? input.eye_height}`] : [];
  return [kind === 'render' && kind, isVr180(job) && 'VR180', ...layout].filter(Boolean).join(' · ');
}

/**
 * @param {Job} job
 * @returns {import('../ui/dom.js').Child[]}
 */
export function describeState(job) {
  const { frames_done: done, frames_total: total, time_left_s: left, stage, frames_written: written } = job.progress;
  const frames = counted(done, 'frame');
  const cause = job.error ?? job.waiting;
  const why = cause && h('p', { className: 'cause' }, sentence(cause.detail));

  if (job.state !== 'running') {
    return [job.state, done > 0 && job.kind !== 'verification' && h('span', { className: 'dim' }, ` · ${frames}`), why];
  }
  if (job.live) {
    const { signal } = job.live;
    return [h('span', { className: `signal ${signal}` }, signal), h('span', { className: 'dim' }, ` · ${frames}`), why];
  }

  if (!total) return [h('progress', { ariaLabel: 'Progress' }), ' starting', why];
  const value = stage === 'writing' ? written ?? 0 : done;
  return [h('progress', { ariaLabel: 'Progress', max: total, value }), stage && ` ${stage}`, ` ${Math.floor((100 * value) / total)} %`,
    typeof left === 'number' && h('span', { className: 'dim' }, ` · ${duration(left)} left`), why];
}
