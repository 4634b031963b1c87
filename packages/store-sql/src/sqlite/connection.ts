import type Database from "libsql";
import { sqlite } from "../sql/dialects.js";
import type { Row, Work } from "../sql/engine.js";
import { Lanes } from "../sql/lanes.js";
import { type RetryPolicy, retry } from "../sql/retry.js";

/** SQLite's own wait for a lock would block the event loop, so this waits on timers and tries again. */
export class Connection {
  readonly #db: Database.Database;
  readonly #policy: RetryPolicy;
  readonly #prepared = new Map<string, Database.Statement>();
  readonly #writers = new Lanes();

  constructor(db: Database.Database, busyTimeoutMs: number) {
    this.#db = db;
    this.#policy = { timeoutMs: busyTimeoutMs, maxDelayMs: 8, isTransient: isBusy };
  }

  /** Runs outside a transaction. */
  read<Result>(work: () => Work<Result>): Promise<Result> {
    return retry(this.#policy, () => this.#drive(work()));
  }

  /** Writes commit in the order of the calls. Time spent in that queue counts as waiting for the lock. */
  write<Result>(work: () => Work<Result>): Promise<Result> {
    const deadline = Date.now() + this.#policy.timeoutMs;
    return this.#writers.run("", () =>
      retry({ ...this.#policy, timeoutMs: deadline - Date.now() }, () => this.#transact(work())),
    );
  }

  close(): void {
    this.#prepared.clear();
    this.#db.close();
  }

  #transact<Result>(work: Work<Result>): Result {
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

  #drive<Result>(work: Work<Result>): Result {
    for (let step = work.next([]); ; ) {
      if (step.done) return step.value;
      const statement = step.value(sqlite);
      step = work.next(statement ? this.#execute(statement.sql, statement.parameters) : []);
    }
  }

  #execute(sql: string, parameters: readonly unknown[]): Row[] {
    const statement = this.#prepared.get(sql) ?? this.#db.prepare(sql);
    // A statement that failed may not have been reset, and a pragma takes effect as it is prepared.
    this.#prepared.delete(sql);
    const rows = statement.all(parameters) as Row[];
    if (!sql.startsWith("pragma")) this.#prepared.set(sql, statement);
    return rows;
  }
}

export function isBusy(error: unknown): boolean {
  return /^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test((error as { code?: string }).code ?? "");
}
