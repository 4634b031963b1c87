import sql from "sql-template-tag";
import type { Dialect } from "./engine.js";

export const sqlite: Dialect = {
  name: "sqlite",
  now: sql`cast(round(unixepoch('subsec') * 1000) as integer)`,
};

export const postgres: Dialect = {
  name: "postgres",
  now: sql`floor(extract(epoch from statement_timestamp()) * 1000)::bigint`,
};
