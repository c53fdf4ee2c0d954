import assert from 'node:assert/strict';
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { inRoot, kenning, run, temporaryFolder } from '../support/paths.js';

const PROGRAM = `
#include <kenning/kenning.h>
#include <fstream>
#include <iostream>
#include <iterator>

int main(int, char** argv) {
  std::ifstream file(argv[1], std::ios::binary);
  const kenning::Model model(std::string(std::istreambuf_iterator<char>(file), {}));
  std::cout << model.similarity("win battle", "fight war");
}`;

const PROJECT = `
cmake_minimum_required(VERSION 3.25)
project(user CXX)
find_package(kenning REQUIRED)
add_executable(user user.cpp)
target_link_libraries(user kenning::kenning)`;

test('an installed kenning finds its own model, and a C++ program finds the library', () => {
  const cwd = temporaryFolder();
  const prefix = join(cwd, 'prefix');
  const expected = Number(kenning(['similarity', 'win battle', 'fight war']));
  run('cmake', ['--install', inRoot('build'), '--prefix', prefix]);
  writeFileSync(join(cwd, 'user.cpp'), PROGRAM);
  writeFileSync(join(cwd, 'CMakeLists.txt'), PROJECT);
  run('cmake', ['-B', 'out', '-G', 'Ninja', `-DCMAKE_PREFIX_PATH=${prefix}`], { cwd });
  run('cmake', ['--build', 'out'], { cwd });
  const models = join(prefix, 'share/kenning');
  assert.ok(Math.abs(run(join(cwd, 'out/user'), [join(models, 'en.kenning')]) - expected) < 1e-5);

  // Swapping the installed model shows that the program reads it, and not the checkout's.
  renameSync(join(models, 'en-full.kenning'), join(models, 'en.kenning'));
  assert.match(run(join(prefix, 'bin/kenning'), ['info'], { cwd, env: {} }), /^name: en-full/);
});
