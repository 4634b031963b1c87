/**
 * Copies what a plugin keeps in memory for a run, so that the run finds it in whichever process takes its next
 * call. That is every entry under the run's scope or ids, in the collections that the compiler marked.
 */
import { deserialize, serialize } from "node:v8";
import type { RunScope } from "@vellumai/plugin-api";
import { MARK, type Place } from "../../mark-state.js";
import { isPlain } from "../plain.js";
import type { RunState } from "../protocol.js";

/** An object or a number counts as 50, since all of this is looked through after each call. */
const MAX_BYTES = 2 ** 20;
const TOO_LARGE = "held over 1 MB";
const MAX_FROM_ONE_PLACE = 100;
const KINDS = { Map, Set, WeakMap, WeakSet, Object };
const COPYABLE: readonly unknown[] = [Array, Map, Set, Date, RegExp, Uint8Array, Buffer];
/** Matches no state. */
const UNKNOWN = [Number.NaN];

class Uncopyable extends Error {}

type Kind = keyof typeof KINDS;
/** Whichever of these its `Kind` says. */
type Collection = Map<unknown, unknown> & Set<unknown> & Record<string, unknown>;
/** A null key is the scope. */
type Entry = [collection: string, kind: Kind, key: string | null, value: unknown];

interface RunRecord {
  readonly ids: Set<string>;
  /** Every key and value in the state, as it was last copied. */
  parts: readonly unknown[];
  /** Finding that out is slow, so it is done once. */
  isTooLarge?: boolean;
}

const collections = new Map<string, { ref: WeakRef<Collection>; kind: Kind; isMember?: boolean }>();
/** Made for a run's state before the plugin came to make them. It then gets these in place of its own. */
const early = new Map<string, Collection>();
const classNames = new WeakMap<object, string>();
const prototypes = new Map<string, object>();
const counts = new Map<string, number>();
const runs = new WeakMap<RunScope, RunRecord>();
let isLoading = true;

export function trackState(): void {
  Object.defineProperty(globalThis, MARK, { value: mark });
}

/** What is made from now on belongs to one call, and a plain object that is filled by now is no table of runs. */
export function endLoading(): void {
  isLoading = false;
  for (const [name, { ref }] of collections)
    if (Object.keys(ref.deref() ?? {}).length > 0) collections.delete(name);
}

function mark(made: Collection | (new () => object), label: string, place: Place): unknown {
  if (!isLoading && place !== "once" && (place !== "lazy" || counts.has(label))) return made;
  const count = (counts.get(label) ?? 0) + 1;
  if (count > MAX_FROM_ONE_PLACE) return made;
  counts.set(label, count);
  const name = count > 1 ? `${label} (${count})` : label;
  if (typeof made === "function") {
    classNames.set(made.prototype, name);
    prototypes.set(name, made.prototype);
    return made;
  }
  const collection = early.get(name) ?? made;
  const kind = (made.constructor?.name ?? "Object") as Kind;
  // The plugin may have a `Map` of its own.
  if (kind === "Object" || made.constructor === KINDS[kind])
    collections.set(name, { ref: new WeakRef(collection), kind, isMember: place === "member" });
  return collection;
}

/** Undefined if nothing has changed since the last time. All or nothing, since entries may depend on each other. */
export function saveState(scope: RunScope, toolUseId: string | undefined): RunState | undefined {
  if (collections.size === 0) return undefined;
  const run = runOf(scope);
  if (run.isTooLarge) return undefined;
  const entries: Entry[] = [];
  if (toolUseId) run.ids.add(toolUseId);
  try {
    forEachEntry(scope, (entry) => entries.push(entry));
    if (toolUseId && !entries.some(([, , key]) => key === toolUseId)) run.ids.delete(toolUseId);
    const { parts, instances } = survey(entries);
    if (parts.length === run.parts.length && parts.every((part, at) => part === run.parts[at]))
      return undefined;
    run.parts = parts;
    return { copy: serialize([entries, instances]).toString("base64") };
  } catch (thrown) {
    run.parts = UNKNOWN;
    run.isTooLarge = String(thrown).endsWith(TOO_LARGE);
    // Any other message may quote the state.
    return { problem: thrown instanceof Uncopyable ? thrown.message : "it could not be copied" };
  }
}

/** Replaces whatever this process has for the run. */
export function restoreState(scope: RunScope, copy: string): void {
  const [entries, instances]: [Entry[], [object, string][]] = deserialize(Buffer.from(copy, "base64"));
  for (const [instance, name] of instances) Object.setPrototypeOf(instance, prototypes.get(name) ?? {});
  forEachEntry(scope, ([, kind, key], collection) =>
    kind === "Object" ? delete collection[key as string] : collection.delete(key ?? scope),
  );
  const run = Object.assign(runOf(scope), { parts: UNKNOWN, isTooLarge: false });
  for (const [name, kind, key, value] of entries) {
    let collection = collections.get(name)?.ref.deref();
    if (!collection) {
      collection = new (KINDS[kind] as MapConstructor)() as Collection;
      early.set(name, collection);
      collections.set(name, { ref: new WeakRef(collection), kind });
    }
    if (key !== null) run.ids.add(key);
    if (kind.endsWith("Map")) collection.set(key ?? scope, value);
    else if (kind.endsWith("Set")) collection.add(key ?? scope);
    else Object.defineProperties(collection, Object.getOwnPropertyDescriptors({ [key as string]: value }));
  }
}

function runOf(scope: RunScope): RunRecord {
  if (!runs.has(scope))
    runs.set(scope, { ids: new Set([scope.conversationId, scope.turnId, scope.runId]), parts: [] });
  return runs.get(scope) as RunRecord;
}

function forEachEntry(scope: RunScope, visit: (entry: Entry, of: Collection) => void): void {
  const { ids } = runOf(scope);
  for (const [name, { ref, kind, isMember }] of collections) {
    const collection = ref.deref();
    if (!collection) {
      collections.delete(name);
      continue;
    }
    const isObject = kind === "Object";
    if (!isObject && collection.has(scope)) visit([name, kind, null, collection.get?.(scope)], collection);
    for (const id of ids) {
      if (isObject ? !Object.hasOwn(collection, id) : !collection.has(id)) continue;
      const value = isObject ? collection[id] : collection.get?.(id);
      // An LRU cache keeps an index there, which in another process would lead to someone else's value.
      if (!isMember || typeof value !== "number") visit([name, kind, id, value], collection);
    }
  }
}

/** Checks that the entries can be copied. Comparing their `parts` costs far less than copying them. */
function survey(entries: readonly Entry[]): { parts: unknown[]; instances: [object, string][] } {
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
    // No comparison matches NaN, so bytes are always copied.
    if (value instanceof Date || ArrayBuffer.isView(value))
      parts.push(value instanceof Date ? value.getTime() : Number.NaN);
    else {
      for (const [key, item] of value instanceof Map || value instanceof Set
        ? value.entries()
        : Object.entries(value)) {
        visit(key, name);
        visit(item, name);
      }
    }
    parts.push(value);
  }
  for (const [name, , key, value] of entries) {
    parts.push(name, key);
    visit(value, name);
  }
  return { parts, instances };
}

function isOwnClass(prototype: object): boolean {
  const parent = classNames.has(prototype) && Object.getPrototypeOf(prototype);
  return parent && (parent === Object.prototype || isOwnClass(parent));
}
