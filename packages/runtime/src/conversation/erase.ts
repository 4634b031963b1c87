import type { HookName } from "@vellumai/plugin-api";
import type { Engine } from "../engine.js";
import { dispatch } from "../hooks/dispatch.js";
import type { DeletionTarget } from "../store/store.js";
import { Cancellation } from "../waiting/cancellation.js";
import type { Scheduler } from "./scheduler.js";

/** Plugins are told after the data is gone. The caller does not wait for them, but `close` does. */
export async function erase(engine: Engine, scheduler: Scheduler, target: DeletionTarget): Promise<string[]> {
  await scheduler.arrivals.cancel(target);
  const ids = await engine.store.conversations.delete(target);
  scheduler.sessions.revoke(ids);
  for (const id of ids) if (scheduler.waiters.of(id).length > 0) scheduler.watch(id);

  const hook: HookName = target === "all" ? "conversations-cleared" : "conversation-deleted";
  if (engine.plugins.current.pipeline.has(hook)) {
    scheduler.pending.track(announce(engine, target === "all" ? null : ids));
  }
  return ids;
}

async function announce({ plugins }: Engine, ids: readonly string[] | null): Promise<void> {
  const set = plugins.hold();
  const site = { pipeline: set.pipeline, scope: null, ids: {}, cancellation: new Cancellation() };
  if (!ids) await dispatch(site, "conversations-cleared", {});
  for (const conversationId of ids ?? []) {
    await dispatch({ ...site, ids: { conversationId } }, "conversation-deleted", { conversationId });
  }
  plugins.release(set);
}
