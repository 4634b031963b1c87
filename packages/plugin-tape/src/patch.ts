import { isDeepStrictEqual } from "node:util";

/** Keys of objects, and places in arrays counted from the end, where the newest messages are. */
type Path = readonly (string | number)[];
type Run = string | readonly unknown[];

export type Change =
  /** In the string or array at `path`, `remove` becomes `insert`. `at` is null at the very end. */
  | { readonly path: Path; readonly at: number | null; readonly remove: Run; readonly insert: Run }
  /** Without `value`, the key is deleted. */
  | { readonly path: Path; readonly value?: unknown };

export type Patch = readonly Change[];

/** What makes one JSON value into another. Parts that the two share cost nothing. */
export function diff(before: unknown, after: unknown, path: Path = []): Change[] {
  if (before === after) return [];
  if (isRecord(before) && isRecord(after)) {
    const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
    return [...keys].flatMap((key) => diff(own(before, key), own(after, key), [...path, key]));
  }
  const areRuns =
    typeof before === "string" ? typeof after === "string" : [before, after].every(Array.isArray);
  return areRuns ? diffRuns(before as Run, after as Run, path) : [{ path, value: after }];
}

/** How many items two strings or arrays share at their start, and how many more at their end. */
export function commonEnds(before: Run, after: Run): [start: number, end: number] {
  const most = Math.min(before.length, after.length);
  const isSame = (a: unknown, b: unknown): boolean => a === b || isDeepStrictEqual(a, b);
  let [start, end] = [0, 0];
  while (start < most && isSame(before[start], after[start])) start++;
  while (start + end < most && isSame(before.at(-1 - end), after.at(-1 - end))) end++;
  return [start, end];
}

function diffRuns(before: Run, after: Run, path: Path): Change[] {
  const [start, end] = commonEnds(before, after);
  const [remove, insert] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];
  if (typeof remove !== "string" && remove.length === insert.length) {
    return remove.flatMap((item, index) =>
      diff(item, insert[index], [...path, start + index - before.length]),
    );
  }
  return [{ path, at: end === 0 ? null : start, remove, insert }];
}

/** Changes nothing in place. A change is left out if what it would remove is not there. */
export function apply<Value>(value: Value, patch: Patch): Value {
  return patch.reduce((current, change) => applyAt(current, change, 0) as Value, value);
}

function applyAt(value: unknown, change: Change, depth: number): unknown {
  const key = change.path[depth];
  if (key === undefined) return "remove" in change ? splice(value, change) : change.value;
  if (typeof key === "number") {
    if (!Array.isArray(value) || -key > value.length) return value;
    return value.with(key, applyAt(value.at(key), change, depth + 1));
  }
  if (!isRecord(value)) return value;
  const changed = { ...value, [key]: applyAt(own(value, key), change, depth + 1) };
  if (changed[key] === undefined) delete changed[key];
  return changed;
}

function splice(value: unknown, { at, remove, insert }: Extract<Change, { remove: Run }>): unknown {
  if (typeof remove === "string" ? typeof value !== "string" : !Array.isArray(value)) return value;
  const run = value as Run;
  const start = at ?? run.length - remove.length;
  const end = start + remove.length;
  if (!isDeepStrictEqual(run.slice(start, end), remove)) return run;
  return run.slice(0, start).concat(insert as never, run.slice(end) as never);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function own(record: Record<string, unknown>, key: string): unknown {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}
