import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { inRoot, kenning, run } from '../support/paths.js';

export const benchProgram = inRoot('build/bin/kenning_bench');

export function inData(...parts) {
  if (!process.env.KENNING_DATA)
    throw new Error('set KENNING_DATA to the data folder that docs/benchmarks.md describes');
  return join(process.env.KENNING_DATA, ...parts);
}

export function inWork(name) {
  const path = inRoot('build/bench', name);
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

/** The path of a file that `make` gives the content of, made only once. */
export async function cached(name, make) {
  const path = inWork(name);
  if (!existsSync(path)) {
    writeFileSync(`${path}.partial`, await make());
    renameSync(`${path}.partial`, path);
  }
  return path;
}

export const digest = (text) => createHash('sha256').update(text).digest('hex').slice(0, 12);

/** Lower-case words between spaces, a paragraph on each line: about 20 million words. */
export const tokenFile = () =>
  cached('tokens.txt', () =>
    kenning(['extract', inData('wikipedia/linked')])
      .toLowerCase()
      .replace(/[^a-z\n]+/g, ' '),
  );

/** Distinct runs of words from the corpus, so that no cache helps anyone. Names and rare words are among them. */
export async function distinctTexts(count, shortest, longest) {
  const path = await cached(`texts-${count}-${shortest}-${longest}.json`, async () => {
    const texts = new Set();
    for (const line of readFileSync(await tokenFile(), 'utf8').split('\n')) {
      const words = line.trim().split(' ');
      for (let at = 0; at + longest <= words.length && texts.size < count; at += longest) {
        const chosen = words.slice(at, at + shortest + (texts.size % (longest - shortest + 1)));
        if (chosen[0].length > 3 && chosen.at(-1).length > 3) texts.add(chosen.join(' '));
      }
    }
    return JSON.stringify([...texts]);
  });
  return JSON.parse(readFileSync(path, 'utf8'));
}

/** Runs a script beside this file, in a Python environment of the rivals' own. */
export function python(script, args) {
  const interpreter = inWork('python/bin/python');
  if (!existsSync(inWork('python/complete'))) {
    run('python3', ['-m', 'venv', '--system-site-packages', inWork('python')]);
    run(interpreter, ['-m', 'pip', 'install', '--quiet', 'model2vec']);
    writeFileSync(inWork('python/complete'), '');
  }
  return JSON.parse(run(interpreter, [inRoot('tests/bench', script), ...args]));
}

export function secondsOf(action) {
  const start = performance.now();
  action();
  return (performance.now() - start) / 1000;
}

export function printTable(header, rows) {
  const cell = (value) =>
    typeof value === 'number'
      ? Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 4 })
      : value;
  console.log(
    [header, header.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n'),
    '\n',
  );
}
