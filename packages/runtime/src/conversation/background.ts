import { setTimeout as sleep } from "node:timers/promises";
import type { Health } from "../api/runtime.js";
import type { Engine } from "../engine.js";
import { messageOf } from "../errors/errors.js";
import { isWaiting } from "../log/turn.js";
import type { ConversationRecord, DueTimer, InboxItem, Store } from "../store/store.js";
import { isSuperseded } from "./inbox.js";
import type { Scheduler } from "./scheduler.js";

interface Job {
  /** The rest between rounds, unless a round gives another. */
  readonly ms: number;
  readonly firstMs?: number;
  readonly until: AbortSignal;
  /** What the log says if a round fails. */
  readonly failure: string;
}

/** Does background work again and again. `close` waits for a round that is under way, and no process stays up for the next. */
function repeat({ engine, pending, shared }: Scheduler, job: Job, work: () => Promise<number | void>): void {
  const { ms, firstMs = ms, until, failure } = job;
  const warn = (thrown: unknown): void => engine.logger.warn({}, `${failure}: ${messageOf(thrown)}`);
  void shared.context.runInAsyncScope(async () => {
    for (let restMs = firstMs; ; ) {
      if (restMs > 0) await sleep(restMs, null, { signal: until, ref: false }).catch(() => {});
      if (until.aborted) return;
      restMs = (await pending.track(work().catch(warn))) ?? ms;
    }
  });
}

/** How soon a cancellation from another process is noticed. */
const CANCEL_POLL_MS = 200;

/**
 * Renews the leases of a runtime and its tenants, and passes on other processes' cancellations, until none is
 * held. Each has its own timer, so a renewal waits for nothing else.
 */
export function keepLeases(root: Scheduler): void {
  const { shared } = root;
  if (shared.isKeepingLeases) return;
  shared.isKeepingLeases = true;
  const stop = new AbortController();
  const renewing = { ms: root.engine.limits.leaseMs / 4, until: stop.signal };
  const polling = { ms: Math.min(CANCEL_POLL_MS, renewing.ms), until: stop.signal };
  repeat(root, { ...renewing, failure: "Leases could not be renewed" }, async () => {
    const schedulers = new Set([...shared.leaseholders].map(({ scheduler }) => scheduler));
    await Promise.all([...schedulers].map(renew));
  });
  repeat(root, { ...polling, failure: "Cancellations could not be read" }, async () => {
    shared.isKeepingLeases = shared.leaseholders.size > 0;
    return shared.isKeepingLeases ? passOnCancellations(root) : stop.abort();
  });
}

async function renew(scheduler: Scheduler): Promise<void> {
  const { store, limits } = scheduler.engine;
  const leases = scheduler.all().flatMap(({ journal }) => journal?.lease ?? []);
  for (const { conversationId, incarnation, epoch } of await store.leases.renew(leases, limits.leaseMs)) {
    const conversation = scheduler.find(conversationId);
    const held = conversation?.journal?.lease;
    if (held?.epoch === epoch && held.incarnation === incarnation) conversation?.loseLease();
  }
}

/** One read serves every tenant. An id that is another tenant's only causes a look at an inbox. */
async function passOnCancellations({ engine, shared, pending }: Scheduler): Promise<void> {
  const ids = new Set(await engine.store.inbox.cancelled());
  for (const { id, journal, run } of shared.leaseholders) {
    // Not awaited, since it queues behind that conversation's commit. If it fails, the next poll tries again.
    if (ids.has(id) && journal && !run?.signal.aborted) pending.track(journal.checkInbox().catch(() => {}));
  }
}

const SWEEP_MS = 500;
/** Work this fresh is left to the process that stored it. */
const GRACE_MS = 250;

/** Conversations that have had work to do, and no live process to do it, for at least `forMs`. */
export async function interrupted(store: Store, forMs = 0): Promise<ConversationRecord[]> {
  const found: ConversationRecord[] = [];
  for (const record of await store.conversations.unattended(forMs)) {
    if (isWaiting(record.status)) {
      // Messages that queue behind a pending call are waiting, not interrupted.
      const own = (record.tenantId && store.tenant?.(record.tenantId)) || store;
      const inbox = await own.inbox.list(record.id);
      const pending = await own.approvals.list({ conversationId: record.id });
      const isQueued = ({ kind, turnId }: InboxItem): boolean =>
        kind !== "cancel" && turnId !== record.turnId;
      if (inbox.every(isQueued) && !isSuperseded(pending, inbox)) continue;
    }
    found.push(record);
  }
  return found;
}

/** Takes up interrupted work, now and as it appears, until the returned function is called. */
export function autoResume(scheduler: Scheduler, schedulerOf: (tenantId?: string) => Scheduler): () => void {
  const stop = new AbortController();
  scheduler.shared.autoResumers.add(stop);
  if (!scheduler.dispatch && scheduler.isOpen) {
    scheduler.shared.isResuming = true;
    const failure = "The search for interrupted turns failed, and will be tried again";
    repeat(scheduler, { ms: SWEEP_MS, firstMs: 0, until: stop.signal, failure }, async () => {
      const began = performance.now();
      for (const { id, tenantId } of await interrupted(scheduler.engine.store, GRACE_MS)) {
        if (!schedulerOf(tenantId).find(id)) schedulerOf(tenantId).wake(id);
      }
      return Math.min(SWEEP_MS + (performance.now() - began) * 20, 30_000);
    });
  }
  return () => {
    scheduler.shared.autoResumers.delete(stop);
    stop.abort();
  };
}

/** The reasons are safe to show to anyone. */
export async function health({ store, limits }: Engine): Promise<Health> {
  try {
    const isStalled =
      !(await store.leases.isAnyHeld()) && (await interrupted(store, limits.leaseMs)).length > 0;
    return { ok: !isStalled, reason: isStalled ? "Turns are waiting, and no worker is taking them." : null };
  } catch {
    return { ok: false, reason: "The store cannot be read." };
  }
}

const POLL_MS = 500;
const BATCH = 100;
const UNWATCHED =
  "The store holds a notice, a schedule, an expiry or an interrupted turn, and this process has not called " +
  "autoResume(). Until one does, what was stored before a restart never starts.";

/** Until the runtime closes, starts what falls due: anyone's under `autoResume`, and otherwise only its own. */
export function fireTimers(root: Scheduler, schedulerOf: (id?: string) => Scheduler): void {
  const { engine, shared, closing } = root;
  const { autoResumers, ownTimers } = shared;
  const fire = async (timer: DueTimer): Promise<void> => {
    await schedulerOf(timer.tenantId).engine.store.timers.fire(timer.conversationId, timer.id);
    ownTimers.delete(timer);
    await schedulerOf(timer.tenantId).announce(timer.conversationId);
  };
  let round = 0;
  const failure = "Timed work could not be started, and will be tried again";
  repeat(root, { ms: POLL_MS, until: closing, failure }, async () => {
    const now = Date.now();
    const own = [...ownTimers].filter(({ at }) => at <= now).slice(0, BATCH);
    const due = autoResumers.size > 0 ? [...own, ...(await engine.store.timers.due(now, BATCH))] : own;
    await Promise.all(due.map(fire));
    if (due.length >= BATCH) return 0;
    // By now the program has had a second in which to call `autoResume`.
    if (++round !== 2 || shared.isResuming || root.dispatch) return;
    const [next] = await engine.store.timers.due(Number.MAX_SAFE_INTEGER, 1);
    if (next || (await interrupted(engine.store, POLL_MS)).length > 0)
      engine.logger.warn({ code: "work_waits", dueAt: next?.at }, UNWATCHED);
  });
}
