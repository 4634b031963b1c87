export type Fields = Record<string, unknown>;

/** An array, or an object of no class. */
export function isPlain(value: unknown): value is Fields {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return Array.isArray(value) || prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** In place, and all the way down. What is frozen already is taken to be frozen throughout. */
export function freeze<T>(value: T): T {
  if (!isPlain(value) || Object.isFrozen(value)) return value;
  for (const field of Object.values(Object.freeze(value))) freeze(field);
  return value;
}

/** About how many characters of JSON some plain data makes. It stops counting at `limit`. */
export function sizeOf(value: unknown, limit = Infinity): number {
  if (typeof value === "string") return value.length + 2;
  let size = 8;
  for (const field of isPlain(value) ? Object.values(value) : []) {
    if (size > limit) break;
    size += sizeOf(field, limit - size);
  }
  return size;
}
