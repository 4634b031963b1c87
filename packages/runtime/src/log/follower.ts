import type { RuntimeEvent, StoredEvent } from "@vellumai/plugin-api";
import { isDelta, joinDeltas } from "./events.js";

const PAGE_LENGTH = 50;
/** What a delta costs besides its text. */
const DELTA_OVERHEAD = 200;

/** Where live events fall: between the `seq`s of the stored events that were heard around them. */
interface Gap {
  after: number | null;
  before: number;
}

interface LiveEvent {
  event: RuntimeEvent;
  gap: Gap;
  size: number;
}

export interface FollowedLog {
  read(query: { after: number; limit: number }): Promise<readonly StoredEvent[]>;
  /** Called after each read. It throws if what has been heard or read until now must not go out. */
  confirm?(): Promise<void>;
}

/**
 * One reader's place in a conversation. It merges the events that are heard live with those in the log, so
 * that every stored event comes once and in order, whichever announcements were lost, and no delta comes
 * after the reply that replaces it.
 */
export class Follower {
  /** The `seq` of the last stored event given out. */
  #cursor: number;
  /** The `seq` of the last event given out that replaces the deltas before it. */
  #settled = 0;
  /** Set when the log may hold something that has to go out first. */
  #isBehind = false;
  /** Stored events that were heard with none missing before them, and so need no read. */
  #stored: StoredEvent[] = [];
  readonly #live: LiveEvent[] = [];
  #gap: Gap = { after: null, before: Infinity };
  #liveRunId: string | undefined;
  readonly #maxSize: number;
  #size = 0;
  #isFull = false;
  #pageLength = PAGE_LENGTH;

  /** `maxSize`, in characters, bounds what a reader that has stalled can hold on to. */
  constructor({ after = 0, maxSize = Infinity }: { after?: number; maxSize?: number }) {
    this.#cursor = after;
    this.#maxSize = maxSize;
  }

  get hasMore(): boolean {
    return this.#isBehind || this.#stored.length + this.#live.length > 0;
  }

  /** Has the log read again, from `after` if that is given. */
  poll(after: number = this.#cursor): void {
    this.#cursor = after;
    this.#isBehind = true;
  }

  /** Places the live events that came before any stored one. Only the first call counts. */
  anchor(seq: number): void {
    this.#gap.after ??= seq;
  }

  /** `previous`, the `seq` of the stored event before this one, spares a read if that one is known. */
  hear(event: RuntimeEvent, previous?: number): void {
    const isNext =
      previous !== undefined && previous <= Math.max(this.#cursor, this.#stored.at(-1)?.seq ?? 0);
    if ("seq" in event && event.seq > 0) {
      this.anchor(event.seq - 1);
      this.#gap.before = event.seq;
      this.#gap = { after: event.seq, before: Infinity };
      this.#liveRunId = undefined;
      this.#isFull = false;
      if (isNext) this.#stored.push(event);
      else this.#isBehind = true;
      return;
    }
    if (previous !== undefined) this.anchor(previous);
    // A relay may have dropped the stored events that lead up to this one.
    if (!isNext && (event.runId === undefined || event.runId !== this.#liveRunId)) this.#isBehind = true;
    this.#liveRunId = event.runId;
    this.#add(event);
  }

  /**
   * The events that can go out now. `isAtEnd` says that the log was read to its end. With `isLast`, live
   * events are not kept back for stored ones that may yet come.
   */
  async next(log: FollowedLog, isLast = false): Promise<{ events: RuntimeEvent[]; isAtEnd: boolean }> {
    if (!this.#isBehind)
      return { events: this.#merge(this.#stored.splice(0), this.#live.length, true), isAtEnd: false };
    this.#isBehind = false;
    try {
      const { page, isAtEnd } = await this.#read(log);
      const confirmed = this.#live.length;
      await log.confirm?.();
      this.#isBehind ||= !isAtEnd;
      const withTail = (!this.#isBehind && this.#stored.length === 0) || (isLast && isAtEnd);
      return { events: this.#merge(page, confirmed, withTail), isAtEnd };
    } catch (thrown) {
      this.#isBehind = true;
      throw thrown;
    }
  }

  /** Keeps only as much of a page as `maxSize` allows, and at least one event. */
  async #read(log: FollowedLog): Promise<{ page: readonly StoredEvent[]; isAtEnd: boolean }> {
    const events = await log.read({ after: this.#cursor, limit: this.#pageLength });
    let size = 0;
    const filledAt = events.findIndex((event) => {
      size += this.#sizeOf(event);
      return size > this.#maxSize;
    });
    const page = filledAt < 0 ? events : events.slice(0, filledAt + 1);
    const isAtEnd = page.length === events.length && events.length < this.#pageLength;
    this.#pageLength = filledAt < 0 ? Math.min(this.#pageLength * 2, PAGE_LENGTH) : page.length;
    return { page, isAtEnd };
  }

  /** Puts up to `count` live events among the stored ones, with those that come after if `withTail`. */
  #merge(page: readonly StoredEvent[], count: number, withTail: boolean): RuntimeEvent[] {
    const merged: RuntimeEvent[] = [];
    let taken = 0;
    const takeUpTo = (stored?: StoredEvent): void => {
      for (; taken < count; taken++) {
        const live = this.#live[taken] as LiveEvent;
        if (stored && !comesBefore(live, stored)) return;
        this.#size -= live.size;
        if (!this.#isStale(live, stored)) merged.push(live.event);
      }
    };
    for (const stored of page) {
      if (stored.seq <= this.#cursor) continue;
      takeUpTo(stored);
      merged.push(stored);
      this.#cursor = stored.seq;
      if (settlesDrafts(stored)) this.#settled = stored.seq;
    }
    if (withTail) takeUpTo();
    this.#live.splice(0, taken);
    return merged;
  }

  /** A draft is dropped if its reply has gone out, or if lost announcements leave its reply in doubt. */
  #isStale({ event, gap }: LiveEvent, next?: StoredEvent): boolean {
    return (
      isDraft(event) && ((gap.after ?? 0) < this.#settled || (next !== undefined && gap.before > next.seq))
    );
  }

  #add(event: RuntimeEvent): void {
    const last = this.#live.at(-1);
    const joined = last?.gap === this.#gap ? joinDeltas(last.event, event) : null;
    const size = isDelta(event) ? event.text.length + (joined ? 0 : DELTA_OVERHEAD) : this.#sizeOf(event);
    // Once a delta is dropped so is the rest of its reply: a reader never shows text with a hole in it.
    this.#isFull ||= this.#size + size > this.#maxSize;
    const isVital = event.type === "reply_discarded" || "exitReason" in event;
    if (isVital ? this.#size > 2 * this.#maxSize : this.#isFull) return;

    this.#size += size;
    if (last && joined) Object.assign(last, { event: joined, size: last.size + size });
    else this.#live.push({ event, gap: this.#gap, size });
  }

  #sizeOf(event: RuntimeEvent): number {
    return Number.isFinite(this.#maxSize) ? JSON.stringify(event).length : 0;
  }
}

function comesBefore({ event, gap }: LiveEvent, stored: StoredEvent): boolean {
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
