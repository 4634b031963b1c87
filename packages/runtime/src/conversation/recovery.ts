import type { Health } from "../api/runtime.js";
import type { Engine } from "../engine.js";
import { isWaiting } from "../log/turn.js";
import type { ConversationRecord, InboxItem, Store } from "../store/store.js";
import { isSuperseded } from "./inbox.js";
import type { Scheduler } from "./scheduler.js";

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
    scheduler.repeat({ ms: SWEEP_MS, firstMs: 0, until: stop.signal, failure }, async () => {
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
