// A plugin's own process imports this file, so it must not lead to zod.
import { Malformed, prefixed } from "../errors/errors.js";

/** Deeper than any real message, and shallow enough to stop a cycle at once. */
const MAX_DEPTH = 100;

export type Fields = Record<string, unknown>;
export type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

export const NONE: readonly never[] = Object.freeze([]);
export const EMPTY: Readonly<Record<string, never>> = Object.freeze({});

export function isRecord(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A deep-frozen copy that JSON would not change, with no half characters. Throws `Malformed` otherwise. */
export function frozenCopy<T>(value: T, depth = 0): T {
  if (typeof value === "string") return value.toWellFormed() as T;
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return value;
  if (typeof value !== "object") throw new Malformed(`expected plain data, received ${describe(value)}`);
  if (depth > MAX_DEPTH) throw new Malformed(`circular, or nested more than ${MAX_DEPTH} deep`);
  return Object.freeze(Array.isArray(value) ? copyItems(value, depth) : copyFields(value, depth)) as T;
}

function copyItems(items: unknown[], depth: number): unknown[] {
  const copy: unknown[] = [];
  try {
    for (const item of items) copy.push(frozenCopy(item, depth + 1));
  } catch (thrown) {
    throw prefixed(copy.length, thrown);
  }
  return copy;
}

function copyFields(value: object, depth: number): Fields {
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== Object.prototype && prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    throw new Malformed(`expected plain data, received a ${value.constructor?.name}`);
  }
  const copy: Fields = {};
  for (const key of Object.keys(value)) {
    const field = (value as Fields)[key];
    if (field === undefined) continue;
    try {
      // Assigning to this key would change the prototype.
      if (key === "__proto__") Object.defineProperty(copy, key, { enumerable: true, writable: true });
      copy[key.toWellFormed()] = frozenCopy(field, depth + 1);
    } catch (thrown) {
      throw prefixed(key, thrown);
    }
  }
  return copy;
}

function describe(value: unknown): string {
  return typeof value === "number" ? String(value) : typeof value;
}

/** A deep, writable copy of plain data. */
export function thaw<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(thaw) as T;
  const copy: Fields = { ...(value as Fields) };
  for (const key in copy) copy[key] = thaw(copy[key]);
  return copy as T;
}

/** Deep equality, in any key order. It ends whatever `value` holds, because `plain` has no cycle. */
export function same(value: unknown, plain: unknown): boolean {
  if (value === plain) return true;
  if (Array.isArray(plain) && Array.isArray(value))
    return value.length === plain.length && plain.every((item, at) => same(value[at], item));
  if (!isRecord(plain) || !isRecord(value)) return false;
  let unmatched = 0;
  for (const key in plain) {
    if (!same(value[key], plain[key])) return false;
    unmatched++;
  }
  for (const _ in value) unmatched--;
  return unmatched === 0 && (Object.getPrototypeOf(value) === Object.getPrototypeOf(plain) || isBare(value));
}

/** Tells a plain object of any realm from a `Map` or `Date`, which has no keys either. */
function isBare(value: object): boolean {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** Freezes parsed JSON in place. Anything already frozen is taken to be frozen throughout. */
export function deepFreeze<T>(value: T): T {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  for (const field of Object.values(value)) deepFreeze(field);
  return Object.freeze(value);
}
