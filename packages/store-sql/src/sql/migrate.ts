import { AgentError } from "@vellumai/runtime";
import type { Dialect } from "./dialects.js";
import type { Work } from "./engine.js";
import { MIGRATIONS } from "./migrations.js";
import { run } from "./query.js";

const TABLE_NAMES = {
  sqlite: "select name from sqlite_schema where type = 'table' and name <> 'sqlite_sequence'",
  postgres: "select tablename as name from pg_tables where schemaname = current_schema()",
};

export function* tableNames(dialect: Dialect): Work<string[]> {
  return (yield* run(TABLE_NAMES[dialect])).map(({ name }) => String(name));
}

/** 0 for an empty database. Only reads, and refuses a database that a newer release, or something else, has written. */
export function* schemaVersion(dialect: Dialect, label: string): Work<number> {
  const tables = yield* tableNames(dialect);
  if (!tables.includes("vellum_schema")) {
    // A Postgres schema may be shared with the application's own tables; a file may not.
    const clash = tables.find((name) => dialect === "sqlite" || name.startsWith("vellum_"));
    if (clash === undefined) return 0;
    throw incompatible(`${label} has a table "${clash}" that this store did not make. Use another database.`);
  }
  const [{ version } = {}] = yield* run("select * from vellum_schema");
  if (typeof version !== "number") {
    throw incompatible(`${label} has no schema version. Use another database.`);
  }
  if (version <= MIGRATIONS.length) return version;
  throw incompatible(
    `${label} was written by a newer release (schema ${version}; this one reads up to ${MIGRATIONS.length}). Upgrade @vellumai/store-sql.`,
  );
}

/** Runs under a lock that keeps other processes from migrating. */
export function* migrate(dialect: Dialect, label: string, toVersion: number = MIGRATIONS.length): Work<void> {
  for (const migration of MIGRATIONS.slice(yield* schemaVersion(dialect, label), toVersion)) {
    yield* migration(dialect);
    yield* run("update vellum_schema set version = version + 1");
  }
}

export function incompatible(message: string): AgentError {
  return new AgentError("store_incompatible", `${message} It was left as it is.`);
}
