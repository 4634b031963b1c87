import type { ModelCallRecord } from "../api/runtime.js";
import type { Store } from "../store/store.js";
import { readLog } from "./replay.js";

/** A run's exit is known only after its last call was logged, so the two are joined when read. */
export async function readModelCalls(store: Store, conversationId: string): Promise<ModelCallRecord[]> {
  const entries = await readLog(store, conversationId, {
    types: ["model_call", "turn_completed", "turn_failed"],
  });
  const calls: ModelCallRecord[] = [];
  for (const entry of entries) {
    const last = calls.at(-1);
    if (entry.type === "model_call") calls.push(entry);
    else if (last?.runId === entry.runId) {
      calls[calls.length - 1] = Object.freeze({ ...last, exitReason: entry.exitReason });
    }
  }
  return calls;
}
