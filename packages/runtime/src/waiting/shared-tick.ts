/** By interval, those who wait for its next tick. */
const waiting = new Map<number, (() => void)[]>();

/** Calls `wake` within `ms`, in the same turn of the event loop as all others that wait with that interval. */
export function onSharedTick(ms: number, wake: () => void): void {
  const group = waiting.get(ms);
  if (group) {
    group.push(wake);
    return;
  }
  const first = [wake];
  waiting.set(ms, first);
  setTimeout(() => {
    waiting.delete(ms);
    for (const each of first) each();
  }, ms);
}
