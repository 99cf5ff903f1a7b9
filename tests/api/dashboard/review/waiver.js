// Inputs: two versions of a shot whose box is at -4.5 % and then at -6 %, an edit that names it, and the daemon's
// program and state directory.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { api, base, inputs, measure, open, sees, withPage } from '../browser.js';

const [firstClip, worseClip, edit, program, stateDir] = inputs;
const NOTE = 'The pop-out is <b>meant</b>';

await withPage(async (page) => {
  const first = await measure({ clip: firstClip, edit });
  const verdict = (grade) => page.locator(`.screen-verdict .badge.${grade}`).waitFor();
  const dialogButton = (name) => page.getByRole('dialog').getByRole('button', { name, exact: true });

  // A value that is no number is refused in the form, which keeps the note.
  await open(page, `/jobs/${first.id}`);
  await verdict('fail');
  await sees(page, '.finding .shot-name', 'bank_010');
  await page.getByRole('button', { name: 'Waive…' }).click();
  await page.getByLabel('Why it is allowed').fill(NOTE);
  await page.getByLabel('Up to').fill('a lot');
  await dialogButton('Waive').click();
  await sees(page, 'dialog .cause', 'not a number');
  await page.getByLabel('Up to').fill('-5,2');
  await dialogButton('Waive').click();

  await verdict('pass');
  await sees(page, '.finding.waived', `${NOTE}Waived up to −5.20 % by admin on `);
  assert.equal((await api(`/v1/jobs/${first.id}`)).verdict, 'pass');

  // In a worse version it lapses, and the comparison has both values.
  const worse = await measure({ clip: worseClip, edit }, { previous: first.id });
  await open(page, `/jobs/${worse.id}`);
  await sees(page, '.finding', /Its waiver has lapsed.*in an earlier version/);
  await verdict('fail');
  await page.getByRole('button', { name: '0 fixed, 0 new' }).click();
  await sees(page, '[aria-label=Remaining]', /−4\.[4-6]\d % → −[56]\.\d\d %/);

  // A read-only token sees all that, and is offered nothing.
  const readOnlyToken = execFileSync(program, ['--state-dir', stateDir, '--add-token', 'producer', '--read-only']).toString().trim();
  await page.goto(`${base}/?token=${readOnlyToken}#/jobs/${worse.id}`);
  await sees(page, '.finding[aria-current]', 'Its waiver has lapsed');
  assert.equal(await page.getByRole('button', { name: /^(Waive…|Render)$/ }).count(), 0);
  await page.getByRole('tab', { name: 'Waivers' }).click();
  await sees(page, '.waiver.lapsed', NOTE);
  assert.equal(await page.getByRole('button', { name: 'Withdraw' }).count(), 0);

  // Once withdrawn, the finding counts again, and the record stays.
  await open(page, `/jobs/${first.id}?tab=waivers`);
  await page.getByRole('button', { name: 'Withdraw' }).click();
  await dialogButton('Withdraw').click();
  await sees(page, '.waiver.withdrawn', /Withdrawn by admin on /);
  await verdict('fail');

  // The page follows what a colleague signs.
  await api(`/v1/jobs/${first.id}/waivers`, { type: 'too-near', first_frame: 0, last_frame: 7, up_to: -5, note: 'After all' });
  await verdict('pass');
});
