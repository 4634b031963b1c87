/**
 * Carries any value between processes. Plain data crosses as it is. Whatever else it holds is described by
 * marks that travel beside it, so no data can pose as one.
 */
import { types } from "node:util";
import type { Splice } from "./histories.js";
import { freeze, isPlain } from "./plain.js";

export type Path = readonly (string | number)[];

/** What only one side can make or follow. */
export type Reference =
  | { kind: "host function"; root: number; path: Path }
  | { kind: "plugin function"; id: string; name?: string }
  | { kind: "signal"; reason?: Packed }
  | { kind: "host"; first?: Packed }
  | { kind: "history"; id: number; splice: Splice<string> }
  | { kind: "lent"; id: number }
  | { kind: "schema"; json: Packed; validate: Packed };

type Mark =
  | Reference
  | { kind: "frozen" | "error" | "map" | "set" | "symbol" }
  | { kind: "instance" | "json"; name: string }
  | { kind: "same"; as: Path };

export interface Packed {
  readonly data: unknown;
  /** Inner values come before those that hold them. */
  readonly marks: readonly (readonly [Path, Mark])[];
}

type Fields = Record<string | number, unknown>;

/** `refer` is asked about every function and object. A function that it passes over is left out. */
export function pack(root: unknown, refer?: (value: object, path: Path) => Reference | undefined): Packed {
  const marks: [Path, Mark][] = [];
  const seen = new Map<object, Path>();

  function walk(value: unknown, path: Path, isInFrozen: boolean): unknown {
    const marked = (data: unknown, mark: Mark): unknown => {
      marks.push([path, mark]);
      return data;
    };
    if (typeof value === "symbol") return marked(value.description, { kind: "symbol" });
    if (!isObject(value)) return value;
    const reference = refer?.(value, path);
    if (reference) return marked(undefined, reference);
    if (typeof value === "function") return undefined;
    const first = seen.get(value);
    if (first) return marked(undefined, { kind: "same", as: first });
    seen.set(value, path);

    const isFrozen = Object.isFrozen(value);
    const copy = (fields: object): unknown => {
      const data = (Array.isArray(fields) ? [...fields] : { ...fields }) as Fields;
      for (const key of Object.keys(data)) {
        const field = data[key];
        if (isObject(field) || typeof field === "symbol") data[key] = walk(field, [...path, key], isFrozen);
      }
      return data;
    };
    const { toJSON } = value as { toJSON?: unknown };
    if (isPlain(value) && typeof toJSON !== "function") {
      return isFrozen && !isInFrozen ? marked(copy(value), { kind: "frozen" }) : copy(value);
    }
    if (isCloneable(value)) return value;
    if (value instanceof Error || types.isNativeError(value)) {
      const { name, message, stack, cause } = value;
      const data = marked(copy({ ...value, name, message, stack, cause }), { kind: "error" });
      return isFrozen ? marked(data, { kind: "frozen" }) : data;
    }
    if (value instanceof Map) return marked(copy([...value]), { kind: "map" });
    if (value instanceof Set) return marked(copy([...value]), { kind: "set" });
    const name = String(value.constructor?.name);
    if (typeof toJSON === "function") return marked(copy([toJSON.call(value)]), { kind: "json", name });
    if (Symbol.iterator in value)
      return marked(copy([[...(value as Iterable<unknown>)]]), { kind: "json", name });
    return marked(copy(value), { kind: "instance", name });
  }

  return { data: walk(root, [], false), marks };
}

export function unpack({ data, marks }: Packed, follow?: (reference: Reference) => unknown): unknown {
  const box = { data };

  // biome-ignore lint/suspicious/noExplicitAny: the mark says what the data is
  function revive(mark: Mark, value: any): unknown {
    switch (mark.kind) {
      case "frozen":
        return isPlain(value) ? freeze(value) : Object.freeze(value);
      case "error":
        return toError(value);
      case "map":
        return new Map(value);
      case "set":
        return new Set(value);
      case "symbol":
        return Symbol(value);
      case "instance":
        return Object.setPrototypeOf(value, { constructor: { name: mark.name } });
      case "json":
        return Object.create({ constructor: { name: mark.name }, toJSON: () => value[0] });
      case "same":
        return locate(box.data, mark.as);
      default:
        return follow?.(mark);
    }
  }

  for (const [path, mark] of marks) {
    const holder = (path.length === 0 ? box : locate(box.data, path.slice(0, -1))) as Fields;
    const key = path.at(-1) ?? "data";
    holder[key] = revive(mark, holder[key]);
  }
  return box.data;
}

export function locate(root: unknown, path: Path): unknown {
  let value = root;
  for (const key of path) {
    if (value instanceof Map || value instanceof Set) value = [...value];
    value = (value as Fields | undefined)?.[key];
  }
  return value;
}

function isObject(value: unknown): value is object {
  return typeof value === "function" || (typeof value === "object" && value !== null);
}

function isCloneable(value: object): boolean {
  return [types.isDate, types.isRegExp, types.isBoxedPrimitive, types.isArrayBuffer, ArrayBuffer.isView].some(
    (is) => is(value),
  );
}

function toError({ name, message, stack, cause, ...fields }: Fields): Error {
  const error = Object.assign(new Error(message as string, cause === undefined ? {} : { cause }), fields);
  const hidden = { writable: true, configurable: true };
  return Object.defineProperties(error, {
    name: { value: name, ...hidden },
    stack: { value: stack, ...hidden },
  });
}
