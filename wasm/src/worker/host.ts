// The worker's side: runs each request on the real model.
import { disposed } from '../disposable.js';
import { KenningError, messageOf } from '../errors.js';
import { Model } from '../model.js';
import { TextIndex } from '../text-index.js';
import { MODEL, type PackedVectors, type Reply, type Request } from './protocol.js';

type Send = (reply: Reply, transfer: ArrayBuffer[]) => void;

export function createHost(send: Send): (request: Request) => void {
  const targets = new Map<number, Model | TextIndex>();

  async function open([module, file]: unknown[]): Promise<unknown> {
    const model = await Model.open(module as WebAssembly.Module, Promise.resolve(file as Uint8Array[]));
    targets.set(MODEL, model);
    return model.info;
  }

  function run({ id, target, method, args }: Request): void {
    const object = targets.get(target);
    if (!object) throw disposed('index');
    const value: unknown = Reflect.apply(Reflect.get(object, method) as () => unknown, object, args);
    if (method === 'dispose') {
      targets.delete(target);
      send({ id }, []);
    } else if (value instanceof TextIndex) {
      targets.set(id, value);
      send({ id, size: value.size }, []);
    } else if (method === 'embedAll') {
      const vectors = value as Float32Array<ArrayBuffer>[];
      const packed: PackedVectors = {
        buffer: vectors[0]?.buffer ?? new ArrayBuffer(0),
        count: vectors.length,
      };
      send({ id, value: packed }, [packed.buffer]);
    } else {
      send(
        { id, value, size: object instanceof TextIndex ? object.size : 0 },
        value instanceof Uint8Array ? [value.buffer as ArrayBuffer] : [],
      );
    }
  }

  return (request) => {
    const fail = (error: unknown) => {
      const code = error instanceof KenningError ? error.code : 'worker-failed';
      send({ id: request.id, error: { code, message: messageOf(error) } }, []);
    };
    try {
      if (request.method === 'open')
        open(request.args).then((value) => send({ id: request.id, value }, []), fail);
      else run(request);
    } catch (error) {
      fail(error);
    }
  };
}
