import type { ContentBlock } from "@vellumai/plugin-api";
import { adoptEdits } from "../hooks/adopt.js";
import { dispatch } from "../hooks/dispatch.js";
import { mapBlocks } from "../log/message.js";
import { isPromptOversize } from "./compaction/budget.js";
import type { Exit } from "./ending.js";
import type { Run } from "./run.js";
import { repeatPostponedCall } from "./tools/suspend.js";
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
      workingDir: run.engine.workingDir(scope),
      originalMessages: history.messages,
      latestMessages: history.messages,
      refusal: null,
    });
    adoptEdits(run, "user-prompt-submit", "latestMessages", edits);
  }
  if (run.options.outputSchema) askForTypedAnswer(run);
  run.log({ type: "submitted" });
  if (run.options.resumes) repeatPostponedCall(run, run.options.resumes);
  if (hasHooks) await run.commit("prompt");
}

/**
 * True if the turn ends with a message that must not reach a model with a later turn, nor the feed: one that
 * was stopped before any model saw it, that a critical plugin never got to vet, or that can never fit.
 */
export function isPromptWithdrawn(run: Run, { reason }: Exit): boolean {
  const { turn, pipeline } = run;
  if (turn.model !== null) return false;
  if (run.plugins.failure && !turn.wasSent) return true;
  if (reason === "context_too_large" || isPromptOversize(run)) return true;
  if (!turn.isSubmitted && pipeline.isGuarded("user-prompt-submit")) return true;
  const isStopped = reason === "refused" || reason === "aborted_by_hook";
  return !turn.wasSent && (isStopped || pipeline.isGuarded("pre-model-call"));
}

/** Removes the turn's message from the model history, with what hooks added around it, which may quote it. */
export function withdrawPrompt({ history, journal, ids }: Run): void {
  const { messages, markOf } = history;
  const isWithdrawn = (block: ContentBlock): boolean =>
    markOf(block) === "request" || markOf(block) === "injected";
  let at = messages.findIndex(({ content }) => content.some((block) => markOf(block) === "request"));
  if (at < 0) return;
  while (messages[at - 1]?.content.every(isWithdrawn)) at--;
  const rest = mapBlocks(messages.slice(at), (block) => (isWithdrawn(block) ? null : block));
  journal.edit(ids, [...messages.slice(0, at), ...rest], null, null);
}
