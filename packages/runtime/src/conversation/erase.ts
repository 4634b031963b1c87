import type { HookName } from "@vellumai/plugin-api";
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
  const ids = await engine.store.conversations.delete(target);
  scheduler.revoke(ids);

  const hook: HookName = typeof target === "string" ? "conversations-cleared" : "conversation-deleted";
  if (engine.plugins.current.pipeline.has(hook)) {
    scheduler.pending.track(announce(engine, typeof target === "string" ? null : ids));
  }
  return ids;
}

async function announce({ plugins }: Engine, ids: readonly string[] | null): Promise<void> {
  const set = plugins.hold();
  const site = { pipeline: set.pipeline, scope: null, ids: {} };
  if (!ids) await dispatch(site, "conversations-cleared", {});
  for (const conversationId of ids ?? []) {
    await dispatch({ ...site, ids: { conversationId } }, "conversation-deleted", { conversationId });
  }
  plugins.release(set);
}
