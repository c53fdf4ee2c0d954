// The caller's side: pairs requests with replies.
import { KenningError, messageOf } from '../errors.js';
import type { Reply, Request } from './protocol.js';

export interface Port {
  post(request: Request): void;
  close(): void;
  /** Node keeps a process alive for a worker, which is wanted only while a reply is due. */
  setBusy?(busy: boolean): void;
}

export type OpenPort = (onReply: (reply: Reply) => void, onFailure: (reason: string) => void) => Port;

export class Channel {
  readonly #port: Port;
  readonly #waiting = new Map<
    number,
    { resolve: (reply: Reply) => void; reject: (error: KenningError) => void }
  >();
  #lastId = 0;
  #closedBy: KenningError | undefined;

  constructor(openPort: OpenPort) {
    const failure = (reason: string) =>
      new KenningError(
        'worker-failed',
        `the worker failed (${reason}). Check that its script is served and allowed`,
      );
    try {
      this.#port = openPort(
        (reply) => this.#receive(reply),
        (reason) => this.close(failure(reason)),
      );
    } catch (error) {
      throw failure(messageOf(error));
    }
  }

  call(target: number, method: string, args: unknown[]): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#closedBy) throw this.#closedBy;
      const id = ++this.#lastId;
      try {
        this.#port.post({ id, target, method, args });
      } catch (cause) {
        throw new KenningError(
          'invalid-argument',
          `an argument cannot be sent to the worker: ${messageOf(cause)}`,
          { cause },
        );
      }
      this.#waiting.set(id, { resolve, reject });
      this.#port.setBusy?.(true);
    });
  }

  /** Rejects every call that is waiting, and every later one. */
  close(reason: KenningError): void {
    this.#closedBy ??= reason;
    this.#port.close();
    for (const { reject } of this.#waiting.values()) reject(this.#closedBy);
    this.#waiting.clear();
  }

  #receive(reply: Reply): void {
    const waiting = this.#waiting.get(reply.id);
    this.#waiting.delete(reply.id);
    this.#port.setBusy?.(this.#waiting.size > 0);
    if (reply.error) waiting?.reject(new KenningError(reply.error.code, reply.error.message));
    else waiting?.resolve(reply);
  }
}
