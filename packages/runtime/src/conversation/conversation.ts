import type { Semaphore } from "async-mutex";
import { AgentError, messageOf } from "../errors/errors.js";
import { type Journal, JournalWriter } from "../log/journal.js";
import { replay } from "../log/replay.js";
import { performRun } from "../run/lifecycle.js";
import { Run, type RunSetup } from "../run/run.js";
import type { LeaseGrant } from "../store/store.js";
import { onAbort } from "../waiting/cancellation.js";
import { countCrash, endAsPoisoned, slotsToResume } from "./crash-loop.js";
import type { TurnHandle } from "./handle.js";
import { type Action, needsSlot, queuedTurnIds, takeCancellations, takeInbox } from "./inbox.js";
import { keepLeases } from "./leases.js";
import { refusal } from "./refusals.js";
import type { Scheduler } from "./scheduler.js";
import { runSubagent } from "./subagents.js";

/** The last of one user's messages that are on their way to the inbox. */
interface Incoming {
  readonly stored: Promise<void>;
  readonly stop: AbortController;
}

/** A conversation while this process has a use for it: its incoming messages, its callers, its lease and its run. */
export class Conversation {
  /** Set while it is scheduled. Aborting it ends the wait before the next poll. */
  wakeup: AbortController | null = null;
  /** By user, so that another user's message, which will be refused, cannot delay the owner's. */
  readonly #incoming = new Map<string | null, Incoming>();
  /** Those who wait here for a turn, by its id. */
  readonly #callers = new Map<string, readonly TurnHandle[]>();
  /** The concurrency slots that the run holds or is waiting for. */
  readonly #slots: ReturnType<Semaphore["acquire"]>[] = [];
  /** A lease that came with a stored message, and has yet to be used. */
  #grant: LeaseGrant | null = null;
  #journal: Journal | null = null;
  #run: Run | null = null;
  #isLeased = false;

  constructor(
    readonly scheduler: Scheduler,
    readonly id: string,
  ) {}

  /** Set while the lease is held. */
  get journal(): Journal | null {
    return this.#journal;
  }

  /** The current run. Its callers are settled when the next run begins or the lease is released. */
  get run(): Run | null {
    return this.#run;
  }

  /** True from asking for the lease until it has been given back. */
  get isLeased(): boolean {
    return this.#isLeased;
  }

  get isInUse(): boolean {
    return Boolean(this.wakeup || this.#isLeased || this.#grant || this.#incoming.size || this.hasCallers);
  }

  get hasCallers(): boolean {
    return this.#callers.size > 0;
  }

  get callers(): TurnHandle[] {
    return [...this.#callers.values()].flat();
  }

  callersOf(turnId: string | undefined): readonly TurnHandle[] {
    return this.#callers.get(turnId as string) ?? [];
  }

  /** `grant` is the lease, if the caller's message took it. */
  addCaller(caller: TurnHandle, grant?: LeaseGrant): void {
    this.#callers.set(caller.turnId, [...this.callersOf(caller.turnId), caller]);
    this.#grant = grant ?? this.#grant;
  }

  removeCaller(caller: TurnHandle): void {
    const rest = this.callersOf(caller.turnId).filter((other) => other !== caller);
    if (rest.length > 0) this.#callers.set(caller.turnId, rest);
    else this.#callers.delete(caller.turnId);
    this.scheduler.dropIfUnused(this);
  }

  /** Gives callers what other processes have logged, if they have heard nothing for `quietMs`. */
  async catchUp(quietMs = 0): Promise<void> {
    const behind = this.callers.filter((caller) => caller.mayBeBehind(quietMs));
    if (behind.length === 0) return;
    // The inbox is read first, because a turn moves from there to the log.
    const queued = new Set(await queuedTurnIds(this.scheduler.engine.store, this.id));
    for (const caller of behind) if (!queued.has(caller.turnId)) await caller.catchUp();
  }

  /** Calls `store` once the user's earlier messages are through, so that slow hooks cannot reorder them. */
  async inOrder(userId: string | null, store: (stop: AbortSignal) => Promise<void>): Promise<void> {
    const before = this.#incoming.get(userId);
    const stop = before?.stop ?? new AbortController();
    const begin = (): Promise<void> => store(stop.signal);
    // The first starts at once, so that a `close` on the caller's next line does not lose it.
    const incoming = { stop, stored: before ? before.stored.then(begin, begin) : begin() };
    this.#incoming.set(userId, incoming);
    try {
      await incoming.stored;
    } finally {
      if (this.#incoming.get(userId) === incoming) this.#incoming.delete(userId);
      this.scheduler.dropIfUnused(this);
    }
  }

  /** Afterwards, no earlier message of that user, or of anyone, can still reach the store. */
  async cancelIncoming(userId?: string): Promise<void> {
    const cancelled = [...this.#incoming].filter(([sender]) => userId === undefined || sender === userId);
    for (const [sender, { stop }] of cancelled) {
      this.#incoming.delete(sender);
      stop.abort();
    }
    await Promise.allSettled(cancelled.map(([, { stored }]) => stored));
  }

  /** Does `work` under the lease, and gives that back before resolving. `force` takes over a live lease. */
  async withLease<T>(work: (journal: Journal) => Promise<T>, force = false): Promise<T | "busy" | "missing"> {
    const { store, limits, plugins } = this.scheduler.engine;
    // The store is not asked: our own lease may have expired in a stall, while its run is still alive.
    if (this.#isLeased) return "busy";
    this.#isLeased = true;
    let grant: LeaseGrant | "busy" | "missing" | null = this.#grant;
    this.#grant = null;
    try {
      grant ??= await store.leases.acquire(this.id, limits.leaseMs, force);
      if (typeof grant === "string") return grant;
      const journal = await this.#openJournal(grant);
      await plugins.prepare();
      const result = await work(journal);
      await journal.flush().catch(() => {});
      this.#cache(journal);
      return result;
    } finally {
      if (grant && typeof grant !== "string" && !this.#journal?.isReleased) await this.#release(grant);
      this.#isLeased = false;
      this.#journal = null;
      this.#endRun();
      this.scheduler.shared.leaseholders.delete(this);
      this.scheduler.dropIfUnused(this);
    }
  }

  /** Reads the inbox and performs the next run, if one is due. `onRun` is called just before it starts. */
  async runNext(resumes: boolean, onRun?: (turnId: string) => void): Promise<Action["type"]> {
    const journal = this.#journal as Journal;
    if (this.#run) {
      this.#endRun();
      await journal.refreshConversation();
    }
    const { shared, turnSlots } = this.scheduler;
    if (turnSlots && !(await this.#takeTurnSlot(turnSlots, journal, resumes))) return "idle";
    const action = await takeInbox(journal, resumes);
    if (action.type !== "run") return action.type;

    // Nothing is awaited from here to the turn's first entry, so no commit can take the message without it.
    if (action.send) journal.consume(action.send);
    onRun?.(action.turnId);
    const [caller] = this.callersOf(action.turnId);
    const run = this.startRun(action);
    const needed = slotsToResume(journal.state.turn?.crashes);
    if (needed) await this.#takeSlots(shared.crashSlots, needed, (goOn) => onAbort(run.signal, goOn));
    if (needed === null) await endAsPoisoned(run);
    else await (caller ?? shared).context.runInAsyncScope(performRun, null, run, action.opening);
    return "run";
  }

  /** Makes the run, under the lease. It keeps the plugins that it began with, and hears of cancellations. */
  startRun(setup: Omit<RunSetup, "engine" | "journal" | "delegate">): Run {
    const { scheduler } = this;
    const journal = this.#journal as Journal;
    const delegate: RunSetup["delegate"] = (parent, call) => runSubagent(scheduler, parent, call);
    const run = new Run({ ...setup, engine: scheduler.engine, journal, delegate });
    this.#run = run;
    if (scheduler.stopped.aborted) this.stop();
    journal.onInbox = () => takeCancellations(journal, run);
    journal.onInbox();
    return run;
  }

  /** The lease is gone: nothing more can be stored, so the run must end. */
  loseLease(): void {
    this.#interrupt(refusal("lease_lost", this.id, "was deleted, or taken over by another process."));
  }

  /** For `close`. A turn that will be resumed is left unfinished in the store, and any other is cancelled. */
  stop(): void {
    void this.cancelIncoming();
    const run = this.#run;
    // A subagent that was aborted because its parent is left to be resumed must be left as well.
    const isEnding = !run || run.exitReason || (run.signal.aborted && !run.root.journal.failure);
    // A notice's turn is always left to be resumed, since it has no caller who could send it again.
    const isLeft = this.scheduler.shared.isResuming || run?.root.options.messageKind === "notice";
    const message = `The runtime was closed. The turn in conversation "${this.id}" is stored, and goes on when it is resumed.`;
    if (isLeft && !isEnding) this.#interrupt(new AgentError("runtime_closed", message));
    else run?.abort();
  }

  /** Gives back a lease that was never used, and fails the callers that are left. */
  async close(error: AgentError): Promise<void> {
    if (this.#grant) await this.#release(this.#grant);
    for (const caller of this.callers) caller.fail(error);
  }

  /** Waits for a place among its tenant's running turns. False if the runtime began to close meanwhile. */
  async #takeTurnSlot(slots: Semaphore, journal: Journal, resumes: boolean): Promise<boolean> {
    const hasToWait = slots.isLocked();
    await this.#takeSlots(slots, 1, (goOn) => {
      journal.onInbox = () => needsSlot(journal, resumes) || goOn();
      journal.onInbox();
    });
    journal.onInbox = null;
    return !hasToWait || this.scheduler.isOpen;
  }

  /** Waits for `count` free slots, in order of arrival. `unless` ends the wait early, for a cancelled turn. */
  #takeSlots(slots: Semaphore, count: number, unless: (goOn: () => void) => void): Promise<unknown> {
    const taken = slots.acquire(count);
    this.#slots.push(taken);
    return Promise.race([taken, new Promise<void>(unless)]);
  }

  #interrupt(error: AgentError): void {
    if (!this.#journal || this.#journal.isReleased) return;
    this.#journal.fail(error);
    this.#run?.abort();
  }

  async #openJournal(grant: LeaseGrant): Promise<Journal> {
    const { engine, root, shared } = this.scheduler;
    const key = engine.keyOf(this.id);
    const cached = shared.states.get(key);
    shared.states.delete(key);
    const known = cached?.incarnation === grant.lease.incarnation ? cached.state : undefined;
    const state = await replay(engine.store, grant.conversation, known);
    this.#journal = new JournalWriter(engine.store, engine.emit, grant, state);
    shared.leaseholders.add(this);
    keepLeases(root);
    if (grant.isTakeover) await countCrash(this.#journal);
    return this.#journal;
  }

  /** A conversation that waits for a person holds no memory meanwhile. */
  #cache({ isSound, state, conversation: { incarnation, parentId } }: Journal): void {
    if (isSound && !state.turn && parentId === null)
      this.scheduler.shared.states.set(this.scheduler.engine.keyOf(this.id), { incarnation, state });
  }

  async #release({ lease }: LeaseGrant): Promise<void> {
    const { store, logger } = this.scheduler.engine;
    await store.leases.release(lease).catch((thrown) => {
      const message = `A lease could not be released, and will expire: ${messageOf(thrown)}`;
      logger.warn({ conversationId: this.id }, message);
    });
  }

  #endRun(): void {
    for (const taken of this.#slots.splice(0)) void taken.then(([, release]) => release());
    const run = this.#run;
    if (!run) return;
    this.#run = null;
    run.journal.onInbox = null;
    run.dispose();
    for (const { id, expiresAt } of run.state.pendingCalls)
      if (expiresAt) this.scheduler.watchTimer(this.id, id, expiresAt);
    for (const caller of this.callersOf(run.ids.turnId)) caller.settleIfDue();
  }
}
