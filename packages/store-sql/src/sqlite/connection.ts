import type Database from "libsql";
import type { Sql } from "sql-template-tag";
import { sqlite } from "../sql/dialects.js";
import type { Row, Work } from "../sql/engine.js";
import { parametersOf, run } from "../sql/query.js";
import { retry } from "../sql/retry.js";

/** SQLite's own wait for a lock would block the event loop, so this waits on timers and tries again. */
export class Connection {
  readonly #db: Database.Database;
  readonly #prepared = new Map<string, Database.Statement>();

  constructor(
    db: Database.Database,
    readonly busyTimeoutMs: number,
  ) {
    this.#db = db;
  }

  /** Runs outside a transaction. */
  read<Result>(work: () => Work<Result>): Promise<Result> {
    const policy = { timeoutMs: this.busyTimeoutMs, maxDelayMs: 8, isTransient: isBusy };
    return retry(policy, () => this.#drive(work()));
  }

  /** Commits all of the work, or throws and leaves none of it. */
  transact<Result>(work: Work<Result>): Result {
    this.#db.exec("begin immediate");
    try {
      const result = this.#drive(work);
      this.#db.exec("commit");
      return result;
    } catch (error) {
      // After a full disk or an I/O error, SQLite may have rolled back already.
      if (this.#db.inTransaction) this.#db.exec("rollback");
      throw error;
    }
  }

  close(): void {
    this.#prepared.clear();
    this.#db.close();
  }

  #drive<Result>(work: Work<Result>): Result {
    for (let step = work.next([]); ; ) {
      if (step.done) return step.value;
      const statement = step.value(sqlite);
      step = work.next(statement ? this.#execute(statement) : []);
    }
  }

  #execute(statement: Sql): Row[] {
    const text = statement.sql;
    let prepared = this.#prepared.get(text);
    if (!prepared) {
      prepared = this.#db.prepare(text);
      // A pragma takes effect as it is prepared.
      if (!text.startsWith("pragma")) this.#prepared.set(text, prepared);
    }
    try {
      return prepared.all(parametersOf(statement)) as Row[];
    } catch (error) {
      // A statement that failed may not have been reset.
      this.#prepared.delete(text);
      throw error;
    }
  }
}

export function* pragma(name: string): Work<number> {
  const [row] = yield* run(`pragma ${name}`);
  return row?.[name] as number;
}

export function isBusy(error: unknown): boolean {
  return /^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test((error as { code?: string }).code ?? "");
}
