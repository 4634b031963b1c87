/** Knows a plugin's collections and classes by the names that the compiler gave them, which every process shares. */
import { MARK, type Place } from "../../mark-state.js";

const MAX_FROM_ONE_PLACE = 100;
const KINDS = { Map, Set, WeakMap, WeakSet, Object };

export type Kind = keyof typeof KINDS;
/** Whichever of these its `Kind` says. */
export type Collection = Map<unknown, unknown> & Set<unknown> & Record<string, unknown>;

export const collections = new Map<string, { ref: WeakRef<Collection>; kind: Kind; isMember?: boolean }>();
export const classNames = new WeakMap<object, string>();
export const prototypes = new Map<string, object>();
export const variables = new Map<string, () => unknown>();
/** Made for a run's state before the plugin came to make them. It then gets these in place of its own. */
const early = new Map<string, Collection>();
const counts = new Map<string, number>();
let isLoading = true;

/** `onUse` hears each use of a key in any map or set, whoever made it. */
export function watchCollections(
  onUse: (collection: Collection, key: unknown, isWrite: boolean) => void,
): void {
  Object.defineProperty(globalThis, MARK, { value: mark });
  for (const { prototype } of [Map, Set, WeakMap, WeakSet]) {
    const { get, has, set, add } = prototype as Collection;
    // Plain methods, which V8 inlines, cost far less than proxies.
    const watched: ThisType<Collection> & object = {
      get(key: unknown) {
        onUse(this, key, false);
        return get.call(this, key);
      },
      has(key: unknown) {
        onUse(this, key, false);
        return has.call(this, key);
      },
      set(key: unknown, value: unknown) {
        onUse(this, key, true);
        return set.call(this, key, value);
      },
      add(key: unknown) {
        onUse(this, key, true);
        return add.call(this, key);
      },
    };
    for (const [name, method] of Object.entries(watched))
      if (name in prototype) Reflect.set(prototype, name, method);
  }
}

/** What is made from now on belongs to one call, and a plain object that is filled by now is no table of runs. */
export function endLoading(): void {
  isLoading = false;
  for (const [name, { ref, kind }] of collections)
    if (kind === "Object" && Object.keys(ref.deref() ?? {}).length > 0) collections.delete(name);
}

/** Runs no code of a subclass's, which may count its uses or drop old entries. */
export function hasKey(collection: Collection, key: unknown): boolean {
  const Base = [Map, Set, WeakMap, WeakSet].find((kind) => collection instanceof kind);
  return (Base?.prototype as Collection | undefined)?.has.call(collection, key) ?? false;
}

export function collectionNamed(name: string, kind: Kind): Collection {
  let collection = collections.get(name)?.ref.deref();
  if (!collection) {
    collection = new (KINDS[kind] as MapConstructor)() as Collection;
    early.set(name, collection);
    collections.set(name, { ref: new WeakRef(collection), kind });
  }
  return collection;
}

function mark(made: Collection, label: string, place: Place): unknown {
  if (!isLoading && place !== "once" && (place !== "lazy" || counts.has(label))) return made;
  if (place === "variable") return variables.set(label, made as unknown as () => unknown);
  const count = (counts.get(label) ?? 0) + 1;
  if (count > MAX_FROM_ONE_PLACE) return made;
  counts.set(label, count);
  const name = count > 1 ? `${label} (${count})` : label;
  if (place === "class") {
    classNames.set(made.prototype as object, name);
    prototypes.set(name, made.prototype as object);
    return made;
  }
  const kind = (made?.constructor?.name ?? "Object") as Kind;
  // The plugin may have a `Map` of its own.
  if (made !== Object(made) || made.constructor !== (made.constructor && KINDS[kind])) return made;
  const collection = early.get(name) ?? made;
  collections.set(name, { ref: new WeakRef(collection), kind, isMember: place === "member" });
  return collection;
}
