import type { DeltaEvent, RuntimeEvent, StoredEvent } from "@vellumai/plugin-api";

interface Waiting {
  event: RuntimeEvent;
  /** The `seq` of the last stored event that was heard before it; null if none was. */
  after: number | null;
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
  #waiting: Waiting[] = [];
  #size = 0;
  #heard: number | null = null;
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
      this.#heard = event.seq;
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
    if (this.#heard !== null) return;
    this.#heard = seq;
    for (const waiting of this.#waiting) waiting.after = seq;
  }

  /** Weaves the first `count` live events into a page of the log. Those that follow it wait, unless it is the last. */
  merge(page: readonly StoredEvent[], count: number, isLastPage: boolean): RuntimeEvent[] {
    const merged: RuntimeEvent[] = [];
    let taken = 0;
    const takeWhile = (isDue: (waiting: Waiting) => boolean): void => {
      for (; taken < count && isDue(this.#waiting[taken] as Waiting); taken++) {
        const { event, after, size } = this.#waiting[taken] as Waiting;
        this.#size -= size;
        if (!isDraft(event) || (after ?? 0) >= this.#settled) merged.push(event);
      }
    };
    for (const stored of page) {
      takeWhile(({ event, after }) => (after ?? 0) < stored.seq && !mustFollow(event, stored));
      merged.push(stored);
      if (settlesDrafts(stored)) this.#settled = stored.seq;
    }
    if (isLastPage) takeWhile(() => true);
    this.#waiting.splice(0, taken);
    return merged;
  }

  #add(event: RuntimeEvent): void {
    const last = this.#waiting.at(-1);
    const joined = last?.after === this.#heard ? join(last.event, event) : null;
    const size = isDelta(event)
      ? event.text.length + (joined ? 0 : DELTA_OVERHEAD)
      : JSON.stringify(event).length;
    // Once a delta is dropped so is the rest of its reply: a client never shows text with a hole in it.
    this.#isFull ||= this.#size + size > this.#maxSize;
    const isVital = event.type === "reply_discarded" || "exitReason" in event;
    if (isVital ? this.#size > 2 * this.#maxSize : this.#isFull) return;

    this.#size += size;
    if (last && joined) Object.assign(last, { event: joined, size: last.size + size });
    else this.#waiting.push({ event, after: this.#heard, size });
  }
}

function isDelta(event: RuntimeEvent): event is DeltaEvent {
  return event.type === "text_delta" || event.type === "thinking_delta";
}

function isDraft(event: RuntimeEvent): boolean {
  return isDelta(event) || event.type === "reply_discarded";
}

function join(first: RuntimeEvent, second: RuntimeEvent): DeltaEvent | null {
  const canJoin =
    isDelta(first) && isDelta(second) && first.type === second.type && first.runId === second.runId;
  return canJoin ? { ...first, text: first.text + second.text } : null;
}

function settlesDrafts(event: StoredEvent): boolean {
  return "exitReason" in event || (event.type === "message" && event.message.role === "assistant");
}

/** Holds whatever was heard, since the announcement of `stored` may be the one that was lost. */
function mustFollow(live: RuntimeEvent, stored: StoredEvent): boolean {
  if (live.runId !== stored.runId) return isDraft(live) && !settlesDrafts(stored);
  return (
    stored.type === "turn_started" ||
    (isDraft(live) && !settlesDrafts(stored) && stored.type !== "model_call")
  );
}
