// A plugin's own process imports this file, so it must not lead to zod.
import { types } from "node:util";
import { Malformed } from "../../errors/errors.js";
import { type Deadline, isThenable } from "../../waiting/deadline.js";

/** Shows text as a call's progress. */
export type Show = (text: string) => void;

/**
 * Runs a generator or stream to its end, showing what it yields as progress. The output is what it
 * returns or, if that is nothing, all that it yielded. Any other output is given back as it is.
 */
export function drain(output: unknown, show: Show, deadline: Pick<Deadline, "isOver">): unknown {
  if (isThenable(output)) return Promise.resolve(output).then((value) => drain(value, show, deadline));
  const iterator = types.isGeneratorObject(output)
    ? output
    : (output as Partial<AsyncIterable<unknown>> | null | undefined)?.[Symbol.asyncIterator]?.();
  return iterator ? collect(iterator) : output;

  async function collect(items: Iterator<unknown> | AsyncIterator<unknown>): Promise<unknown> {
    const yielded: unknown[] = [];
    try {
      while (!deadline.isOver) {
        const { done, value } = await items.next();
        if (done)
          return value ?? (yielded.every((each) => typeof each === "string") ? yielded.join("") : yielded);
        yielded.push(value);
        show(typeof value === "string" ? value : `${asText(value)}\n`);
      }
    } finally {
      await items.return?.(undefined);
    }
  }
}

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
