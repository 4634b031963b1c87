import type { RuntimeEvent, StoredEvent } from "@vellumai/plugin-api";
import { isDelta, join } from "./drafts.js";

/** Where live events fall: between the `seq`s of the stored events that were heard around them. */
interface Gap {
  after: number | null;
  before: number;
}

interface Waiting {
  event: RuntimeEvent;
  gap: Gap;
  size: number;
}

/** What a delta costs besides its text. */
const DELTA_OVERHEAD = 200;

/**
 * One client's unsent live events, each with its place among the stored ones. Stored events are only
 * noted: they are read from the log, so they cost nothing here and none can be lost.
 */
export class Backlog {
  /** Set when the log may hold something that has to go out first. */
  isBehind = true;
  readonly #maxSize: number;
  readonly #waiting: Waiting[] = [];
  #size = 0;
  #gap: Gap = { after: null, before: Number.POSITIVE_INFINITY };
  #liveRunId: string | undefined;
  #isFull = false;
  /** The `seq` of the last event sent that replaces the deltas before it. */
  #settled = 0;

  constructor(maxSize: number) {
    this.#maxSize = maxSize;
  }

  get length(): number {
    return this.#waiting.length;
  }

  hear(event: RuntimeEvent): void {
    if ("seq" in event && event.seq > 0) {
      this.anchor(event.seq - 1);
      this.#gap.before = event.seq;
      this.#gap = { after: event.seq, before: Number.POSITIVE_INFINITY };
      this.#liveRunId = undefined;
      this.#isFull = false;
      this.isBehind = true;
      return;
    }
    // A relay may have dropped the stored events that lead up to this one.
    if (event.runId === undefined || event.runId !== this.#liveRunId) this.isBehind = true;
    this.#liveRunId = event.runId;
    this.#add(event);
  }

  /** Places the live events that came before any stored one. Only the first call counts. */
  anchor(seq: number): void {
    this.#gap.after ??= seq;
  }

  /** Weaves up to `count` live events into a page of the log, with those after it if `withTail`. */
  merge(page: readonly StoredEvent[], count: number, withTail: boolean): RuntimeEvent[] {
    const merged: RuntimeEvent[] = [];
    let taken = 0;
    const takeUpTo = (stored?: StoredEvent): void => {
      for (; taken < count; taken++) {
        const waiting = this.#waiting[taken] as Waiting;
        if (stored && !isDue(waiting, stored)) return;
        this.#size -= waiting.size;
        if (!this.#isStale(waiting, stored)) merged.push(waiting.event);
      }
    };
    for (const stored of page) {
      takeUpTo(stored);
      merged.push(stored);
      if (settlesDrafts(stored)) this.#settled = stored.seq;
    }
    if (withTail) takeUpTo();
    this.#waiting.splice(0, taken);
    return merged;
  }

  /** A draft is dropped if its reply has been sent, or if lost announcements leave its reply in doubt. */
  #isStale({ event, gap }: Waiting, next?: StoredEvent): boolean {
    return (
      isDraft(event) && ((gap.after ?? 0) < this.#settled || (next !== undefined && gap.before > next.seq))
    );
  }

  #add(event: RuntimeEvent): void {
    const last = this.#waiting.at(-1);
    const joined = last?.gap === this.#gap ? join(last.event, event) : null;
    const size = isDelta(event)
      ? event.text.length + (joined ? 0 : DELTA_OVERHEAD)
      : JSON.stringify(event).length;
    // Once a delta is dropped so is the rest of its reply: a client never shows text with a hole in it.
    this.#isFull ||= this.#size + size > this.#maxSize;
    const isVital = event.type === "reply_discarded" || "exitReason" in event;
    if (isVital ? this.#size > 2 * this.#maxSize : this.#isFull) return;

    this.#size += size;
    if (last && joined) Object.assign(last, { event: joined, size: last.size + size });
    else this.#waiting.push({ event, gap: this.#gap, size });
  }
}

function isDue({ event, gap }: Waiting, stored: StoredEvent): boolean {
  if ((gap.after ?? 0) >= stored.seq) return false;
  if (gap.before <= stored.seq) return true;
  if (isDraft(event)) return settlesDrafts(stored);
  return stored.type !== "turn_started" || stored.runId !== event.runId;
}

function isDraft(event: RuntimeEvent): boolean {
  return isDelta(event) || event.type === "reply_discarded";
}

function settlesDrafts(event: StoredEvent): boolean {
  return "exitReason" in event || (event.type === "message" && event.message.role === "assistant");
}
