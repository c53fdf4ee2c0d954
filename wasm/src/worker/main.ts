import { createHost } from './host.js';
import type { Request } from './protocol.js';

const handle = createHost((reply, transfer) => postMessage(reply, { transfer }));
addEventListener('message', (event: MessageEvent<Request>) => handle(event.data));
