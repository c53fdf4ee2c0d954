import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { launchChromium, openPage } from '../support/browser.js';
import { APP, APP_RESULT, assertAppWorks, consumer, PLAIN_SITE, VITE_SITE } from '../support/consumer.js';
import { inRoot, run } from '../support/paths.js';
import { serveFolder, STRICT_POLICY } from '../support/server.js';

const TYPED = `
  import { type Match, load } from 'kenning';
  import { loadInWorker } from 'kenning/worker';
  using model = await load();
  export const best: Match[] = await (await loadInWorker()).rank('a', ['b'], { limit: 1 });
  // @ts-expect-error: a sparse method gives no vector
  model.embed('a', { method: 'apt-union' });`;

const cwd = consumer({
  ...PLAIN_SITE,
  'app.js': APP,
  'typed.ts': TYPED,
  'empty.html': '<!doctype html>',
  'site/index.html': VITE_SITE['index.html'],
  'site/app.js': APP,
});
const browser = await launchChromium();
const options = { timeout: 180_000 };
after(() => browser.close());

test('the tarball runs in plain Node, with types and no dependencies', () => {
  assert.equal(run('node', ['app.js'], { cwd }).trim(), APP_RESULT);
  run(
    inRoot('node_modules/.bin/tsc'),
    ['--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2022', 'typed.ts'],
    { cwd },
  );
  assert.deepEqual(Object.keys(JSON.parse(readFileSync(join(cwd, 'package-lock.json'))).packages), [
    '',
    'node_modules/kenning',
  ]);
});

test('it runs with no bundler, under a strict policy, with and without isolation', options, async () => {
  const isolated = {
    'Cross-Origin-Opener-Policy': 'same-origin',
    'Cross-Origin-Embedder-Policy': 'require-corp',
  };
  for (const headers of [STRICT_POLICY, isolated])
    await assertAppWorks(browser, await serveFolder(cwd, { headers }));
});

test('it runs from a Vite build under a sub-path', options, async () => {
  run(inRoot('node_modules/.bin/vite'), ['build', 'site', '--base', '/sub/'], { cwd });
  await assertAppWorks(
    browser,
    `${await serveFolder(join(cwd, 'site/dist'), { base: '/sub/', headers: STRICT_POLICY })}/sub/`,
  );
});

test('the cache is used, is never stale, and needs no storage', options, async () => {
  const versions = {
    page: '<!doctype html>',
    tiny: readFileSync(inRoot('tests/fixtures/format-1/tiny.kenning')),
    en: readFileSync(inRoot('models/en.kenning')),
  };
  const statuses = [];
  let served;
  const origin = await serveFolder(cwd, {
    intercept(path, request, response) {
      if (path !== '/model') return false;
      statuses.push(request.headers['if-none-match'] === `"${served}"` ? 304 : 200);
      return response
        .writeHead(statuses.at(-1), { ETag: `"${served}"`, 'Cache-Control': 'max-age=31536000' })
        .end(versions[served]);
    },
  });
  const { page } = await openPage(browser, `${origin}/empty.html`);
  await page.evaluate(
    () =>
      Object.defineProperty(globalThis, 'caches', {
        get: () => {
          throw new Error('denied');
        },
      }) && undefined,
  );
  const results = [];
  for (served of ['page', 'tiny', 'tiny', 'en']) {
    results.push(
      await page.evaluate(() =>
        import('/node_modules/kenning/dist/index.js')
          .then(({ load }) => load('/model'))
          .then(
            ({ info }) => info.name,
            ({ code }) => code,
          ),
      ),
    );
  }
  assert.deepEqual(
    [results, statuses],
    [
      ['html-page', 'tiny', 'tiny', 'en'],
      [200, 200, 304, 200],
    ],
  );
});
