import { adoptEdits } from "../hooks/adopt.js";
import { dispatch } from "../hooks/dispatch.js";
import type { ModelCall } from "../model/call.js";
import type { Run } from "./run.js";
import { requestTextIn } from "./sent-text.js";

/** Runs `retrieve` on a request that every other hook has passed. True if it must be drafted again. */
export async function retrieve(
  run: Run,
  call: ModelCall,
  model: string,
  isFailover: boolean,
): Promise<boolean> {
  if (call.reply || !run.pipeline.has("retrieve")) return false;
  const { scope, options, history, turn } = run;
  const sent = options.isHiddenPrompt ? "" : requestTextIn(run, call.messages);
  const { values, edits } = await dispatch(run, "retrieve", {
    conversationId: scope.conversationId,
    scope,
    callSite: options.callSite,
    model,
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
