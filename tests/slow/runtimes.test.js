// Each recipe of docs/runtimes.md, from the packed tarball, in the real runtime.
import assert from 'node:assert/strict';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { chromium } from 'playwright-core';

import { findProgram, launchChromium, openPage } from '../support/browser.js';
import { APP, APP_RESULT, consumer, PLAIN_SITE, score, VITE_SITE } from '../support/consumer.js';
import { examplesIn, inRoot, run, temporaryFolder } from '../support/paths.js';
import { serveFolder, startServer, STRICT_POLICY } from '../support/server.js';
import { openInWebKit } from '../support/webkit.js';

const browser = await launchChromium();
const options = { timeout: 600_000 };
after(() => browser.close());

const recipes = ['js', 'jsx', 'html'].flatMap((language) => examplesIn('docs/runtimes.md', language));
const recipeWith = (text) => recipes.find((recipe) => recipe.includes(text)) ?? assert.fail(text);
const tool = (cwd, name, ...args) =>
  run(join(cwd, 'node_modules/.bin', name), args, { cwd, env: { ...process.env, NO_COLOR: '1' } }).trim();
const isScore = (text) => assert.equal(Number(text).toFixed(4), score);

test('Bun and Deno', options, () => {
  const cwd = consumer({ 'app.js': APP }, ['bun', 'deno']);
  assert.equal(tool(cwd, 'bun', 'app.js'), APP_RESULT);
  assert.equal(tool(cwd, 'deno', 'run', '--allow-read', 'app.js'), APP_RESULT);
});

test("require, and esbuild's CommonJS bundle of either kind of module", options, () => {
  const cwd = consumer({ 'app.cjs': recipeWith("require('kenning')"), 'app.js': APP }, ['esbuild']);
  isScore(run('node', ['app.cjs'], { cwd }));
  for (const name of ['app.cjs', 'app.js'])
    tool(cwd, 'esbuild', name, '--bundle', '--platform=node', `--outfile=out/${name}.cjs`);
  isScore(run('node', ['out/app.cjs.cjs'], { cwd }));
  assert.equal(run('node', ['out/app.js.cjs'], { cwd }).trim(), APP_RESULT);
});

test('Jest, with and without jsdom', options, () => {
  const suite = `
    const { load } = require('kenning');
    const { loadInWorker } = require('kenning/worker');
    test.each([load, loadInWorker])('loads', async (open) => {
      const model = await open();
      expect((await model.similarity('win battle', 'fight war')).toFixed(4)).toBe('${score}');
      const index = await model.loadIndex(await (await model.createIndex(['café'])).save());
      expect((await index.search('caf'))[0].text).toBe('café');
      await model.dispose();
    });`;
  const cwd = consumer({ 'package.json': '{}', 'a.test.js': suite }, ['jest', 'jest-environment-jsdom']);
  for (const environment of ['node', 'jsdom'])
    assert.equal(JSON.parse(tool(cwd, 'jest', '--json', '--env', environment)).numPassedTests, 2);
});

test("Cloudflare's workerd", options, async (context) => {
  const config = `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "main", worker = .worker)], sockets = [(name = "http", http = (), service = "main")]);
    const worker :Workerd.Worker = (compatibilityDate = "2025-01-01", modules = [
      (name = "worker.js", esModule = embed "out.js"),
      (name = "kenning/kenning.wasm", wasm = embed "node_modules/kenning/dist/kenning.wasm"),
      (name = "kenning/models/en-mini.kenning", data = embed "node_modules/kenning/models/en-mini.kenning")]);`;
  const cwd = consumer({ 'worker.js': recipeWith('async fetch('), 'config.capnp': config }, [
    'workerd',
    'esbuild',
  ]);
  tool(
    cwd,
    'esbuild',
    'worker.js',
    '--bundle',
    '--format=esm',
    '--conditions=workerd,worker,browser',
    '--external:*.wasm',
    '--external:*.kenning',
    '--outfile=out.js',
  );
  const url = await startServer(context, cwd, 'workerd', (port) => [
    'serve',
    'config.capnp',
    `--socket-addr=http=127.0.0.1:${port}`,
  ]);
  assert.equal((await (await fetch(`${url}?q=money back`)).json())[0].text, 'Request a refund');
});

test('React, in an app that ships one model', options, async () => {
  const files = {
    'index.html': '<!doctype html><div id="root"></div><script type="module" src="/main.jsx"></script>',
    'main.jsx':
      "import { StrictMode } from 'react'; import { createRoot } from 'react-dom/client'; import { Search } from './Search.jsx'; createRoot(document.getElementById('root')).render(<StrictMode><Search /></StrictMode>);",
    'Search.jsx': recipeWith('useState'),
  };
  const cwd = consumer(files, ['react', 'react-dom']);
  run(inRoot('node_modules/.bin/vite'), ['build'], { cwd });
  assert.deepEqual(
    readdirSync(join(cwd, 'dist/assets'))
      .filter((name) => name.endsWith('.kenning'))
      .map((name) => name.slice(0, 8)),
    ['en-mini-'],
  );
  const { page, problems } = await openPage(browser, await serveFolder(join(cwd, 'dist')));
  await page.fill('input', 'refu');
  assert.deepEqual([await page.locator('li').first().textContent(), problems], ['Request a refund', []]);
});

test('a Manifest V3 extension', options, async () => {
  const manifest = examplesIn('docs/runtimes.md', 'json')[0];
  const cwd = consumer({
    'manifest.json': manifest,
    'background.js': `${recipeWith("'./kenning/dist/index.js'")}\nself.ready = ready;`,
  });
  cpSync(join(cwd, 'node_modules/kenning'), join(cwd, 'kenning'), { recursive: true });
  const context = await chromium.launchPersistentContext(temporaryFolder(), {
    executablePath: findProgram('CHROMIUM', 'chromium'),
    headless: false,
    args: ['--headless=new', `--disable-extensions-except=${cwd}`, `--load-extension=${cwd}`],
  });
  const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent('serviceworker'));
  isScore(
    await worker
      .evaluate('ready.then((model) => model.similarity("win battle", "fight war"))')
      .finally(() => context.close()),
  );
});

test('WebKit: with no bundler, from a Vite build, from a CDN, and the demo', options, async (context) => {
  const cwd = consumer({ ...PLAIN_SITE, 'site/index.html': VITE_SITE['index.html'], 'site/app.js': APP });
  run(inRoot('node_modules/.bin/vite'), ['build', 'site'], { cwd });
  const cdn = await serveFolder(cwd, { headers: { 'Access-Control-Allow-Origin': '*' } });
  const fromCdn = (_, __, response) =>
    response
      .writeHead(200, { 'Content-Type': 'text/html' })
      .end(`<script type="module" src="${cdn}/plain.js"></script>`);
  const visit = await openInWebKit(context);
  for (const origin of [
    await serveFolder(cwd, { headers: STRICT_POLICY }),
    await serveFolder(join(cwd, 'site/dist')),
    await serveFolder(cwd, { intercept: fromCdn }),
  ])
    assert.equal(await visit(origin, 'document.title'), APP_RESULT);
  const demo = await serveFolder(inRoot('build/site'));
  assert.match(await visit(`${demo}/#query=pizz`, 'document.querySelector(".hit")?.textContent'), /🍕/);
  assert.match(
    await visit(
      `${demo}/?again#view=compare&a=win+battle&b=fight+war`,
      'document.querySelector(".score-value")?.textContent',
    ),
    new RegExp(Number(score).toFixed(2)),
  );
});
