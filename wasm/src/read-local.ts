import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

import { IN_PACKAGE } from './address.js';
import { checkFileSize, type ReadLocal } from './download.js';

/** A bundle finds the package's own files from the script that was run. */
export function pathOf(location: string): string {
  if (location.startsWith('file:')) return fileURLToPath(location);
  if (!location.startsWith(IN_PACKAGE) || existsSync(location)) return location;
  return createRequire(resolve(process.argv[1] ?? 'package.json')).resolve(location);
}

async function read(location: string): Promise<Uint8Array> {
  const file = pathOf(location);
  checkFileSize((await stat(file)).size);
  return readFile(file);
}

/** In Node, whatever is not a web address is a file. */
export const readLocal: ReadLocal = (location) =>
  /^(https?|data|blob):/i.test(location) ? undefined : read(location);
