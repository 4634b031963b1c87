import type { ContentBlock, Message } from "@vellumai/plugin-api";
import { dispatch } from "../hooks/dispatch.js";
import { textOf } from "../log/blocks.js";
import { inheritMarks, type MarkOf } from "../log/lineage.js";
import { mapBlocks } from "../log/message.js";
import { commonEnds } from "../log/seal.js";
import type { ModelCall } from "../model/call.js";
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
    run.adopt("user-prompt-submit", "latestMessages", edits);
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
export function withdrawPrompt(run: Run): void {
  const { messages, markOf } = run.history;
  const isWithdrawn = (block: ContentBlock): boolean =>
    markOf(block) === "request" || markOf(block) === "injected";
  let at = messages.findIndex(({ content }) => content.some((block) => markOf(block) === "request"));
  if (at < 0) return;
  while (messages[at - 1]?.content.every(isWithdrawn)) at--;
  const rest = mapBlocks(messages.slice(at), (block) => (isWithdrawn(block) ? null : block));
  run.edit([...messages.slice(0, at), ...rest]);
}

/** The turn's message as the model got it, so that what reads the feed can keep back what hooks did. */
export function sentText({ turn, history }: Run): string {
  if (!turn.wasSent && turn.model === null) return "";
  return turn.sentText ?? requestText(history.messages, history.markOf);
}

/** Logs what `pre-model-call` made of the turn's message, since its edits do not join the model history. */
export function notePromptEdits(run: Run, sent: readonly Message[]): void {
  const { messages, markOf } = run.history;
  if (run.turn.wasSent) return;
  const text = requestTextIn(run, sent);
  if (text !== requestText(messages, markOf)) run.log({ type: "prompt_sent", text });
}

/** The turn's message in a list that hooks made from the model history. */
function requestTextIn({ history: { messages, markOf } }: Run, sent: readonly Message[]): string {
  const { head } = commonEnds(sent, messages);
  const inherited = inheritMarks(messages.slice(head), sent.slice(head), markOf);
  return requestText(sent, (block) => markOf(block) ?? inherited(block));
}

function requestText(messages: readonly Message[], markOf: MarkOf): string {
  const isRequest = (block: ContentBlock): boolean => markOf(block) === "request";
  const message = messages.findLast(({ content }) => content.some(isRequest));
  return textOf(message?.content.filter(isRequest) ?? [], "\n");
}

/** Runs `retrieve` on a request that every other hook has passed. True if it must be drafted again. */
export async function retrieve(run: Run, { messages, route, failed }: ModelCall): Promise<boolean> {
  const { options, history, turn } = run;
  const sent = options.isHiddenPrompt ? "" : requestTextIn(run, messages);
  const { values, edits } = await dispatch(run, "retrieve", {
    callSite: options.callSite,
    model: route.provider.model,
    isFailover: failed.length > 0,
    isFirstCall: !turn.wasSent,
    prompt: sent.includes(turn.userText) ? turn.userText : sent,
    originalMessages: history.messages,
    latestMessages: history.messages,
    redraft: false,
  });
  run.adopt("retrieve", "latestMessages", edits);
  return values.redraft || edits.length > 0;
}
