import type { Engine } from "../engine.js";
import { messageOf } from "../errors/errors.js";
import { Journal } from "../history/journal.js";
import { deepFreeze } from "../history/plain.js";
import { replay } from "../history/replay.js";
import type { Run } from "../loop/run.js";
import { Pending } from "../waiting/pending.js";
import { leaseLost } from "./refusals.js";
import { Session } from "./session.js";
import { StateCache } from "./state-cache.js";

/** How soon a cancellation from another process is noticed. */
const POLL_MS = 200;

/** The leases that this process holds. One timer renews them all and looks for cancellations. */
export class Sessions {
  readonly cache = new StateCache();
  readonly pending = new Pending();
  readonly #engine: Engine;
  readonly #open = new Map<string, Session>();
  readonly #onRelease: (conversationId: string) => void;
  #timer: NodeJS.Timeout | undefined;
  #renewedAt = 0;

  constructor(engine: Engine, onRelease: (conversationId: string) => void) {
    this.#engine = engine;
    this.#onRelease = onRelease;
  }

  get(conversationId: string): Session | undefined {
    return this.#open.get(conversationId);
  }

  all(): Iterable<Session> {
    return this.#open.values();
  }

  /** The run that a scope belongs to, while it lasts. */
  runOf({ conversationId, runId }: { conversationId: string; runId: string }): Run | undefined {
    const run = this.#open.get(conversationId)?.run;
    return run?.ids.runId === runId ? run : undefined;
  }

  /** Does `work` under the conversation's lease, and lets go before resolving. */
  hold<T>(
    conversationId: string,
    work: (session: Session) => Promise<T>,
    force = false,
  ): Promise<T | "busy" | "missing"> {
    return this.pending.track(this.#hold(conversationId, work, force));
  }

  /** Ends the work on conversations that have been deleted. */
  revoke(conversationIds: readonly string[]): void {
    for (const id of conversationIds) {
      this.cache.drop(id);
      this.#open.get(id)?.lose(leaseLost(id));
    }
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  async #hold<T>(
    id: string,
    work: (session: Session) => Promise<T>,
    force: boolean,
  ): Promise<T | "busy" | "missing"> {
    const { store, limits, emit, logger } = this.#engine;
    // Our own lease may have expired while this process was stalled, but its run is still alive.
    if (this.#open.has(id) && !force) return "busy";
    const grant = await store.leases.acquire(id, limits.leaseMs, force);
    if (typeof grant === "string") return grant;

    const { conversation, lease } = grant;
    let session: Session | undefined;
    try {
      const state = await replay(store, conversation, this.cache.take(conversation));
      deepFreeze(conversation.metadata);
      for (const item of grant.inbox) deepFreeze(item);
      session = new Session(new Journal(store, grant, state, emit));
      this.#open.set(id, session);
      this.#timer ??= this.#schedule();
      const result = await work(session);
      await session.journal.flush().catch(() => {});
      // A conversation that waits for a person holds no memory meanwhile.
      const isSound = !session.journal.failure && !session.journal.isStale;
      if (isSound && !state.turn && conversation.parentId === null) this.cache.put(conversation, state);
      return result;
    } finally {
      try {
        await store.leases.release(lease);
      } catch (thrown) {
        logger.warn(
          { conversationId: id },
          `A lease could not be released, and will expire: ${messageOf(thrown)}`,
        );
      }
      if (this.#open.get(id) === session) this.#open.delete(id);
      this.#onRelease(id);
    }
  }

  #schedule(): NodeJS.Timeout {
    return setTimeout(
      () => this.pending.track(this.#tick()),
      Math.min(POLL_MS, this.#engine.limits.leaseMs / 4),
    ).unref();
  }

  async #tick(): Promise<void> {
    const { store, limits, logger } = this.#engine;
    try {
      if (this.#open.size > 0 && performance.now() - this.#renewedAt >= limits.leaseMs / 4) {
        const startedAt = performance.now();
        const held = [...this.#open.values()];
        const lost = await store.leases.renew(
          held.map(({ journal }) => journal.lease),
          limits.leaseMs,
        );
        this.#renewedAt = startedAt;
        for (const { conversationId, epoch } of lost) {
          const session = this.#open.get(conversationId);
          if (session?.journal.lease.epoch === epoch && held.includes(session)) {
            session.lose(leaseLost(conversationId));
          }
        }
      }
      const cancelled = this.#open.size > 0 ? await store.inbox.cancelled() : [];
      for (const id of cancelled) await this.#open.get(id)?.journal.checkInbox();
    } catch (thrown) {
      logger.warn({}, `Leases could not be renewed: ${messageOf(thrown)}`);
    }
    this.#timer = this.#open.size > 0 ? this.#schedule() : undefined;
  }
}
