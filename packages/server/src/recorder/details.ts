import type { StepDetail } from "./trace.js";

/** Whose text a detail is. */
export interface Owner {
  readonly conversationId: string;
  readonly turnId: string;
}

interface Kept {
  owner: Owner;
  detail: StepDetail;
  size: number;
}

/** Of a hook that edits a stream piece by piece. */
const MAX_CHANGES = 100;

/** Diffs and requests, in memory only. The oldest go first when they outgrow the bound. */
export class Details {
  readonly #maxSize: number;
  readonly #kept = new Map<string, Kept>();
  /** Messages are frozen and shared between requests, so each is measured once. */
  readonly #sizes = new WeakMap<object, number>();
  #size = 0;

  constructor(maxSize: number) {
    this.#maxSize = maxSize;
  }

  get(key: string): StepDetail | undefined {
    return this.#kept.get(key)?.detail;
  }

  /** Adds to what is known under that key. */
  add(key: string, owner: Owner, more: StepDetail): void {
    const known = this.take(key);
    const changes =
      known?.changes && more.changes && [...known.changes, ...more.changes].slice(0, MAX_CHANGES);
    const detail = { ...known, ...more, ...(changes && { changes }) };
    const size = this.#sizeOf(detail);
    if (size > this.#maxSize) return;
    this.#kept.set(key, { owner, detail, size });
    this.#size += size;
    for (const oldest of this.#kept.keys()) {
      if (this.#size <= this.#maxSize) break;
      this.take(oldest);
    }
  }

  take(key: string): StepDetail | undefined {
    const kept = this.#kept.get(key);
    this.#kept.delete(key);
    this.#size -= kept?.size ?? 0;
    return kept?.detail;
  }

  /** One owner for each turn that has details. */
  owners(): Owner[] {
    return [...new Map([...this.#kept.values()].map(({ owner }) => [owner.turnId, owner])).values()];
  }

  forget(isGone: (owner: Owner) => boolean): void {
    for (const [key, { owner }] of this.#kept) if (isGone(owner)) this.take(key);
  }

  /** Counts shared messages in every detail that has them, so it errs on the high side. */
  #sizeOf(value: unknown): number {
    if (typeof value === "string") return 16 + value.length;
    if (typeof value !== "object" || value === null) return 8;
    let size = this.#sizes.get(value);
    if (size === undefined) {
      size = 32;
      for (const part of Object.values(value)) size += this.#sizeOf(part);
      this.#sizes.set(value, size);
    }
    return size;
  }
}
