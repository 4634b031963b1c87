import { resolve } from "node:path";
import { AgentError, registerStoreFiles, type Store } from "@vellumai/runtime";
import type { Engine } from "../sql/engine.js";
import { migrate, schemaVersion } from "../sql/migrate.js";
import { MIGRATIONS } from "../sql/migrations.js";
import { run } from "../sql/query.js";
import { requireInteger, sqlStore } from "../sql-store.js";
import { Connection, pragma, SETTINGS } from "./connection.js";
import { explain } from "./driver.js";
import { APPLICATION_ID, claimFile, filesOf, restrictToOwner } from "./file.js";
import { oweWipe, Scrubber } from "./scrubber.js";
import { Writer } from "./writer.js";

export interface SqliteStoreOptions {
  /** How long to wait for another process's write: 30 seconds. */
  busyTimeoutMs?: number;
}

/** Keeps conversations in a file, which is made, with its folder, if need be. Processes may share it. */
export function sqliteStore(path: string, { busyTimeoutMs = 30_000 }: SqliteStoreOptions = {}): Store {
  if (typeof path !== "string" || path === "" || path === ":memory:") {
    throw new AgentError(
      "invalid_config",
      "`sqliteStore` needs the path of a file. To keep nothing, give no store.",
    );
  }
  requireInteger("busyTimeoutMs", busyTimeoutMs, 0, 3_600_000);
  const file = resolve(path);
  return sqlStore({
    label: `The SQLite store ${file}`,
    connect: () => connect(file, busyTimeoutMs),
    explain,
  });
}

async function connect(file: string, busyTimeoutMs: number): Promise<Engine> {
  claimFile(file);
  const connection = new Connection(file, busyTimeoutMs);
  const unregister = registerStoreFiles(filesOf(file));
  const writer = new Writer(connection);
  const scrubber = new Scrubber(file, connection, writer);
  try {
    await prepare(connection, writer, file);
    if (await connection.read(() => pragma("user_version"))) scrubber.request();
  } catch (error) {
    connection.close();
    unregister();
    throw error;
  }
  return {
    read: (work) => connection.read(work),
    async write({ erases, deletes }, work) {
      const result = await writer.write(function* () {
        if (erases) yield* oweWipe();
        return yield* work();
      });
      if (erases || deletes) scrubber.request();
      return result;
    },
    async close() {
      await scrubber.close();
      // The driver closes the file only when its statements are collected, too late for SQLite's own checkpoint.
      await connection.read(() => run("pragma wal_checkpoint(truncate)")).catch(() => {});
      connection.close();
      unregister();
    },
  };
}

async function prepare(connection: Connection, writer: Writer, file: string): Promise<void> {
  const version = await connection.read(() => schemaVersion("sqlite", file));
  restrictToOwner(file);
  await connection.configure(SETTINGS);
  // A new file is marked before it has a WAL, so that the mark is in the file itself, where `claimFile` looks.
  if (version < MIGRATIONS.length) {
    await writer.write(function* () {
      yield* migrate("sqlite", file);
      yield* run(`pragma application_id = ${APPLICATION_ID}`);
    });
  }
  await connection.configure(["journal_mode = wal", "journal_size_limit = 16777216"]);
  await connection.watchWal(filesOf(file)[1] as string);
}
