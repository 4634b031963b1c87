import type { HookArgument } from "./call.js";
import type { Fields } from "./plain.js";
import { hasIdentity } from "./references.js";

const MAX_READS = 1000;
export const UNSENT = { $: "unsent" };

/** Chooses what to send of a hook's context: all of it at first, and then only the objects that the hook reads. */
export class HookFields {
  /** The hooks that have run to their end. */
  readonly #known = new Set<string>();
  /** Each `HOOK.FIELD` that was ever read. */
  readonly #reads = new Set<string>();

  noteEnd(name: string): void {
    this.#known.add(name);
  }

  noteRead(field: string): void {
    if (this.#reads.size < MAX_READS) this.#reads.add(String(field).slice(0, 100));
  }

  /** Gives `UNSENT` for each field that the child is to ask for, if it ever reads it. */
  choose(name: string, { keys, read }: HookArgument, convert = (value: unknown): unknown => value): Fields {
    const fields: Fields = {};
    for (const key of keys) {
      let value: unknown = UNSENT;
      try {
        value = read(key);
      } catch {
        // It throws again if the child asks for it.
      }
      const isCheap = typeof value !== "object" || value === null || hasIdentity(value);
      const isSent =
        isCheap || (value !== UNSENT && (!this.#known.has(name) || this.#reads.has(`${name}.${key}`)));
      fields[key] = isSent ? convert(value) : UNSENT;
    }
    return fields;
  }
}
