import { type Splice, spliceOf } from "../histories.js";
import { isPlain, isSame, thaw } from "../plain.js";

type Fields = Record<string, unknown>;

export interface HookSetting {
  /** Null if the context is not a runtime's own. Any field may then be set. */
  readonly writable: readonly string[] | null;
  /** What reading each of these fields throws. */
  readonly unreadable: Fields;
}

/** What a hook left in a writable field. The runtime checks it, as it does any hook's. */
export type Edit = { field: string } & ({ value: unknown } | { splice: Splice<unknown[]> });

/** Runs a hook on a context that behaves as the runtime's does, and gives its edits. */
export async function runHook(
  hook: (context: object) => unknown,
  fields: Fields,
  { writable, unreadable }: HookSetting,
): Promise<Edit[]> {
  const opened = new Map<string, unknown>();
  const isWritable = (key: string | symbol): key is string =>
    typeof key === "string" && (writable?.includes(key) ?? true);
  const write = (key: string | symbol, value: unknown): true => {
    if (isWritable(key)) opened.set(key, value);
    return true;
  };
  const read = (key: string): unknown => {
    if (opened.has(key)) return opened.get(key);
    if (Object.hasOwn(unreadable, key)) throw unreadable[key];
    const value = fields[key];
    const isOwnCopy = isPlain(value) && (writable?.includes(key) ?? !Object.isFrozen(value));
    if (!isOwnCopy) return value;
    opened.set(key, thaw(value));
    return opened.get(key);
  };
  const context = new Proxy(fields, {
    get: (_, key) => read(key as string),
    set: (_, key, value) => write(key, value),
    defineProperty: (_, key, { value }) => write(key, value),
    deleteProperty: (_, key) => write(key, undefined),
    getOwnPropertyDescriptor: (_, key) =>
      Object.hasOwn(fields, key)
        ? { enumerable: true, configurable: true, get: () => read(key as string) }
        : undefined,
    preventExtensions: () => false,
  });

  const returned = await hook(context);
  if (typeof returned === "object" && returned !== null && returned !== context) {
    for (const key of Object.keys(returned).filter(isWritable)) write(key, (returned as Fields)[key]);
  }
  return [...opened].map(([field, value]) => {
    const old = fields[field];
    const isList = Array.isArray(old) && Array.isArray(value);
    return isList ? { field, splice: spliceOf(value, finderIn(old, value.length)) } : { field, value };
  });
}

/** Looks for an item where it would be if the list had changed only after it, or only before it. */
function finderIn(old: readonly unknown[], length: number): (item: unknown, expected: number) => number {
  let index = -1;
  return (item, expected) => {
    index++;
    const places = [expected, index, index + old.length - length];
    return places.find((place) => place >= 0 && place < old.length && isSame(item, old[place])) ?? -1;
  };
}
