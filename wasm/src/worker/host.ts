// The worker's side: runs each request on the real model.
import { Classifier } from '../classifier.js';
import { Disposable, disposed } from '../disposable.js';
import { KenningError, messageOf } from '../errors.js';
import { Model } from '../model.js';
import { TextIndex } from '../text-index.js';
import { MODEL, type PackedVectors, type Reply, type Request } from './protocol.js';

type Send = (reply: Reply, transfer: ArrayBuffer[]) => void;

function methodsOf(object: object): string[] {
  const prototype = Object.getPrototypeOf(object) as object;
  if (prototype === Disposable.prototype) return [];
  const own = Object.entries(Object.getOwnPropertyDescriptors(prototype))
    .filter(([name, { value }]) => name !== 'constructor' && typeof value === 'function')
    .map(([name]) => name);
  return [...own, ...methodsOf(prototype)];
}

function describe(made: Disposable): Omit<Reply, 'id'> {
  const properties =
    made instanceof Model
      ? { info: made.info }
      : made instanceof Classifier
        ? { labels: made.labels }
        : sizeOf(made);
  return { properties, methods: methodsOf(made) };
}

const sizeOf = (object: Disposable) => (object instanceof TextIndex ? { size: object.size } : {});

export function createHost(send: Send): (request: Request) => void {
  const targets = new Map<number, Disposable>();

  async function open({ id, args: [module, file] }: Request): Promise<void> {
    const model = await Model.open(module as WebAssembly.Module, Promise.resolve(file as Uint8Array[]));
    targets.set(MODEL, model);
    send({ id, ...describe(model) }, []);
  }

  function run({ id, target, method, args }: Request): void {
    const object = targets.get(target);
    if (!object) throw disposed('index or classifier');
    const value: unknown = Reflect.apply(Reflect.get(object, method) as () => unknown, object, args);
    if (method === 'dispose') {
      targets.delete(target);
      send({ id }, []);
    } else if (value instanceof Disposable) {
      targets.set(id, value);
      send({ id, ...describe(value) }, []);
    } else if (method === 'embedAll') {
      const vectors = value as Float32Array<ArrayBuffer>[];
      const packed: PackedVectors = {
        buffer: vectors[0]?.buffer ?? new ArrayBuffer(0),
        count: vectors.length,
      };
      send({ id, value: packed }, [packed.buffer]);
    } else {
      send(
        { id, value, properties: sizeOf(object) },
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
      if (request.method === 'open') open(request).catch(fail);
      else run(request);
    } catch (error) {
      fail(error);
    }
  };
}
