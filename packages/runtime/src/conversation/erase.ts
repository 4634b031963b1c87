import type { HookName } from "@vellumai/plugin-api";
import type { Engine } from "../engine.js";
import { dispatch } from "../hooks/dispatch.js";
import type { DeletionTarget } from "../store/store.js";
import type { Workers } from "./workers.js";

/** Plugins are told after the data is gone. The caller does not wait for them, but `close` does. */
export async function erase(workers: Workers, target: DeletionTarget): Promise<string[]> {
  const { engine } = workers;
  await workers.arrivals.cancel(target);
  const ids = await engine.store.conversations.delete(target);
  workers.revoke(ids);

  const hook: HookName = target === "all" ? "conversations-cleared" : "conversation-deleted";
  if (engine.plugins.current.pipeline.has(hook)) {
    workers.pending.track(announce(engine, target === "all" ? null : ids));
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
