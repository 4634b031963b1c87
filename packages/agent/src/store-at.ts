import { resolve } from "node:path";
import { AgentError, type Store } from "@vellumai/runtime";

export const POSTGRES_URL = /^postgres(ql)?:\/\//i;

/** The absolute paths of a SQLite file and of those that SQLite keeps beside it. */
export function sqliteFiles(path: string): string[] {
  return ["", "-wal", "-shm", "-journal"].map((suffix) => resolve(path) + suffix);
}

/** The store at a Postgres URL or in a SQLite file. */
export async function storeAt(location: string): Promise<Store> {
  const { postgresStore, sqliteStore } = await import("@vellumai/store-sql");
  if (POSTGRES_URL.test(location)) return postgresStore(location);
  if (location.includes("://")) {
    throw new AgentError("invalid_config", "`store` must be the path of a SQLite file or a postgres:// URL.");
  }
  return sqliteStore(location);
}
