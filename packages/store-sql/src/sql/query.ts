import type { Compilable, CompiledQuery } from "kysely";
import type { Dialect, Statement, Work } from "./engine.js";
import { escapeText, unescapeText } from "./text.js";

/** Stands in for an argument while a query is compiled. */
class Slot {
  constructor(readonly index: number) {}
}

/**
 * A query that is built and compiled once for each shape of its arguments. `build` sees the real booleans,
 * missing fields and list lengths; every other value is a placeholder, which it can only pass on.
 */
export function query<Args, Result>(
  build: (dialect: Dialect, args: Args) => Compilable<Result> | null,
): (args: Args) => Work<Result[]> {
  const compiled = new Map<string, CompiledQuery | null>();
  return function* (args) {
    const rows = yield (dialect): Statement | null => {
      const values: unknown[] = [];
      const shape = dialect.name + flatten(args, values);
      if (!compiled.has(shape)) {
        compiled.set(shape, build(dialect, withSlots(args) as Args)?.compile() ?? null);
      }
      const template = compiled.get(shape);
      if (!template) return null;
      const parameters = template.parameters.map((given) =>
        given instanceof Slot ? values[given.index] : given,
      );
      return { sql: template.sql, parameters };
    };
    for (const row of rows) {
      for (const column in row) if (typeof row[column] === "string") row[column] = unescapeText(row[column]);
    }
    return rows as Result[];
  };
}

/** Runs a query over a list of any length, in pieces of so few lengths that all stay prepared. */
export function* inPieces<Item, Result>(
  items: readonly Item[],
  run: (piece: Item[]) => Work<Result[]>,
): Work<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; ) {
    const left = items.length - start;
    const size = [128, 32, 8].find((step) => step <= left) ?? left;
    for (const result of yield* run(items.slice(start, start + size))) results.push(result);
    start += size;
  }
  return results;
}

/** Collects the values to bind, and describes the rest. */
function flatten(value: unknown, values: unknown[]): string {
  if (value === undefined || typeof value === "boolean") return String(value);
  if (typeof value === "object" && value !== null) {
    let shape = "{";
    for (const [key, field] of Object.entries(value)) shape += `${key}:${flatten(field, values)}`;
    return `${shape}}`;
  }
  if (typeof value === "number") values.push(toInteger(value));
  else values.push(typeof value === "string" ? escapeText(value) : value);
  return "?";
}

function withSlots(args: unknown): unknown {
  let count = 0;
  const replace = (value: unknown): unknown => {
    if (value === undefined || typeof value === "boolean") return value;
    if (typeof value !== "object" || value === null) return new Slot(count++);
    if (Array.isArray(value)) return value.map(replace);
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, replace(field)]));
  };
  return replace(args);
}

/** Every numeric column is an integer, and `Infinity` is a fair limit or lease. */
function toInteger(value: number): number {
  return Math.max(-1e15, Math.min(1e15, Math.ceil(value)));
}
