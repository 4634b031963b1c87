import { types } from "node:util";
import { Malformed } from "../../errors/malformed.js";

/** A tool's data as the model reads it: text as it is, and the rest as JSON. Throws rather than lose any. */
export function asText(data: unknown): string {
  if (typeof data === "string") return data;
  if (data instanceof Uint8Array)
    throw new Malformed("it is bytes; decode them, or send them in contentBlocks");
  try {
    return JSON.stringify(data, (_, value) => jsonForm(value)) ?? "";
  } catch (thrown) {
    throw thrown instanceof Malformed ? thrown : new Malformed("it is not JSON", ["content"]);
  }
}

export function isError(value: unknown): value is Error {
  return value instanceof Error || types.isNativeError(value);
}

/** Stands in for the values that `JSON.stringify` would refuse, or turn into `{}` or `null`. */
function jsonForm(value: unknown): unknown {
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value)))
    return String(value);
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  if (isError(value)) return { ...value, name: value.name, message: value.message };
  if (types.isRegExp(value)) return String(value);
  if (types.isMap(value) && [...value.keys()].every((key) => typeof key === "string")) {
    return Object.fromEntries(value as Map<string, unknown>);
  }
  if (types.isBoxedPrimitive(value)) return value.valueOf();
  if (Symbol.iterator in value) return [...(value as Iterable<unknown>)];
  const kind = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  if (types.isPromise(value) || (kind !== "Object" && Object.keys(value).length === 0)) {
    throw new Malformed(`a ${kind} has no JSON form; await it or read it first`);
  }
  return value;
}
