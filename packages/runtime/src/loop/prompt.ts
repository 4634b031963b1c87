import { mapBlocks } from "../history/message.js";
import { adoptEdits } from "../hooks/adopt.js";
import { dispatch } from "../hooks/dispatch.js";
import type { Run } from "./run.js";
import { askForTypedAnswer } from "./typed-answer.js";

/** Runs `user-prompt-submit`, whose edits become the model history. */
export async function submitPrompt(run: Run): Promise<void> {
  if (run.pipeline.has("user-prompt-submit")) {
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
    });
    adoptEdits(run, "user-prompt-submit", "latestMessages", edits);
  }
  if (run.options.outputSchema) askForTypedAnswer(run);
  run.log({ type: "submitted" });
}

/** A message that a critical plugin never got to vet must not reach the model with a later turn. */
export function withdrawUnvettedPrompt({ turn, history, pipeline, journal, ids }: Run): void {
  if (turn.isSubmitted || !pipeline.isGuarded("user-prompt-submit")) return;
  const rest = mapBlocks(history.messages, (block) => (history.markOf(block) === "request" ? null : block));
  journal.edit(ids, rest, null, null);
}
