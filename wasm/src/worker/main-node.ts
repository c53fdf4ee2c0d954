import { parentPort } from 'node:worker_threads';

import { createHost } from './host.js';

parentPort?.on(
  'message',
  createHost((reply, transfer) => parentPort?.postMessage(reply, transfer)),
);
