import type { Scheduler } from "./scheduler.js";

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
  root.repeat({ ...renewing, failure: "Leases could not be renewed" }, async () => {
    const schedulers = new Set([...shared.leaseholders].map(({ scheduler }) => scheduler));
    await Promise.all([...schedulers].map(renew));
  });
  root.repeat({ ...polling, failure: "Cancellations could not be read" }, async () => {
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
