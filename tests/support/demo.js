// Drives the built demo, as a visitor would.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';

import Papa from 'papaparse';

import { launchChromium, openPage } from './browser.js';
import { inRoot } from './paths.js';
import { serveFolder, STRICT_POLICY } from './server.js';

/** `requests` lists what was asked for, and a path that matches `broken` gets a web page in place of its file. */
export const server = { requests: [], broken: undefined };

function intercept(path, request, response) {
  server.requests.push(request.url);
  return server.broken?.test(path) && response.end('<!doctype html>');
}

const origin = await serveFolder(inRoot('build/site'), {
  base: '/any/folder/',
  headers: STRICT_POLICY,
  intercept,
});
const browser = await launchChromium();
after(() => browser.close());

export const PHONE = { viewport: { width: 360, height: 640 } };

export function onPage(name, fragment, drive, options) {
  test(name, async () => {
    const { page, problems } = await openPage(browser, `${origin}/any/folder/#${fragment}`, options);
    await drive(page).finally(() => page.context().close());
    assert.deepEqual(problems, []);
  });
}

export const settled = (page) => page.locator('main:has(.answer):not(:has([aria-busy=true]))').waitFor();
export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
export const press = (page, name) => page.getByRole('button', { name }).first().click();
export const follow = (page, name) => page.getByRole('link', { name, exact: true }).last().click();

export function drop(page, name, content) {
  return page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    },
    [name, Buffer.from(content).toString('base64')],
  );
}

export async function downloadedRows(page) {
  await settled(page);
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download CSV')]);
  return Papa.parse(readFileSync(await download.path(), 'utf8'), { skipEmptyLines: true }).data;
}

export async function assertInView(page, selector) {
  const { x, y, width, height } = await page.locator(selector).first().boundingBox();
  const window = page.viewportSize();
  assert.ok(
    x >= 0 && y >= 0 && x + width <= window.width && y + height <= window.height,
    `${selector} is at ${x}, ${y}`,
  );
}
