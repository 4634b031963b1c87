type Fields = Record<string, unknown>;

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

/** A writable copy of JSON data, which shares its strings. */
export function thaw<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return [...value].map(thaw) as T;
  const copy: Fields = { ...(value as Fields) };
  for (const key in copy) copy[key] = thaw(copy[key]);
  return copy as T;
}

/** Whether a value, which may be anything, still equals the JSON data that it was copied from. */
export function isSame(value: unknown, original: unknown): boolean {
  if (value === original) return true;
  if (!isPlain(value) || !isPlain(original) || Array.isArray(value) !== Array.isArray(original)) return false;
  const keys = Object.keys(original);
  return keys.length === Object.keys(value).length && keys.every((key) => isSame(value[key], original[key]));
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
