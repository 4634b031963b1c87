import { raw, type Sql } from "sql-template-tag";

export type Dialect = "sqlite" | "postgres";

/** The database's clock, in epoch milliseconds. */
export const NOW: Sql = raw("now_ms()");

/** Statements are written once, with Postgres's row locks. SQLite has one writer at a time, and needs none. */
export function translate(text: string, dialect: Dialect): string {
  if (dialect === "postgres")
    return text.replaceAll(NOW.text, "floor(extract(epoch from statement_timestamp()) * 1000)::bigint");
  return text
    .replaceAll(NOW.text, "cast(round(unixepoch('subsec') * 1000) as integer)")
    .replace(/\bfor (update|no key update|key share)( skip locked)?/g, "");
}
