import type { Engine } from "../engine.js";
import { dispatch } from "../hooks/dispatch.js";
import type { DeletionTarget } from "../store/store.js";
import type { Scheduler } from "./scheduler.js";

/** Plugins are told after the data is gone. The caller does not wait for them, but `close` does. */
export async function erase(scheduler: Scheduler, target: DeletionTarget): Promise<string[]> {
  const { engine } = scheduler;
  const userId = typeof target === "object" && "userId" in target ? target.userId : undefined;
  const live = typeof target === "object" && "id" in target ? [scheduler.find(target.id)] : scheduler.all();
  await Promise.all(live.map((conversation) => conversation?.cancelIncoming(userId)));
  const erased = new Set<string>();
  const note = (ids: readonly string[]): void => {
    for (const id of ids) erased.add(id);
  };
  let isCleared = false;
  try {
    note(await engine.store.conversations.delete(target, note));
    isCleared = typeof target === "string";
    return [...erased];
  } finally {
    // Also after a failure, since a repeat will not find those that have gone.
    scheduler.revoke([...erased]);
    scheduler.pending.track(announce(engine, isCleared ? null : [...erased]));
  }
}

async function announce({ plugins, tenantId }: Engine, ids: readonly string[] | null): Promise<void> {
  const loading = ids?.length !== 0 && plugins.prepare();
  if (loading) await loading;
  await plugins.use(async ({ pipeline }) => {
    if (!ids) await dispatch({ pipeline, scope: null, ids: {} }, "conversations-cleared", { tenantId });
    for (const conversationId of ids ?? []) {
      const site = { pipeline, scope: null, ids: { conversationId } };
      await dispatch(site, "conversation-deleted", { tenantId, conversationId });
    }
  });
}
