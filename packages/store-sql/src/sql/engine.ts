import type { Kysely, RawBuilder } from "kysely";
import type { Tables } from "./schema.js";

export interface Dialect {
  readonly name: "sqlite" | "postgres";
  /** Builds and compiles queries. An engine runs them. */
  readonly db: Kysely<Tables>;
  /** The database's clock, in epoch milliseconds. */
  readonly now: RawBuilder<number>;
}

export interface Statement {
  readonly sql: string;
  readonly parameters: readonly unknown[];
}

/** Gives a statement in the engine's dialect, or null if that dialect needs none. */
type Step = (dialect: Dialect) => Statement | null;

export type Row = Record<string, unknown>;

/**
 * A transaction's logic, written once for both databases: it yields statements and gets their rows back.
 * SQLite runs it with no pause, so its lock is never held across a turn of the event loop. An engine may
 * roll it back and start it again, so that must be harmless.
 */
export type Work<Result> = Generator<Step, Result, Row[]>;

interface WriteOptions {
  /** It deletes text, which must also leave the disk. */
  readonly erases?: boolean;
  /** Writes with the same lane commit in the order of the calls. */
  readonly lane?: string;
}

export interface Runner {
  /** For work of one statement. */
  read<Result>(work: () => Work<Result>): Promise<Result>;
  write<Result>(work: () => Work<Result>, options?: WriteOptions): Promise<Result>;
}

export interface Engine extends Runner {
  /** Called once no work is under way. */
  close(): Promise<void>;
}
