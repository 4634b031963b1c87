import { empty, raw, type Sql } from "sql-template-tag";
import type { Dialect } from "./dialects.js";
import type { Row, Work } from "./engine.js";
import { Escaped, escapeText, unescapeText } from "./text.js";

/** Runs a statement, and gives its rows. Engines prepare each distinct text once, so values must be bound. */
export function* query<Result = Row>(statement: Sql, only?: Dialect): Work<Result[]> {
  const rows = yield { statement, only };
  for (const row of rows) {
    for (const column in row) if (typeof row[column] === "string") row[column] = unescapeText(row[column]);
  }
  return rows as Result[];
}

/** Runs a statement that gives a `body` column, and gives the JSON values in it. */
export function* queryBodies<Value>(statement: Sql): Work<Value[]> {
  return (yield* query<{ body: string }>(statement)).map(({ body }) => JSON.parse(body));
}

/** Runs a statement of our own text, with no values. */
export function run(text: string): Work<Row[]> {
  return query(raw(text));
}

/** The clause, or nothing if `value` was left out. */
export function ifGiven<Value>(value: Value | undefined, clause: (value: Value) => Sql): Sql {
  return value === undefined ? empty : clause(value);
}

/** Runs a statement over a list of any length, in pieces of so few lengths that all stay prepared. */
export function* inPieces<Item, Result = Row>(
  items: readonly Item[],
  statement: (piece: Item[]) => Sql,
): Work<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; ) {
    const left = items.length - start;
    const size = [128, 32, 8].find((step) => step <= left) ?? left;
    for (const row of yield* query<Result>(statement(items.slice(start, start + size)))) results.push(row);
    start += size;
  }
  return results;
}

/** A statement's values as a driver takes them. Every number is an integer, and `Infinity` is a fair limit. */
export function parametersOf({ values }: Sql): unknown[] {
  return values.map((value) => {
    if (typeof value === "string") return escapeText(value);
    if (value instanceof Escaped) return value.text;
    return typeof value === "number" ? Math.max(-1e15, Math.min(1e15, Math.ceil(value))) : (value ?? null);
  });
}
