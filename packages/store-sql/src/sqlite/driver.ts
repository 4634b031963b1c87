import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { setImmediate as afterIo } from "node:timers/promises";
import type * as Sqlite from "@photostructure/sqlite";

export type Database = Sqlite.DatabaseSyncInstance;
export type Statement = Sqlite.StatementSyncInstance;

/** The driver is native code, so it is always the installed copy: bundlers cannot follow this `require`. */
function installed(): NodeJS.Require {
  return process.getBuiltinModule("node:module").createRequire(import.meta.url ?? __filename);
}

export const driver = {
  path: (): string => installed().resolve("@photostructure/sqlite"),

  open(location: string): Database {
    const { DatabaseSync } = installed()(driver.path()) as typeof Sqlite;
    return new DatabaseSync(location);
  },

  /** A closed database keeps its file locked until its statements are collected, and nothing else ends those. */
  async releaseClosed(): Promise<void> {
    const session = new (process.getBuiltinModule("node:inspector/promises").Session)();
    session.connect();
    await session.post("HeapProfiler.collectGarbage");
    // Native objects are freed in the event loop's next turn.
    await afterIo();
    session.disconnect();
  },

  /** Never called. From this, a file tracer such as Next.js's learns what `open` needs. */
  filesToTrace(): unknown[] {
    const folder = dirname(createRequire(import.meta.url).resolve("@photostructure/sqlite/package.json"));
    return [
      import("@photostructure/sqlite"),
      readFileSync(join(folder, "package.json")),
      readFileSync(join(folder, "dist/index.cjs")),
      readdirSync(join(folder, "prebuilds", `${process.platform}-${process.arch}`)),
    ];
  },
};

// The driver's errors do not all carry SQLite's code, but all have SQLite's own words for it.

export function isBusy(error: unknown): boolean {
  return /^(database (table )?is locked|locking protocol)/.test((error as Error).message);
}

export function isNotDatabase(error: unknown): boolean {
  return (error as Error).message.includes("file is not a database");
}

/** The cause of an error, and what to do about it. */
export function explain(error: Error): string {
  const { message } = error;
  if (isBusy(error)) return `${message}. Another process has held its write lock for too long.`;
  if (/disk is full|disk I\/O error/.test(message))
    return `${message}. Check whether the disk or a quota is full.`;
  return message.includes("image is malformed") ? `${message}. Restore it from a backup.` : message;
}
