import assert from 'node:assert/strict';
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { examplesIn, inRoot, kenning, run, temporaryFolder } from '../support/paths.js';

const PAGE = 'docs/command-line.md';

test("an installed kenning finds its own model, and the manual's C++ program finds the library", () => {
  const cwd = temporaryFolder();
  const prefix = join(cwd, 'prefix');
  const expected = Number(kenning(['similarity', 'win battle', 'fight war']));
  run('cmake', ['--install', inRoot('build'), '--prefix', prefix]);
  writeFileSync(join(cwd, 'app.cpp'), examplesIn(PAGE, 'cpp')[0]);
  writeFileSync(join(cwd, 'CMakeLists.txt'), examplesIn(PAGE, 'cmake')[0]);
  run('cmake', ['-B', 'out', '-G', 'Ninja', `-DCMAKE_PREFIX_PATH=${prefix}`], { cwd });
  run('cmake', ['--build', 'out'], { cwd });
  const models = join(prefix, 'share/kenning');
  assert.ok(Math.abs(run(join(cwd, 'out/app'), [join(models, 'en.kenning')]) - expected) < 1e-5);

  // Swapping the installed model shows that the program reads it, and not the checkout's.
  renameSync(join(models, 'en-full.kenning'), join(models, 'en.kenning'));
  assert.match(run(join(prefix, 'bin/kenning'), ['info'], { cwd, env: {} }), /^name: en-full/);
});

test('./dev runs under itself, where the Node on the path is its own link', () => {
  const env = { ...process.env, PATH: `${inRoot('build/path')}:${process.env.PATH}` };
  run(inRoot('dev'), ['build', 'native'], { env });
  assert.match(run(inRoot('build/path/node'), ['--version']), /^v\d/);
});
