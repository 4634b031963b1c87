import {
  type DialectAdapter,
  DummyDriver,
  Kysely,
  PostgresAdapter,
  PostgresQueryCompiler,
  type QueryCompiler,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  sql,
} from "kysely";
import type { Dialect } from "./engine.js";

export const sqlite: Dialect = {
  name: "sqlite",
  db: builder(new SqliteAdapter(), new SqliteQueryCompiler()),
  now: sql`cast(round(unixepoch('subsec') * 1000) as integer)`,
};

export const postgres: Dialect = {
  name: "postgres",
  db: builder(new PostgresAdapter(), new PostgresQueryCompiler()),
  now: sql`floor(extract(epoch from statement_timestamp()) * 1000)::bigint`,
};

/** It never connects, so its driver and introspector go unused. */
function builder(adapter: DialectAdapter, compiler: QueryCompiler): Dialect["db"] {
  return new Kysely({
    dialect: {
      createAdapter: () => adapter,
      createQueryCompiler: () => compiler,
      createDriver: () => new DummyDriver(),
      createIntrospector: (db) => new SqliteIntrospector(db),
    },
  });
}
