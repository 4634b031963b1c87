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

type Reference = { type: "reference"; tenantId?: string | null; conversationId: string; seq: number };

/** A sender's runs whose current reply has been heard from its start, each with its last `seq`. */
type Runs = Map<string | undefined, number | undefined>;

type Batch = { number: number; items: readonly (RuntimeEvent | Reference)[] };

/** Publishes this process's events in order, one batch at a time. A batch that fails is not sent again. */
export class Outlet {
  readonly sender = randomUUID();
  readonly #queue: Pick<Queue, "notify">;
  readonly #warn: Warn;
  #waiting: string[] = [];
  #waitingLength = 0;
  #lastBatch: Promise<void> = Promise.resolve();
  #batchNumber = 0;
  #hasDropped = false;
  #isMuted = false;
  #isClosed = false;

  constructor(queue: Pick<Queue, "notify">, warn: Warn) {
    this.#queue = queue;
    this.#warn = warn;
  }

  add(event: RuntimeEvent): void {
    if (this.#isMuted || this.#isClosed) return;
    this.#hasDropped ||= this.#waitingLength > MAX_WAITING_LENGTH;
    if (this.#hasDropped) return;
    const text = serialise(event);
    this.#waitingLength += text.length;
    if (this.#waiting.push(text) === 1) {
      this.#lastBatch = this.#lastBatch.then(() => nextTick()).then(() => this.#send());
    }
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
    const message = `{"number":${this.#batchNumber},"items":[${this.#waiting.join()}]}`;
    // A number is skipped for what was dropped, so that receivers see the gap.
    this.#batchNumber += this.#hasDropped ? 2 : 1;
    this.#hasDropped = false;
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
  readonly #senders = new Map<string, { nextNumber: number; runs: Runs }>();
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
      .then(() => this.#deliver(whole.sender, JSON.parse(whole.message)))
      .catch((error) => this.#warn("Events from another process could not be read.", error));
  }

  async #deliver(sender: string, { number, items }: Batch): Promise<void> {
    const known = this.#senders.get(sender);
    const runs: Runs = known?.nextNumber === number ? known.runs : new Map();
    for (const item of items) {
      const event = item.type === "reference" ? await this.#fetch(item) : item;
      if (event) this.#pass(event, runs);
      else runs.clear();
    }
    if (runs.size > 0) this.#senders.set(sender, { nextNumber: number + 1, runs });
    else this.#senders.delete(sender);
  }

  /** Text with a hole in it can say the opposite, so after a gap a run's deltas wait for its next reply. */
  #pass(event: RuntimeEvent, runs: Runs): void {
    const { type, runId } = event;
    const isWhole = runs.has(runId);
    const previous = runs.get(runId);
    if (type.endsWith("_delta") && !isWhole) return;
    this.#outlet.muted(() => this.#runtime.receive(event, previous));

    const opensReply = type === "turn_started" || type === "message" || type === "reply_discarded";
    if (type === "turn_completed" || type === "turn_failed") runs.delete(runId);
    else if (opensReply || (isWhole && "seq" in event)) {
      runs.set(runId, "seq" in event ? event.seq : previous);
    }
  }

  /** Undefined if it has been deleted since, or cannot be read now. */
  async #fetch({ tenantId, conversationId, seq }: Reference): Promise<RuntimeEvent | undefined> {
    const events = await (tenantId ? this.#runtime.tenant(tenantId) : this.#runtime).conversations
      .events(conversationId, { after: seq - 1, before: seq + 1 })
      .catch((error) => {
        if (!AgentError.is(error, "conversation_not_found")) {
          this.#warn("An event could not be read from the log.", error);
        }
        return [];
      });
    return events[0] && tenantId ? { ...events[0], tenantId } : events[0];
  }
}

function serialise(event: RuntimeEvent): string {
  const text = JSON.stringify(event);
  if (text.length <= MAX_INLINE_LENGTH || !("seq" in event) || event.seq === 0) return text;
  return JSON.stringify({
    type: "reference",
    tenantId: event.tenantId,
    conversationId: event.conversationId,
    seq: event.seq,
  } satisfies Reference);
}
