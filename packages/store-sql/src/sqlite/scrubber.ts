import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Work } from "../sql/engine.js";
import { run } from "../sql/query.js";
import { type Connection, pragma } from "./connection.js";
import { isBusy } from "./driver.js";
import { rebuild, requireRoom } from "./rebuild.js";
import type { Writer } from "./writer.js";

/** Deletions within this time share one scrub. */
const DELAY_MS = 500;
/** A rebuild takes about a second for 100 MiB, so waiting a second for each 5 MiB keeps them to 5% of the time. */
const BYTES_PER_MS_OF_WAIT = (5 * 2 ** 20) / 1000;
/** Writes wait for a rebuild, so that of a larger file is left for the last process to close it. */
const MAX_BYTES_WHILE_OPEN = 512 * 2 ** 20;
/** How long a scrub waits for other programs' readers to let go of the WAL. */
const READER_WAIT_MS = 2000;

/** Inside an erasing transaction: notes in the file's header that a rebuild is owed, in case of a crash. */
export function* oweRebuild(): Work<void> {
  yield* run(`pragma user_version = ${(yield* pragma("user_version")) + 1}`);
}

/**
 * Gets deleted text off the disk. `secure_delete` zeroes a deleted row, but two kinds of copy outlive it:
 * old pages in the WAL, which a checkpoint drops, and what SQLite left in a page's unused middle when it
 * moved rows between pages, which only a rebuild (`vacuum`) drops.
 */
export class Scrubber {
  readonly #closing = new AbortController();
  #running: Promise<void> | null = null;
  #isWanted = false;
  #rebuiltAt = Date.now();
  #hasWarned = false;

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

  /** Does at once what is still to do. A rebuild that fails stays owed by the next process. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#running;
  }

  async #scrubUntilClean(): Promise<void> {
    const { signal } = this.#closing;
    // Only the first wait keeps the process alive, so one that ends without `close` still scrubs.
    for (let isLast = false, ref = true, delay = DELAY_MS; this.#isWanted && !isLast; ref = false) {
      await sleep(delay, undefined, { signal, ref }).catch(() => {});
      isLast = signal.aborted;
      this.#isWanted = false;
      const outcome = await this.#scrub(isLast).catch((error) => this.#warn(error));
      this.#isWanted ||= outcome !== "clean";
      // A failure, such as a full disk, may be costly to repeat.
      delay = outcome === "failed" ? Math.min(delay * 2, 60_000) : DELAY_MS;
    }
    this.#running = null;
  }

  async #scrub(isClosing: boolean): Promise<"clean" | "unfinished"> {
    const owed = await this.connection.read(() => pragma("user_version"));
    if (!(await this.#emptyWal())) return "unfinished";
    if (owed === 0) return "clean";
    if (!(await this.#isRebuildDue(isClosing))) return "unfinished";
    await this.#rebuild();
    if (!(await this.#emptyWal())) return "unfinished";
    return (await this.writer.write(() => settle(owed))) ? "clean" : "unfinished";
  }

  async #isRebuildDue(isClosing: boolean): Promise<boolean> {
    const { size } = statSync(this.file);
    if (size > MAX_BYTES_WHILE_OPEN)
      return isClosing && (await this.connection.alone(async () => true)) !== null;
    return isClosing || Date.now() - this.#rebuiltAt >= size / BYTES_PER_MS_OF_WAIT;
  }

  async #rebuild(): Promise<void> {
    requireRoom(this.file, await this.connection.read(bytesInUse));
    try {
      await this.writer.pauseFor(rebuild(this.file, READER_WAIT_MS));
    } catch (error) {
      // Gives back the space that it took.
      await this.#emptyWal();
      throw error;
    } finally {
      this.#rebuiltAt = Date.now();
    }
  }

  #warn(error: Error): "failed" {
    if (!this.#hasWarned && !isBusy(error)) {
      this.#hasWarned = true;
      process.emitWarning(
        `Stray copies of deleted text may remain in ${this.file} until it can be rebuilt: ${error.message}.`,
      );
    }
    return "failed";
  }

  async #emptyWal(): Promise<boolean> {
    for (const deadline = Date.now() + READER_WAIT_MS; Date.now() < deadline; ) {
      const [result] = await this.connection.read(() => run("pragma wal_checkpoint(truncate)"));
      if (result?.busy === 0) return true;
      await sleep(10 * Math.random());
    }
    return false;
  }
}

function* bytesInUse(): Work<number> {
  return ((yield* pragma("page_count")) - (yield* pragma("freelist_count"))) * (yield* pragma("page_size"));
}

/** False if something more was erased meanwhile. */
function* settle(owed: number): Work<boolean> {
  if (![0, owed].includes(yield* pragma("user_version"))) return false;
  yield* run("pragma user_version = 0");
  return true;
}
