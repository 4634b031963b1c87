/** Copies what a plugin keeps in memory for a run, so that the run finds it in whichever process takes its next call. */
import { deserialize, serialize } from "node:v8";
import type { RunScope } from "@vellumai/plugin-api";
import type { RunState } from "../protocol.js";
import { type Collection, collectionNamed, collections, hasKey, prototypes } from "./collections.js";
import { currentOwner } from "./owners.js";
import { type Entry, survey, TOO_LARGE, Uncopyable } from "./survey.js";

const UNNAMED = "some was in a dependency's collection, or in one made after init";

/** A collection in which a run's key was used. It holds state if such a key was written, and two calls used it. */
interface Usage {
  readonly ref: WeakRef<Collection>;
  readonly firstCall: number | undefined;
  isLasting?: boolean;
  isWritten?: boolean;
}

/** The collections that have held entries which are copied, and whether those last longer than their run. */
export const runTables = new WeakMap<object, "runs" | "conversations">();
const runs = new WeakMap<RunScope, RunMemory>();
const usages = new WeakMap<Collection, Usage>();
/** Set while this module uses collections itself. */
let isBusy = false;

function unwatched<T>(work: () => T): T {
  isBusy = true;
  try {
    return work();
  } finally {
    isBusy = false;
  }
}

/** A `copy` replaces whatever this process has for the run. */
export function enterRun(scope: RunScope, toolId: string | undefined, copy: string | undefined): RunMemory {
  const known = runs.get(scope);
  const run = known ?? new RunMemory(scope);
  if (!known) runs.set(scope, run);
  if (toolId) run.ids.add(toolId);
  if (copy) unwatched(() => run.restore(copy, !known));
  return run;
}

export function noteUse(collection: Collection, key: unknown, isWrite: boolean): void {
  const run = currentOwner()?.run;
  if (run && !isBusy && run.owns(key)) unwatched(() => run.note(collection, key, isWrite));
}

export class RunMemory {
  /** An entry under one of these is the run's, whoever made it. */
  readonly ids: Set<string>;
  /** Any other is the run's only if its own calls used it, since a conversation's id may also be some user's. */
  readonly #used = new Map<Usage, Set<unknown>>();
  /** Every key and value in the state, as it was last copied. */
  #parts: readonly unknown[] = [undefined];
  /** Finding that out is slow, so it is done once. */
  #isTooLarge = false;

  constructor(private readonly scope: RunScope) {
    this.ids = new Set([scope.turnId, scope.runId]);
  }

  owns(key: unknown): boolean {
    if (typeof key !== "string") return key === this.scope;
    const { conversationId, tenantId, turnId, runId } = this.scope;
    if (key.length < conversationId.length && key.length < turnId.length && key.length < runId.length)
      return false;
    if (key === conversationId || key.includes(turnId) || key.includes(runId)) return true;
    return hasWord(key, conversationId) && (tenantId === null || hasWord(key, tenantId));
  }

  note(collection: Collection, key: unknown, isWrite = true): void {
    const call = currentOwner()?.id;
    const usage = usages.get(collection) ?? { ref: new WeakRef(collection), firstCall: call };
    usage.isLasting ||= usage.firstCall !== call;
    usage.isWritten ||= isWrite;
    if (isWrite) this.#noteTable(collection, key);
    usages.set(collection, usage);
    this.#used.set(usage, (this.#used.get(usage) ?? new Set()).add(key));
  }

  /** Undefined if nothing has changed since the last time. */
  save(toolId: string | undefined): RunState | undefined {
    if (this.#isTooLarge) return undefined;
    try {
      return unwatched(() => this.#copy(toolId));
    } catch (thrown) {
      this.#parts = [];
      this.#isTooLarge = String(thrown).endsWith(TOO_LARGE);
      // Any other message may quote the state.
      return { problem: thrown instanceof Uncopyable ? thrown.message : "it could not be copied" };
    }
  }

  restore(copy: string, isNewHere: boolean): void {
    const [entries, instances]: [Entry[], [object, string][]] = deserialize(Buffer.from(copy, "base64"));
    for (const [instance, name] of instances) Object.setPrototypeOf(instance, prototypes.get(name) ?? {});
    for (const [name, kind, key] of isNewHere ? [] : this.#find().entries) {
      if (kind === "Object") delete collectionNamed(name, kind)[key as string];
      else collectionNamed(name, kind).delete(key ?? this.scope);
    }
    for (const [name, kind, key, value] of entries) {
      const collection = collectionNamed(name, kind);
      if (kind.endsWith("Map")) collection.set(key ?? this.scope, value);
      else if (kind.endsWith("Set")) collection.add(key ?? this.scope);
      // What an object has under that key is someone else's, and newer.
      else if (!Object.hasOwn(collection, key as string))
        Object.defineProperties(collection, Object.getOwnPropertyDescriptors({ [key as string]: value }));
      if (key === null) continue;
      if (!this.owns(key)) this.ids.add(key);
      else if (kind !== "Object") this.note(collection, key);
    }
    this.#isTooLarge = false;
    // Only a later change is then sent back.
    this.save(undefined);
  }

  #noteTable(collection: Collection, key: unknown): void {
    if (runTables.get(collection) === "conversations") return;
    const isRuns = typeof key !== "string" || [...this.ids].some((id) => key.includes(id));
    runTables.set(collection, isRuns ? "runs" : "conversations");
  }

  #copy(toolId: string | undefined): RunState | undefined {
    if (toolId) this.ids.add(toolId);
    const { entries, unnamed, skipped } = this.#find();
    if (toolId && !entries.some(([, , key]) => key === toolId)) this.ids.delete(toolId);
    const { parts, instances, seen } = survey(entries);
    const problem = unnamed.some((collection) => !seen.has(collection)) ? UNNAMED : skipped;
    parts.push(problem);
    if (parts.length === this.#parts.length && parts.every((part, at) => Object.is(part, this.#parts[at])))
      return undefined;
    this.#parts = parts;
    return { copy: serialize([entries, instances]).toString("base64"), problem };
  }

  /** The run's entries, and the collections that hold others but have no name to be found by. */
  #find(): { entries: Entry[]; unnamed: Collection[]; skipped: string | undefined } {
    const { scope } = this;
    const entries: Entry[] = [];
    const unnamed = new Set<Collection>();
    let skipped: string | undefined;
    for (const [usage, keys] of this.#used) {
      const collection = usage.ref.deref();
      for (const key of keys) if (!collection || !hasKey(collection, key)) keys.delete(key);
      if (!collection || keys.size === 0) this.#used.delete(usage);
      else if (usage.isLasting && usage.isWritten) unnamed.add(collection);
    }
    const inObjects = [scope.conversationId, ...this.ids];
    const inOthers = [scope, ...this.ids];
    for (const [name, { ref, kind, isMember }] of collections) {
      const collection = ref.deref();
      if (!collection) {
        collections.delete(name);
        continue;
      }
      const isObject = kind === "Object";
      const used = isObject ? undefined : this.#used.get(usages.get(collection) as Usage);
      if (used) unnamed.delete(collection);
      for (const key of (isObject
        ? inObjects
        : used
          ? new Set([...inOthers, ...used])
          : inOthers) as string[]) {
        if (isObject ? !Object.hasOwn(collection, key) : !collection.has(key)) continue;
        const value = isObject ? collection[key] : collection.get?.(key);
        this.#noteTable(collection, key);
        const id = typeof key === "string" ? key : null;
        // An LRU cache keeps an index there, which in another process would lead to someone else's value.
        if (isMember && id !== null && typeof value === "number") skipped = `${name} held a bare number`;
        else entries.push([name, kind, id, value]);
      }
    }
    return { entries, unnamed: [...unnamed], skipped };
  }
}

function hasWord(text: string, word: string): boolean {
  const isWordAt = (at: number): boolean =>
    !/[a-z\d]/i.test(text.charAt(at - 1) + text.charAt(at + word.length));
  return text.includes(word) && (isWordAt(text.indexOf(word)) || isWordAt(text.lastIndexOf(word)));
}
