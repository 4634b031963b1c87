import { hash } from "node:crypto";
import type { StoreWrite } from "@vellumai/plugin-api";

interface Operation {
  /** What was read, which keys were written, or which conversation was notified. */
  readonly subject: string;
  /** Of a write: its owners and keys, less the words that an attempt may have made up. */
  readonly form: string | undefined;
  readonly result: unknown;
  /** Makes the write of this attempt that was taken for this one under new keys. */
  held?: () => unknown;
}

/** A word that is long or has a digit, as ids, times and counters do. */
const GENERATED = /[\w-]{10,}|[\w-]{0,9}\d[\w-]*/g;
const MAX_KEY_CHARS = 1024;
const MAX_READS = 1000;

/**
 * What one call has asked of `host.store` and `host.notify`. If the call runs again it gets the same answers,
 * up to its last write or notice, so it decides as it did before and each takes effect once. Values play no part.
 * A write under new keys repeats the next one of its form, unless that one's own keys then come after all.
 */
export class StoreReplay {
  /** By all attempts. */
  readonly #made: Operation[] = [];
  #unrepeated: Operation[] = [];

  run(method: string, query: unknown, work: () => unknown): unknown {
    const writes = method === "write" && Array.isArray(query) ? query.map(Object) : undefined;
    const subject = digest([method, writes?.map(({ key }) => key) ?? query]);
    const at = this.#unrepeated.findIndex((earlier) => earlier.subject === subject);
    if (at >= 0) {
      const [{ held, result }] = this.#unrepeated.splice(at, 1) as [Operation];
      return Promise.resolve(held?.()).then(() => result);
    }
    const form = writes ? digest(writes.map(formOf)) : method === "notify" ? subject : undefined;
    const earlier = form && this.#unrepeated.find((other) => other.form === form && !other.held);
    if (earlier) {
      earlier.held = () => this.run(method, query, work);
      return earlier.result;
    }
    const result = work();
    if (form || this.#made.length < MAX_READS) this.#made.push({ subject, form, result });
    return result;
  }

  /** Begins the next attempt. */
  rewind(): void {
    this.#made.length = this.#made.findLastIndex(({ form }) => form) + 1;
    this.#unrepeated = this.#made.map((operation) => ({ ...operation }));
  }
}

/** A key that is deleted, or must be at some version, was there before and so is not made up. */
function formOf({ key, value, ifVersion, userId, conversationId }: StoreWrite): unknown {
  const mayBeNew = value !== undefined && !ifVersion;
  return [mayBeNew ? `${key}`.slice(0, MAX_KEY_CHARS).replace(GENERATED, "#") : key, userId, conversationId];
}

/** The store itself refuses what is not JSON, in its own words. */
function digest(value: unknown): string {
  try {
    return hash("sha256", JSON.stringify(value));
  } catch {
    return "";
  }
}
