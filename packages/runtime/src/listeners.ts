import type { RuntimeEvent } from "@vellumai/plugin-api";
import type { Logger } from "./api/options.js";
import { AgentError, traceOf } from "./errors/errors.js";

type Listener = (event: RuntimeEvent) => unknown;

/** Those who hear every event, or every one of a tenant's. One that throws or rejects harms nobody. */
export class Listeners {
  readonly #logger: Logger;
  /** By tenant. Each list is replaced, never changed, so that subscribing during an event is safe. */
  readonly #entries = new Map<string | null, readonly { listener: Listener }[]>();

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  subscribe(listener: Listener, tenantId: string | null): () => void {
    if (typeof listener !== "function") {
      throw new AgentError("invalid_input", "subscribe() takes a function.");
    }
    const entry = { listener };
    this.#entries.set(tenantId, [...(this.#entries.get(tenantId) ?? []), entry]);
    return () => {
      const others = this.#entries.get(tenantId)?.filter((other) => other !== entry);
      if (others?.length) this.#entries.set(tenantId, others);
      else this.#entries.delete(tenantId);
    };
  }

  emit(event: RuntimeEvent): void {
    this.#tell(null, event);
    if (event.tenantId) this.#tell(event.tenantId, event);
  }

  #tell(tenantId: string | null, event: RuntimeEvent): void {
    for (const { listener } of this.#entries.get(tenantId) ?? []) {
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
