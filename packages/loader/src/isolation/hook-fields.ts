import type { HookArgument } from "./call.js";
import type { Encoded } from "./codec.js";
import { hasIdentity, type References } from "./references.js";

const MAX_KNOWN = 1000;

/** Chooses what to send of a hook's context: all of it at first, and then only the objects that the hook reads. */
export class HookFields {
  /** Each hook that has run to its end, and each `HOOK.FIELD` that was ever read. */
  readonly #known = new Set<string>();

  learn(name: string): void {
    if (this.#known.size < MAX_KNOWN) this.#known.add(String(name).slice(0, 100));
  }

  choose(name: string, { keys, read }: HookArgument): Record<string, unknown> {
    const fields: Record<string, unknown> = {};
    for (const key of keys) {
      try {
        const value = read(key);
        const isCheap = typeof value !== "object" || value === null || hasIdentity(value);
        if (isCheap || !this.#known.has(name) || this.#known.has(`${name}.${key}`)) fields[key] = value;
      } catch {
        // It throws again if the child asks for it.
      }
    }
    return fields;
  }

  /** Also says if any field is `unsent`, for the child to ask for. `given` collects the ids of the functions sent. */
  encode(name: string, hook: HookArgument, references: References, given: number[]): [Encoded, boolean] {
    const fields = this.choose(name, hook);
    const encoded: Record<string, Encoded> = {};
    for (const key of hook.keys) {
      encoded[key] = key in fields ? references.encodeField(fields[key], given) : { $: "unsent" };
    }
    return [encoded, hook.keys.some((key) => !(key in fields))];
  }
}
