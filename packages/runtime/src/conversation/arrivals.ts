import type { DeletionTarget } from "../store/store.js";
import { Cancellation } from "../waiting/cancellation.js";

interface Arrival {
  readonly conversationId: string;
  readonly userId: string | null;
  readonly cancellation: Cancellation;
  readonly stored: Promise<void>;
}

/** Messages on their way to the store, which slow `user-input` hooks must not reorder. */
export class Arrivals {
  readonly #all = new Set<Arrival>();
  readonly #latest = new Map<string, Arrival>();

  /** Runs `store` once the conversation's earlier messages are through. */
  admit(
    conversationId: string,
    userId: string | null,
    store: (cancellation: Cancellation) => Promise<void>,
  ): Promise<void> {
    // By user too, so that a stranger, who will be refused, cannot hold up the owner. No id has a line break.
    const lane = userId === null ? conversationId : `${conversationId}\n${userId}`;
    const cancellation = new Cancellation();
    const start = (): Promise<void> => store(cancellation);
    const stored = this.#latest.get(lane)?.stored.then(start, start) ?? start();
    const arrival = { conversationId, userId, cancellation, stored };
    const forget = (): void => {
      this.#all.delete(arrival);
      if (this.#latest.get(lane) === arrival) this.#latest.delete(lane);
    };
    this.#all.add(arrival);
    this.#latest.set(lane, arrival);
    stored.then(forget, forget);
    return stored;
  }

  /** Afterwards, none of the target's earlier messages can still reach the store. */
  async cancel(target: DeletionTarget): Promise<void> {
    const doomed = [...this.#all].filter(
      ({ conversationId, userId }) =>
        target === "all" || ("id" in target ? target.id === conversationId : target.userId === userId),
    );
    for (const { cancellation } of doomed) cancellation.cancel();
    if (doomed.length > 0) await Promise.allSettled(doomed.map(({ stored }) => stored));
  }
}
