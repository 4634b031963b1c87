import { isPlain } from "../plain.js";
import { classNames, type Kind } from "./collections.js";

/** An object or a number counts as 50, since all of this is looked through after each call. */
const MAX_BYTES = 2 ** 20;
export const TOO_LARGE = "held over 1 MB";
const COPYABLE: readonly unknown[] = [Array, Map, Set, Date, RegExp, Uint8Array, Buffer];

export class Uncopyable extends Error {}

/** A null key is the scope. */
export type Entry = [collection: string, kind: Kind, key: string | null, value: unknown];
type Survey = { parts: unknown[]; instances: [object, string][]; seen: Set<unknown> };

/** Checks that the entries can be copied. Comparing their `parts` costs far less than copying them. */
export function survey(entries: readonly Entry[]): Survey {
  const parts: unknown[] = [];
  const instances: [object, string][] = [];
  const seen = new Set<unknown>();
  let bytes = 0;
  function visit(value: unknown, name: string): void {
    parts.push(value);
    bytes += typeof value === "string" ? value.length + 8 : ArrayBuffer.isView(value) ? value.byteLength : 50;
    if (bytes > MAX_BYTES) throw new Uncopyable(`${name} ${TOO_LARGE}`);
    if (typeof value === "function" || typeof value === "symbol")
      throw new Uncopyable(`${name} held a ${typeof value}`);
    if (typeof value !== "object" || value === null || seen.has(value)) return;
    seen.add(value);
    const prototype = Object.getPrototypeOf(value);
    if (isOwnClass(prototype)) instances.push([value, classNames.get(prototype) as string]);
    else if (!isPlain(value) && !COPYABLE.includes(value.constructor))
      throw new Uncopyable(`${name} held an instance of ${value.constructor?.name}`);
    if (value instanceof Date) parts.push(value.getTime());
    else if (value instanceof Uint8Array) parts.push(Buffer.from(value).toString("latin1"));
    else if (value instanceof Map || value instanceof Set) {
      for (const [key, item] of value.entries()) {
        visit(key, name);
        visit(item, name);
      }
    } else {
      for (const key of Object.keys(value)) {
        const field = Object.getOwnPropertyDescriptor(value, key);
        visit(key, name);
        // A getter is not run, and counts as the function that it is.
        visit(field?.get ?? field?.value, name);
      }
    }
    parts.push(value);
  }
  for (const [name, , key, value] of entries) {
    parts.push(name, key);
    visit(value, name);
  }
  return { parts, instances, seen };
}

function isOwnClass(prototype: object): boolean {
  const parent = classNames.has(prototype) && Object.getPrototypeOf(prototype);
  return parent && (parent === Object.prototype || isOwnClass(parent));
}
