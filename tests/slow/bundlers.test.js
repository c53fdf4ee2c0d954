import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { findProgram, launchChromium } from '../support/browser.js';
import {
  APP,
  APP_RESULT,
  assertAppWorks,
  consumer,
  PLAIN_SITE,
  score,
  VITE_SITE,
} from '../support/consumer.js';
import { root, run, temporaryFolder } from '../support/paths.js';
import { serveFolder, startServer, STRICT_POLICY } from '../support/server.js';

const browser = await launchChromium();
const options = { timeout: 900_000 };
after(() => browser.close());
process.env.NEXT_TELEMETRY_DISABLED = '1';

const start = (context, cwd, tool, args) =>
  startServer(context, cwd, tool, (port) => [...args, '--port', String(port)]);

test('Vite in development', options, async (context) => {
  await assertAppWorks(
    browser,
    await start(context, consumer(VITE_SITE, ['vite']), 'vite', ['--host', '127.0.0.1']),
  );
});

test('webpack 5', options, async () => {
  const cwd = consumer(
    { 'src/index.js': APP, 'dist/index.html': '<!doctype html><script src="main.js"></script>' },
    ['webpack@5', 'webpack-cli'],
  );
  run('npx', ['webpack', '--mode', 'production'], { cwd });
  await assertAppWorks(browser, await serveFolder(join(cwd, 'dist'), { headers: STRICT_POLICY }));
});

test('Next.js, on the client and the server', options, async (context) => {
  const [imports, body] = APP.split('\n\n');
  const cwd = consumer(
    {
      'app/layout.js':
        'export default function Layout({ children }) { return <html><body>{children}</body></html>; }',
      'app/page.js': `'use client'; import { useEffect } from 'react'; ${imports} export default function Page() { useEffect(() => { ${body} }, []); return null; }`,
      'app/score/route.js':
        "import { load } from 'kenning'; export async function GET() { return new Response((await load()).similarity('win battle', 'fight war').toFixed(4)); }",
    },
    ['next', 'react', 'react-dom'],
  );
  run('npx', ['next', 'build'], { cwd });
  const url = await start(context, cwd, 'next', ['start', '--hostname', '127.0.0.1']);
  await assertAppWorks(browser, url);
  assert.equal(await (await fetch(`${url}score`)).text(), score);
});

test('Firefox, under a strict policy', options, async (context) => {
  const reporting = PLAIN_SITE['plain.js'].replace('(document.title = result)', 'fetch(`/result/${result}`)');
  let report;
  const result = new Promise((resolve) => (report = resolve));
  const intercept = (path, _, response) =>
    path.startsWith('/result/') && response.end(() => report(decodeURIComponent(path.slice(8))));
  const url = await serveFolder(consumer({ ...PLAIN_SITE, 'plain.js': reporting }), {
    headers: STRICT_POLICY,
    intercept,
  });
  const firefox = spawn(
    findProgram('FIREFOX', 'firefox', 'firefox-esr'),
    ['--headless', '--no-remote', '--profile', temporaryFolder(), url],
    { stdio: 'ignore', detached: true },
  );
  context.after(() => process.kill(-firefox.pid, 'SIGKILL'));
  assert.equal(await result, APP_RESULT);
});

test('a git URL, which builds the last commit', options, () => {
  assert.equal(
    run('node', ['app.js'], { cwd: consumer({ 'app.js': APP }, [], `git+${pathToFileURL(root)}`) }).trim(),
    APP_RESULT,
  );
});
