import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

export const STRICT_POLICY = {
  'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
};

/** A server on the loopback address, which does not keep the process alive. */
export async function serve(handle) {
  const server = createServer(handle);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  server.on('connection', (socket) => socket.unref()).unref();
  return `http://127.0.0.1:${server.address().port}`;
}

/** Serves `folder` under `base`. `intercept` may answer a request itself, and then returns true. */
export function serveFolder(folder, { base = '/', headers = {}, intercept } = {}) {
  return serve(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    if (intercept?.(pathname, request, response)) return;
    const file = join(folder, pathname.slice(base.length), pathname.endsWith('/') ? 'index.html' : '');
    const body = pathname.startsWith(base) ? await readFile(file).catch(() => undefined) : undefined;
    response
      .writeHead(body ? 200 : 404, {
        'Content-Type': TYPES[extname(file)] ?? 'application/octet-stream',
        ...headers,
      })
      .end(body);
  });
}
