/**
 * Carries any value between processes as JSON. What JSON cannot say becomes a tag, `{ $: kind, v: data }`.
 * An object with a `$` of its own is wrapped in one, so no data can pose as a tag.
 */
import { types } from "node:util";
import { type Fields, freeze, isPlain } from "./plain.js";

export type Encoded = unknown;

export interface Tag {
  readonly $: string;
  // biome-ignore lint/suspicious/noExplicitAny: the kind says what the rest is
  readonly [detail: string]: any;
}

/** Gives a tag for what only one side can make or follow. It is asked about every function and object. */
export type Refer = (value: object, path: readonly string[], holder: unknown) => Tag | undefined;

const UNDEFINED: Tag = { $: "undefined" };
/** Far above the 100 that the runtime takes, and far below the stack's limit. */
const MAX_DEPTH = 500;
const MAX_DIGITS = 10_000;

export function encode(root: unknown, refer?: Refer): Encoded {
  const ancestors: object[] = [];
  const path: string[] = [];

  function walk(value: unknown, isInFrozen: boolean): Encoded {
    if (typeof value !== "object" && typeof value !== "function") return encodePrimitive(value);
    if (value === null) return null;
    const reference = refer?.(value, path, ancestors.at(-1));
    if (reference) return reference;
    if (typeof value === "function") return UNDEFINED;
    if (ancestors.includes(value)) return { $: "cycle", depth: ancestors.indexOf(value) };

    const tag = describe(value);
    if (tag && typeof tag.v !== "object") return tag;
    const fields = tag?.v ?? value;
    const copy = Array.isArray(fields) ? [...fields] : { ...fields };
    const isFrozen = Object.isFrozen(value);
    checkDepth(ancestors.push(value));
    for (const key of Object.keys(copy)) {
      if (typeof copy[key] === "string") continue;
      path.push(key);
      copy[key] = walk(copy[key], isFrozen);
      path.pop();
    }
    ancestors.pop();
    if (isFrozen && !isInFrozen) return { $: "plain", ...tag, v: copy, isFrozen };
    return tag || "$" in copy ? { $: "plain", ...tag, v: copy } : copy;
  }
  return walk(root, false);
}

function encodePrimitive(value: unknown): Encoded {
  if (value === undefined) return UNDEFINED;
  if (typeof value === "bigint") return { $: "bigint", v: String(value) };
  if (typeof value === "symbol") return { $: "symbol", v: value.description };
  if (Object.is(value, -0)) return { $: "number", v: "-0" };
  return typeof value === "number" && !Number.isFinite(value) ? { $: "number", v: String(value) } : value;
}

/** Undefined for plain data. */
function describe(value: object): Tag | undefined {
  const { toJSON } = value as { toJSON?: unknown };
  if (isPlain(value) && typeof toJSON !== "function") return undefined;
  const name = String(value.constructor?.name);
  if (types.isDate(value)) return { $: "date", v: String(value.getTime()) };
  if (types.isRegExp(value)) return { $: "regexp", v: value.source, flags: value.flags };
  if (types.isBoxedPrimitive(value)) return { $: "boxed", v: [value.valueOf()] };
  if (types.isArrayBuffer(value)) return { $: "bytes", name, v: Buffer.from(value).toString("base64") };
  if (ArrayBuffer.isView(value)) {
    const { buffer, byteOffset, byteLength } = value;
    return { $: "bytes", name, v: Buffer.from(buffer, byteOffset, byteLength).toString("base64") };
  }
  if (value instanceof Error || types.isNativeError(value)) {
    const { message, stack, cause } = value;
    return { $: "error", v: { ...value, name: value.name, message, stack, cause } };
  }
  if (value instanceof Map) return { $: "map", v: [...value] };
  if (value instanceof Set) return { $: "set", v: [...value] };
  if (typeof toJSON === "function") return { $: "json", name, v: [toJSON.call(value)] };
  if (Symbol.iterator in value) return { $: "json", name, v: [[...(value as Iterable<unknown>)]] };
  return { $: "instance", name, v: value };
}

/** Works in place, on what `JSON.parse` gave. `follow` gets the tags that the other side's `refer` made. */
export function decode(root: Encoded, follow?: (reference: Tag) => unknown): unknown {
  const ancestors: object[] = [];

  function walk(node: unknown): unknown {
    if (typeof node !== "object" || node === null) return node;
    if (!("$" in node)) return walkFields(node as Fields);
    const tag = node as Tag;
    if (tag.$ === "cycle") return ancestors[Number(tag.depth)];
    const revive = REVIVERS.get(tag.$);
    if (!revive) return follow?.(tag);
    const value = revive(typeof tag.v === "object" ? walkFields(tag.v) : tag.v, tag);
    return tag.isFrozen ? Object.freeze(freeze(value)) : value;
  }

  function walkFields(fields: Fields): Fields {
    checkDepth(ancestors.push(fields));
    for (const key of Object.keys(fields))
      if (typeof fields[key] === "object") fields[key] = walk(fields[key]);
    ancestors.pop();
    return fields;
  }
  return walk(root);
}

const REVIVERS = new Map<string, (data: Tag["v"], tag: Tag) => unknown>([
  ["plain", (fields) => fields],
  ["undefined", () => undefined],
  ["number", (text) => Number(text)],
  ["bigint", (text) => (String(text).length > MAX_DIGITS ? Infinity : BigInt(text))],
  ["symbol", (text) => Symbol(text)],
  ["date", (text) => new Date(Number(text))],
  ["regexp", (source, { flags }) => new RegExp(source, flags)],
  ["boxed", ([value]) => Object(value)],
  ["bytes", (text, { name }) => toBytes(Buffer.from(String(text), "base64"), name)],
  ["error", toError],
  ["map", (entries) => new Map(entries)],
  ["set", (items) => new Set(items)],
  ["json", ([json], { name }) => Object.create({ constructor: { name }, toJSON: () => json })],
  ["instance", (fields, { name }) => Object.setPrototypeOf(fields, { constructor: { name } })],
]);

function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new RangeError(`A value is nested more than ${MAX_DEPTH} deep.`);
}

function toBytes(bytes: Buffer, name: string): unknown {
  const { buffer } = new Uint8Array(bytes);
  if (name === "ArrayBuffer") return buffer;
  const View = /^((Big)?(Int|Uint|Float)\d+(Clamped)?Array|DataView)$/.test(name) && Object(globalThis)[name];
  return View ? new View(buffer) : bytes;
}

function toError({ name, message, stack, cause, ...fields }: Fields): Error {
  const hidden = { writable: true, configurable: true };
  return Object.defineProperties(new Error(message as string, cause === undefined ? {} : { cause }), {
    ...Object.getOwnPropertyDescriptors(fields),
    name: { value: name, ...hidden },
    stack: { value: stack, ...hidden },
  });
}
