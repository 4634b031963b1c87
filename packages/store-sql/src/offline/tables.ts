import sql, { empty, join, raw, type Sql } from "sql-template-tag";
import type { Dialect } from "../sql/dialects.js";
import type { Row, Work } from "../sql/engine.js";
import { tableNames } from "../sql/migrate.js";
import { query, run } from "../sql/query.js";
import { Escaped } from "../sql/text.js";

/** A page has this many rows, or fewer if they are this large. It always has one. */
const PAGE = { rows: 2048, bytes: 4 * 2 ** 20 };
const LARGE_COLUMNS = ["body", "value", "metadata"];

export interface Table {
  readonly name: string;
  /** In alphabetical order, which is the same on both engines. */
  readonly columns: readonly string[];
  readonly key: readonly string[];
}

/** The tables that hold data, as the database describes them. Conversations, which the others refer to, come first. */
export function* dataTables(dialect: Dialect): Work<Table[]> {
  const names = (yield* tableNames(dialect)).filter((name) => /^vellum_(?!schema$|receipts$)\w+$/.test(name));
  const tables: Table[] = [];
  for (const name of names.sort()) {
    const rows = yield* query<{ name: string; pk: number | null }>(columnsOf(dialect, name));
    const key = rows.filter(({ pk }) => pk).sort((a, b) => Number(a.pk) - Number(b.pk));
    const table = { name, columns: rows.map(({ name }) => name).sort(), key: key.map(({ name }) => name) };
    if (name === "vellum_conversations") tables.unshift(table);
    else tables.push(table);
  }
  return tables;
}

function columnsOf(dialect: Dialect, table: string): Sql {
  if (dialect === "sqlite") return sql`select name, pk from pragma_table_info(${table})`;
  return sql`
    select attname as name, array_position(indkey::int2[], attnum) + 1 as pk
    from pg_attribute join pg_index on indrelid = attrelid and indisprimary
    where attrelid = ${table}::regclass and attnum > 0 and not attisdropped`;
}

export function* countRows({ name }: Table): Work<number> {
  return Number((yield* run(`select count(*) as count from ${name}`))[0]?.count);
}

/** The rows that follow `last` in the order of the key, with their text exactly as it is stored. */
export function* readPage({ name, columns, key }: Table, last: Row | undefined): Work<Row[]> {
  const order = raw(key.join(", "));
  const rest = sql`from ${raw(name)} ${last ? sql`where (${order}) > (${join(valuesOf(last, key))})` : empty} order by ${order}`;
  const size = columns
    .filter((column) => LARGE_COLUMNS.includes(column))
    .map((column) => `octet_length(${column})`);
  const sizes = yield {
    statement: sql`select ${raw(size.join(" + ") || "0")} as size ${rest} limit ${PAGE.rows}`,
  };
  let [count, bytes] = [0, 0];
  while (count < sizes.length && bytes < PAGE.bytes) bytes += Number(sizes[count++]?.size);
  return yield { statement: sql`select ${raw(columns.join(", "))} ${rest} limit ${count}` };
}

/** Those columns of a row from `readPage`, to be bound unchanged. */
export function valuesOf(row: Row, columns: readonly string[]): unknown[] {
  return columns.map((column) => (typeof row[column] === "string" ? new Escaped(row[column]) : row[column]));
}

/** The highest position that the feed has handed out, though its entry may be gone. */
export function* lastPosition(dialect: Dialect): Work<number> {
  const [row] = yield* run(
    dialect === "sqlite"
      ? "select seq from sqlite_sequence where name = 'vellum_feed'"
      : "select last_value as seq from vellum_feed_position_seq where is_called",
  );
  return Number(row?.seq ?? 0);
}
