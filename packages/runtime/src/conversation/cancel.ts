import type { Workers } from "./workers.js";

/** False if the turn is over, unknown, or not in the conversation given. */
export async function cancelTurn(
  workers: Workers,
  turnId: string,
  conversationId?: string,
): Promise<boolean> {
  const { store } = workers.engine;
  const local = conversationId === undefined ? workers.all() : [workers.find(conversationId)];
  const run = local.find((worker) => worker?.run?.ids.turnId === turnId)?.run;
  const isRunningHere = run?.exitReason === null;
  // It takes effect at once, and is stored all the same, so that a crash cannot revive the turn.
  if (isRunningHere) run.abort();
  if (conversationId !== undefined && !isRunningHere) {
    const isQueued = (await store.inbox.list(conversationId)).some((item) => item.turnId === turnId);
    if (!isQueued && (await store.conversations.get(conversationId))?.turnId !== turnId) return false;
  }
  const found = await store.inbox.cancel({ kind: "cancel", id: `cancel:${turnId}`, turnId });
  if (found !== null) await workers.notify(found);
  return isRunningHere || found !== null;
}
