import { mapBlocks } from "../history/message.js";
import { adoptEdits } from "../hooks/adopt.js";
import { dispatch } from "../hooks/dispatch.js";
import type { Run } from "./run.js";
import { askForTypedAnswer } from "./typed-answer.js";

/** Runs `user-prompt-submit`, whose edits become the model history. */
export async function submitPrompt(run: Run): Promise<void> {
  const hasHooks = run.pipeline.has("user-prompt-submit");
  if (hasHooks) {
    const { scope, options, history } = run;
    const { edits } = await dispatch(run, "user-prompt-submit", {
      conversationId: scope.conversationId,
      scope,
      requestId: scope.turnId,
      userMessageId: scope.turnId,
      modelProfileKey: run.engine.profiles.resolve(options.modelProfile).key,
      isNonInteractive: options.isNonInteractive,
      prompt: run.turn.userText,
      isHiddenPrompt: options.isHiddenPrompt,
      messageKind: options.messageKind ?? undefined,
      originalMessages: history.messages,
      latestMessages: history.messages,
      refusal: null,
    });
    adoptEdits(run, "user-prompt-submit", "latestMessages", edits);
  }
  if (run.options.outputSchema) askForTypedAnswer(run);
  run.log({ type: "submitted" });
  // So that a crash cannot make the hooks run twice, or the message look unvetted.
  if (hasHooks) await run.journal.flush();
}

/** True if a critical plugin never got to vet the turn's message. */
export function isUnvetted({ turn, pipeline }: Run): boolean {
  return !turn.isSubmitted && pipeline.isGuarded("user-prompt-submit");
}

/** Keeps such a message from reaching the model with a later turn. */
export function withdrawUnvettedPrompt(run: Run): void {
  if (!isUnvetted(run)) return;
  const { history, journal, ids } = run;
  const rest = mapBlocks(history.messages, (block) => (history.markOf(block) === "request" ? null : block));
  journal.edit(ids, rest, null, null);
}
