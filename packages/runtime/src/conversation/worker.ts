import type { AsyncResource } from "node:async_hooks";
import type { LRUCache } from "lru-cache";
import type { Engine } from "../engine.js";
import { messageOf } from "../errors/errors.js";
import { Journal } from "../log/journal.js";
import { deepFreeze } from "../log/plain.js";
import { replay } from "../log/replay.js";
import type { ConversationState } from "../log/state.js";
import { performRun } from "../run/lifecycle.js";
import { Run, type RunSetup } from "../run/run.js";
import type { LeaseGrant, TurnOptions } from "../store/store.js";
import { onAbort } from "../waiting/cancellation.js";
import { Callers } from "./callers.js";
import { declinePending, takeAnswers, takeCancellations } from "./inbox.js";
import { type Action, nextAction } from "./next-action.js";
import { leaseLost } from "./refusals.js";
import type { Suspects } from "./suspects.js";

/** What the workers of one runtime share. */
export interface Crew {
  readonly engine: Engine;
  /** Recently used conversations, so that the next turn reads only what other processes have added. */
  readonly states: LRUCache<string, { incarnation: string; state: ConversationState }>;
  /** The async context of turns that nobody here is waiting on. */
  readonly context: AsyncResource;
  /** Whether interrupted turns and queued messages are run even if nobody here waits on them. */
  readonly takesAll: boolean;
  readonly suspects: Suspects;
  readonly delegate: RunSetup["delegate"];
  /** `closing`: no queued turn begins. `stopping`: every run is cancelled, even as it starts. */
  readonly phase: "open" | "closing" | "stopping";
}

/** Does one conversation's work in this process: it takes the lease, makes runs, and lets go. */
export class Worker {
  readonly id: string;
  readonly callers: Callers;
  /** A lease that came with a stored message, and has yet to be used. */
  grant: LeaseGrant | null = null;
  /** Set while the lease is held. */
  journal: Journal | null = null;
  run: Run | null = null;
  /** True from asking for the lease until it has been given back. */
  isBusy = false;
  readonly #crew: Crew;

  constructor(crew: Crew, id: string) {
    this.id = id;
    this.callers = new Callers(crew.engine.store, id);
    this.#crew = crew;
  }

  /** Does `work` under the lease, and lets go before resolving. `force` takes over a live lease. */
  async hold<T>(work: (journal: Journal) => Promise<T>, force = false): Promise<T | "busy" | "missing"> {
    const { store, limits } = this.#crew.engine;
    // The store is not asked: our own lease may have expired in a stall, while its run is still alive.
    if (this.isBusy) return "busy";
    this.isBusy = true;
    try {
      const claimed = this.grant;
      this.grant = null;
      const grant = claimed ?? (await store.leases.acquire(this.id, limits.leaseMs, force));
      return typeof grant === "string" ? grant : await this.#use(grant, work);
    } finally {
      this.isBusy = false;
      this.journal = null;
      this.#endRun();
    }
  }

  /** Takes in the inbox and makes the next run, if one is due. `onRun` hears of it just before. */
  async advance(
    journal: Journal,
    resumes: boolean,
    onRun?: (turnId: string) => void,
  ): Promise<Action["type"]> {
    if (this.run) await this.#betweenRuns(journal);
    takeCancellations(journal, null);
    const action = nextAction(journal.state, journal.inbox, resumes);
    const isInterrupted = journal.state.status === "running";
    takeAnswers(journal);
    if (action.type === "run" && action.declines) {
      await declinePending(this.#crew.engine.store, journal, action.declines);
    }
    if (action.type !== "run" || journal.state.isWaiting) {
      await journal.flush();
      return action.type === "idle" ? "idle" : "blocked";
    }

    const { turnId, options, mode, send } = action;
    if (send) journal.consume(send);
    await this.withRun(journal, turnId, options, null, (run) => {
      onRun?.(turnId);
      const [caller] = this.callers.of(turnId);
      run.mode = mode;
      run.outputSchema = caller?.outputSchema;
      const context = caller?.context ?? this.#crew.context;
      const perform = (): Promise<unknown> =>
        context.runInAsyncScope(() => performRun(run, send?.content ?? null));
      return isInterrupted ? this.#crew.suspects.resume(run, perform) : perform();
    });
    return "run";
  }

  /** Gives `work` a run, which keeps the plugins that it began with and hears of cancellations. */
  async withRun<T>(
    journal: Journal,
    turnId: string,
    options: TurnOptions,
    parent: Run | null,
    work: (run: Run) => Promise<T>,
  ): Promise<T> {
    const { engine, delegate, phase } = this.#crew;
    const plugins = parent?.plugins ?? engine.plugins.hold();
    const run = new Run({ engine, journal, plugins, turnId, options, parent, delegate });
    const unlink = onAbort(parent?.signal, () => run.abort());
    if (phase === "stopping") run.abort();
    this.run = run;
    this.callers.runningTurnId = turnId;
    journal.onInbox = () => takeCancellations(journal, run);
    journal.onInbox();
    try {
      return await work(run);
    } finally {
      unlink();
      if (!parent) engine.plugins.release(plugins);
    }
  }

  /** The lease is gone: nothing more can be stored, so the run must end. */
  loseLease(): void {
    if (!this.journal || this.journal.isReleased) return;
    this.journal.failure ??= leaseLost(this.id);
    this.run?.abort();
  }

  async #use<T>(grant: LeaseGrant, work: (journal: Journal) => Promise<T>): Promise<T> {
    const { engine, states, suspects } = this.#crew;
    const { store, emit } = engine;
    const { id, incarnation, parentId } = grant.conversation;
    const known = states.get(id);
    states.delete(id);
    try {
      const state = await replay(
        store,
        grant.conversation,
        known?.incarnation === incarnation ? known.state : undefined,
      );
      const journal = new Journal(store, grant, state, emit);
      this.journal = journal;
      if (grant.isTakeover) await suspects.countDeath(journal);
      const result = await work(journal);
      await journal.flush().catch(() => {});
      // A conversation that waits for a person holds no memory meanwhile.
      if (journal.isSound && !state.turn && parentId === null) states.set(id, { incarnation, state });
      return result;
    } finally {
      if (!this.journal?.isReleased) await this.release(grant);
    }
  }

  async release({ lease }: LeaseGrant): Promise<void> {
    const { store, logger } = this.#crew.engine;
    await store.leases.release(lease).catch((thrown) => {
      logger.warn(
        { conversationId: this.id },
        `A lease could not be released, and will expire: ${messageOf(thrown)}`,
      );
    });
  }

  /** The metadata may have changed while the last run held the lease. */
  async #betweenRuns(journal: Journal): Promise<void> {
    this.#endRun();
    const record = await this.#crew.engine.store.conversations.get(this.id);
    if (record?.incarnation === journal.lease.incarnation) journal.conversation = deepFreeze(record);
  }

  #endRun(): void {
    if (this.journal) this.journal.onInbox = null;
    this.run = null;
    this.callers.runEnded();
  }
}
