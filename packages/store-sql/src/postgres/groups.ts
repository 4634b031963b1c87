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

/** Commits the works together. Null if nothing was committed, and one of them may be to blame. */
type Together = (works: readonly Write["work"][]) => Promise<unknown[] | null>;

/**
 * Lets writes of different conversations share a transaction. Those that arrive while others are being
 * committed form the next group, so a lone write waits for no other. If a group fails, each goes alone.
 */
export class Groups {
  readonly #together: Together;
  readonly #alone: (work: Write["work"]) => Promise<unknown>;
  readonly #queue: Write[] = [];
  #isDraining = false;

  constructor(together: Together, alone: (work: Write["work"]) => Promise<unknown>) {
    this.#together = together;
    this.#alone = alone;
  }

  /** No other write of this lane may be under way: within a transaction, locks keep nobody out. */
  write<Result>(lane: string, work: () => Work<Result>): Promise<Result> {
    return new Promise((resolve) => {
      this.#queue.push({ lane, work, resolve });
      if (!this.#isDraining) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#isDraining = true;
    // Waiting for the event loop's turn to end lets the last group's callers join the next.
    for (await afterIo(); this.#queue.length > 0; await afterIo()) {
      // Taking locks in one order keeps groups from deadlocking.
      const group = this.#queue.splice(0, MAX_WRITES).sort((a, b) => (a.lane < b.lane ? -1 : 1));
      const committed = this.#together(group.map(({ work }) => work));
      for (const [index, { work, resolve }] of group.entries()) {
        resolve(committed.then((results) => (results ? results[index] : this.#alone(work))));
      }
      await Promise.race([committed.catch(() => {}), sleep(PATIENCE_MS, null, { ref: false })]);
    }
    this.#isDraining = false;
  }
}
