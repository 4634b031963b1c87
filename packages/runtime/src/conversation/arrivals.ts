import { Mutex } from "async-mutex";
import type { DeletionTarget } from "../store/store.js";

interface Lane {
  readonly conversationId: string;
  readonly userId: string | null;
  readonly mutex: Mutex;
  readonly stop: AbortController;
}

/** Messages on their way to the store, which slow `user-input` hooks must not reorder. */
export class Arrivals {
  readonly #lanes = new Map<string, Lane>();

  /** Runs `store` once the conversation's earlier messages are through. */
  async admit(
    conversationId: string,
    userId: string | null,
    store: (stop: AbortSignal) => Promise<void>,
  ): Promise<void> {
    // By user too, so that a stranger, who will be refused, cannot hold up the owner.
    const key = JSON.stringify([conversationId, userId]);
    const lane = this.#lanes.get(key) ?? {
      conversationId,
      userId,
      mutex: new Mutex(),
      stop: new AbortController(),
    };
    this.#lanes.set(key, lane);
    const isBehind = lane.mutex.isLocked();
    const turn = lane.mutex.acquire();
    // The first starts at once, so that a `close` on the caller's next line does not lose it.
    if (isBehind) await turn;
    try {
      await store(lane.stop.signal);
    } finally {
      lane.mutex.release();
      if (!lane.mutex.isLocked() && this.#lanes.get(key) === lane) this.#lanes.delete(key);
    }
  }

  /** Afterwards, none of the target's earlier messages can still reach the store. */
  async cancel(target: DeletionTarget): Promise<void> {
    const doomed = [...this.#lanes].filter(
      ([, { conversationId, userId }]) =>
        target === "all" || ("id" in target ? target.id === conversationId : target.userId === userId),
    );
    for (const [key, { stop }] of doomed) {
      this.#lanes.delete(key);
      stop.abort();
    }
    await Promise.all(doomed.map(([, { mutex }]) => mutex.runExclusive(() => {})));
  }
}
