// Headless Chromium on a running daemon. A script error or a breach of the content security policy fails the test.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { chromium } from 'playwright-core';

const POLL_MS = 25;
const TIMEOUT_MS = Number(process.env.BROWSER_TIMEOUT_MS ?? 60_000);

export const [base, token, ...inputs] = process.argv.slice(2);

export async function withPage(steps) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium']).toString().trim(),
    args: ['--disable-gpu', '--disable-quic', '--no-proxy-server'],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const faults = [];
    page.setDefaultTimeout(TIMEOUT_MS);
    page.on('pageerror', (error) => faults.push(error.stack));
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    page.on('request', (request) => request.url().replace('blob:', '').startsWith(base) || faults.push(request.url()));
    await steps(page).finally(() => assert.deepEqual(faults, []));
  } finally {
    await browser.close();
  }
}

// Signs in, and opens an address such as /jobs/ID?screen=cinema.
export function open(page, address = '/') {
  return page.goto(`${base}/?token=${token}#${address}`);
}

// Calls the API apart from the page, with a form or with an object as JSON.
export async function api(path, body) {
  const isJson = body && !(body instanceof FormData);
  const headers = { Authorization: `Bearer ${token}`, ...(isJson && { 'Content-Type': 'application/json' }) };
  const reply = await fetch(base + path, { method: body ? 'POST' : 'GET', headers, body: isJson ? JSON.stringify(body) : body });
  assert.ok(reply.ok, `${path}: ${await reply.clone().text()}`);
  return reply.json();
}

// Uploads files, given as paths by their fields' names, and gives the job once it has ended.
export async function measure(files, options = {}) {
  const form = new FormData();
  for (const [name, path] of Object.entries(files)) form.append(name, new Blob([await readFile(path)]), basename(path));
  const { id } = await api(`/v1/jobs?${new URLSearchParams(options)}`, form);
  const job = await api(`/v1/jobs/${id}?wait=60`);
  assert.equal(job.state, 'done');
  return job;
}

// Drops files and folders on the page, as a desktop would.
export async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 700, y: 20, data: { items: [], files, dragOperationsMask: 1 } });
  }
  await session.detach();
}

export function sees(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}

// Gives the first true value of `check`, which runs in the page. Playwright's waitForFunction polls by eval, which the
// page's policy forbids.
export async function until(page, check, argument) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    const value = await page.evaluate(check, argument);
    if (value) return value;
    assert.ok(Date.now() < deadline, `never true: ${check}`);
    await page.waitForTimeout(POLL_MS);
  }
}

export async function numberIn(page, selector) {
  return Number.parseFloat((await page.locator(selector).first().textContent()).replace('−', '-'));
}
