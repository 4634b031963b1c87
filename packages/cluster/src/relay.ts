import { randomUUID } from "node:crypto";
import { setImmediate as nextTick } from "node:timers/promises";
import type { RuntimeEvent } from "@vellumai/plugin-api";
import { AgentError, type Runtime } from "@vellumai/runtime";
import { Assembler, toFrames } from "./frames.js";
import type { Queue } from "./queue.js";
import type { Warn } from "./warn.js";

/** A longer stored event travels as its place in the log. */
const MAX_INLINE_LENGTH = 32_768;
/** While the database stalls, events past this much text are dropped. Stored ones stay in the log. */
const MAX_WAITING_LENGTH = 16 * 1024 * 1024;

type Reference = { type: "reference"; conversationId: string; seq: number };

/** Publishes this process's events in order, one batch at a time. A batch that fails is not sent again. */
export class Outlet {
  readonly sender = randomUUID();
  readonly #queue: Pick<Queue, "notify">;
  readonly #warn: Warn;
  #waiting: string[] = [];
  #waitingLength = 0;
  #lastBatch: Promise<void> = Promise.resolve();
  #isMuted = false;
  #isClosed = false;

  constructor(queue: Pick<Queue, "notify">, warn: Warn) {
    this.#queue = queue;
    this.#warn = warn;
  }

  add(event: RuntimeEvent): void {
    if (this.#isMuted || this.#isClosed || this.#waitingLength > MAX_WAITING_LENGTH) return;
    const text = serialise(event);
    this.#waitingLength += text.length;
    if (this.#waiting.push(text) === 1)
      this.#lastBatch = this.#lastBatch.then(() => nextTick()).then(() => this.#send());
  }

  /** Keeps the events that `deliver` announces, which came from elsewhere, from going out again. */
  muted(deliver: () => void): void {
    this.#isMuted = true;
    try {
      deliver();
    } finally {
      this.#isMuted = false;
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
    const message = `[${this.#waiting.join()}]`;
    this.#waiting = [];
    this.#waitingLength = 0;
    await this.#queue
      .notify(toFrames(this.sender, message))
      .catch((error) =>
        this.#warn("Events could not be published. The stored ones can be read from the log.", error),
      );
  }
}

/** Gives other processes' events to a runtime, in the order in which they were published. */
export class Inlet {
  readonly #runtime: Runtime;
  readonly #outlet: Outlet;
  readonly #warn: Warn;
  readonly #assembler = new Assembler();
  #delivered: Promise<void> = Promise.resolve();

  constructor(runtime: Runtime, outlet: Outlet, warn: Warn) {
    this.#runtime = runtime;
    this.#outlet = outlet;
    this.#warn = warn;
  }

  hear(frame: string): void {
    const whole = this.#assembler.add(frame);
    if (!whole || whole.sender === this.#outlet.sender) return;
    this.#delivered = this.#delivered
      .then(() => this.#deliver(JSON.parse(whole.message)))
      .catch((error) => this.#warn("Events from another process could not be read.", error));
  }

  async #deliver(batch: readonly (RuntimeEvent | Reference)[]): Promise<void> {
    for (const item of batch) {
      const event = item.type === "reference" ? await this.#fetch(item) : item;
      if (event) this.#outlet.muted(() => this.#runtime.receive(event));
    }
  }

  /** Undefined if it has been deleted since. */
  async #fetch({ conversationId, seq }: Reference): Promise<RuntimeEvent | undefined> {
    const events = await this.#runtime.conversations
      .events(conversationId, { after: seq - 1, before: seq + 1 })
      .catch((error) => (AgentError.is(error, "conversation_not_found") ? [] : Promise.reject(error)));
    return events[0];
  }
}

function serialise(event: RuntimeEvent): string {
  const text = JSON.stringify(event);
  if (text.length <= MAX_INLINE_LENGTH || !("seq" in event) || event.seq === 0) return text;
  return JSON.stringify({
    type: "reference",
    conversationId: event.conversationId,
    seq: event.seq,
  } satisfies Reference);
}
