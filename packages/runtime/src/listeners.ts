import type { RuntimeEvent } from "@vellumai/plugin-api";
import type { Logger } from "./api/options.js";
import { AgentError, traceOf } from "./errors/errors.js";

type Listener = (event: RuntimeEvent) => unknown;

/** Those who hear every event. One that throws or rejects harms nobody. */
export class Listeners {
  readonly #logger: Logger;
  /** Replaced, never changed, so that subscribing during an event is safe. */
  #entries: readonly { listener: Listener }[] = [];

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  subscribe(listener: Listener): () => void {
    if (typeof listener !== "function") {
      throw new AgentError("invalid_input", "subscribe() takes a function.");
    }
    const entry = { listener };
    this.#entries = [...this.#entries, entry];
    return () => {
      this.#entries = this.#entries.filter((other) => other !== entry);
    };
  }

  emit(event: RuntimeEvent): void {
    for (const { listener } of this.#entries) {
      try {
        const returned = listener(event);
        if (returned instanceof Promise) returned.catch((thrown) => this.#warn(event, thrown));
      } catch (thrown) {
        this.#warn(event, thrown);
      }
    }
  }

  #warn({ type, conversationId }: RuntimeEvent, thrown: unknown): void {
    this.#logger.warn(
      { conversationId, event: type, ...traceOf(thrown) },
      "An event listener threw, and was ignored.",
    );
  }
}
