import { setImmediate } from "node:timers/promises";

const SLICE_MS = 5;
/** When memory began to work in this turn of the event loop. */
let startedAt: number | undefined;

/** Runs `work` now, or in a later turn of the event loop if this one is used up, so that many searches at once stall nothing. */
export async function inSlice<Result>(work: () => Result): Promise<Result> {
  while (startedAt !== undefined && performance.now() - startedAt > SLICE_MS) await setImmediate();
  if (startedAt === undefined) {
    startedAt = performance.now();
    void setImmediate().then(() => {
      startedAt = undefined;
    });
  }
  return work();
}
