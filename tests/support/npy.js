/** The bytes of a .npy file that has these vectors as rows of 32-bit floats. */
export function npyOf(vectors) {
  const fields = `{'descr': '<f4', 'fortran_order': False, 'shape': (${vectors.length}, ${vectors[0].length}), }`;
  const header = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${fields.padEnd(117)}\n`, 'latin1');
  return Buffer.concat([header, ...vectors.map((vector) => Buffer.from(Float32Array.from(vector).buffer))]);
}
