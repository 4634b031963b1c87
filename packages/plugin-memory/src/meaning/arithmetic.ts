/** One bit a dimension, set where the vector is above the centre. */
export function signsOf(vector: ArrayLike<number>, centre: readonly number[]): Int32Array {
  const signs = new Int32Array(Math.ceil(centre.length / 32));
  for (let i = 0; i < centre.length; i++) {
    (signs[i >> 5] as number) |= Number((vector[i] as number) > (centre[i] as number)) << i;
  }
  return signs;
}

/** In how many bits `signs` differs from those that start at `from` in `others`. */
export function distance(signs: Int32Array, others: Int32Array, from: number): number {
  let count = 0;
  for (let i = 0; i < signs.length; i++) {
    const word = (signs[i] as number) ^ (others[from + i] as number);
    const pairs = word - ((word >>> 1) & 0x55555555);
    const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
    count += Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

export function average(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function cosine(a: Int8Array, b: Int8Array): number {
  let [product, aSquared, bSquared] = [0, 0, 0];
  for (let i = 0; i < a.length; i++) {
    const x = a[i] as number;
    const y = b[i] as number;
    product += x * y;
    aSquared += x * x;
    bSquared += y * y;
  }
  return product / Math.sqrt(aSquared * bSquared) || 0;
}
