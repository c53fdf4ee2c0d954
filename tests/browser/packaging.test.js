import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { launchChromium, openPage } from '../support/browser.js';
import {
  APP,
  APP_RESULT,
  assertAppWorks,
  consumer,
  PLAIN_SITE,
  score,
  VITE_SITE,
} from '../support/consumer.js';
import { examplesIn, inRoot, run } from '../support/paths.js';
import { serveFolder, STRICT_POLICY } from '../support/server.js';

const TYPED = `
  import { type Match, load } from 'kenning';
  import { loadInWorker } from 'kenning/worker';
  using model = await load();
  export const best: Match[] = await (await loadInWorker()).rank('a', ['b'], { limit: 1 });
  interface Page { id: number; title: string }
  export const title: string | undefined = model.createIndex([] as Page[], { fields: { title: 1 } }).search('a')[0]?.record.title;
  export const added: number = model.createIndex(['a']).add('b') + (await (await (await loadInWorker()).createIndex()).add('b'));
  // @ts-expect-error: a sparse method gives no vector
  model.embed('a', { method: 'apt-union' });`;

const cwd = consumer({
  ...PLAIN_SITE,
  'app.js': APP,
  'typed.ts': TYPED,
  'typed.cts':
    "import kenning = require('kenning'); export const score: Promise<number> = kenning.load().then((model) => model.similarity('a', 'b'));",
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
    ['--strict', '--noEmit', '--module', 'node16', '--target', 'es2022', 'typed.ts', 'typed.cts'],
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

test("the tarball and the built demo carry each library's notice", () => {
  for (const file of [join(cwd, 'node_modules/kenning/NOTICE.md'), inRoot('build/site/NOTICE.txt')]) {
    const notice = readFileSync(file, 'utf8');
    for (const name of [
      'Eigen',
      'Highway Project',
      'Yann Collet',
      'Martin Leitner',
      'Emscripten authors',
      'Rich Felker',
      'LICENSEE agrees to preserve same',
      'SUBTLEX',
    ])
      assert.ok(notice.includes(name), name);
  }
});

test('it runs from a second origin, in a worker too', options, async () => {
  const cdn = await serveFolder(join(cwd, 'node_modules'), {
    headers: { 'Access-Control-Allow-Origin': '*' },
  });
  const html = examplesIn('docs/runtimes.md', 'html')[0].replace('https://cdn.example', cdn);
  const intercept = (_, __, response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end(html);
  const { page } = await openPage(browser, await serveFolder(cwd, { intercept }));
  await page.waitForFunction('document.title');
  assert.equal(Number(await page.title()).toFixed(4), score);
});

test(
  'cached files load when the network fails, and other failures and stalls end in a coded error',
  options,
  async () => {
    let network = 'works';
    const intercept = (path, request) =>
      /\.(wasm|kenning)$/.test(path) &&
      network !== 'works' &&
      (network === 'stalls' || request.socket.destroy());
    const origin = await serveFolder(cwd, {
      intercept,
      headers: { 'Cache-Control': 'no-cache', ETag: '"1"' },
    });
    const { page } = await openPage(browser, `${origin}/empty.html`);
    const results = [];
    for (network of ['works', 'fails', 'stalls']) {
      await page.reload();
      for (const name of network === 'works' ? ['en-mini'] : ['en-mini', 'en']) {
        const loading = `import('/node_modules/kenning/dist/index.js').then(({ load }) => load('/node_modules/kenning/models/${name}.kenning', { stallTimeout: ${network === 'stalls' ? 2000 : 30_000} }))`;
        results.push(await page.evaluate(`${loading}.then(({ info }) => info.name, ({ code }) => code)`));
      }
    }
    assert.deepEqual(results, ['en-mini', 'en-mini', 'fetch-failed', 'fetch-failed', 'fetch-failed']);
  },
);
