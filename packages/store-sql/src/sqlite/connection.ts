import { type Stats, statSync } from "node:fs";
import { setImmediate as afterIo } from "node:timers/promises";
import type { Sql } from "sql-template-tag";
import { translate } from "../sql/dialects.js";
import type { Row, Work } from "../sql/engine.js";
import { parametersOf, run } from "../sql/query.js";
import { retry } from "../sql/retry.js";
import { type Database, driver, isBusy, type Statement } from "./driver.js";

/** Every commit is flushed to the medium, which on macOS takes `fullfsync`, and deleted rows are zeroed. */
export const SETTINGS = ["synchronous = full", "fullfsync = on", "secure_delete = on", "foreign_keys = on"];

/** How long after the first read in one turn of the event loop others may follow. */
const READS_MS = 10;
/** For other programs' readers to let go of the WAL. */
const WAL_WAIT = { timeoutMs: 2000, maxDelayMs: 10, isTransient: isBusy };
const WAL_IN_USE = "database is locked by a reader or writer of its WAL";

const LOCKS_DROPPED =
  "its write-ahead log was removed while in use, so nothing more is written to it. What was stored is intact. " +
  "This happens when other code in this process opens the store's files, which drops their locks. Restart the process.";

/** SQLite's own wait for a lock would block the event loop, so this waits on timers and tries again. */
export class Connection {
  readonly #db: Database;
  readonly #prepared = new Map<string, Statement>();
  #readsUntil = Infinity;
  #wal: { readonly path: string; readonly inode: number } | undefined;

  constructor(
    file: string,
    readonly busyTimeoutMs: number,
  ) {
    this.#db = driver.open(file);
  }

  /** Runs outside a transaction. A caller's loop of reads would never leave the microtask queue, so a long one pauses. */
  async read<Result>(work: () => Work<Result>): Promise<Result> {
    while (performance.now() > this.#readsUntil) await afterIo();
    if (this.#readsUntil === Infinity) {
      this.#readsUntil = performance.now() + READS_MS;
      void afterIo().then(() => (this.#readsUntil = Infinity));
    }
    const policy = { timeoutMs: this.busyTimeoutMs, maxDelayMs: 8, isTransient: isBusy };
    return retry(policy, () => this.#drive(work()));
  }

  /** Commits all of the work, or throws and leaves none of it. */
  transact<Result>(work: Work<Result>): Result {
    this.#db.exec("begin immediate");
    try {
      const result = this.#drive(work);
      this.#requireWal();
      this.#db.exec("commit");
      return result;
    } catch (error) {
      // After a full disk or an I/O error, SQLite may have rolled back already.
      if (this.#db.isTransaction) this.#db.exec("rollback");
      throw error;
    }
  }

  /** Moves the WAL's pages into the file, and drops their old versions. */
  emptyWal(): Promise<void> {
    return retry(WAL_WAIT, () => {
      this.#requireWal();
      if (this.#drive(run("pragma wal_checkpoint(truncate)"))[0]?.busy) throw new Error(WAL_IN_USE);
    });
  }

  /** Calls `edit` under the write lock with an empty WAL: the file then has the newest pages, and nothing writes it. */
  editFile(edit: () => void): Promise<void> {
    const walSize = (): number | undefined => this.#requireWal()?.size;
    function* work(): Work<void> {
      if (walSize() !== 0) throw new Error(WAL_IN_USE);
      edit();
      // Cached pages would undo the edit. This connection drops its own, and the others do at any commit.
      yield* run("pragma shrink_memory");
      yield* run(`pragma user_version = ${yield* pragma("user_version")}`);
    }
    return retry(WAL_WAIT, () => this.emptyWal().then(() => this.transact(work())));
  }

  async configure(settings: readonly string[]): Promise<void> {
    for (const setting of settings) await this.read(() => run(`pragma ${setting}`));
  }

  /** From now on, refuses to commit to a WAL that is no longer the one at this path, where nobody would find it. */
  async watchWal(path: string): Promise<void> {
    // The first read makes the WAL, and takes the lock that keeps others from removing it.
    await this.read(() => pragma("user_version"));
    this.#wal = { path, inode: statSync(path).ino };
  }

  /** Runs `task` with every other connection locked out. Gives null, at once, if there is one. */
  async alone<Result>(task: () => Promise<Result>): Promise<Result | null> {
    // Only a connection that has read in the normal mode can return to it.
    await this.read(() => pragma("user_version"));
    try {
      try {
        this.#db.exec("pragma locking_mode = exclusive; begin exclusive; commit");
      } catch (error) {
        if (isBusy(error)) return null;
        throw error;
      }
      return await task();
    } finally {
      await this.configure(["locking_mode = normal", "user_version"]);
    }
  }

  close(): void {
    this.#prepared.clear();
    this.#db.close();
  }

  #requireWal(): Stats | undefined {
    const stats = this.#wal && statSync(this.#wal.path, { throwIfNoEntry: false });
    if (stats?.ino !== this.#wal?.inode) throw new Error(LOCKS_DROPPED);
    return stats;
  }

  #drive<Result>(work: Work<Result>): Result {
    for (let step = work.next([]); ; ) {
      if (step.done) return step.value;
      step = work.next(step.value.only === "postgres" ? [] : this.#execute(step.value.statement));
    }
  }

  #execute(statement: Sql): Row[] {
    const text = statement.sql;
    let prepared = this.#prepared.get(text);
    if (!prepared) {
      prepared = this.#db.prepare(translate(text, "sqlite"));
      // A pragma takes effect as it is prepared.
      if (!text.startsWith("pragma")) this.#prepared.set(text, prepared);
    }
    return prepared.all(...parametersOf(statement));
  }
}

export function* pragma(name: string): Work<number> {
  const [row] = yield* run(`pragma ${name}`);
  return row?.[name] as number;
}
