import { AsyncResource } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import type { RunIds } from "@vellumai/plugin-api";
import { Semaphore } from "async-mutex";
import { LRUCache } from "lru-cache";
import type { RuntimeOptions } from "../api/options.js";
import type { TurnIds } from "../api/turn.js";
import type { Engine } from "../engine.js";
import { messageOf } from "../errors/errors.js";
import type { ConversationState } from "../log/state.js";
import { isWaiting } from "../log/turn.js";
import type { Run } from "../run/run.js";
import type { DueTimer } from "../store/store.js";
import { pause } from "../waiting/cancellation.js";
import { Pending } from "../waiting/promises.js";
import { Conversation } from "./conversation.js";
import { CRASH_SLOTS } from "./crash-loop.js";
import { closedError, storeFailure } from "./refusals.js";

/** How long to wait before polling a conversation again, by what it is waiting for. */
const WAIT_MS = {
  /** Another process's lease. */
  lease: 100,
  /** A person's answer, which may be given in another process. */
  answer: 200,
  /** The sender of a queued message, which has the first claim on running it. */
  sender: 500,
  /** A worker elsewhere. Its events are relayed, so polling only makes up for lost ones. */
  relay: 1_000,
};

/** With doubling waits, about three seconds in all. */
const MAX_STORE_RETRIES = 5;

type CachedState = { readonly incarnation: string; readonly state: ConversationState };

const STATE_CACHE = {
  max: 1_000,
  // In tokens: about 64 MB of text.
  maxSize: 16_000_000,
  sizeCalculation: ({ state }: CachedState) => Math.ceil(state.history.tokens) + 1,
  // So that what another process has erased does not stay in this one's memory.
  ttl: 600_000,
  ttlAutopurge: true,
};

interface Wait {
  readonly ms: number;
  /** Set while a person's answer is needed: the length of the inbox, which an answer would change. */
  readonly blockedAt?: number;
}

interface Job {
  /** The rest between rounds, unless a round gives another. */
  readonly ms: number;
  readonly firstMs?: number;
  readonly until: AbortSignal;
  /** What the log says if a round fails. */
  readonly failure: string;
}

/** What the schedulers of a runtime and its tenants have in common. */
class Shared {
  readonly crashSlots = new Semaphore(CRASH_SLOTS);
  /** The async context of work that nobody here is waiting on. */
  readonly context = new AsyncResource("Runtime");
  /** Recently used conversations, by `engine.keyOf`, so that the next turn reads only what other processes have added. */
  readonly states = new LRUCache<string, CachedState>(STATE_CACHE);
  /** One for each caller of `autoResume` that has not stopped it. While there is one, any stored turn is run. */
  readonly autoResumers = new Set<AbortController>();
  /** The timers that were stored here while no `autoResume` would have found them. */
  readonly ownTimers = new Set<DueTimer>();
  readonly leaseholders = new Set<Conversation>();
  isKeepingLeases = false;
  /** Set once this runtime has shown that interrupted turns get resumed. `close` then leaves its own to be. */
  isResuming = false;
}

/** Holds a runtime's or a tenant's live conversations, and decides when each of them runs. */
export class Scheduler {
  readonly engine: Engine;
  /** Set if turns are run by other processes. */
  readonly dispatch: RuntimeOptions["dispatch"];
  readonly pending = new Pending();
  /** Set for a tenant whose running turns are limited. */
  readonly turnSlots: Semaphore | undefined;
  /** The runtime's own scheduler, which this is unless it is a tenant's. */
  readonly root: Scheduler;
  readonly shared: Shared;
  readonly #closing = new AbortController();
  readonly #stopped = new AbortController();
  readonly closing: AbortSignal = this.#closing.signal;
  /** Aborts once the grace of `close` is over, from when every run is stopped, even as it starts. */
  readonly stopped: AbortSignal = this.#stopped.signal;
  /** The callers who wait for a notice's time. Aborting one has it look at the store again. */
  readonly noticeWaits = new Map<AbortController, TurnIds>();
  readonly #live = new Map<string, Conversation>();

  constructor(engine: Engine, root?: Scheduler) {
    const { maxTenantTurns } = engine.limits;
    this.engine = engine;
    this.dispatch = engine.options.dispatch;
    this.root = root ?? this;
    this.turnSlots = root && Number.isFinite(maxTenantTurns) ? new Semaphore(maxTenantTurns) : undefined;
    this.shared = root?.shared ?? new Shared();
  }

  get isIdle(): boolean {
    return this.#live.size === 0 && this.pending.isEmpty;
  }

  /** False once `close` has begun, from when no queued turn begins. */
  get isOpen(): boolean {
    return !this.closing.aborted;
  }

  find(conversationId: string | undefined): Conversation | undefined {
    return this.#live.get(conversationId as string);
  }

  all(): Conversation[] {
    return [...this.#live.values()];
  }

  /** The run that a scope belongs to, while it lasts. */
  runOf({ conversationId, runId }: RunIds): Run | undefined {
    const run = this.find(conversationId)?.run;
    return run?.ids.runId === runId ? run : undefined;
  }

  /** The conversation's object, which stays while it is scheduled or in use. */
  conversation(id: string): Conversation {
    const conversation = this.#live.get(id) ?? new Conversation(this, id);
    this.#live.set(id, conversation);
    return conversation;
  }

  dropIfUnused(conversation: Conversation): void {
    if (!conversation.isInUse && this.find(conversation.id) === conversation)
      this.#live.delete(conversation.id);
  }

  /** A public method's call: `close` waits for it, and its failure has a code. */
  track<T>(call: (engine: Engine) => Promise<T>): Promise<T> {
    const result = new Promise<T>((resolve) => resolve(call(this.engine)));
    return this.pending.track(result.catch((thrown) => Promise.reject(storeFailure(thrown))));
  }

  /** Like `track`, but refuses once the runtime is closing. */
  whileOpen<T>(call: (engine: Engine) => Promise<T>): Promise<T> {
    return this.isOpen ? this.track(call) : Promise.reject(closedError());
  }

  /** Does background work again and again. `close` waits for a round that is under way, and no process stays up for the next. */
  repeat({ ms, firstMs = ms, until, failure }: Job, work: () => Promise<number | void>): void {
    const warn = (thrown: unknown): void => this.engine.logger.warn({}, `${failure}: ${messageOf(thrown)}`);
    void this.shared.context.runInAsyncScope(async () => {
      for (let restMs = firstMs; ; ) {
        if (restMs > 0) await sleep(restMs, null, { signal: until, ref: false }).catch(() => {});
        if (until.aborted) return;
        restMs = (await this.pending.track(work().catch(warn))) ?? ms;
      }
    });
  }

  /** Checks the conversation for work: at once, or after `delayMs` if it is not scheduled already. */
  wake(id: string, delayMs = 0): void {
    const wakeup = this.find(id)?.wakeup;
    if (!wakeup) this.pending.track(this.#schedule(this.conversation(id), delayMs));
    else if (delayMs === 0) wakeup.abort();
  }

  /** Says that the conversation's inbox has something new. */
  async announce(conversationId: string): Promise<void> {
    const inboxSeen = this.find(conversationId)?.journal?.checkInbox();
    this.wake(conversationId, this.dispatch ? WAIT_MS.relay : 0);
    try {
      await Promise.all([inboxSeen, this.dispatch?.(conversationId, this.engine.tenantId)]);
    } catch (thrown) {
      // The work is stored, so it is late rather than lost.
      this.engine.logger.warn({ conversationId }, `New work could not be announced: ${messageOf(thrown)}`);
    }
  }

  /** Makes this process fire a stored timer when it is due, even without `autoResume`. */
  watchTimer(conversationId: string, id: string, at: number): void {
    const tenantId = this.engine.tenantId ?? undefined;
    if (this.shared.autoResumers.size === 0) this.shared.ownTimers.add({ tenantId, conversationId, id, at });
  }

  endNoticeWaits(isGone: (notice: TurnIds) => boolean): void {
    for (const [wakeup, notice] of this.noticeWaits) if (isGone(notice)) wakeup.abort();
  }

  /** Ends the work on conversations that have been deleted. */
  revoke(ids: readonly string[]): void {
    const deleted = new Set(ids);
    this.endNoticeWaits(({ conversationId }) => deleted.has(conversationId));
    for (const id of ids) {
      this.shared.states.delete(this.engine.keyOf(id));
      this.find(id)?.loseLease();
      if (this.find(id)?.hasCallers) this.wake(id);
    }
  }

  /** Gives running turns `graceMs` to end, stops the rest, and fails the callers that are left. */
  async close(graceMs: number): Promise<void> {
    this.#closing.abort();
    for (const { wakeup } of this.all()) wakeup?.abort();
    for (const wait of [...this.noticeWaits.keys(), ...this.shared.autoResumers]) wait.abort();
    if (graceMs > 0) {
      const drained = new AbortController();
      this.pending.drained().then(() => drained.abort());
      await pause(graceMs, drained.signal);
    }
    this.#stopped.abort();
    for (const conversation of this.all()) conversation.stop();
    await this.pending.drained();
    for (const conversation of this.all()) await conversation.close(closedError());
    this.shared.states.clear();
  }

  /** Polls the conversation and runs its work, until nothing is left to wait for. */
  async #schedule(conversation: Conversation, delayMs: number): Promise<void> {
    let wait: Wait | null = null;
    conversation.wakeup = new AbortController();
    if (delayMs > 0 && conversation.hasCallers) await pause(delayMs, conversation.wakeup.signal);
    for (let failures = 0; this.isOpen; ) {
      if (conversation.wakeup.signal.aborted) {
        conversation.wakeup = new AbortController();
        wait = null;
      }
      try {
        wait = await (this.dispatch ? followWorkers(conversation) : this.#runDue(conversation, wait));
        failures = 0;
      } catch (thrown) {
        // The work is stored and may yet be run, so a brief failure of the store does not fail its callers.
        wait = failures < MAX_STORE_RETRIES ? { ms: WAIT_MS.lease * 2 ** failures++ } : null;
        if (!wait) this.#giveUp(conversation, thrown);
      }
      if (!wait && !conversation.wakeup.signal.aborted) break;
      if (wait?.ms) await pause(wait.ms, conversation.wakeup.signal);
    }
    conversation.wakeup = null;
    this.dropIfUnused(conversation);
  }

  /** Runs the turns that callers here are waiting for, and any before those. Gives the wait until the next poll. */
  async #runDue(conversation: Conversation, last: Wait | null): Promise<Wait | null> {
    const { id } = conversation;
    const { store } = this.engine;
    if (last?.blockedAt !== undefined) {
      if (!conversation.hasCallers) return null;
      // Only reads, so that waiting for days costs the store no writes.
      const isSame = (await store.inbox.list(id)).length === last.blockedAt;
      if (isSame && isWaiting((await store.conversations.get(id))?.status)) return last;
    }

    const isWanted = (turnId: string | undefined): boolean =>
      this.shared.autoResumers.size > 0 || conversation.callersOf(turnId).length > 0;
    let queued = 0;
    const outcome = await conversation.withLease(async (journal) => {
      // Another process may have begun what a caller here is waiting for, and then died.
      if (journal.state.turn) await conversation.catchUp();
      while (this.isOpen) {
        const outcome = await conversation.runNext(isWanted(journal.state.turn?.id));
        queued = journal.inbox.length;
        const isMore = journal.inbox.some(({ kind, turnId }) => kind === "send" && isWanted(turnId));
        if (outcome !== "run" || !journal.isSound || !isMore) return outcome;
      }
      return "idle";
    });
    if (outcome === "run") {
      if (conversation.hasCallers) return { ms: 0 };
      return queued > 0 ? { ms: WAIT_MS.sender } : null;
    }
    await conversation.catchUp();
    if (outcome === "blocked")
      return conversation.hasCallers ? { ms: WAIT_MS.answer, blockedAt: queued } : null;
    // The lease's holder may not read the inbox again, so polling goes on until a cancellation has been taken.
    const isNeeded =
      conversation.hasCallers || (outcome === "busy" && (await store.inbox.cancelled()).includes(id));
    return isNeeded ? { ms: WAIT_MS.lease } : null;
  }

  #giveUp(conversation: Conversation, thrown: unknown): void {
    const details = { conversationId: conversation.id };
    this.engine.logger.warn(details, `Stored work could not be run: ${messageOf(thrown)}`);
    for (const caller of conversation.callers) caller.fail(thrown);
  }
}

/** Used instead of `#runDue` when turns run in other processes: it only reads their progress. */
async function followWorkers(conversation: Conversation): Promise<Wait | null> {
  // A store that is restarting is waited out: the work is safe in it.
  await conversation.catchUp(WAIT_MS.relay / 2).catch(() => {});
  return conversation.hasCallers ? { ms: WAIT_MS.relay } : null;
}
