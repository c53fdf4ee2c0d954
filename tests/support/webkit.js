// Safari's engine, through WebKitGTK's WebDriver on a virtual screen.
import { setTimeout } from 'node:timers/promises';

import { startServer } from './server.js';

/** Gives a function that opens an address, and waits until an expression is truthy there. */
export async function openInWebKit(context) {
  const driver = await startServer(context, undefined, 'xvfb-run', (port) => [
    '--auto-servernum',
    'WebKitWebDriver',
    `--port=${port}`,
  ]);
  async function post(path, body) {
    const { value } = await (
      await fetch(`${driver}session${path}`, { method: 'POST', body: JSON.stringify(body) })
    ).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  const { sessionId } = await post('', { capabilities: {} });
  return async (url, expression) => {
    await post(`/${sessionId}/url`, { url });
    for (let tries = 0; tries < 600; tries++) {
      const value = await post(`/${sessionId}/execute/sync`, { script: `return ${expression}`, args: [] });
      if (value) return value;
      await setTimeout(100);
    }
    throw new Error(`${expression} stayed empty at ${url}`);
  };
}
