import { readFile, stat } from 'node:fs/promises';

import { checkFileSize, type ReadLocal } from './download.js';

async function read(location: string): Promise<Uint8Array> {
  const file = location.startsWith('file:') ? new URL(location) : location;
  checkFileSize((await stat(file)).size);
  return readFile(file);
}

/** In Node, whatever is not a web address is a file. */
export const readLocal: ReadLocal = (location) =>
  /^(https?|data|blob):/i.test(location) ? undefined : read(location);
