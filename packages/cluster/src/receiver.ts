import type { RuntimeEvent } from "@vellumai/plugin-api";
import { AgentError, type Runtime } from "@vellumai/runtime";
import { Assembler } from "./frames.js";
import type { Batch, Reference } from "./publisher.js";
import type { Warn } from "./warn.js";

/** A sender's runs whose current reply has been heard from its start, each with its last `seq`. */
type Runs = Map<string | undefined, number | undefined>;

/** Gives other processes' events to a runtime, in the order in which they were published. */
export class Receiver {
  readonly #senders = new Map<string, { nextNumber: number; runs: Runs }>();
  readonly #assembler = new Assembler();
  #delivered: Promise<void> = Promise.resolve();

  constructor(
    private readonly runtime: Runtime,
    private readonly ownSender: string,
    private readonly warn: Warn,
  ) {}

  hear(frame: string): void {
    const whole = this.#assembler.add(frame);
    if (!whole || whole.sender === this.ownSender) return;
    this.#delivered = this.#delivered
      .then(() => this.#deliver(whole.sender, JSON.parse(whole.message)))
      .catch((error) => this.warn("Events from another process could not be read.", error));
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
    this.runtime.receive(event, previous);

    const opensReply = type === "turn_started" || type === "message" || type === "reply_discarded";
    if (type === "turn_completed" || type === "turn_failed") runs.delete(runId);
    else if (opensReply || (isWhole && "seq" in event)) {
      runs.set(runId, "seq" in event ? event.seq : previous);
    }
  }

  /** Undefined if it has been deleted since, or cannot be read now. */
  async #fetch({ tenantId, conversationId, seq }: Reference): Promise<RuntimeEvent | undefined> {
    const events = await (tenantId ? this.runtime.tenant(tenantId) : this.runtime).conversations
      .events(conversationId, { after: seq - 1, before: seq + 1 })
      .catch((error) => {
        if (!AgentError.is(error, "conversation_not_found")) {
          this.warn("An event could not be read from the log.", error);
        }
        return [];
      });
    return events[0] && tenantId ? { ...events[0], tenantId } : events[0];
  }
}
