import { repeat } from "./repeat.js";
import type { Scheduler } from "./scheduler.js";

/** How soon a cancellation from another process is noticed. */
const CANCEL_POLL_MS = 200;

/**
 * Renews the process's leases and passes on other processes' cancellations, until the returned controller
 * aborts. Each has its own timer, so a renewal waits for nothing else.
 */
export function keepLeases(scheduler: Scheduler): AbortController {
  const stop = new AbortController();
  const ms = scheduler.engine.limits.leaseMs / 4;
  repeat(scheduler, { ms, until: stop.signal, failure: "Leases could not be renewed" }, () =>
    renew(scheduler),
  );
  const polling = { ms: Math.min(CANCEL_POLL_MS, ms), until: stop.signal };
  repeat(scheduler, { ...polling, failure: "Cancellations could not be read" }, () => poll(scheduler));
  return stop;
}

async function renew(scheduler: Scheduler): Promise<void> {
  const { store, limits } = scheduler.engine;
  const leases = scheduler.all().flatMap(({ journal }) => journal?.lease ?? []);
  if (leases.length === 0) return;
  for (const { conversationId, incarnation, epoch } of await store.leases.renew(leases, limits.leaseMs)) {
    const conversation = scheduler.find(conversationId);
    const held = conversation?.journal?.lease;
    if (held?.epoch === epoch && held.incarnation === incarnation) conversation?.loseLease();
  }
}

const lastPolls = new WeakMap<Scheduler, { readonly at: number; readonly ids: Promise<string[]> }>();

/** Tenants share one read of the whole store. An id that is another tenant's only causes a look at an inbox. */
function cancelled({ root, engine }: Scheduler): Promise<string[]> {
  const [last, at] = [lastPolls.get(root), performance.now()];
  if (last && engine.tenantId !== null && at - last.at < CANCEL_POLL_MS / 2) return last.ids;
  const ids = root.engine.store.inbox.cancelled();
  lastPolls.set(root, { at, ids });
  return ids;
}

async function poll(scheduler: Scheduler): Promise<void> {
  scheduler.prune();
  if (!scheduler.all().some(({ journal }) => journal)) return;
  for (const id of await cancelled(scheduler)) {
    const { journal, run } = scheduler.find(id) ?? {};
    // Not awaited, since it queues behind that conversation's commit. If it fails, the next poll tries again.
    if (journal && !run?.signal.aborted) scheduler.pending.track(journal.checkInbox().catch(() => {}));
  }
}
