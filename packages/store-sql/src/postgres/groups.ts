import { setImmediate as afterIo, setTimeout as sleep } from "node:timers/promises";
import type { Work } from "../sql/engine.js";

/** The next group waits no longer than this for the last, so one large write does not hold up the others. */
const PATIENCE_MS = 50;
const MAX_WRITES = 100;

interface Write {
  readonly lane: string;
  readonly work: () => Work<unknown>;
  resolve(result: unknown): void;
}

/**
 * Lets writes of different conversations share a transaction. Those that arrive while others are being
 * committed form the next group, so a lone write waits for no other. `commit` gives null if nothing was
 * committed and one of the works may be to blame, and each then goes `alone`. No two writes of one lane may be
 * under way at once: within a transaction, locks keep nobody out.
 */
export function inGroups(
  commit: (works: readonly Write["work"][]) => Promise<unknown[] | null>,
  alone: (work: Write["work"]) => Promise<unknown>,
): <Result>(lane: string, work: () => Work<Result>) => Promise<Result> {
  const queue: Write[] = [];
  let isDraining = false;

  async function drain(): Promise<void> {
    isDraining = true;
    // Waiting for the event loop's turn to end lets the last group's callers join the next.
    for (await afterIo(); queue.length > 0; await afterIo()) {
      // Taking locks in one order keeps groups from deadlocking.
      const group = queue.splice(0, MAX_WRITES).sort((a, b) => (a.lane < b.lane ? -1 : 1));
      const committed = commit(group.map(({ work }) => work));
      for (const [index, { work, resolve }] of group.entries()) {
        resolve(committed.then((results) => (results ? results[index] : alone(work))));
      }
      await Promise.race([committed.catch(() => {}), sleep(PATIENCE_MS, null, { ref: false })]);
    }
    isDraining = false;
  }

  return (lane, work) =>
    new Promise((resolve) => {
      queue.push({ lane, work, resolve });
      if (!isDraining) void drain();
    });
}
