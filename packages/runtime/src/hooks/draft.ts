/** A plugin's own process imports this file, so it imports only types. */
import type { PluginLogger } from "@vellumai/plugin-api";

/** The members of every context that are not data. */
export const HOOK_SERVICES: readonly string[] = ["host", "logger", "broadcast", "signal"];

/** By host, the fields that its plugin has been warned of. */
const warned = new WeakMap<object, Set<string>>();
const MAX_WARNINGS = 20;

/**
 * One hook's view of its fields, the same in the runtime's process and in a plugin's own. A writable field is
 * copied when first read, so a hook pays only for what it opens.
 */
export abstract class Draft {
  /** What the hook is handed. Only this outer object is a proxy, so `structuredClone` takes its fields. */
  readonly context: object = new Proxy(this, traps);
  #opened: Map<string, unknown> | undefined;

  abstract keys(): readonly string[];
  protected abstract get writable(): readonly string[];
  /** A member as earlier hooks left it. */
  protected abstract original(key: string | symbol): unknown;
  protected abstract copy(key: string, value: object): unknown;

  read(key: string | symbol): unknown {
    if (typeof key !== "string") return this.original(key);
    if (this.#opened?.has(key)) return this.#opened.get(key);
    const value = this.original(key);
    if (typeof value !== "object" || value === null || !this.writable.includes(key)) return value;
    const copy = this.copy(key, value);
    this.write(key, copy);
    return copy;
  }

  /** A write to a readonly field has no effect but a warning. */
  write(key: string | symbol, value: unknown): true {
    if (typeof key === "string" && this.writable.includes(key)) {
      this.#opened ??= new Map();
      this.#opened.set(key, value);
    } else if (typeof key === "string") this.#warnOfIgnored(key, value);
    return true;
  }

  /** The writable fields that the hook read, set or returned, as it left them. */
  protected opened(returned: unknown): ReadonlyMap<string, unknown> | undefined {
    if (typeof returned === "object" && returned !== null && returned !== this.context) {
      for (const key of this.writable) {
        if (Object.hasOwn(returned, key)) this.write(key, (returned as Record<string, unknown>)[key]);
      }
      // `(ctx) => (ctx.decision = {...})` returns a field's value, and not fields.
      const isFields =
        returned.constructor === Object && ![...(this.#opened?.values() ?? [])].includes(returned);
      for (const [key, value] of isFields ? Object.entries(returned) : []) {
        if (!this.writable.includes(key)) this.#warnOfIgnored(key, value);
      }
    }
    return this.#opened;
  }

  /** Once for each field. What `{ ...ctx }` carries along unchanged is no mistake. */
  #warnOfIgnored(key: string, value: unknown): void {
    if (key === "config" || HOOK_SERVICES.includes(key) || value === this.original(key)) return;
    const host = this.original("host") as object;
    const known = warned.get(host) ?? new Set();
    if (known.has(key) || known.size === MAX_WARNINGS) return;
    warned.set(host, known.add(key));
    const message = `The hook cannot set "${key}". It can set ${this.writable.join(", ") || "nothing"}.`;
    (this.original("logger") as PluginLogger).warn({ ignoredField: key }, message);
  }

  /** What `console.log` shows. Node finds this on the proxy's target, and calls it on the proxy. */
  [Symbol.for("nodejs.util.inspect.custom")](): object {
    return { ...this };
  }
}

const traps: ProxyHandler<Draft> = {
  get: (draft, key) => draft.read(key),
  set: (draft, key, value) => draft.write(key, value),
  defineProperty: (draft, key, { value }) => draft.write(key, value),
  deleteProperty: (draft, key) => draft.write(key, undefined),
  has: (draft, key) => draft.keys().includes(key as string),
  ownKeys: (draft) => draft.keys(),
  getOwnPropertyDescriptor: (draft, key) =>
    draft.keys().includes(key as string)
      ? { enumerable: true, configurable: true, get: () => draft.read(key) }
      : undefined,
  getPrototypeOf: () => Object.prototype,
  preventExtensions: () => false,
};
