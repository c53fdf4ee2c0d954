// A project outside the checkout that has installed the package.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { load } from 'kenning';

import { openPage } from './browser.js';
import { root, run, temporaryFolder } from './paths.js';

export const score = (await load()).similarity('win battle', 'fight war').toFixed(4);

/** Uses every entry of the package, and puts the three scores in the page's title. */
export const APP = `
  import { load } from 'kenning';
  import full from 'kenning/models/en-full';
  import { loadInWorker } from 'kenning/worker';

  Promise.all([load(), load(full), loadInWorker()])
    .then((models) => Promise.all(models.map((model) => model.similarity('win battle', 'fight war'))))
    .then((scores) => scores.map((score) => score.toFixed(4)).join(' '), String)
    .then((result) => (globalThis.document ? (document.title = result) : console.log(result)));`;

export const APP_RESULT = `${score} ${score} ${score}`;

let tarball;

export function consumer(files, packages = [], source) {
  const cwd = temporaryFolder();
  for (const [name, content] of Object.entries({ 'package.json': '{ "type": "module" }', ...files })) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
  if (!source && !tarball) {
    tarball = join(
      cwd,
      run('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', cwd], { cwd: root })
        .trim()
        .split('\n')
        .at(-1),
    );
  }
  run('npm', ['install', '--no-audit', '--no-fund', source ?? tarball, ...packages], { cwd });
  return cwd;
}

export async function assertAppWorks(browser, url) {
  const { page, problems } = await openPage(browser, url);
  while (!(await page.title().catch(() => ''))) {
    assert.deepEqual(problems, []);
    await page.waitForTimeout(50);
  }
  assert.deepEqual([await page.title(), problems], [APP_RESULT, []]);
  await page.context().close();
}

/** With no bundler and no import map, which a strict policy would refuse as an inline script. */
export const PLAIN_SITE = {
  'index.html': '<!doctype html><script type="module" src="plain.js"></script>',
  'plain.js': APP.replace(
    /'kenning(?:\/models)?\/?([\w-]*)'/g,
    (_, entry) => `'./node_modules/kenning/dist/${entry || 'index'}.js'`,
  ),
};

export const VITE_SITE = {
  'index.html': '<!doctype html><script type="module" src="/app.js"></script>',
  'app.js': APP,
};
