import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const inRoot = (...parts) => join(root, ...parts);
export const program = inRoot('build/bin/kenning');

/** A folder with a space in its name, which goes when the process ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'kenning test '));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

// A build that fails leaves its stages in the cache, which must not be the user's own.
const buildCache = temporaryFolder();
const environmentOf = (command) =>
  command === program ? { ...process.env, XDG_CACHE_HOME: buildCache } : process.env;

export const attempt = (command, args, options) =>
  spawnSync(command, args, { encoding: 'utf8', maxBuffer: 2 ** 31, env: environmentOf(command), ...options });

/** Standard output. Throws if the command fails. */
export function run(command, args, options) {
  const { status, stdout, stderr, error } = attempt(command, args, options);
  if (status !== 0)
    throw new Error(
      `${command} ${args.join(' ')} failed: ${error ?? ''}${stderr ?? ''}${String(stdout).slice(-2000)}`,
    );
  return stdout;
}

export const kenning = (args, options) => run(program, args, options);

/** The code blocks of one language in a page of the manual. */
export const examplesIn = (page, language) =>
  [...readFileSync(inRoot(page), 'utf8').matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 'gs'))].map(
    (match) => match[1],
  );
