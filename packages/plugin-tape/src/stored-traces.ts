import type { PluginStore, RewoundEvent } from "@vellumai/plugin-api";
import { keyOf, type TurnIds } from "./recent-turns.js";
import type { RunTrace } from "./trace.js";

/** One key for each run, which is erased with its conversation. */
export async function writeTrace(store: PluginStore, ids: TurnIds, trace: RunTrace): Promise<void> {
  await store.write([{ key: keyOf(ids) + trace.runId, value: trace, conversationId: ids.conversationId }]);
}

export async function readTraces(store: PluginStore, ids: TurnIds): Promise<RunTrace[]> {
  return (await store.scan({ prefix: keyOf(ids) })).map(({ value }) => value as unknown as RunTrace);
}

/** A regenerated turn may have the same id, so only runs from before the rewind go. */
export async function eraseTraces(
  store: PluginStore,
  { conversationId, turnIds, at }: RewoundEvent,
): Promise<void> {
  for (const turnId of turnIds) {
    const ids = { conversationId, turnId };
    const undone = (await readTraces(store, ids)).filter(({ startedAt }) => startedAt <= at);
    await store.write(undone.map(({ runId }) => ({ key: keyOf(ids) + runId, value: undefined })));
  }
}
