import { randomUUID } from "node:crypto";
import { setImmediate as nextTick } from "node:timers/promises";
import type { RuntimeEvent } from "@vellumai/plugin-api";
import { relayedEvents } from "@vellumai/runtime/internal";
import { toFrames } from "./frames.js";
import type { Queue } from "./queue.js";
import type { Warn } from "./warn.js";

/** A longer stored event travels as its place in the log. */
const MAX_INLINE_LENGTH = 32_768;
/** While the database stalls, events past this much text are dropped. Stored ones stay in the log. */
const MAX_WAITING_LENGTH = 16 * 1024 * 1024;

export type Reference = { type: "reference"; tenantId?: string | null; conversationId: string; seq: number };

export type Batch = { number: number; items: readonly (RuntimeEvent | Reference)[] };

/** Publishes this process's events in order, one batch at a time. A batch that fails is not sent again. */
export class Publisher {
  readonly sender = randomUUID();
  #waiting: string[] = [];
  #waitingLength = 0;
  #lastBatch: Promise<void> = Promise.resolve();
  #batchNumber = 0;
  #hasDropped = false;
  #isClosed = false;

  constructor(
    private readonly queue: Pick<Queue, "notify">,
    private readonly warn: Warn,
  ) {}

  add(event: RuntimeEvent): void {
    if (this.#isClosed || relayedEvents.has(event)) return;
    this.#hasDropped ||= this.#waitingLength > MAX_WAITING_LENGTH;
    if (this.#hasDropped) return;
    const text = serialise(event);
    this.#waitingLength += text.length;
    if (this.#waiting.push(text) === 1) {
      this.#lastBatch = this.#lastBatch.then(() => nextTick()).then(() => this.#send());
    }
  }

  /** Resolves when everything added so far has gone out, or failed to. */
  flush(): Promise<void> {
    return this.#lastBatch;
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.flush();
  }

  async #send(): Promise<void> {
    const message = `{"number":${this.#batchNumber},"items":[${this.#waiting.join()}]}`;
    // A number is skipped for what was dropped, so that receivers see the gap.
    this.#batchNumber += this.#hasDropped ? 2 : 1;
    this.#hasDropped = false;
    this.#waiting = [];
    this.#waitingLength = 0;
    await this.queue
      .notify(toFrames(this.sender, message))
      .catch((error) =>
        this.warn("Events could not be published. The stored ones can be read from the log.", error),
      );
  }
}

function serialise(event: RuntimeEvent): string {
  const text = JSON.stringify(event);
  if (text.length <= MAX_INLINE_LENGTH || !("seq" in event) || event.seq === 0) return text;
  const { tenantId, conversationId, seq } = event;
  return JSON.stringify({ type: "reference", tenantId, conversationId, seq } satisfies Reference);
}
