import { readdirSync, readFileSync } from "node:fs";

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
export const rounded = (number) => Number(number.toPrecision(3));

/** The process's CPU time, in µs. */
export function cpuNow() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** The CPU time of all processes below this one, in µs. It needs Linux, and is 0 elsewhere. */
export function childrenCpuNow(pid = process.pid) {
  if (process.platform !== "linux") return 0;
  const threads = (of) => readdirSync(`/proc/${of}/task`).map((task) => `/proc/${of}/task/${task}`);
  const numbers = (path) => readFileSync(path, "utf8").match(/\d+/g) ?? [];
  let total = 0;
  for (const child of threads(pid).flatMap((thread) => numbers(`${thread}/children`))) {
    for (const thread of threads(child)) total += numbers(`${thread}/schedstat`)[0] / 1_000;
    total += childrenCpuNow(child);
  }
  return total;
}

/** Live heap and buffers, in bytes. Needs --expose-gc. */
export function heapNow() {
  globalThis.gc();
  // Buffers are freed a collection later.
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
