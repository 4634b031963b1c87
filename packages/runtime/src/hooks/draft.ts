import type { HookBroadcast, HookChange } from "@vellumai/plugin-api";
import type { Logger } from "../api/options.js";
import { within } from "../errors/shape.js";
import { deepFreeze, NONE, thaw } from "../history/plain.js";
import type { Attempt } from "../waiting/attempt.js";
import { latch } from "./fields.js";
import type { BoundHook, HookSite } from "./pipeline.js";

export type Values = Readonly<Record<string, unknown>>;

const STAMPED = ["logger", "broadcast", "signal"];

/**
 * One hook's private view of the committed values. A writable field is copied when it is first read, so
 * a hook pays only for what it opens. The context is a proxy of this; its fields are plain data.
 */
export class Draft {
  readonly #hook: BoundHook;
  readonly #site: HookSite;
  readonly #values: Values;
  readonly #attempt: Attempt;
  #opened: Map<string, unknown> | undefined;
  #logger: Logger | undefined;

  constructor(hook: BoundHook, site: HookSite, values: Values, attempt: Attempt) {
    this.#hook = hook;
    this.#site = site;
    this.#values = values;
    this.#attempt = attempt;
  }

  keys(): string[] {
    return [...Object.keys(this.#values), ...STAMPED];
  }

  read(key: string): unknown {
    if (this.#opened?.has(key)) return this.#opened.get(key);
    const value = this.#values[key];
    if (value === undefined) return this.#stamped(key);
    if (typeof value !== "object" || value === null || !this.#hook.rules.has(key)) return value;
    const copy = thaw(value);
    this.write(key, copy);
    return copy;
  }

  /** A write to any other field has no effect. */
  write(key: string, value: unknown): void {
    if (!this.#hook.rules.has(key)) return;
    this.#opened ??= new Map();
    this.#opened.set(key, value);
  }

  /** Merges what the hook returned, and gives what changed. Throws if any field is malformed. */
  commit(returned: unknown): readonly HookChange[] {
    if (typeof returned === "object" && returned !== null) {
      for (const key of this.#hook.rules.keys())
        if (Object.hasOwn(returned, key)) this.write(key, (returned as Values)[key]);
    }
    if (!this.#opened) return NONE;

    const changes: HookChange[] = [];
    for (const [field, draft] of this.#opened) {
      const rule = this.#hook.rules.get(field);
      const before = this.#values[field];
      try {
        const after = rule?.(draft, before as never);
        // Setting a latch that is already set still makes the plugin answerable for it.
        if (after !== before || (rule === latch && draft === true)) changes.push({ field, before, after });
      } catch (thrown) {
        throw within(field, thrown);
      }
    }
    return changes;
  }

  /** What `console.log` shows. Node calls this on the proxy. */
  [Symbol.for("nodejs.util.inspect.custom")](): object {
    return { ...this };
  }

  #stamped(key: string): unknown {
    if (key === "signal") return this.#attempt.signal;
    if (key === "broadcast") return this.#broadcast.bind(this) satisfies HookBroadcast;
    if (key !== "logger") return undefined;
    const { conversationId, turnId: requestId } = this.#site.ids;
    const { plugin, name: hook } = this.#hook;
    this.#logger ??= this.#site.pipeline.services.logger.child({ plugin, hook, conversationId, requestId });
    return this.#logger;
  }

  #broadcast(detail: Record<string, unknown>): void {
    if (this.#attempt.isOver) return;
    const { name: hookName, ownerKind: kind, plugin: id } = this.#hook;
    const event = { type: "hook_event", ...this.#site.ids, hookName, owner: { kind, id } } as const;
    this.#site.pipeline.services.emit(deepFreeze({ ...event, detail: asJsonObject(detail) }));
  }
}

const traps: ProxyHandler<Draft> = {
  get: (draft, key) => (typeof key === "string" ? draft.read(key) : undefined),
  set: (draft, key, value) => write(draft, key, value),
  defineProperty: (draft, key, { value }) => write(draft, key, value),
  deleteProperty: (draft, key) => write(draft, key, undefined),
  has: (draft, key) => draft.keys().includes(key as string),
  ownKeys: (draft) => draft.keys(),
  getOwnPropertyDescriptor: (draft, key) =>
    draft.keys().includes(key as string)
      ? { enumerable: true, configurable: true, get: () => draft.read(key as string) }
      : undefined,
  getPrototypeOf: () => Object.prototype,
  preventExtensions: () => false,
};

function write(draft: Draft, key: string | symbol, value: unknown): true {
  if (typeof key === "string") draft.write(key, value);
  return true;
}

export function contextOf(draft: Draft): object {
  return new Proxy(draft, traps);
}

function asJsonObject(detail: unknown): Record<string, unknown> {
  try {
    const json = JSON.stringify(detail);
    if (json.startsWith("{")) return JSON.parse(json);
  } catch {
    // Answered below: a broadcast never throws.
  }
  return { unserializableDetail: true };
}
