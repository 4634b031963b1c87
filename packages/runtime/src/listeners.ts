import type { RuntimeEvent } from "@vellumai/plugin-api";
import type { Logger } from "./api/options.js";
import { AgentError, traceOf } from "./errors/errors.js";

type Listener = (event: RuntimeEvent) => unknown;

/** Those who hear every event, or every one of a tenant's. One that throws or rejects harms nobody. */
export class Listeners {
  /** By tenant. Each list is replaced, never changed, so that subscribing during an event is safe. */
  readonly #lists = new Map<string | null, readonly Listener[]>();

  constructor(private readonly logger: Logger) {}

  subscribe(listener: Listener, tenantId: string | null): () => void {
    const { logger } = this;
    if (typeof listener !== "function")
      throw new AgentError("invalid_input", "subscribe() takes a function.");
    const warn = ({ type: event, conversationId }: RuntimeEvent, thrown: unknown): void =>
      logger.warn({ conversationId, event, ...traceOf(thrown) }, "An event listener threw, and was ignored.");
    const guarded: Listener = (event) => {
      try {
        const returned = listener(event);
        if (returned instanceof Promise) returned.catch((thrown) => warn(event, thrown));
      } catch (thrown) {
        warn(event, thrown);
      }
    };
    this.#lists.set(tenantId, [...(this.#lists.get(tenantId) ?? []), guarded]);
    return () => {
      const others = this.#lists.get(tenantId)?.filter((other) => other !== guarded);
      if (others?.length) this.#lists.set(tenantId, others);
      else this.#lists.delete(tenantId);
    };
  }

  emit(event: RuntimeEvent): void {
    for (const listener of this.#lists.get(null) ?? []) listener(event);
    if (event.tenantId) for (const listener of this.#lists.get(event.tenantId) ?? []) listener(event);
  }
}
