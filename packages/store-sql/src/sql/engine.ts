import type { Sql } from "sql-template-tag";
import type { Dialect } from "./dialects.js";

/** With `only`, the other database skips it and gives no rows. */
export type Step = { readonly statement: Sql; readonly only?: Dialect };

export type Row = Record<string, unknown>;

/**
 * A transaction's logic, written once for both databases: it yields statements and gets their rows back.
 * SQLite runs it with no pause, so its lock is never held across a turn of the event loop. An engine may
 * roll it back and start it again, so that must be harmless.
 */
export type Work<Result> = Generator<Step, Result, Row[]>;

export interface WriteOptions {
  /** It erases text that a user wants gone, so every copy of it must leave the disk. */
  readonly erases?: boolean;
  /** It deletes rows in the ordinary course of work. They leave the disk, but stray copies are not sought. */
  readonly deletes?: boolean;
  /** The one conversation that it changes. Writes with the same lane commit in the order of the calls. */
  readonly lane?: string;
}

export interface Engine {
  /** For work of one statement. */
  read<Result>(work: () => Work<Result>): Promise<Result>;
  write<Result>(options: WriteOptions, work: () => Work<Result>): Promise<Result>;
  /** Called once no work is under way. */
  close(): Promise<void>;
}

/** An open engine, as the tables use it. */
export interface Runner extends Omit<Engine, "close"> {
  select<Result = Row>(statement: Sql): Promise<Result[]>;
}
