import { randomInt } from "node:crypto";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Work } from "../sql/engine.js";
import { run } from "../sql/query.js";
import { type Connection, pragma } from "./connection.js";
import { isBusy } from "./driver.js";
import { canWipe, endWiping, wipe } from "./wipe.js";
import type { Writer } from "./writer.js";

/** Deletions within this time share one scrub. */
const DELAY_MS = 500;
/** A wipe reads the whole file, so the next waits a second for each 64 MiB. */
const BYTES_PER_MS_OF_WAIT = 2 ** 26 / 1000;
/** A file with so little left in it is rebuilt in a moment, which gives its space back. */
const FEW_PAGES = 512;
/** A rebuild takes about a second for 100 MiB, so waiting a second for each 5 MiB keeps them to 5% of the time. */
const BYTES_PER_MS_AFTER_REBUILD = (5 * 2 ** 20) / 1000;
/** No lease can be renewed during a rebuild, so that of a larger file is left for the last store to close it. */
const MAX_BYTES_TO_REBUILD_IN_USE = 512 * 2 ** 20;

/** Notes in the file's header that a wipe is owed. The number is random, so no wipe that began earlier can settle it. */
export function oweWipe(): Work<unknown> {
  return run(`pragma user_version = ${randomInt(1, 2 ** 31)}`);
}

/**
 * Gets deleted text off the disk. `secure_delete` zeroes a deleted row, but two kinds of copy outlive it:
 * old pages in the WAL, which a checkpoint drops, and what SQLite left in a page's unused middle when it
 * moved rows between pages, which only a wipe or a rebuild (`vacuum`) reaches.
 */
export class Scrubber {
  readonly #closing = new AbortController();
  #running: Promise<void> | null = null;
  #isWanted = false;
  #nextWipeAt = 0;

  constructor(
    private readonly file: string,
    private readonly connection: Connection,
    private readonly writer: Writer,
  ) {}

  /** Scrubs shortly, in the background, and again until one has succeeded. */
  request(): void {
    this.#isWanted = true;
    this.#running ??= this.#scrubUntilClean();
  }

  /** Does at once what is still to do. A wipe that fails stays owed by the next process. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#running;
    await endWiping(this.file, this.connection).catch(() => {});
  }

  async #scrubUntilClean(): Promise<void> {
    const { signal } = this.#closing;
    // Only the first wait keeps the process alive, so one that ends without `close` still scrubs.
    for (let isLast = false, ref = true, delay = DELAY_MS; this.#isWanted && !isLast; ref = false) {
      await sleep(delay, undefined, { signal, ref }).catch(() => {});
      isLast = signal.aborted;
      this.#isWanted = false;
      try {
        if (!(await this.#scrub(isLast))) this.#isWanted = true;
        delay = DELAY_MS;
      } catch (error) {
        this.#isWanted = true;
        // The file is busy while another program keeps a read open. A full disk may be costly to try again.
        if (isBusy(error)) continue;
        if (delay === DELAY_MS)
          process.emitWarning(
            `Stray copies of deleted text may remain in ${this.file}: ${(error as Error).message}`,
          );
        delay = Math.min(delay * 2, 60_000);
      }
    }
    this.#running = null;
  }

  /** False if more is left to do. */
  async #scrub(isClosing: boolean): Promise<boolean> {
    const { connection } = this;
    const owed = await connection.read(() => pragma("user_version"));
    await connection.emptyWal();
    if (owed === 0) return true;
    if (performance.now() < this.#nextWipeAt && !isClosing) return false;
    if (!(await this.#removeStrayCopies(isClosing))) return false;
    const pace = canWipe() ? BYTES_PER_MS_OF_WAIT : BYTES_PER_MS_AFTER_REBUILD;
    this.#nextWipeAt = performance.now() + statSync(this.file).size / pace;
    await connection.emptyWal();
    return this.writer.write(() => settle(owed));
  }

  /** Wipes the file or, where that is quicker or the only way, rebuilds it. False if this has to wait. */
  async #removeStrayCopies(isClosing: boolean): Promise<boolean> {
    const { connection, file } = this;
    const rebuild = (): Promise<unknown> => connection.read(() => run("vacuum"));
    if (await connection.read(isNearlyEmpty)) await rebuild();
    else if (canWipe()) await wipe(file, connection);
    else if (statSync(file).size <= MAX_BYTES_TO_REBUILD_IN_USE) await rebuild();
    else return isClosing && (await connection.alone(rebuild)) !== null;
    return true;
  }
}

function* isNearlyEmpty(): Work<boolean> {
  const free = yield* pragma("freelist_count");
  return free >= FEW_PAGES && (yield* pragma("page_count")) - free <= FEW_PAGES;
}

/** False if something more was erased meanwhile. */
function* settle(owed: number): Work<boolean> {
  if (![0, owed].includes(yield* pragma("user_version"))) return false;
  yield* run("pragma user_version = 0");
  return true;
}
