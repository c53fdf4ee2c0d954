/** Views of `count` consecutive vectors. A buffer for each would cost more than embedding them does. */
export function splitVectors(
  buffer: ArrayBuffer,
  count: number,
  dimensions: number,
): Float32Array<ArrayBuffer>[] {
  const vectors = new Array<Float32Array<ArrayBuffer>>(count);
  for (let i = 0; i < count; i++) vectors[i] = new Float32Array(buffer, 4 * i * dimensions, dimensions);
  return vectors;
}
