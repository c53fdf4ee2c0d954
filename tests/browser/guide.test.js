// docs/search.md, step by step: from this project's own manual to a search box in a page.
import assert from 'node:assert/strict';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { launchChromium, openPage } from '../support/browser.js';
import { examplesIn, inRoot, program, run, temporaryFolder } from '../support/paths.js';
import { serveFolder } from '../support/server.js';

test('the guide gives a box that finds a half-typed word, with its link and its highlight', async (context) => {
  const cwd = temporaryFolder();
  for (const part of ['docs', 'dist', 'models/en.kenning'])
    cpSync(inRoot(part), join(cwd, part), { recursive: true });
  run('bash', ['-ec', `kenning() { "$0" "$@"; }\n${examplesIn('docs/search.md', 'sh')[0]}`, program], {
    cwd,
  });
  const imports =
    '<!doctype html><script type="importmap">{ "imports": { "kenning": "/dist/index.js" } }</script>';
  writeFileSync(join(cwd, 'index.html'), imports + examplesIn('docs/search.md', 'html')[0]);
  const browser = await launchChromium();
  context.after(() => browser.close());
  const { page, problems } = await openPage(browser, await serveFolder(cwd));
  await page.fill('input', 'cloudfl');
  const first = page.locator('li').first();
  assert.deepEqual(
    [await first.locator('a').getAttribute('href'), await first.locator('mark').textContent(), problems],
    ['/docs/runtimes.html#cloudflare-workers', 'Cloudflare', []],
  );
});
