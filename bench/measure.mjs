export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
export const rounded = (number) => Number(number.toPrecision(3));

/** The process's CPU time, in µs. */
export function cpuNow() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** Live heap and buffers, in bytes. Needs --expose-gc. */
export function heapNow() {
  globalThis.gc();
  // Buffers are freed a collection later.
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
