import { adoptEdits } from "../hooks/adopt.js";
import { dispatch } from "../hooks/dispatch.js";
import type { RequestDraft } from "../model/caller.js";
import type { Run } from "./run.js";
import { requestTextIn } from "./sent-text.js";

/** Runs `retrieve` on a request that every other hook has passed. True if it must be drafted again. */
export async function retrieve(run: Run, draft: RequestDraft, isFailover: boolean): Promise<boolean> {
  if (draft.reply || !run.pipeline.has("retrieve")) return false;
  const { scope, options, history, turn } = run;
  const sent = options.isHiddenPrompt ? "" : requestTextIn(run, draft.messages);
  const { values, edits } = await dispatch(run, "retrieve", {
    conversationId: scope.conversationId,
    scope,
    callSite: options.callSite,
    model: draft.route.provider.model,
    isFailover,
    isFirstCall: !turn.wasSent,
    prompt: sent.includes(turn.userText) ? turn.userText : sent,
    originalMessages: history.messages,
    latestMessages: history.messages,
    redraft: false,
  });
  adoptEdits(run, "retrieve", "latestMessages", edits);
  return values.redraft || edits.length > 0;
}
