import { randomId } from "../log/ids.js";
import type { Journal } from "../log/journal.js";
import { lastTurnOptions } from "../log/replay.js";
import { budgetOf } from "../run/compaction/budget.js";
import { compactBySummary } from "../run/compaction/compact.js";
import type { Store } from "../store/store.js";
import { onAbort } from "../waiting/cancellation.js";
import type { Conversation } from "./conversation.js";
import { refusal } from "./refusals.js";
import { DEFAULT_TURN_OPTIONS } from "./send-options.js";

/** Summarises the whole model history, between turns. */
export async function compactNow(
  store: Store,
  conversation: Conversation,
  journal: Journal,
  { instructions, signal }: { instructions?: string; signal?: AbortSignal },
): Promise<boolean> {
  const { state } = journal;
  if (state.turn)
    throw refusal("conversation_busy", conversation.id, "has an unfinished turn. Resume or cancel it first.");
  // Hooks get the last turn's context, and the summary goes to the model that it chose.
  const options = (await lastTurnOptions(store, conversation.id)) ?? DEFAULT_TURN_OPTIONS;
  const run = conversation.startRun({ turnId: randomId(), options });
  const unlink = onAbort(signal, () => run.abort());
  try {
    run.plugins.assertComplete();
    await run.loadSystemPrompt();
    const { limit } = budgetOf(run);
    return await compactBySummary(run, { trigger: "manual", tailTokens: null, limit, instructions });
  } finally {
    unlink();
  }
}
