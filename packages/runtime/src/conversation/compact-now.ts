import { randomId } from "../log/ids.js";
import type { Journal } from "../log/journal.js";
import { lastTurnOptions } from "../log/replay.js";
import { budgetOf } from "../run/compaction/budget.js";
import { compactBySummary } from "../run/compaction/compact.js";
import { onAbort } from "../waiting/cancellation.js";
import type { Conversation } from "./conversation.js";
import { held, refusal } from "./refusals.js";
import { DEFAULT_TURN_OPTIONS } from "./send-options.js";

/** Summarises the whole model history, between turns. */
export async function compactNow(
  conversation: Conversation,
  options: { instructions?: string; signal?: AbortSignal },
): Promise<boolean> {
  const { id, scheduler } = conversation;
  const compact = async ({ state }: Journal): Promise<boolean> => {
    if (state.turn)
      throw refusal("conversation_busy", id, "has an unfinished turn. Resume or cancel it first.");
    const { instructions, signal } = options;
    // Hooks get the last turn's context, and the summary goes to the model that it chose.
    const last = await lastTurnOptions(scheduler.engine.store, id);
    const run = conversation.startRun({ turnId: randomId(), options: last ?? DEFAULT_TURN_OPTIONS });
    const unlink = onAbort(signal, () => run.abort());
    try {
      run.plugins.assertComplete();
      await run.loadSystemPrompt();
      const { limit } = budgetOf(run);
      return await compactBySummary(run, { trigger: "manual", tailTokens: null, limit, instructions });
    } finally {
      unlink();
    }
  };
  return held(id, await conversation.withLease(compact));
}
