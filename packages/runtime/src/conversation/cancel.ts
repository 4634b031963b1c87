import type { Scheduler } from "./scheduler.js";

/** False if there is no such notice that is still waiting for its time. */
export async function cancelNotice(
  scheduler: Scheduler,
  turnId: string,
  conversationId?: string,
): Promise<boolean> {
  const isCancelled = await scheduler.engine.store.timers.cancel(turnId, conversationId);
  if (isCancelled) scheduler.endNoticeWaits((ids) => ids.turnId === turnId);
  return isCancelled;
}

/** False if the turn is over, unknown, or not in the conversation given. */
export async function cancelTurn(
  scheduler: Scheduler,
  turnId: string,
  conversationId?: string,
): Promise<boolean> {
  const { store } = scheduler.engine;
  const local = conversationId === undefined ? scheduler.all() : [scheduler.find(conversationId)];
  const run = local.find((conversation) => conversation?.run?.ids.turnId === turnId)?.run;
  const isRunningHere = run?.exitReason === null;
  // It takes effect at once, and is stored all the same, so that a crash cannot revive the turn.
  if (isRunningHere) run.abort();
  else if (await cancelNotice(scheduler, turnId, conversationId)) return true;
  if (conversationId !== undefined && !isRunningHere) {
    const isQueued = (await store.inbox.list(conversationId)).some((item) => item.turnId === turnId);
    if (!isQueued && (await store.conversations.get(conversationId))?.turnId !== turnId) return false;
  }
  const found = await store.inbox.cancel({ kind: "cancel", id: `cancel:${turnId}`, turnId });
  if (found !== null) await scheduler.announce(found);
  return isRunningHere || found !== null;
}
