import * as z from "zod/mini";
import { checkInput } from "../errors/shape.js";
import { randomId } from "../log/ids.js";
import { lastTurnOptions } from "../log/replay.js";
import { budgetOf } from "../run/compaction/budget.js";
import { compactBySummary } from "../run/compaction/compact.js";
import { onAbort } from "../waiting/cancellation.js";
import type { Conversation } from "./conversation.js";
import { held, refusal } from "./refusals.js";
import { DEFAULT_TURN_OPTIONS, signalShape } from "./send-options.js";

const optionsShape = z.object({ instructions: z.nullish(z.string()), signal: z.nullish(signalShape) });

/** Summarises the whole model history, between turns. */
export async function compactNow(
  conversation: Conversation,
  given: { instructions?: string; signal?: AbortSignal },
): Promise<boolean> {
  const { instructions, signal } = checkInput("compact() was given bad options", optionsShape, given);
  const { id } = conversation;
  const done = await conversation.withLease(async ({ state, store }) => {
    if (state.turn)
      throw refusal("conversation_busy", id, "has an unfinished turn. Resume or cancel it first.");
    // Hooks get the last turn's context, and the summary goes to the model that it chose.
    const options = (await lastTurnOptions(store, id)) ?? DEFAULT_TURN_OPTIONS;
    const run = conversation.startRun({ turnId: randomId(), options });
    const unlink = onAbort(signal, () => run.abort());
    try {
      await run.load();
      const { limit } = budgetOf(run);
      return await compactBySummary(run, { trigger: "manual", tailTokens: null, limit, instructions });
    } finally {
      unlink();
    }
  });
  return held(id, done);
}
