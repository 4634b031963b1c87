import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import type { Work } from "../sql/engine.js";
import { raw } from "../sql/migrate.js";
import type { Connection } from "./connection.js";

/** Up to this many pages (16 MiB), a deletion waits for the whole sweep. */
const SMALL_FILE = 4096;
/** Pages swept in one transaction. */
const SLICE = 512;
/** How long a deletion, or `close`, waits for other programs' readers to let go of the WAL. */
const READER_WAIT_MS = 2000;
/** Background sweeps rest this many times as long as they work. */
const REST_FACTOR = 20;

/** Inside an erasing transaction: notes in the file's header that a sweep is owed, in case of a crash. */
export function* oweSweep(): Work<void> {
  yield* raw(`pragma user_version = ${(yield* pragma("user_version")) + 1}`);
}

/**
 * Gets erased text off the disk. `secure_delete` zeroes a deleted row, but two kinds of copy outlive it:
 * old pages in the WAL, and what SQLite left in a page's unused middle when it moved rows between pages.
 */
export class Scrubber {
  readonly #connection: Connection;
  readonly #closing = new AbortController();
  #background: Promise<void> | null = null;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Never rejects: the deletion has committed, and a sweep that fails stays owed. */
  async afterErasure(): Promise<void> {
    try {
      const isSmall = (await this.#connection.read(() => pragma("page_count"))) <= SMALL_FILE;
      if (isSmall && (await this.#sweep())) return;
      if (!isSmall) await this.#emptyWal();
    } catch {}
    this.resume();
  }

  /** Sweeps in the background until nothing is owed. */
  resume(): void {
    this.#background ??= this.#sweepUntilClean().finally(() => {
      this.#background = null;
    });
  }

  /** Finishes the sweep that is owed, if it can. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#background;
  }

  async #sweepUntilClean(): Promise<void> {
    const { signal } = this.#closing;
    for (let restMs = 1000; ; ) {
      await sleep(restMs, undefined, { signal, ref: false }).catch(() => {});
      const wasClosing = signal.aborted;
      const started = Date.now();
      if ((await this.#sweep().catch(() => false)) || wasClosing) return;
      restMs = Math.max(1000, (Date.now() - started) * REST_FACTOR);
    }
  }

  /** True if nothing is owed afterwards. */
  async #sweep(): Promise<boolean> {
    const connection = this.#connection;
    const owed = await connection.read(() => pragma("user_version"));
    if (owed === 0) return true;
    const pageCount = await connection.read(() => pragma("page_count"));
    for (let first = 2; first <= pageCount; first += SLICE) {
      await connection.write(() => zeroGaps(first, Math.min(first + SLICE - 1, pageCount)));
      await breathe();
    }
    return (await this.#emptyWal()) && connection.write(() => settle(owed));
  }

  async #emptyWal(): Promise<boolean> {
    for (
      const deadline = Date.now() + READER_WAIT_MS;
      Date.now() < deadline;
      await sleep(10 * Math.random())
    ) {
      const [result] = await this.#connection.read(() => raw("pragma wal_checkpoint(truncate)"));
      if (result?.busy === 0) return true;
    }
    return false;
  }
}

function* settle(owed: number): Work<boolean> {
  if (![0, owed].includes(yield* pragma("user_version"))) return false;
  yield* raw("pragma user_version = 0");
  return true;
}

export function* pragma(name: string): Work<number> {
  const [row] = yield* raw(`pragma ${name}`);
  return row?.[name] as number;
}

/**
 * A b-tree page is a header, cell pointers, a gap, and cells; its first byte is 2, 5, 10 or 13
 * (sqlite.org/fileformat.html, section 1.6). Other pages start with a page number, whose first byte can be
 * one of those only past 2^25 pages, where the query therefore finds nothing.
 */
const B_TREE_PAGES = `
  with recursive wanted (number) as (select cast(? as integer) union all select number + 1 from wanted where number < ?)
  select pgno, data from wanted cross join sqlite_dbpage on pgno = number
  where substr(data, 1, 1) in (x'02', x'05', x'0a', x'0d') and (select * from pragma_page_count) < 33554432`;

const ZEROS = Buffer.alloc(65_536);

function* zeroGaps(first: number, last: number): Work<void> {
  for (const { pgno, data } of yield () => ({ sql: B_TREE_PAGES, parameters: [first, last] })) {
    const page = Buffer.from(data as ArrayBuffer);
    const headerSize = page.readUInt8(0) < 10 ? 12 : 8;
    const gap = page.subarray(headerSize + 2 * page.readUInt16BE(3), page.readUInt16BE(5) || page.length);
    if (gap.equals(ZEROS.subarray(0, gap.length))) continue;
    gap.fill(0);
    yield () => ({ sql: "update sqlite_dbpage set data = ? where pgno = ?", parameters: [page, pgno] });
  }
}
