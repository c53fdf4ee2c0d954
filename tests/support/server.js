import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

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

/** Runs a tool's own server on a free loopback port until the test ends. With no `cwd`, the tool is on the PATH. */
export async function startServer(context, cwd, tool, argumentsFor) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const server = spawn(cwd ? join(cwd, 'node_modules/.bin', tool) : tool, argumentsFor(port), {
    cwd,
    stdio: 'ignore',
    detached: true,
  });
  context.after(() => process.kill(-server.pid));
  const url = `http://127.0.0.1:${port}/`;
  for (let tries = 0; tries < 300 && !(await fetch(url).catch(() => false)); tries++) await setTimeout(200);
  return url;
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
