import { setImmediate as afterIo, setTimeout as sleep } from "node:timers/promises";
import type { Work } from "../sql/engine.js";
import type { Connection } from "./connection.js";
import { isBusy } from "./driver.js";

/** A group takes no more writes once it has run this long, so the event loop keeps turning. */
const GROUP_MS = 5;

interface Write {
  readonly work: () => Work<unknown>;
  /** Time spent in the queue counts as waiting for the lock. */
  readonly deadline: number;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/**
 * Commits writes in the order of the calls. Those that arrive in one turn of the event loop share a
 * transaction, and so one disk flush; a lone write waits for no other. If a group fails, it is tried in
 * halves, so that only the write at fault is rejected.
 */
export class Writer {
  readonly #connection: Connection;
  readonly #queue: Write[] = [];
  #isDraining = false;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  write<Result>(work: () => Work<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ work, deadline: Date.now() + this.#connection.busyTimeoutMs, resolve, reject });
      if (!this.#isDraining) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#isDraining = true;
    for (let most = Infinity; this.#queue.length > 0; ) {
      await afterIo();
      const results: unknown[] = [];
      try {
        this.#connection.transact(this.#group(most, results));
        for (const [index, write] of this.#queue.splice(0, results.length).entries())
          write.resolve(results[index]);
        most = Infinity;
      } catch (error) {
        if (isBusy(error)) {
          while ((this.#queue[0]?.deadline ?? Infinity) <= Date.now()) this.#queue.shift()?.reject(error);
          // The wait is random, so that processes which collide do not collide again.
          await sleep(8 * Math.random());
        } else if (results.length > 1) {
          most = results.length >> 1;
        } else {
          this.#queue.shift()?.reject(error);
          most = Infinity;
        }
      }
    }
    this.#isDraining = false;
  }

  /** Leaves one place in `results` for each write that it began. */
  *#group(most: number, results: unknown[]): Work<void> {
    const until = performance.now() + GROUP_MS;
    for (const [index, { work }] of this.#queue.entries()) {
      results.push(undefined);
      results[index] = yield* work();
      if (results.length >= most || performance.now() >= until) return;
    }
  }
}
