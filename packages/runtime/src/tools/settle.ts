import type { PostEventStage } from "@vellumai/plugin-api";
import { isBlank, legalResult } from "../history/blocks.js";
import { dispatch } from "../hooks/dispatch.js";
import type { Run } from "../loop/run.js";
import type { CallPlan } from "./plan.js";
import type { Finished } from "./results.js";

/** Passes a result through `post-tool-use`, stores it, and tells `post-event`. */
export async function settle(run: Run, { call, progress }: CallPlan, finished: Finished): Promise<void> {
  const { outcome, failure, yields = false } = finished;
  let { result } = finished;
  let note: string | null = null;

  if (run.pipeline.has("post-tool-use")) {
    const { scope, options, turn } = run;
    const { values } = await dispatch(
      run.cancellation.isCancelled ? run.uncancelled() : run,
      "post-tool-use",
      {
        conversationId: scope.conversationId,
        scope,
        messages: run.history.messages,
        model: turn.model ?? "",
        callSite: options.callSite,
        supportsDynamicUi: options.supportsDynamicUi,
        maxInputTokens: run.engine.profiles.resolve(turn.profile).maxInputTokens,
        call,
        outcome,
        toolResponse: result,
        additionalContext: null,
      },
    );
    result = values.toolResponse;
    if (!isBlank(values.additionalContext ?? "")) note = values.additionalContext;
  }

  if (!progress.isAnnounced) run.log({ type: "tool_call", call, willRun: false });
  if (note !== null || yields) run.log({ type: "note", callId: call.id, text: note, yields });
  run.log({ type: "tool_result", name: call.name, result: legalResult(result), outcome });
  await run.journal.flush();

  if (!run.pipeline.has("post-event")) return;
  const stage: PostEventStage =
    failure === undefined
      ? { type: "tool_completed", call, outcome }
      : { type: "tool_failed", call, reason: failure };
  await run.postEvent(stage);
}
