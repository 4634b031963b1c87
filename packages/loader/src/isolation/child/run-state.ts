/**
 * Copies what a plugin keeps in memory for a run, so that the run finds it in whichever process takes its next
 * call. That is every entry under the run's scope or ids, in the collections that the compiler marked.
 */
import { deserialize, serialize } from "node:v8";
import type { RunScope } from "@vellumai/plugin-api";
import { MARK, type Place } from "../../mark-state.js";
import { isPlain } from "../plain.js";
import type { RunState } from "../protocol.js";

/** An object counts as 50, since all of this is copied after each call. */
const MAX_BYTES = 2 ** 20;
const MAX_FROM_ONE_PLACE = 100;
const KINDS = { Map, Set, WeakMap, WeakSet, Object };
const COPYABLE: readonly unknown[] = [Array, Map, Set, Date, RegExp, Uint8Array, Buffer];

type Collection = Map<unknown, unknown> | Set<unknown> | Record<string, unknown>;
/** A null key is the scope. */
type Entry = [collection: string, kind: keyof typeof KINDS, key: string | null, value: unknown];

const collections = new Map<string, { ref: WeakRef<Collection>; isMember: boolean }>();
/** Made for a run's state before the plugin came to make them. It then gets these in place of its own. */
const early = new Map<string, Collection>();
const classNames = new WeakMap<object, string>();
const prototypes = new Map<string, object>();
const counts = new Map<string, number>();
const runs = new WeakMap<RunScope, { ids: Set<string>; last?: string }>();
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
  const isClass = typeof made === "function";
  if (!isLoading && !isClass && place !== "once" && (place !== "lazy" || counts.has(label))) return made;
  const count = (counts.get(label) ?? 0) + 1;
  if (count > MAX_FROM_ONE_PLACE) return made;
  counts.set(label, count);
  const name = count > 1 ? `${label} (${count})` : label;
  if (isClass) {
    classNames.set(made.prototype, name);
    prototypes.set(name, made.prototype);
    return made;
  }
  const collection = early.get(name) ?? made;
  // The plugin may have a `Map` of its own.
  if (isPlain(made) || made.constructor === KINDS[kindOf(made)])
    collections.set(name, { ref: new WeakRef(collection), isMember: place === "member" });
  return collection;
}

/** Undefined if nothing has changed since the last time. */
export function saveState(scope: RunScope, toolUseId: string | undefined): RunState | undefined {
  if (collections.size === 0) return undefined;
  const run = runOf(scope);
  const entries: Entry[] = [];
  if (toolUseId) run.ids.add(toolUseId);
  forEachEntry(scope, (name, collection, key) => {
    const value = isPlain(collection) ? collection[key as string] : Object(collection).get?.(key);
    entries.push([name, kindOf(collection), key === scope ? null : (key as string), value]);
  });
  if (toolUseId && !entries.some(([, , key]) => key === toolUseId)) run.ids.delete(toolUseId);
  if (entries.length === 0 && run.last === undefined) return undefined;
  const state = copyOf(entries);
  const text = "copy" in state ? state.copy : state.problem;
  if (text === run.last) return undefined;
  run.last = text;
  return state;
}

/** Replaces whatever this process has for the run. */
export function restoreState(scope: RunScope, copy: string): void {
  const [entries, instances]: [Entry[], [object, string][]] = deserialize(Buffer.from(copy, "base64"));
  for (const [instance, name] of instances) {
    if (!prototypes.has(name)) throw new Error(`The run's state needs ${name}, which is not loaded yet.`);
    Object.setPrototypeOf(instance, prototypes.get(name) as object);
  }
  forEachEntry(scope, (_, collection, key) =>
    isPlain(collection) ? delete collection[key as string] : collection.delete(key),
  );
  const run = Object.assign(runOf(scope), { last: copy });
  for (const [name, kind, key, value] of entries) {
    if (!collections.has(name)) {
      early.set(name, new (KINDS[kind] as MapConstructor)());
      collections.set(name, { ref: new WeakRef(early.get(name) as Collection), isMember: false });
    }
    const collection = Object(collections.get(name)?.ref.deref());
    if (key !== null) run.ids.add(key);
    if (!isPlain(collection)) (collection.set ?? collection.add).call(collection, key ?? scope, value);
    else Object.defineProperties(collection, Object.getOwnPropertyDescriptors({ [key as string]: value }));
  }
}

function runOf(scope: RunScope): { ids: Set<string>; last?: string } {
  const run = runs.get(scope) ?? { ids: new Set([scope.conversationId, scope.turnId, scope.runId]) };
  runs.set(scope, run);
  return run;
}

function forEachEntry(scope: RunScope, visit: (name: string, of: Collection, key: unknown) => void): void {
  const keys = [scope, ...runOf(scope).ids];
  for (const [name, { ref, isMember }] of collections) {
    const collection = ref.deref();
    if (!collection) collections.delete(name);
    else if (isPlain(collection)) {
      for (const key of isMember ? [] : keys)
        if (typeof key === "string" && Object.hasOwn(collection, key)) visit(name, collection, key);
    } else for (const key of isMember ? [scope] : keys) if (collection.has(key)) visit(name, collection, key);
  }
}

function kindOf(collection: Collection): keyof typeof KINDS {
  return isPlain(collection) ? "Object" : (collection.constructor.name as keyof typeof KINDS);
}

/** All or nothing, since a plugin may count on one entry being there if another is. */
function copyOf(entries: readonly Entry[]): RunState {
  const instances: [object, string][] = [];
  const seen = new Set<unknown>();
  let bytes = 0;
  function check(value: unknown): void {
    bytes += typeof value === "string" ? value.length : ArrayBuffer.isView(value) ? value.byteLength : 8;
    if (bytes + 50 * seen.size > MAX_BYTES) throw new Error("over 1 MB");
    if (typeof value === "function" || typeof value === "symbol") throw new Error(`a ${typeof value}`);
    if (typeof value !== "object" || value === null || seen.has(value)) return;
    seen.add(value);
    const prototype = Object.getPrototypeOf(value);
    if (isOwnClass(prototype)) instances.push([value, classNames.get(prototype) as string]);
    else if (!isPlain(value) && !COPYABLE.includes(value.constructor))
      throw new Error(`an instance of ${value.constructor?.name}`);
    if (value instanceof Map || value instanceof Set) for (const item of value.entries()) item.forEach(check);
    else if (!ArrayBuffer.isView(value)) for (const field of Object.values(value)) check(field);
  }

  let where = "";
  try {
    for (const [name, , , value] of entries) {
      where = name;
      check(value);
    }
    return { copy: serialize([entries, instances]).toString("base64") };
  } catch (thrown) {
    // The serialiser's own message would quote the value.
    const what = (thrown as Error).message.includes("cloned") ? "a proxy" : (thrown as Error).message;
    return { problem: `${where} held ${what}` };
  }
}

function isOwnClass(prototype: object): boolean {
  const parent = classNames.has(prototype) && Object.getPrototypeOf(prototype);
  return parent && (parent === Object.prototype || isOwnClass(parent));
}
