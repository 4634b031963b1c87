import { hash } from "node:crypto";
import type { StoreWrite } from "@vellumai/plugin-api";

interface Operation {
  /** What was read, or which keys were written. */
  readonly subject: string;
  /** Of a write: the whole batch, less the parts that each attempt makes afresh. */
  readonly outline: string | undefined;
  readonly result: unknown;
}

/** UUIDs, times and random numbers. */
const GENERATED = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\d{4}-\d\d-\d\dT[\d:.]+Z|\d{12,}/g;
const MAX_READS = 1000;
const MAX_OUTLINE = 10_000;

/**
 * What one call has asked of `host.store`. If the call runs again it gets the same answers, up to its last
 * write, so it decides as it did before and each write takes effect once.
 */
export class StoreReplay {
  #earlier: Operation[] = [];
  #made: Operation[] = [];

  run(method: string, [query]: readonly unknown[], work: () => unknown): unknown {
    const isWrite = method === "write";
    const keys = isWrite && Array.isArray(query) && query.map((write?: StoreWrite) => write?.key);
    const subject = digest(toJson([method, keys || query]));
    const outline = isWrite ? digest(toJson(query).slice(0, MAX_OUTLINE).replace(GENERATED, "")) : undefined;

    let at = this.#earlier.findIndex((earlier) => earlier.subject === subject);
    if (at < 0 && outline) at = this.#earlier.findIndex((earlier) => earlier.outline === outline);
    const operation = at < 0 ? { subject, outline, result: work() } : this.#earlier.splice(at, 1)[0];
    if (isWrite || this.#made.length < MAX_READS) this.#made.push(operation as Operation);
    return operation?.result;
  }

  /** Begins the next attempt. */
  rewind(): void {
    const all = [...this.#made, ...this.#earlier];
    this.#earlier = all.slice(0, all.findLastIndex(({ outline }) => outline !== undefined) + 1);
    this.#made = [];
  }
}

function digest(text: string): string {
  return hash("sha256", text);
}

/** The store itself refuses what is not JSON, in its own words. */
function toJson(value: unknown): string {
  try {
    return JSON.stringify(value) ?? "";
  } catch {
    return "";
  }
}
