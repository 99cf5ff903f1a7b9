/** A verification: the model over the view, the competing cameras best first, and the edges that the chosen one misses. */
import { changeAddress, onAddress, pressWhile, query } from '../app/address.js';
import { get } from '../app/api.js';
import { coalesce } from '../app/tasks.js';
import { badge, button, downloadLink, fill, h, legendEntries, panel, table } from '../ui/dom.js';
import { share } from '../ui/format.js';

/**
 * @typedef {{expected_visible: boolean, present: ?boolean, kind: string, name?: ?string, vertices?: ?number[], half?: ?string,
 *   pass_share: ?number, paths: number[][][]}} Feature
 * @typedef {{name: string, verified: boolean, rank: number, pass_share: ?number, features_expected: number,
 *   features_present: number, features: Feature[]}} Hypothesis
 * @typedef {{best: ?string, input: {width: number, height: number}, hypotheses: Hypothesis[]}} Verification
 */

const MAX_EDGES = 200;
const LEGEND = [['found', 'found'], ['missing', 'missing'], ['absent', 'hidden, as expected'], ['unexpected', 'seen, though hidden']];

/**
 * A button that sets names in the address. The first is kept on it, for markChoices.
 * @param {string} label
 * @param {string} name
 * @param {number} value
 * @param {import('../app/address.js').Changes} [others]
 */
function choice(label, name, value, others) {
  return Object.assign(button(label, () => changeAddress({ [name]: value, ...others })), { name, value: String(value) });
}

/**
 * @param {HTMLElement} root
 * @param {string} name
 * @param {string | undefined} value
 */
function markChoices(root, name, value) {
  for (const each of root.querySelectorAll('button')) if (each.name === name) each.ariaPressed = String(each.value === value);
}

/** @param {Hypothesis[]} hypotheses */
function camerasPanel(hypotheses) {
  const rows = [...hypotheses.entries()].sort(([, a], [, b]) => a.rank - b.rank).map(([index, camera]) => h('tr', {},
    h('td', {}, String(camera.rank)), h('td', {}, choice(camera.name, 'camera', index, { edge: null, bare: null })),
    h('td', {}, share(camera.pass_share)), h('td', {}, `${camera.features_present} of ${camera.features_expected}`),
    h('td', {}, camera.verified ? badge('pass', 'verified') : badge('fail', 'no'))));
  return panel('Cameras', h('div', { className: 'scroller' }, table(['', 'Name', 'Points', 'Features', ''], h('tbody', {}, ...rows))));
}

/**
 * @param {Feature} feature
 * @param {number} index
 */
function edgeName({ name, vertices }, index) {
  if (name) return name;
  return vertices?.length ? `Vertices ${vertices[0]} to ${vertices.at(-1)}` : `Feature ${index + 1}`;
}

/** @param {Hypothesis} camera */
function missingPanel({ name, features }) {
  const missing = [...features.entries()].filter(([, feature]) => feature.expected_visible && feature.present === false);
  const rows = missing.slice(0, MAX_EDGES).map(([index, feature]) => h('tr', {}, h('td', {}, choice(edgeName(feature, index), 'edge', index)),
    h('td', {}, [feature.kind, feature.half].filter(Boolean).join(', ')), h('td', {}, share(feature.pass_share))));

  return panel('Missing edges',
    h('p', { className: 'dim' }, `${missing.length || 'None'} for the camera “${name}”.`),
    rows.length > 0 && table(['Edge', 'Kind', 'Points'], h('tbody', {}, ...rows)),
    missing.length > rows.length && h('p', { className: 'dim' }, `And ${missing.length - rows.length} more: see the report.`));
}

/**
 * Draws a feature over the picture, in its pixels, whose centres are the whole numbers.
 * @param {Verification['input']} size
 */
function edgeHighlight({ width, height }) {
  const [element, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  element.setAttribute('viewBox', `-0.5 -0.5 ${width} ${height}`);
  element.setAttribute('class', 'highlight');
  element.append(path);

  /** @param {Feature | undefined} feature */
  const show = (feature) => path.setAttribute('d', (feature?.paths ?? []).map((points) => `M${points.join(' L')}`).join(' '));
  return { element, show };
}

/**
 * @param {import('../types.js').Page} page
 * @param {string} jobPath
 * @param {Verification} verification
 */
function showResult(page, jobPath, { best, input, hypotheses }) {
  const byRank = [...hypotheses].sort((a, b) => a.rank - b.rank);
  const leader = byRank.find((each) => each.verified) ?? byRank[0];
  const chosen = () => hypotheses[Number(query().camera)] ?? leader;

  const highlight = edgeHighlight(input);
  const stage = h('div', { className: 'stage' });
  const missing = h('div');
  const bare = button('View alone', () => changeAddress({ bare: query().bare ? null : 'true' }));
  pressWhile(bare, 'bare', Boolean, page.signal);
  stage.style.setProperty('--shape', String(input.width / input.height));

  function drawEdge() {
    highlight.show(chosen().features[Number(query().edge)]);
    markChoices(missing, 'edge', query().edge);
  }

  function drawCamera() {
    const index = hypotheses.indexOf(chosen());
    const file = query().bare ? 'view.png' : `overlay-${index}.png`;

    // A new element, since one whose source has changed shows the old picture until the next has come.
    fill(stage, h('img', { className: 'overlay', src: `${jobPath}/${file}`, alt: `The camera ${chosen().name}` }), highlight.element);
    fill(missing, missingPanel(chosen()));
    markChoices(page.root, 'camera', String(index));
    drawEdge();
  }

  page.root.className = 'workspace verification';
  fill(page.root,
    h('div', { className: 'desk' }, h('div', { className: 'row bar' }, h('div', { className: 'legend' }, ...legendEntries(LEGEND)), bare), stage),
    h('aside', {},
      h('section', { className: 'panel verdict' }, h('div', {}, best ? badge('pass', 'verified') : badge('fail', 'not verified')),
        best ? h('p', {}, 'The view confirms the camera ', h('b', {}, best), '.') : h('p', {}, 'The view confirms none of the cameras.')),
      camerasPanel(hypotheses), missing,
      panel('Download', h('div', { className: 'row' }, downloadLink(`${jobPath}/report`, 'Report JSON')))));

  drawCamera();
  onAddress(['camera', 'bare'], drawCamera, page.signal);
  onAddress(['edge'], drawEdge, page.signal);
}

/**
 * @param {import('../types.js').Page} page
 * @param {import('../types.js').Job} job
 */
export function showVerification(page, job) {
  const jobPath = `/v1/jobs/${job.id}`;
  fill(page.heading, h('h1', {}, job.name));
  void coalesce(async () => showResult(page, jobPath, await get(`${jobPath}/report`)), page.signal)();
}
