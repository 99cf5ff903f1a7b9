/** Looping the chosen finding or the shot on show. The address says which. */
import { changeAddress, onAddress, pressWhile, query } from '../app/address.js';
import { button, h } from '../ui/dom.js';

/** @typedef {import('../types.js').Span} Span */

/** A finding is looped with this much before and after it, since a jump at a cut lasts only two frames. */
const HANDLE_S = 0.5;

/**
 * @param {import('../player/player.js').Player} player
 * @param {Record<'finding' | 'shot', () => Span | undefined>} subjects
 * @param {AbortSignal} signal
 */
export function makeLoop(player, subjects, signal) {
  /** @param {'finding' | 'shot'} name */
  function toggle(name) {
    if (query().loop === name) return changeAddress({ loop: null });
    if (!subjects[name]()) return;

    changeAddress({ loop: name });
    if (!player.state().speed) player.shuttle(1);
  }

  const buttons = {
    finding: button('Finding', () => toggle('finding'), 'Loop the finding (F)'),
    shot: button('Shot', () => toggle('shot'), 'Loop the shot (S)'),
  };

  /** @returns {?Span} */
  function wantedSpan() {
    const [name, { clip }] = [query().loop, player.state()];
    const subject = (name === 'finding' || name === 'shot') && subjects[name]();
    if (!subject || !clip) return null;

    const handle = name === 'finding' ? Math.round(HANDLE_S * clip.frameRate) : 0;
    return {
      first_frame: Math.max(subject.first_frame - handle, clip.first_frame),
      last_frame: Math.min(subject.last_frame + handle, clip.last_frame),
    };
  }

  function update() {
    buttons.finding.disabled = !subjects.finding() && query().loop !== 'finding';

    const span = wantedSpan();
    if (JSON.stringify(span) !== JSON.stringify(player.state().loop)) player.setLoop(span);
  }

  for (const [name, each] of Object.entries(buttons)) pressWhile(each, 'loop', (value) => value === name, signal);
  onAddress(['loop', 'finding'], update, signal);
  return {
    controls: h('div', { className: 'row loop' }, h('span', { className: 'dim' }, 'Loop'),
      h('div', { className: 'group', role: 'group', ariaLabel: 'Loop' }, buttons.finding, buttons.shot)),
    keys: { f: () => toggle('finding'), s: () => toggle('shot') },
    update,
  };
}
